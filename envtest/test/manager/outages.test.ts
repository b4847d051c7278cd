import * as env from '../../src/index.ts';
import { answers, inSync, isWatch, kindBecomes, LEASE, pushes, useScene } from './fixture.ts';

const scene = useScene();

const metricBecomes = (manager: env.Manager, name: string, value: number, labels = {}) =>
  env.eventually(async () => expect(await manager.metric(name, labels)).toBe(value));

describe('a manager that restarts publishes nothing partial', () => {
  async function holdsBack(manager: env.Manager, host: string) {
    await metricBecomes(manager, 'holdfast_proxies', 1, { state: 'out_of_sync' });
    await env.consistently(async () => (await scene.proxy.request(host)).status === 404);
    expect(await pushes(manager)).toBe(0);
  }

  test.each([
    ['Ingress', '/ingresses', 404],
    ['EndpointSlice', '/endpointslices', 500],
    ['Service', '/services', 429],
    ['IngressClass', '/ingressclasses', 403],
  ])('while the list of %s (%s) answers %d', async (kind, path, status) => {
    const host = await scene.route();
    const { manager, link } = await scene.launch([], (link) => link.answer(status, path));
    await answers(manager, '/readyz', 503, `${kind} (list`);
    await kindBecomes(manager, kind, 'unknown');
    await holdsBack(manager, host);
    expect(await manager.metric('holdfast_api_reachable')).toBe(1);

    await link.heal();
    await scene.proxy.serves(host, 'web');
    await manager.until('/readyz');
  });

  test('while a certificate cannot be fetched', async () => {
    const certificate = env.makeCertificate('secure.test');
    const tls = { 'secure.test': 'secure' };
    await scene.api.apply(
      env.tlsSecret('secure', certificate),
      env.ingress('secure', { host: 'secure.test', service: 'web' }, { tls }),
    );
    const verified = { tls: { ca: certificate.cert } };
    const before = await scene.leader();
    await scene.proxy.serves('https://secure.test', 'web', verified);
    await before.manager.stop();
    const target = scene.proxy.target('https://secure.test', verified);
    scene.keepRequesting({ ...target, keepAlive: false, interval: 100 });

    const host = await scene.route();
    const { manager, link } = await scene.launch([], (link) => link.answer(404, '/secrets/secure'));
    await holdsBack(manager, host);
    await link.heal();
    await scene.proxy.serves(host, 'web');
  });

  test('while the last page of a list is slow', async () => {
    // These sort first, which leaves the slice of the steady route to the second page.
    const fillers = Array.from({ length: 500 }, (_, n) => env.endpointSlice(`filler-${n}`, []));
    await Promise.all(fillers.map((slice) => scene.api.create(slice)));
    env.onCleanUp(() => Promise.all(fillers.map((slice) => scene.api.delete(slice))));
    const host = await scene.route();
    const laterPage = ({ query }: env.SeenRequest) => query.has('continue');
    const { manager, link } = await scene.launch([], (link) => link.hold(laterPage));
    await env.eventually(() => link.requests.some(laterPage));
    await answers(manager, '/readyz', 503, 'EndpointSlice');
    await env.consistently(async () => (await pushes(manager)) === 0);
    await link.heal();
    await scene.proxy.serves(host, 'web');
  });
});

test('without an election it stays up through an outage, and catches up', async () => {
  const doomed = await scene.route('doomed');
  const { manager, link } = await scene.leader(['--no-leader-elect']);
  await link.refuse();
  await metricBecomes(manager, 'holdfast_api_reachable', 0);
  const host = await scene.route();
  await scene.api.delete('Ingress/doomed');
  const staleness = () => manager.metric('holdfast_kind_stale_seconds', { kind: 'Ingress' });
  await env.eventually(async () => (await staleness())! > 3);
  await kindBecomes(manager, 'Ingress', 'synced');
  for (const path of ['/healthz', '/readyz', '/leaderz']) await answers(manager, path, 200);
  expect(await manager.metric('holdfast_api_requests_total', { result: 'network' })).toBeTruthy();
  await scene.proxy.serves(doomed, 'web');

  await link.heal();
  await scene.proxy.serves(host, 'web');
  await scene.proxy.serves(doomed, 404);
  await metricBecomes(manager, 'holdfast_api_reachable', 1);
  await env.eventually(async () => (await staleness()) === 0);
  expect(link.requests.filter(({ path }) => path.includes('/leases'))).toEqual([]);
});

describe('watches', () => {
  const ingressLists = (link: env.Link) =>
    link.requests.filter(({ path, watch }) => path.endsWith('/ingresses') && !watch);

  test('that go silent are noticed, and resumed without a list', async () => {
    const { link } = await scene.leader(['--no-leader-elect', '--sync-mode=watch']);
    const lists = ingressLists(link).length;
    link.drop();
    await link.heal();
    await scene.proxy.serves(await scene.route(), 'web');
    expect(ingressLists(link)).toHaveLength(lists);
  });

  test('that all close at once come back one each, and not all together', async () => {
    const { link } = await scene.leader(['--sync-mode=watch']);
    // The last to open is the leader's own, of its saved classes.
    await env.eventually(() =>
      link.watches.some(({ path }) => path.endsWith('holdfast/configmaps')),
    );
    const paths = link.watches.map(({ path }) => path).sort();
    link.requests.length = 0;
    link.closeWatches();
    await env.eventually(() => link.requests.filter(isWatch).length >= paths.length);
    await scene.proxy.serves(await scene.route(), 'web');

    const reopened = link.requests.filter(isWatch).slice(0, paths.length);
    expect(reopened.map(({ path }) => path).sort()).toEqual(paths);
    expect(reopened.at(-1)!.time - reopened[0]!.time).toBeGreaterThan(20);
    expect(ingressLists(link)).toEqual([]);
  });

  test('are never opened in poll mode', async () => {
    const { manager, link } = await scene.leader(['--sync-mode=poll', '--poll-interval=300ms']);
    await scene.proxy.serves(await scene.route(), 'web');
    await metricBecomes(manager, 'holdfast_kind_sync_mode', 1, { kind: 'Ingress', mode: 'poll' });
    expect(link.requests.filter(isWatch)).toEqual([]);
  });

  test('that keep dropping move their kind alone to polling, and back', async () => {
    const { manager, link } = await scene.leader(['--poll-interval=300ms']);
    const followedBy = (kind: string, mode: string) =>
      metricBecomes(manager, 'holdfast_kind_sync_mode', 1, { kind, mode });
    link.reset(({ watch, path }) => watch && path.endsWith('/ingresses'));
    link.closeWatches('/ingresses');
    await followedBy('Ingress', 'poll');
    await followedBy('Service', 'watch');
    await scene.proxy.serves(await scene.route(), 'web');
    await link.heal();
    await followedBy('Ingress', 'watch');
    await scene.proxy.serves(await scene.route(), 'web');
  });
});

test("one proxy's hanging admin API holds no other back", async () => {
  const frozen = await env.startProxy();
  const proxies = { [env.INGRESS_FLEET]: [frozen, scene.proxy] };
  const manager = await scene.startManager({ proxies });
  await frozen.serves('steady.test', 'web');
  frozen.signal('SIGSTOP');
  const host = await scene.route();
  await scene.proxy.serves(host, 'web');
  await scene.proxy.serves(await scene.route(), 'web');
  await inSync(manager);
  await answers(manager, '/healthz', 200);
  frozen.signal('SIGCONT');
  await frozen.serves(host, 'web');
});

test('with the API server down, a proxy that is killed whole serves its routes again', async () => {
  const proxy = await env.startProxy();
  await answers(proxy, '/readyz', 503);
  const proxies = { [env.INGRESS_FLEET]: [proxy, scene.proxy] };
  const manager = await scene.startManager({ proxies });
  await proxy.until('/readyz');
  await proxy.serves('steady.test', 'web');
  await metricBecomes(manager, 'holdfast_proxies', 2, { state: 'in_sync' });

  await scene.controlPlane.apiServer.kill();
  await manager.restart();
  await answers(manager, '/readyz', 503, 'the API server');
  await answers(scene.proxy, '/readyz', 200);
  await Promise.all([manager.kill(), proxy.kill()]);
  await proxy.killHaproxy();
  await expect(proxy.request('steady.test')).rejects.toThrow();
  await proxy.restart();
  await proxy.until('/readyz');
  expect((await proxy.request('steady.test')).backend).toBe('web');

  await scene.controlPlane.restart();
  await scene.api.delete(LEASE);
  await manager.restart();
  await proxy.serves(await scene.route(), 'web');
});
