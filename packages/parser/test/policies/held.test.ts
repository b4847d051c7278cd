// A held object keeps its previous routes, so the shared entries that they name must stay too.
import * as env from '@holdfast/envtest';
import { clusterOf, dated, EDGE, edge, route, WEB } from '../gateway/objects.ts';
import { routeFor } from '../nginx/objects.ts';
import { ingressCluster, routesOf } from '../support/ingress.ts';

/** Holds the routes to `web` while its CA is fetched. */
const tls = dated('BackendTLSPolicy', 'tls', {
  targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
  validation: {
    hostname: 'web.test',
    caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'ca' }],
  },
});

test.each([
  ['snippet', { 'server-snippet': 'add_header X-Service $service_name;' }],
  ['alias', { 'server-alias': 'other.test' }],
])("a held Ingress is served as before when a neighbour's %s is deleted", (_, given) => {
  const shop = env.ingress('shop', { host: 'shop.test', service: 'web' });
  const neighbour = env.ingress(
    'neighbour',
    { host: 'shop.test', path: '/other', service: 'web' },
    { annotations: env.nginxAnnotations(given) },
  );
  const configMap = { namespace: 'default', name: 'nginx' };
  const adopted = env.object('IngressClass', 'nginx', { spec: { controller: 'other' } });
  const cluster = ingressCluster([shop, neighbour, adopted, env.object('ConfigMap', 'nginx')], {
    adoptNginx: { className: 'nginx', configMap, writeStatus: true },
  });
  cluster.fetching = false;
  const { action, policies } = routeFor(cluster)!;
  expect(action.type).toBe('forward');

  // The adopted class's ConfigMap is still being fetched.
  cluster.set({ ...shop, spec: { ...shop.spec, ingressClassName: 'nginx' } }).remove(neighbour);
  expect([routeFor(cluster)?.action, routeFor(cluster)?.policies]).toEqual([action, policies]);

  cluster.fetching = true;
  expect(routesOf(cluster)).toEqual([]);
  expect(cluster.fleet().config.table('policies').size).toBe(0);
});

test('a held HTTPRoute keeps a deleted RoutePolicy until it is translated again', () => {
  const policy = dated('RoutePolicy', 'limit', {
    targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', name: 'shop' }],
    keepPath: true,
  });
  const cluster = clusterOf([
    edge(),
    route('HTTPRoute', 'shop', { rules: [{ backendRefs: [WEB] }] }),
    policy,
  ]);
  const served = () => [...cluster.inlined(EDGE).table('routes').values()];
  const before = served();
  expect(before).toMatchObject([{ policies: { keepPath: true } }]);

  cluster.fetching = false;
  cluster.set(tls).remove(policy);
  expect(served()).toEqual(before);

  cluster.fetching = true;
  expect(cluster.fleet(EDGE).config.table('policies').size).toBe(0);
});

test('a held HTTPRoute is closed by a RoutePolicy that can no longer be applied', () => {
  const policy = (spec) =>
    dated('RoutePolicy', 'staff', {
      targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', name: 'shop' }],
      ...spec,
    });
  const cluster = clusterOf([edge(), route('HTTPRoute', 'shop'), policy({ keepPath: true })]);
  cluster.flush();
  cluster.fetching = false;
  cluster.set(tls, policy({ keepPath: 'not a boolean', basicAuth: 1 }));
  expect([...cluster.inlined(EDGE).table('routes').values()]).toMatchObject([
    { policies: { respond: { status: 503 } } },
  ]);
});

test('a held Ingress admits nobody once its password file is deleted', () => {
  const users = env.secret('users', { auth: 'ann:{PLAIN}secret' });
  const annotations = env.nginxAnnotations({ 'auth-type': 'basic', 'auth-secret': 'users' });
  const shop = env.ingress('shop', { host: 'shop.test', service: 'web' }, { annotations });
  const adopted = env.object('IngressClass', 'nginx', { spec: { controller: 'other' } });
  const cluster = ingressCluster([shop, users], {
    adoptNginx: {
      className: 'nginx',
      configMap: { namespace: 'default', name: 'nginx' },
      writeStatus: true,
    },
  });
  cluster.flush();
  cluster.remove(users).fetching = false;
  cluster.set(adopted, { ...shop, spec: { ...shop.spec, ingressClassName: 'nginx' } });
  expect(routeFor(cluster)?.policies?.access?.basicAuth?.users).toEqual([]);
});
