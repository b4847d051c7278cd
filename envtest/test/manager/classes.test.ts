// Deleted classes, under proxies that are run by hand.
import * as env from '../../src/index.ts';

env.useCleanUp();

const FINALIZER = 'gateway-exists-finalizer.gateway.networking.k8s.io';
const GATEWAY_CLASS = 'GatewayClass/holdfast';
const ROLE = env.object('ClusterRole', 'owner');
const NGINX = env.object('IngressClass', 'nginx', { spec: { controller: 'k8s.io/ingress-nginx' } });
const NGINX_CONFIG = [
  env.object('ConfigMap', 'nginx', { data: { 'proxy-set-headers': 'default/headers' } }),
  env.object('ConfigMap', 'headers', { data: { 'X-Edge': 'kept' } }),
];
let api, manager, startManager, ingress, gateway, adopted;

const sites = (name) => [
  env.ingress(name, { host: `${name}.test`, service: 'web' }, { className: null }),
  env.ingress(`${name}-nginx`, { host: `${name}.test`, service: 'web' }, { className: 'nginx' }),
  env.httpRoute(name, { gateway: 'edge', host: `${name}.test`, service: 'web' }),
];
const served = (name) =>
  Promise.all([ingress, gateway, adopted].map((proxy) => proxy.serves(`${name}.test`, 'web')));
const finalizers = async () => (await api.get(GATEWAY_CLASS)).metadata.finalizers ?? [];
const told = (name, reason) =>
  env.eventually(async () => (await api.events(name)).some((line) => line.startsWith(reason)));
const savedClasses = async () =>
  JSON.parse((await api.get('ConfigMap/holdfast/holdfast-classes')).data['classes.json']);
const closed = (proxy, host) =>
  env.eventually(async () => (await proxy.request(host).catch(() => ({}))).status !== 200);

async function deleteByForce() {
  await api.delete(GATEWAY_CLASS);
  await api.patch(GATEWAY_CLASS, { metadata: { finalizers: null } });
}

async function restart() {
  await manager.kill();
  await manager.restart();
  await manager.until('/readyz');
}

beforeAll(async () => {
  const args = ['--no-leader-elect', '--adopt-nginx-class=nginx'];
  const stack = await env.startStack({
    fleets: { 'ingress/holdfast': {}, 'gateway/default/edge': {}, 'ingress/nginx': {} },
    gatewayApi: { kinds: ['GatewayClass', 'Gateway', 'HTTPRoute'] },
    manager: { args: [...args, '--adopt-nginx-config=default/nginx'] },
  });
  ({ api, manager, startManager } = stack);
  [ingress, gateway, adopted] = ['ingress/holdfast', 'gateway/default/edge', 'ingress/nginx'].map(
    stack.proxyOf,
  );
  await api.apply(env.ingressClass('holdfast', { isDefault: true }), NGINX_CONFIG, NGINX);
  await api.apply(env.serviceFor('web', await env.startBackend('web')), env.gateway('edge'));
  await api.apply(sites('shop'), sites('old'));
  await served('old');
});

test('deleted classes are served, and take changes, through restarts and their return', async () => {
  const traffic = [ingress, gateway, adopted].map((proxy) =>
    env.startTraffic(proxy.target('shop.test')),
  );
  await env.eventually(async () => expect(await finalizers()).toEqual([FINALIZER]));
  await deleteByForce();
  await api.delete('IngressClass/holdfast', NGINX);
  await Promise.all(['holdfast', 'nginx', 'edge'].map((name) => told(name, 'ClassDeleted')));
  await api.delete(NGINX_CONFIG);
  await api.apply(sites('blog'));
  await served('blog');

  await restart();
  await api.delete(sites('old'));
  await api.apply(sites('news'));
  await served('news');
  await Promise.all([ingress, gateway, adopted].map((proxy) => closed(proxy, 'old.test')));

  await api.apply(env.gatewayClass(), env.ingressClass('holdfast', { isDefault: true }), NGINX);
  await told('edge', 'Recovered');
  await restart();
  await api.apply(sites('late'));
  await served('late');
  expect((await adopted.request('late.test')).echo.headers['x-edge']).toBe('kept');
  for (const each of traffic) expect((await each.stop()).failures).toEqual([]);
});

test('a class that is created again for another controller is an order', async () => {
  await api.delete('IngressClass/holdfast');
  await deleteByForce();
  await api.apply(
    env.object('IngressClass', 'holdfast', { spec: { controller: 'example.test/other' } }),
    env.object('GatewayClass', 'holdfast', { spec: { controllerName: 'example.test/other' } }),
  );
  await Promise.all([closed(ingress, 'shop.test'), closed(gateway, 'shop.test')]);
  await env.eventually(async () => expect(await savedClasses()).toHaveLength(1));
  expect(await finalizers()).toEqual([]);
  await api.delete(GATEWAY_CLASS);
});

test('our own class is made again, but not while the ClusterRole that owns it is gone', async () => {
  await manager.stop();
  await api.apply(ROLE);
  const args = ['--no-leader-elect', '--gateway-class=holdfast', '--gateway-class-owner=owner'];
  await startManager({ args });
  await gateway.serves('shop.test', 'web');
  await env.eventually(async () => expect(await finalizers()).toEqual([FINALIZER]));
  const traffic = env.startTraffic(gateway.target('shop.test'));
  const { uid } = (await api.get(GATEWAY_CLASS)).metadata;

  // As the garbage collector does.
  await api.delete(ROLE, GATEWAY_CLASS);
  await env.consistently(async () => (await api.get(GATEWAY_CLASS)).metadata.uid === uid, 500);
  await api.apply(ROLE);
  await env.eventually(async () => {
    const { metadata } = await api.get(GATEWAY_CLASS);
    expect(metadata.uid).not.toBe(uid);
    expect(metadata).toMatchObject({
      finalizers: [FINALIZER],
      ownerReferences: [{ uid: (await api.get(ROLE)).metadata.uid }],
    });
  });
  expect((await traffic.stop()).failures).toEqual([]);

  // The finalizer goes with the class's last Gateway, and others' finalizers stay.
  await api.patch(GATEWAY_CLASS, { metadata: { finalizers: [FINALIZER, 'example.test/other'] } });
  await api.delete('Gateway/edge');
  await closed(gateway, 'shop.test');
  await env.eventually(async () => expect(await finalizers()).toEqual(['example.test/other']));
});
