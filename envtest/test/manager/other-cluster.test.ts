// One story, told in order: etcd is lost, the cluster is filled again, and an operator goes ahead.
import { existsSync, rmSync } from 'node:fs';
import * as env from '../../src/index.ts';
import { withOldProtocol } from './old-protocol.ts';

const FLEET = env.INGRESS_FLEET;
const site = (name) => env.ingress(name, { host: `${name}.test`, service: 'web' });

let controlPlane, api, web, running, restarted, late, traffic;
const proxies: Record<string, env.Proxy> = {};

const holds = (manager, count) =>
  env.eventually(async () => expect(await manager.metric('holdfast_held_proxies')).toBe(count));
const ask = (command, manager, ...args) =>
  env.runHoldfast([
    command,
    `--kubeconfig=${controlPlane.kubeconfig()}`,
    `--manager=127.0.0.1:${manager.healthPort}`,
    ...args,
  ]);
const allServe = (url, expected) =>
  Promise.all(Object.values(proxies).map((proxy) => proxy.serves(url, expected)));

beforeAll(async () => {
  controlPlane = await env.startControlPlane();
  ({ api } = controlPlane);
  web = env.serviceFor('web', await env.startBackend('web'));
  await api.apply(env.ingressClass(), web, site('shop'), site('blog'));
  await Promise.all(
    ['watched', 'old', 'rebooted', 'upgraded'].map(async (name) => {
      proxies[name] = await env.startProxy();
    }),
  );
  const start = (members, ...args) =>
    env.startManager({
      kubeconfig: controlPlane.kubeconfig(),
      proxies: { [FLEET]: members },
      args,
    });
  const old = await withOldProtocol(proxies.old!);
  running = await start([proxies.watched, old], '--no-leader-elect');
  restarted = await start([proxies.rebooted, proxies.upgraded], '--no-leader-elect');
  late = () => start([old], '--no-leader-elect');
  await allServe('blog.test', 'web');
  // A config is served a moment before it is on disk, and two of these agents are about to be killed.
  for (const proxy of [proxies.rebooted!, proxies.upgraded!]) {
    await env.eventually(() => proxy.metric('holdfast_proxy_state_saved'));
    await env.eventually(() => existsSync(`${proxy.stateDir}/cluster`));
  }
  traffic = Object.values(proxies).map((proxy) => env.startTraffic(proxy.target('blog.test')));
});
env.useCleanUp();

test('a manager that runs on while etcd is emptied leaves its proxies as they are, and says so', async () => {
  await restarted.stop();
  // Only the agents end: their HAProxies serve on. One has a state directory as 0.1 left it.
  await Promise.all([proxies.rebooted!.kill(), proxies.upgraded!.kill()]);
  rmSync(`${proxies.upgraded!.stateDir}/cluster`, { force: true });
  await controlPlane.restore();

  await holds(running, 2);
  await env.eventually(async () =>
    expect(await api.list('Event')).toContainEqual(
      expect.objectContaining({ reason: 'ProxyHeld', type: 'Warning' }),
    ),
  );
  expect((await ask('status', running, '--strict')).code).toBe(1);
  expect((await proxies.watched!.probe('/readyz')).status).toBe(200);
});

test('a manager that needs a Lease says what the empty cluster lacks, and then holds too', async () => {
  const manager = await env.startManager({
    kubeconfig: controlPlane.kubeconfig(),
    proxies: { [FLEET]: proxies.watched! },
    args: ['--lease-duration=3s', '--renew-deadline=2500ms', '--retry-period=200ms'],
  });
  expect(await manager.exited).toBe(5);
  expect(manager.lines.at(-1)).toMatch(/create the Namespace.*come back empty/);

  await api.apply(env.object('Namespace', env.NAMESPACE));
  await holds(
    await env.startManager({
      kubeconfig: controlPlane.kubeconfig(),
      proxies: { [FLEET]: proxies.watched! },
    }),
    1,
  );
});

describe('when the cluster has got back its class and some of its routes', () => {
  let second;
  beforeAll(async () => {
    second = await late();
    await holds(second, 1);
    await api.apply(env.ingressClass(), web, site('shop'));
    await Promise.all([proxies.rebooted!.restart(), proxies.upgraded!.restart()]);
    await restarted.restart();
  });

  test('a manager that starts only now knows from what the proxies have on disk', async () => {
    await holds(restarted, 2);
  });

  test('one that first met a 0.1 proxy in the empty cluster still holds it', async () => {
    expect(await ask('wait', second, 'ingress/shop', '--poll-interval=50ms')).toMatchObject({
      code: 1,
      output: expect.stringContaining('kubectl annotate'),
    });
    await second.stop();
  });

  test('no request has failed, and the command that status names goes ahead', async () => {
    await holds(running, 2);
    const stopped = await Promise.all(traffic.map((one) => one.stop()));
    expect(stopped.flatMap(({ failures }) => failures)).toEqual([]);

    const { output } = await ask('status', running);
    const [, name, key, value] = /kubectl annotate \S+ namespace (\S+) (\S+)=(\S+)/.exec(output)!;
    await api.patch(`Namespace/${name}`, { metadata: { annotations: { [key!]: value } } });
    await allServe('blog.test', 404);
    await allServe('shop.test', 'web');
    await holds(running, 0);

    await api.patch(`Namespace/${name}`, { metadata: { annotations: { [key!]: null } } });
  });

  test('the proxies now belong to this cluster, which may take their last route', async () => {
    await restarted.stop();
    await api.delete(site('shop'));
    await restarted.restart();
    await allServe('shop.test', 404);
  });
});
