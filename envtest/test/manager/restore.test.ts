import * as env from '../../src/index.ts';
import { useScene } from './fixture.ts';

const scene = useScene();

const PROMISED = { timeout: 45_000 };
const staleness = async (manager: env.Manager) =>
  (await manager.metric('holdfast_kind_stale_seconds', { kind: 'Ingress' }))!;
const status = async (proxy: env.Proxy, host: string) => (await proxy.request(host)).status;

/** A manager that leads a proxy of its own, so that several can go through one restore. */
async function alone(...args: string[]) {
  const [link, proxy] = await Promise.all([env.startLink(scene.controlPlane), env.startProxy()]);
  const manager = await scene.startManager({
    kubeconfig: link.kubeconfig(),
    proxies: { [env.INGRESS_FLEET]: proxy },
    args: ['--no-leader-elect', ...args],
  });
  await proxy.serves('steady.test', 'web');
  return { link, proxy, manager };
}

async function advancePast(revision: number) {
  while ((await scene.controlPlane.etcd.advance()) <= revision);
}

/** Puts the present far ahead of the last snapshot, as hours of other writes would. */
async function advanceFar() {
  await advancePast((await scene.controlPlane.etcd.advance()) + 300);
}

test('when etcd is restored under a running API server, the manager says so and recovers', async () => {
  const { controlPlane } = scene;
  const { proxy, manager } = await alone('--poll-interval=500ms');
  const snapshot = await controlPlane.snapshot();
  await advanceFar();
  const undone = await scene.route();
  await proxy.serves(undone, 'web');

  await controlPlane.etcd.restore(snapshot);
  await env.eventually(async () => (await status(proxy, undone)) === 404, PROMISED);
  await proxy.serves(await scene.route(), 'web');
  // A watch would have brought the undone route back, from the API server's cache.
  expect(await status(proxy, undone)).toBe(404);
  expect(await staleness(manager)).toBeGreaterThan(0);

  await controlPlane.restart();
  await env.eventually(async () => (await staleness(manager)) === 0);
});

test('after a restore, every manager serves what the cluster holds, at 520 Ingresses', async () => {
  const { api, controlPlane } = scene;
  const many = Array.from({ length: 520 }, (_, n) =>
    env.ingress(`many-${n}`, { host: `many-${n}.test`, service: 'web' }, { className: 'other' }),
  );
  await Promise.all(many.map((ingress) => api.create(ingress)));
  const deleted = await scene.route('deleted');
  // Five managers and their proxies start at once, which can starve a renewal on two cores.
  const patient = ['--lease-duration=30s', '--renew-deadline=25s'];
  const [leader, watching, cutOff, frozen, polling] = await Promise.all([
    scene.leader(patient),
    alone('--sync-mode=watch'),
    alone('--sync-mode=watch'),
    alone(),
    alone('--sync-mode=poll'),
  ]);
  const standby = await scene.standby(patient);
  const proxies = [scene.proxy, ...[watching, cutOff, frozen, polling].map(({ proxy }) => proxy)];
  const snapshot = await controlPlane.snapshot();
  await advanceFar();
  await api.delete('Ingress/deleted');
  const undone = await scene.route('undone');
  await Promise.all(proxies.map((proxy) => proxy.serves(undone, 'web')));
  const lastRevision = await controlPlane.etcd.advance();

  await cutOff.link.refuse();
  frozen.manager.signal('SIGSTOP');
  await controlPlane.restore(snapshot);
  const added = await scene.route('added');
  const converges = (proxy: env.Proxy) =>
    env.eventually(async () => {
      const hosts = [added, deleted, undone];
      expect(await Promise.all(hosts.map((host) => status(proxy, host)))).toEqual([200, 200, 404]);
    }, PROMISED);
  await Promise.all([converges(watching.proxy), converges(polling.proxy)]);

  // These two come back to a revision that is past their own, so that nothing looks amiss.
  await advancePast(lastRevision + 100);
  await cutOff.link.heal();
  frozen.manager.signal('SIGCONT');
  const staleUntilListed = env.eventually(async () => {
    if ((await staleness(cutOff.manager)) > 0) return false;
    const requests = cutOff.link.requests.filter(({ path }) => path.endsWith('/ingresses'));
    const lists = requests.filter(
      ({ watch, query }) => !watch && query.has('limit') && !query.has('continue'),
    );
    if (lists.length < 2) throw new env.Hopeless('staleness reads 0 before a new list');
    return true;
  });
  await Promise.all([staleUntilListed, ...proxies.map(converges)]);

  await leader.manager.stop();
  await standby.manager.until('/leaderz');
  await scene.proxy.serves(await scene.route(), 'web');
  await converges(scene.proxy);
}, 240_000);
