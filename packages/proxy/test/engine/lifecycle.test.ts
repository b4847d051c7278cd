import type { Change } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend, certificate, http, https, removed, route, settings, tcp } from './entries.ts';
import { startAgentProcess } from './agent-process.ts';
import { startDataPlane } from './fixture.ts';

env.useCleanUp();

let a: env.Backend;
let b: env.Backend;

beforeAll(async () => {
  a = await env.startBackend('a');
  b = await env.startBackend('b');
});

const site = () => [http(), https('**'), backend('web', [a]), route('web.test', 'web')];

/** Has another process apply the changes, then kills it. Its HAProxy is left behind. */
async function orphanHaproxy(...rounds: Change[][]) {
  const started = await startAgentProcess(rounds);
  await started.agent.kill();
  return started;
}

test('HAProxy outlives its agent, and the next adopts it with no reload and no dropped connection', async () => {
  const later = [
    ...[backend('late', [b]), route('late.test', 'late'), https('late.test', ['late'])],
    certificate('late', env.makeCertificate('late.test')),
  ];
  const { place, port } = await orphanHaproxy(site(), later);
  const target = { port: port(443), host: 'late.test', tls: true };
  const socket = await env.openWebSocket(target);
  const traffic = env.startTraffic({ ...target, interval: 1, keepAlive: false });

  const proxy = await startDataPlane([...site(), ...later], place);
  const rotated = env.makeCertificate('late.test');
  await proxy.apply(backend('web', [b]), certificate('late', rotated));
  await proxy.apply(certificate('late', env.makeCertificate('late.test')));
  await proxy.apply(certificate('late', rotated));

  expect(await proxy.answer('http://web.test/')).toBe('b');
  expect((await env.request(target)).certificate?.fingerprint256).toBe(rotated.fingerprint);
  expect(await socket.echo('still here')).toBe('still here');
  expect((await traffic.stop()).failures).toEqual([]);
  expect((await proxy.processes()).old).toEqual([]);
  expect([await proxy.count('reloads'), await proxy.count('drift_repairs')]).toEqual([0, 0]);
});

test('an adopted HAProxy loses what the config no longer has, and can be reloaded', async () => {
  const { place } = await orphanHaproxy([...site(), backend('old', [b]), route('old.test', 'old')]);
  const proxy = await startDataPlane(site(), place);
  expect(await proxy.answer('http://old.test/')).toBe(404);
  expect(await proxy.count('reloads')).toBe(0);
  await proxy.apply(http(9000));
  expect(await proxy.answer('http://web.test:9000/')).toBe('a');
});

test('access logs keep reaching stdout while there is no agent', async () => {
  const stream = await env.startTcpBackend('stream');
  const changes = [
    ...site(),
    settings({ accessLog: true }),
    tcp(9000, 'stream'),
    backend('stream', [stream], { protocol: 'tcp' }),
  ];
  const { agent, port } = await orphanHaproxy(changes);
  await env.request({ port: port(80), host: 'web.test', path: '/logged' });
  await env.sendRaw({ port: port(9000) }, 'hello', /hello/);
  await env.sendRaw({ port: port(443) }, 'this is not TLS\r\n').catch(String);

  await env.eventually(() => expect(agent.lines).toHaveLength(4));
  const logged = agent.lines.slice(1).map((line) => JSON.parse(line));
  expect(logged).toContainEqual(expect.objectContaining({ path: '/logged', status: 200 }));
  expect(logged).toContainEqual(
    expect.objectContaining({ endpoint: `${stream.address}:${stream.port}` }),
  );
  expect(logged).toContainEqual(expect.objectContaining({ error: 'SSL handshake failure' }));
});

test.each(['worker', 'master'] as const)(
  'HAProxy is started again when its %s is killed',
  async (victim) => {
    const proxy = await startDataPlane(site(), { tickMs: 100 });
    await proxy.apply(backend('web', [b]), removed('listeners', '443/**'));
    process.kill((await proxy.processes())[victim], 'SIGKILL');
    await env.eventually(async () => (await proxy.count('restarts')) === 1);
    await env.eventually(async () => (await proxy.answer('http://web.test/')) === 'b');
    await env.eventually(() => proxy.plane.notReady() === undefined);
  },
);

test('stopping shuts the ports at once and lets a request that has begun finish', async () => {
  const proxy = await startDataPlane(site(), { drainTimeoutMs: 120_000 });
  const socket = await env.connect({ port: proxy.port(80) });
  socket.write(
    'POST / HTTP/1.1\r\nhost: web.test\r\nexpect: 100-continue\r\ncontent-length: 2\r\n\r\n',
  );
  let received = '';
  socket.on('data', (data) => (received += String(data)));
  await env.eventually(() => received.includes('100 Continue'));

  const stopped = proxy.stop();
  await env.eventually(() =>
    expect(proxy.request('http://web.test/')).rejects.toThrow('ECONNREFUSED'),
  );
  expect(proxy.plane.notReady()).toBe('HAProxy is draining');
  await expect(proxy.apply(http(9000))).rejects.toThrow('shutting down');
  socket.write('hi');
  await stopped;
  await env.eventually(() => received.includes('"body":"hi"'));
});

test('stopping ends the connections that outlast the drain timeout', async () => {
  const proxy = await startDataPlane(site(), { drainTimeoutMs: 200 });
  const { socket } = await env.openWebSocket(proxy.target('http://web.test/'));
  await proxy.stop();
  await env.eventually(() => socket.readyState === socket.CLOSED);
});

test('a state directory too deep for a socket is refused with the fix', async () => {
  await expect(startDataPlane([], { stateDir: `/${'x'.repeat(100)}` })).rejects.toThrow(
    'choose a shorter state directory',
  );
});
