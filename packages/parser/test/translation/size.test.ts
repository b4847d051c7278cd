// The limits on one object's size.
import { countRules, lookup } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { coveringPaths } from '../../src/core/index.ts';
import { clusterOf, EDGE, edge, HTTP, relationOf, route, WEB } from '../gateway/objects.ts';
import { isClosed } from '../nginx/objects.ts';
import { createdIn, ingressCluster, reasonsOf, routesOf } from '../support/ingress.ts';
import { times } from '../support/times.ts';

const shop = (paths, annotations = {}, options = {}) =>
  env.ingress(
    'shop',
    times(paths, (n) => ({ host: 'shop.test', path: `/api/${n}`, service: 'web' })),
    { annotations: env.nginxAnnotations(annotations), ...options },
  );
const closedAt = (value) => ({
  matches: [{ path: { type: 'prefix', value } }],
  action: { type: 'respond', status: 503 },
});

/** A few closed routes take `/api/0` and the `count` that follow, and nothing outside `/api/`. */
function expectClosedApi(routes, count, expected, status = 503) {
  expect(routes).toMatchObject(
    routes.map(() => ({ ...expected, action: { type: 'respond', status } })),
  );
  const paths = routes.flatMap(({ matches }) => matches.map(({ path }) => path));
  expect(paths.length).toBeLessThanOrEqual(32);
  expect(paths.filter(({ value }) => !/^\/api\/\d/.test(value))).toEqual([]);
  const takes = (path) =>
    paths.some(({ type, value }) => (type === 'begins' ? path.startsWith(value) : path === value));
  expect(times(count, (n) => `/api/${n}`).filter((path) => !takes(path))).toEqual([]);
}

test('an Ingress with more than 6,000 paths is closed where its paths begin', () => {
  const large = shop(6001, { 'permanent-redirect': 'https://else.test' });
  const cluster = ingressCluster([large]);
  expect(cluster.problems(large)).toMatchObject([{ reason: 'TooLarge', field: 'spec.rules' }]);
  expectClosedApi(routesOf(cluster), 6001, {
    hosts: [{ pattern: 'shop.test' }],
    guarded: 'decoded',
  });
});

test.each([
  ['paths', 6001, {}],
  ['aliases', 129, { 'server-alias': times(255, (n) => `${n}.test`).join() }],
])(
  'an Ingress with too many %s closes its own paths, and none of its neighbours',
  (_, size, given) => {
    const rules = (host, paths) => paths.map((path) => ({ host, path, service: 'web' }));
    const own = [
      ...rules(
        'shop.test',
        times(size, (n) => `/p${n}`),
      ),
      ...rules('docs.test', ['/docs/a', '/docs/b']),
    ];
    const large = env.ingress('large', own, { annotations: env.nginxAnnotations(given) });
    const neighbour = env.ingress('neighbour', [
      ...rules('shop.test', ['/']),
      ...rules('docs.test', ['/']),
    ]);
    const cluster = ingressCluster([createdIn(2020, large), createdIn(2021, neighbour)]);
    const closed = ['shop.test/p0', `shop.test/p${size - 1}/x`, 'docs.test/docs/b'];
    const open = [
      'shop.test/',
      'shop.test/products',
      'docs.test/docs/intro',
      'docs.test/docs/about',
    ];
    expect([...closed, ...open].filter((url) => isClosed(cluster, url))).toEqual(closed);
    expect(reasonsOf(cluster, neighbour)).toEqual([]);
  },
);

test.each([
  ['Prefix', '/api/admin', '/api', '/api/admin', '/api/users'],
  ['Prefix', '/admin/', '/', '/admin', '/administer'],
  ['Prefix', '/api/v1.0/admin', '/api/v1.0', '/api/v1.0/admin', '/api/v1.0/users'],
  ['Prefix', '/.well-known/x', '/', '/.well-known/x', '/home'],
  ['Exact', '/', '/', '/', '/home'],
])(
  'an oversized Ingress has %s %s closed as written, beside %s',
  (pathType, path, other, own, others) => {
    const large = createdIn(2020, shop(1));
    const [{ backend }] = large.spec.rules[0].http.paths;
    large.spec.rules[0].http.paths = [
      { path, pathType, backend },
      ...times(6000, (n) => ({ path: `/p${n}`, pathType: 'Prefix', backend })),
    ];
    const neighbour = env.ingress('neighbour', { host: 'shop.test', path: other, service: 'web' });
    const cluster = ingressCluster([large, createdIn(2021, neighbour)]);
    expect([own, others].map((one) => isClosed(cluster, `shop.test${one}`))).toEqual([true, false]);
  },
);

test('a regex is kept where there is room, and else cut to its plain start', () => {
  const regexes = ['a', 'b'].map(
    (end) => ({ type: 'regex', value: `^(?:/api/v[0-9]+/${end})$` }) as const,
  );
  expect(coveringPaths(regexes, 2)).toEqual(regexes);
  expect(coveringPaths(regexes, 1)).toEqual([{ type: 'begins', value: '/api/v' }]);
});

test('TLS blocks times hosts count against the same limit', () => {
  const large = env.ingress(
    'shop',
    times(100, (n) => ({ host: `${n}.test`, service: 'web' })),
  );
  large.spec.tls = times(61, (n) => ({ secretName: `tls-${n}` }));
  const cluster = ingressCluster([large]);
  expect(cluster.problems(large)).toMatchObject([{ reason: 'TooLarge', field: 'spec.tls' }]);
  expect(routesOf(cluster)).toMatchObject(times(100, () => closedAt('/')));
  expect(cluster.referenced.size).toBe(0);
});

test('aliases times paths are limited, and the aliases are closed too', () => {
  const aliased = (paths) => shop(paths, { 'server-alias': times(255, (n) => `${n}.test`).join() });
  const cluster = ingressCluster([aliased(128)]);
  expect(reasonsOf(cluster, aliased(128))).toEqual([]);
  expect(reasonsOf(cluster.set(aliased(129)), aliased(129))).toEqual(['TooLarge']);
  expectClosedApi(routesOf(cluster), 129, { hostList: 'aliases/shop.test' });
});

test('a long policy that differs for each path is refused before it is built for them all', () => {
  const snippet = times(5, (n) => `add_header X-${n} "${'a'.repeat(3000)} $service_name";`).join(
    '\n',
  );
  const annotations = env.nginxAnnotations({ 'configuration-snippet': snippet });
  const rules = times(2000, (n) => ({ host: 'shop.test', path: `/${n}`, service: `web-${n}` }));
  const large = env.ingress('shop', rules, { annotations });
  const cluster = ingressCluster([large, times(2000, (n) => env.service(`web-${n}`))]);
  expect(cluster.problems(large)).toMatchObject([{ message: expect.stringContaining('8 MiB') }]);
  expect(cluster.fleet().config.table('policies').size).toBe(0);
  // Each path that is reached has its Service's endpoints looked up.
  expect(cluster.translator.evaluations).toBeLessThan(700);
});

describe('an HTTPRoute with 16 hostnames and 64 matches', () => {
  const listeners = times(33, (n) => ({ ...HTTP, name: `http-${n}`, port: 80 + n }));
  const large = route('HTTPRoute', 'shop', {
    hostnames: times(16, (n) => `${n}.test`),
    rules: [
      {
        matches: times(64, (n) => ({ path: { type: 'PathPrefix', value: `/api/${n}` } })),
        backendRefs: [WEB],
      },
    ],
  });
  const withHosts = (cluster) => [...cluster.inlined(EDGE).table('routes').values()];
  const actionsIn = (cluster, ports) => {
    const config = cluster.inlined(EDGE);
    const actions = ports.flatMap((port) =>
      ['0.test', '15.test'].flatMap((host) =>
        ['/api/0', '/api/63/x', '/other'].map((target) => {
          const { winner } = lookup(config, { port, host, method: 'GET', target });
          return `${target} ${winner?.route.action.status ?? winner?.route.action.type}`;
        }),
      ),
    );
    return [...new Set(actions)];
  };

  test('is closed once its listeners take it past the limit', () => {
    const cluster = clusterOf([edge(listeners.slice(0, 32)), large]);
    expect(reasonsOf(cluster, large)).toEqual([]);
    expect(actionsIn(cluster, [80, 111])).toEqual([
      '/api/0 forward',
      '/api/63/x forward',
      '/other undefined',
    ]);
    cluster.set(edge(listeners));
    expect(relationOf(cluster, large).Accepted).toMatch(/False.*TooLarge/);
    expect(actionsIn(cluster, [80, 112])).toEqual([
      '/api/0 500',
      '/api/63/x 500',
      '/other undefined',
    ]);
    const onOneHost = withHosts(cluster).filter(({ hosts }) =>
      hosts.some(({ table, pattern }) => table.endsWith('http-0') && pattern === '0.test'),
    );
    expectClosedApi(onOneHost, 64, {}, 500);
    expect(countRules(withHosts(cluster))).toBe(1);
  });

  test.each([4, 32, 33])('on %i listeners, has no entry that keeps a proxy busy', (count) => {
    const routes = withHosts(clusterOf([edge(listeners.slice(0, count)), large]));
    const costs = routes.map(({ matches, hosts }) => matches.length * hosts.length);
    expect(Math.max(...costs)).toBeGreaterThan(128);
    expect(Math.max(...costs)).toBeLessThanOrEqual(256);
  });
});

test("a Service's ports times its endpoints are limited", () => {
  const ports = times(200, (n) => ({ name: n === 0 ? 'http' : `port-${n}`, port: 80 + n }));
  const pods = (count) =>
    env.endpointSlice(
      'web',
      times(count, (n) => ({ address: `10.0.${n >> 8}.${n & 255}`, port: 8080 })),
    );
  const cluster = ingressCluster([shop(1), env.service('web', { spec: { ports } }), pods(500)]);
  expect(reasonsOf(cluster, shop(1))).toEqual([]);
  expect(reasonsOf(cluster.set(pods(501)), shop(1))).toEqual(['TooLarge']);
  expect(cluster.fleet().config.table('backends').size).toBe(0);
});

test('the guarded paths of a large Ingress cost one route each', () => {
  const cluster = ingressCluster([shop(150, { 'allowlist-source-range': '10.0.0.1' })]);
  expect(routesOf(cluster).map(({ guarded }) => guarded)).toEqual(times(150, () => 'decoded'));
});
