// Each case waits some seconds for the watchdog, so they run side by side.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { Processes, signal } from '../../src/haproxy/process/processes.ts';
import { askOnce } from '../../src/haproxy/process/runtime-socket.ts';
import { startAgentProcess } from './agent-process.ts';
import { backend, http, route } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

afterAll(env.cleanUp);

const PROMPTLY = { timeout: 20_000 };
/** Longer than the watchdog waits for a stopped process. */
const PATIENCE_MS = 7000;
const TICKS = { tickMs: 200 };

let web: env.Backend;

beforeAll(async () => {
  web = await env.startBackend('web');
});

const site = () => [http(), backend('web', [web]), route('web.test', 'web')];

function isGone(pid: number): boolean {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return true;
  }
}

async function freeze(proxy: Fixture, victim: 'master' | 'worker') {
  const pid = (await proxy.processes())[victim];
  process.kill(pid, 'SIGSTOP');
  return pid;
}

async function expectReplaced(proxy: Fixture, pid: number) {
  await env.eventually(() => isGone(pid), PROMPTLY);
  await env.eventually(() => proxy.plane.notReady() === undefined, PROMPTLY);
  expect(await proxy.answer('http://web.test/')).toBe('web');
  await proxy.apply(http(9001));
  expect(await proxy.answer('http://web.test:9001/')).toBe('web');
}

/** Loads Lua into the worker, by a reload with one more line in the files that the agent wrote. */
async function reloadWithLua(proxy: Fixture, code: string) {
  writeFileSync(join(proxy.directory, 'extra.lua'), code);
  const config = join(proxy.directory, 'haproxy.cfg');
  writeFileSync(
    config,
    `${readFileSync(config, 'utf8')}\nglobal\n  lua-load-per-thread extra.lua\n`,
  );
  const { master, worker } = await proxy.processes();
  process.kill(master, 'SIGUSR2');
  return env.eventually(async () => {
    const now = await proxy.processes();
    return now.worker > worker && now.old.length === 0 && now.worker;
  });
}

async function pidsOf({ stateDir }: { stateDir: string }) {
  const listing = await askOnce(join(stateDir, 'haproxy/master.sock'), 'show proc');
  const [master, worker] = [...listing!.matchAll(/^\d+/gm)].map(Number);
  return { master: master!, worker: worker! };
}

test.concurrent('a worker that is blocked for good, though not stopped, is replaced', async () => {
  const proxy = await startDataPlane(site(), { ...TICKS, threads: 1 });
  execFileSync('mkfifo', [join(proxy.directory, 'never')]);
  const code = 'core.register_cli({ "block" }, "", function() io.open("never") end)';
  const pid = await reloadWithLua(proxy, code);
  void proxy.ask('block').catch(String);
  await expectReplaced(proxy, pid);
});

test.concurrent('a frozen worker makes the proxy not Ready, and is replaced', async () => {
  const proxy = await startDataPlane(site(), TICKS);
  const pid = await freeze(proxy, 'worker');
  await env.eventually(() => proxy.plane.notReady() !== undefined && !isGone(pid), PROMPTLY);
  await expectReplaced(proxy, pid);
  expect(await proxy.count('restarts')).toBe(1);
});

test.concurrent(
  'a frozen master is replaced without failing a request or a WebSocket',
  async () => {
    const proxy = await startDataPlane(site(), TICKS);
    const target = proxy.target('http://web.test/');
    const socket = await env.openWebSocket(target);
    const traffic = [true, false].map((keepAlive) => env.startTraffic({ ...target, keepAlive }));
    const pid = await freeze(proxy, 'master');
    await env.eventually(async () => (await proxy.count('restarts')) === 1, PROMPTLY);
    expect(await socket.echo('still here')).toBe('still here');
    socket.socket.terminate();
    await expectReplaced(proxy, pid);
    for (const one of traffic) expect((await one.stop()).failures).toEqual([]);
  },
);

test.concurrent.each(['worker', 'master'] as const)(
  'a frozen %s is replaced while a reload waits for it',
  async (victim) => {
    const proxy = await startDataPlane(site(), TICKS);
    const pid = await freeze(proxy, victim);
    await proxy.apply(http(9000)).catch(String);
    await expectReplaced(proxy, pid);
    expect(await proxy.answer('http://web.test:9000/')).toBe('web');
  },
);

test.concurrent.each(['worker', 'master'] as const)(
  'a new agent replaces the frozen %s that it finds',
  async (victim) => {
    const { agent, place } = await startAgentProcess([site()]);
    await agent.kill();
    const pid = (await pidsOf(place))[victim];
    process.kill(pid, 'SIGSTOP');
    await expectReplaced(await startDataPlane(site(), { ...TICKS, ...place }), pid);
  },
);

test.concurrent.each(['worker', 'master'] as const)(
  'a frozen %s does not hold up a drain',
  async (victim) => {
    const proxy = await startDataPlane(site(), { ...TICKS, drainTimeoutMs: 60_000 });
    const pids = await proxy.processes();
    await freeze(proxy, victim);
    void proxy.stop();
    await env.eventually(() => isGone(pids.master) && isGone(pids.worker), PROMPTLY);
    await proxy.stop();
  },
);

test.concurrent('a pid that has passed to a later process gets no signal', async () => {
  const proxy = await startDataPlane(site());
  const [, worker] = new Processes(proxy.directory, '-W').discover();
  signal({ ...worker!, startedAt: worker!.startedAt - 1 }, 'SIGKILL');
  expect(await proxy.answer('http://web.test/')).toBe('web');
  expect(await proxy.processes()).toMatchObject({ worker: worker!.pid });
});

test.concurrent('a frozen old worker is ended, and nothing else is', async () => {
  const proxy = await startDataPlane(site(), TICKS);
  await env.openWebSocket(proxy.target('http://web.test/'));
  await proxy.apply(http(9000));
  const { old, ...current } = await proxy.processes();
  process.kill(old[0]!, 'SIGSTOP');
  await env.eventually(() => {
    if (proxy.plane.notReady()) throw new env.Hopeless(proxy.plane.notReady());
    return isGone(old[0]!);
  }, PROMPTLY);
  expect(await proxy.processes()).toMatchObject(current);
});

test.concurrent('a worker that gets only a sliver of CPU is left alone', async () => {
  const proxy = await startDataPlane(site(), TICKS);
  const { worker } = await proxy.processes();
  const throttle = setInterval(() => {
    process.kill(worker, 'SIGCONT');
    setTimeout(() => process.kill(worker, 'SIGSTOP'), 20);
  }, 900);
  await env.consistently(() => !isGone(worker), PATIENCE_MS).finally(() => clearInterval(throttle));
  await env.consistently(() => process.kill(worker, 'SIGCONT'), 100);
  expect(await proxy.answer('http://web.test/')).toBe('web');
});

test.concurrent('time that the agent spent frozen is not held against HAProxy', async () => {
  const { agent, place } = await startAgentProcess([site()]);
  const pids = await pidsOf(place);
  agent.signal('SIGSTOP');
  process.kill(pids.worker, 'SIGSTOP');
  await env.consistently(() => !isGone(pids.worker), PATIENCE_MS);
  agent.signal('SIGCONT');
  await env.consistently(() => !isGone(pids.worker), 500);
  process.kill(pids.worker, 'SIGCONT');
  await env.consistently(async () => expect(await pidsOf(place)).toEqual(pids));
});

test.concurrent.each(['worker', 'master'] as const)(
  'a killed %s is replaced, with the frozen process that it leaves behind',
  async (victim) => {
    const proxy = await startDataPlane(site(), TICKS);
    const { worker, master } = await proxy.processes();
    process.kill(victim === 'worker' ? master : worker, 'SIGSTOP');
    process.kill(victim === 'worker' ? worker : master, 'SIGKILL');
    await expectReplaced(proxy, victim === 'worker' ? master : worker);
  },
);
