import * as env from '../../src/index.ts';
import { answers, inSync, kindBecomes, pushes, useScene } from './fixture.ts';

const EDGE = 'gateway/default/edge';
const CORE = ['GatewayClass', 'Gateway', 'HTTPRoute'];
const GROUP = 'gateway.networking.k8s.io';
const crdOf = (kind: string) => `CustomResourceDefinition/${env.pluralOf(kind)}.${GROUP}`;

const scene = useScene({ fleets: { [env.INGRESS_FLEET]: {}, [EDGE]: { ports: [80] } } });

const edge = () => scene.proxyOf(EDGE);
const install = (...kinds: string[]) => env.installGatewayApi(scene.api, { kinds });
const remove = (...kinds: string[]) => env.removeGatewayApi(scene.api, { kinds });

const controllerRuns = (manager: env.Manager, controller: string, runs: boolean) =>
  env.eventually(
    async () =>
      (await manager.metric('holdfast_controller_running', { controller })) === Number(runs),
  );

let routes = 0;
async function httpRoute(apiVersion = `${GROUP}/v1`) {
  const name = `shop-${routes++}`;
  const route = env.httpRoute(name, { gateway: 'edge', host: `${name}.test`, service: 'web' });
  await scene.api.apply({ ...route, apiVersion });
  return `${name}.test`;
}

/** Installs what a Gateway needs, and gives a host that it is to serve. */
async function gatewayRoute() {
  await install(...CORE);
  await scene.api.apply(env.gatewayClass(), env.gateway('edge'));
  return httpRoute();
}

test('one process follows the CRDs as they are installed, removed and installed again', async () => {
  const { manager, link } = await scene.leader();
  const standby = await scene.standby();
  for (const kind of CORE) await kindBecomes(manager, kind, 'absent');

  for (const order of [CORE.toReversed(), CORE]) {
    for (const kind of order) {
      await controllerRuns(manager, kind, false);
      await install(kind);
      await kindBecomes(manager, kind, 'synced');
      await kindBecomes(standby.manager, kind, 'synced');
    }
    await scene.api.apply(env.gatewayClass(), env.gateway('edge'));
    const host = await httpRoute();
    await edge().serves(host, 'web');
    await controllerRuns(manager, 'HTTPRoute', true);
    await kindBecomes(manager, 'GRPCRoute', 'absent');
    await env.eventually(async () =>
      expect(await scene.api.get(`HTTPRoute/${host.replace('.test', '')}`)).toMatchObject({
        status: { parents: [{ controllerName: 'holdfast.dev/gateway-controller' }] },
      }),
    );

    await remove('HTTPRoute');
    await edge().serves(host, 404);
    await remove('Gateway', 'GatewayClass');
    for (const kind of CORE) await kindBecomes(manager, kind, 'absent');
    const asked = () => link.requests.filter(({ path }) => path.startsWith(`/apis/${GROUP}`));
    await env.eventually(() => performance.now() - asked().at(-1)!.time > 1500);
    await scene.proxy.serves(await scene.route(), 'web');
  }

  expect(manager.running).toBe(true);
  const events = await scene.api.events(`httproutes.${GROUP}`);
  expect(events.map((event) => event.split(':')[0]).sort()).toEqual([
    'ControllerStarted',
    'ControllerStopped',
  ]);
}, 360_000);

test('a required CRD is waited for', async () => {
  await remove('TLSRoute');
  const { manager } = await scene.launch([`--require-crd=tlsroutes.${GROUP}`]);
  await answers(manager, '/readyz', 503, `tlsroutes.${GROUP}: it is not installed`);
  await install('TLSRoute');
  await manager.until('/readyz');
});

test('without permission to read CRDs, it polls discovery', async () => {
  await remove('HTTPRoute');
  const groups = ['', 'networking.k8s.io', 'discovery.k8s.io', 'coordination.k8s.io', GROUP];
  const token = await scene.controlPlane.user('no-crds', [
    { apiGroups: groups, resources: ['*'], verbs: ['*'] },
  ]);
  const kubeconfig = scene.controlPlane.kubeconfig({ token });
  const manager = await scene.startManager({ kubeconfig, args: ['--poll-interval=500ms'] });
  await kindBecomes(manager, 'HTTPRoute', 'absent');
  await manager.until('/readyz');
  const host = await gatewayRoute();
  await edge().serves(host, 'web');
  await remove('HTTPRoute');
  await kindBecomes(manager, 'HTTPRoute', 'absent');
  await edge().serves(host, 404);
});

test("with release 0.1's rights, which lack UDPRoutes, it is Ready and serves Gateways", async () => {
  await install('UDPRoute');
  env.onCleanUp(() => remove('UDPRoute'));
  const host = await gatewayRoute();
  const { manager } = await scene.launch([], (link) => link.answer(403, '/v1/udproutes'));
  await manager.until('/readyz');
  await edge().serves(host, 'web');
  await kindBecomes(manager, 'UDPRoute', 'unknown');
});

describe('with a route being served', () => {
  let leader: Awaited<ReturnType<typeof scene.leader>>;
  beforeEach(async () => {
    const host = await gatewayRoute();
    leader = await scene.leader();
    await edge().serves(host, 'web');
    await inSync(leader.manager, EDGE);
    scene.keepRequesting(edge().target(host));
  });

  test.each([
    ['its CRD answers 404', 404, `/httproutes.${GROUP}`],
    ['its whole group answers 404', 404, GROUP],
    ['its whole group answers 403', 403, GROUP],
    ['its list answers 503', 503, /\/httproutes$/],
  ])('a restart while %s leaves the kind unknown, and Ingress flowing', async (_, status, path) => {
    await leader.manager.stop();
    const host = await httpRoute();
    const { manager, link } = await scene.launch([], (link) => link.answer(status, path));
    await scene.proxy.serves(await scene.route(), 'web');
    await kindBecomes(manager, 'HTTPRoute', 'unknown');
    await answers(manager, '/readyz', 503, 'HTTPRoute');
    expect((await edge().request(host)).status).toBe(404);

    await link.heal();
    await edge().serves(host, 'web');
    await controllerRuns(manager, 'HTTPRoute', true);
  });

  test('errors while it runs are not a removal', async () => {
    const { manager, link } = leader;
    const pushed = await pushes(manager);
    for (const status of [404, 403, 500]) {
      const undo = link.answer(status, GROUP);
      link.closeWatches(GROUP);
      await env.eventually(() =>
        link.requests.some((r) => r.status === status && r.path.endsWith(`/httproutes.${GROUP}`)),
      );
      await kindBecomes(manager, 'HTTPRoute', 'synced');
      undo();
    }
    expect(await pushes(manager)).toBe(pushed);
    await edge().serves(await httpRoute(), 'web');
  });

  test('routes are not judged while ReferenceGrants are still listing', async () => {
    const { manager, link } = leader;
    await scene.api.apply(
      env.object('Namespace', 'other'),
      env.serviceFor('other/remote', await env.startBackend('remote')),
    );
    const release = link.hold(/\/referencegrants$/);
    await install('ReferenceGrant');
    await kindBecomes(manager, 'ReferenceGrant', 'unknown');
    const spec = {
      from: [{ group: GROUP, kind: 'HTTPRoute', namespace: 'default' }],
      to: [{ group: '', kind: 'Service' }],
    };
    const rules = [{ backendRefs: [{ namespace: 'other', name: 'remote', port: 80 }] }];
    await scene.api.apply(
      env.object('ReferenceGrant', 'other/open', { spec }),
      env.httpRoute('across', { gateway: 'edge', host: 'across.test', rules }),
    );
    await scene.proxy.serves(await scene.route(), 'web');
    expect((await edge().request('across.test')).status).toBe(404);
    expect(JSON.stringify(await scene.api.get('HTTPRoute/across'))).not.toContain('NotPermitted');

    release();
    await edge().serves('across.test', 'remote');
    expect(await scene.api.events('across')).toEqual([]);
  });

  test('when the watched version is dropped, the old cache serves until the new is full', async () => {
    const { manager, link } = leader;
    const older = `/apis/${GROUP}/v1beta1/httproutes`;
    const pushed = await pushes(manager);
    const release = link.hold(older);
    const unserve = [
      { op: 'test', path: '/spec/versions/0/name', value: 'v1' },
      { op: 'replace', path: '/spec/versions/0/served', value: false },
    ];
    const crd = env.objectPath(crdOf('HTTPRoute'));
    await scene.api.send('PATCH', crd, unserve, 'application/json-patch+json');
    await env.eventually(() => link.requests.some(({ path }) => path === older));
    await kindBecomes(manager, 'HTTPRoute', 'synced');
    release();
    await env.eventually(() => link.watches.some(({ path }) => path === older));
    expect(await pushes(manager)).toBe(pushed);

    await edge().serves(await httpRoute(`${GROUP}/v1beta1`), 'web');
    await env.eventually(() =>
      link.requests.some((r) => /v1beta1.*\/status$/.test(r.path) && r.status === 200),
    );
  });
});

test("a policy's CRD is picked up late, and a new leader publishes nothing until it has listed the policies", async () => {
  const first = await scene.leader();
  const host = await scene.route('guarded');
  await scene.proxy.serves(host, 'web');
  await kindBecomes(first.manager, 'RoutePolicy', 'absent');
  await env.installHoldfastCrds(scene.api);
  const spec = { targetRefs: [{ kind: 'Ingress', name: 'guarded' }], addresses: { allow: [] } };
  await scene.api.apply(env.object('RoutePolicy', 'guarded', { spec }));
  await scene.proxy.serves(host, 403);
  await controllerRuns(first.manager, 'RoutePolicy', true);
  await first.manager.stop();

  let mend;
  const { manager } = await scene.launch(
    [],
    (link) => (mend = link.answer(403, '/v1alpha1/routepolicies')),
  );
  await manager.until('/leaderz');
  const next = await scene.route();
  await env.consistently(async () => (await scene.proxy.request(host)).status === 403);
  expect(await pushes(manager)).toBe(0);
  mend();
  await scene.proxy.serves(next, 'web');
  await scene.proxy.serves(host, 403);

  await scene.api.delete('CustomResourceDefinition/routepolicies.holdfast.dev');
  await controllerRuns(manager, 'RoutePolicy', false);
  await scene.proxy.serves(host, 'web');
});
