import * as env from '@holdfast/envtest';
import { AdminClient } from '../agent/admin-client.ts';
import { backend, tcp, udp } from '../engine/entries.ts';

env.useCleanUp();

/** A proxy with no listener but a udp one, and a flow through it. */
async function start(args: string[] = []) {
  const proxy = await env.startProxy({ ports: [53], args });
  const pods = await Promise.all(['a', 'b', 'c'].map((name) => env.startUdpBackend(name)));
  const manager = await new AdminClient(proxy).claim();
  const changes = [backend('dns', pods, { protocol: 'udp' }), udp(53, 'dns')];
  expect((await manager.snapshot(changes)).status).toBe(200);
  const flow = await env.UdpClient.open(proxy.port(53));
  return { proxy, pods, manager, flow, first: await flow.ask() };
}

test('flows outlive the agent, and a relay that dies is started again, also from disk', async () => {
  const { proxy, manager, flow, first } = await start();
  await env.eventually(() => proxy.metric('holdfast_proxy_state_saved'));
  await proxy.kill();
  expect(await flow.ask()).toEqual(first);
  await proxy.restart();
  await proxy.until('/readyz');
  expect(await flow.ask()).toEqual(first);
  expect((await manager.state()).hash).toBe(manager.config.hash);

  await proxy.killRelay();
  expect((await env.eventually(() => flow.ask('ping', 200))).backend).toBe(first.backend);
  expect(await proxy.metric('holdfast_proxy_udp_relay_restarts_total')).toBe(1);

  await proxy.kill();
  await proxy.killRelay();
  await proxy.restart();
  await proxy.until('/readyz');
  expect((await flow.ask()).backend).toBe(first.backend);
});

const release = env.releases().find(({ version }) => version === '0.1.0')!;
const withRelease = release.inHistory ? test : test.skip;

withRelease(
  'after a rollback, 0.1 closes the saved udp entries alone, and keeps them',
  async () => {
    const { proxy, manager, flow, first } = await start();
    const ssh = backend('ssh', [await env.startBackend('ssh')], { protocol: 'tcp' });
    await manager.delta(ssh, tcp(53, 'ssh'));
    await proxy.stop();
    const old = await env.replaceProxy(proxy, release);
    await old.serves('any.test:53', 'ssh');
    expect(await old.metric('holdfast_proxy_refused_entries')).toBe(2);
    await expect(flow.ask()).rejects.toMatchObject({ code: 'ECONNREFUSED' });

    await old.stop();
    await (await env.replaceProxy(old)).until('/readyz');
    expect((await flow.ask()).backend).toBe(first.backend);
  },
);

test('a change is not live while the relay is frozen, and is once it has been replaced', async () => {
  const { proxy, pods, manager, flow } = await start();
  process.kill(env.relayPids(proxy.stateDir)[0]!, 'SIGSTOP');
  const changed = await manager.delta(backend('dns', [pods[2]!], { protocol: 'udp' }));
  expect(changed.body).toMatchObject({ error: 'not-applied' });
  await env.eventually(async () => expect((await manager.state()).hash).toBe(manager.config.hash));
  expect((await flow.ask()).backend).toBe('c');
});

test('a drain takes no new flow, delivers the replies that are owed, and ends the relay', async () => {
  const { proxy, pods, flow } = await start(['--shutdown-delay=0s', '--drain-timeout=30s']);
  const stopped = proxy.stop();
  await env.eventually(async () => {
    await flow.ask();
    (await env.UdpClient.open(proxy.port(53))).send('new');
    return proxy.metric('holdfast_proxy_udp_dropped_datagrams_total', { reason: 'draining' });
  });
  flow.send('later');
  (await env.eventually(() => pods.find(({ held }) => held.length > 0))).release();
  expect((await flow.next()).text).toBe('later');
  expect(await stopped).toBe(0);
  expect(env.relayPids(proxy.stateDir)).toEqual([]);
});
