// A policy, a host list and a Secret are each built once and stored once, however many routes use them.
import { X509Certificate } from 'node:crypto';
import { canonicalJson, MAX_RANGES, type Table } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { jest } from '@jest/globals';
import { RulePolicies } from '../../src/ingress/nginx/rule-policies.ts';
import { clusterOf, dated, EDGE, edge, HTTP, route, WEB } from '../gateway/objects.ts';
import { ADOPTED, adoptingCluster, annotated, nginxConfig, type Given } from '../nginx/objects.ts';
import type { Cluster } from '../support/cluster.ts';
import { FLEET, ingressCluster, reasonsOf } from '../support/ingress.ts';

const times = <T>(length: number, make: (n: number) => T) =>
  Array.from({ length }, (_, n) => make(n));
const ranges = (net: number) => times(MAX_RANGES, (n) => `10.${net}.${n >> 8}.${n & 255}`).join();

const withPaths = (count: number, given: Given, host?: (n: number) => string) =>
  env.ingress(
    'shop',
    times(count, (n) => ({ host: host?.(n) ?? 'shop.test', path: `/${n}`, service: 'web' })),
    { annotations: env.nginxAnnotations(given) },
  );

const keysOf = (cluster: Cluster, table: Table, fleet = FLEET) =>
  [...cluster.fleet(fleet).config.table(table).keys()].sort();

test('an allow-list of 4,096 ranges on 5,000 paths is one entry, and so is an edit of it', () => {
  const shop = (net: number) => withPaths(5000, { 'allowlist-source-range': ranges(net) });
  const cluster = ingressCluster([shop(1)]);
  const { config } = cluster.fleet();
  expect(keysOf(cluster, 'policies')).toEqual(['Ingress/default/shop/allowlist']);
  expect(canonicalJson(config.snapshot()).length).toBeLessThan(5000 * 1000);

  const hashed = jest.spyOn(config, 'apply');
  const { changes, evaluations } = cluster.cost(() => cluster.set(shop(2)));
  expect(changes).toEqual(['policies/Ingress/default/shop/allowlist']);
  expect(evaluations).toBeLessThan(10);
  expect(hashed.mock.calls.flatMap(([offered]) => [...offered])).toHaveLength(1);
});

test('the annotations of a policy are read once for an Ingress, not once for each path', () => {
  const of = jest.spyOn(RulePolicies.prototype, 'of');
  ingressCluster([
    withPaths(100, { 'allowlist-source-range': '10.0.0.1', 'limit-rps': '1' }),
  ]).flush();
  const given = of.mock.results.flatMap((result) =>
    result.type === 'return' ? result.value.policies : [],
  );
  of.mockRestore();
  expect([given.length, new Set(given).size]).toEqual([200, 2]);
});

test('only what differs between paths has an entry for each variant', () => {
  const given = {
    'allowlist-source-range': '10.0.0.1',
    'auth-url': 'http://web.default.svc/$service_name',
  };
  const rules = ['web', 'api', 'web'].map((service, n) => ({ path: `/${n}`, service }));
  const shop = env.ingress('shop', rules, { annotations: env.nginxAnnotations(given) });
  const cluster = ingressCluster([shop, env.service('api')]);
  expect(keysOf(cluster, 'policies')).toEqual([
    'Ingress/default/shop/allowlist',
    'Ingress/default/shop/forwardAuth/service_name=api',
    'Ingress/default/shop/forwardAuth/service_name=web',
  ]);
  const routes = cluster.inlined().table('routes');
  const asked = (n: number) =>
    routes.get(`Ingress/default/shop/rules[${n}].http.paths[0]`)?.policies?.access?.forwardAuth;
  expect(times(3, (n) => asked(n)?.target)).toEqual(rules.map(({ service }) => ['/', service]));
});

test('a server-snippet is one entry for its Ingress and one for all its neighbours', () => {
  const shop = (value: string) =>
    withPaths(20, { 'server-snippet': `add_header X-A ${value};` }, (n) => `${n}.test`);
  const neighbours = times(20, (n) => annotated(`page-${n}`, {}, { host: `${n}.test` }));
  const cluster = ingressCluster([shop('a'), neighbours]);
  expect(cluster.cost(() => cluster.set(shop('b'))).changes).toEqual([
    'policies/Ingress/default/shop/responseHeaders',
    'policies/IngressClass/holdfast/responseHeaders/snippetOf=default/shop',
  ]);
});

test('a new password changes its one entry, and translates no Ingress', () => {
  const users = (password: string) => env.secret('users', { auth: `ann:{PLAIN}${password}` });
  const [small, large] = [2, 200].map((size) => {
    const basic = { 'auth-type': 'basic', 'auth-secret': 'users' };
    const pages = times(size, (n) => annotated(`page-${n}`, basic, { path: `/${n}` }));
    const cluster = ingressCluster([users('a'), pages]);
    return cluster.cost(() => cluster.set(users('b')));
  });
  expect(small?.changes).toEqual(['secrets/default/users/auth']);
  expect(large).toEqual(small);
});

describe('the defaults of an adopted class', () => {
  const DATA = { 'whitelist-source-range': ranges(1), 'proxy-set-headers': 'headers' };
  const headers = (value: string) =>
    env.object('ConfigMap', 'edge/headers', { data: { a: value } });
  const page = (n: number, given: Given = {}) =>
    annotated(`page-${n}`, given, { className: 'nginx', host: `${n}.test` });
  const cluster = adoptingCluster([
    nginxConfig(DATA),
    headers('1'),
    times(50, (n) => page(n)),
    page(50, { 'upstream-vhost': 'inner.test', 'denylist-source-range': '10.1.0.1' }),
  ]);

  test('are stored once, even for an Ingress that adds to them', () => {
    expect(keysOf(cluster, 'policies', ADOPTED)).toEqual([
      'Ingress/default/page-50/denylist',
      'Ingress/default/page-50/headers',
      ...'allowlist defaultHeaders dropUnderscoreHeaders hsts idleTimeout maxBodyBytes'
        .split(' ')
        .map((name) => `IngressClass/nginx/${name}`),
    ]);
  });

  test.each([
    ['allowlist', nginxConfig({ ...DATA, 'whitelist-source-range': ranges(2) })],
    ['defaultHeaders', headers('2')],
  ])('send one entry when %s is edited', (name, edited) => {
    const { changes } = cluster.cost(() => cluster.set(edited));
    expect(changes).toEqual([`policies/IngressClass/nginx/${name}`]);
  });

  test('are not built again for a new Ingress', () => {
    const plain = ingressCluster([annotated('other', { 'ssl-redirect': 'true' })]);
    const without = plain.cost(() => plain.set(annotated('new', {}, { host: '99.test' })));
    expect(cluster.cost(() => cluster.set(page(99))).evaluations).toBe(without.evaluations);
  });
});

test('aliases are one list for all paths of their host', () => {
  const shop = (count: number) =>
    withPaths(100, { 'server-alias': times(count, (n) => `${n}.test`).join() });
  const cluster = ingressCluster([shop(200), annotated('blog', {}, { path: '/blog' })]);
  expect(cluster.cost(() => cluster.set(shop(201))).changes).toEqual([
    'hostLists/aliases/shop.test',
  ]);
  const routes = [...cluster.inlined().table('routes').values()];
  expect(routes.map(({ hosts }) => hosts.length)).toEqual(times(101, () => 202));
});

test("an HTTPRoute's hostnames are one entry, and so is each of its filters", () => {
  const shop = (hosts: number, value: string) =>
    route('HTTPRoute', 'shop', {
      hostnames: times(hosts, (n) => `${n}.test`),
      rules: times(16, (n) => ({
        filters: [
          {
            type: 'RequestHeaderModifier',
            requestHeaderModifier: { set: [{ name: 'a', value: n === 3 ? value : 'x' }] },
          },
        ],
        backendRefs: [WEB],
      })),
    });
  const cluster = clusterOf([edge(), shop(15, 'a')]);
  expect(cluster.cost(() => cluster.set(shop(16, 'b'))).changes).toEqual([
    'hostLists/HTTPRoute/default/shop',
    'policies/HTTPRoute/default/shop/3/requestHeaders',
  ]);
  expect(cluster.inlined(EDGE).table('routes').get('HTTPRoute/default/shop/3')?.hosts).toHaveLength(
    16,
  );
});

test("a neighbour's snippet that is filled in for each regex counts towards the Ingress's size", () => {
  const snippet = times(100, (n) => `set $a${n} "${'$1'.repeat(40)}";`).join('\n');
  const owner = annotated('owner', { 'server-snippet': snippet }, { host: 'shop.test' });
  const rules = times(200, (n) => ({ host: 'shop.test', path: `/${n}/(.*)`, service: 'web' }));
  const annotations = env.nginxAnnotations({ 'use-regex': 'true' });
  const shop = env.ingress('shop', rules, { annotations });
  const cluster = ingressCluster([owner, shop]);
  expect(canonicalJson(cluster.fleet().config.snapshot()).length).toBeLessThan(16 * 2 ** 20);
  expect(reasonsOf(cluster, shop)).toContain('TooLarge');
});

test("a Gateway's policy is read once, however many routes add policies of their own", () => {
  const policy = (name: string, kind: string, spec) =>
    dated('RoutePolicy', name, {
      targetRefs: [{ group: 'gateway.networking.k8s.io', kind, name }],
      ...spec,
    });
  const providers = [{ issuer: 'https://web.default.svc:80' }];
  const certificatesRead = (routes: number) => {
    const spy = jest.spyOn(X509Certificate.prototype, 'toString');
    clusterOf([
      edge([HTTP]),
      policy('edge', 'Gateway', { jwt: { providers, caConfigMapRef: { name: 'ca' } } }),
      ...times(routes, (n) => [
        route('HTTPRoute', `r${n}`),
        policy(`r${n}`, 'HTTPRoute', { compression: {} }),
      ]),
    ]).flush();
    const { length } = spy.mock.calls;
    spy.mockRestore();
    return length;
  };
  expect(certificatesRead(2)).toBeGreaterThan(0);
  expect(certificatesRead(50)).toBe(certificatesRead(2));
});
