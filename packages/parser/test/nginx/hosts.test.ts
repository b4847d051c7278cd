import { lookup } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { jest } from '@jest/globals';
import type { Cluster } from '../support/cluster.ts';
import { certificatesFor, ingressCluster, reasonsOf, routesOf } from '../support/ingress.ts';
import { ADOPTED, adoptingCluster, annotated, routeFor } from './objects.ts';

const nameAt = (cluster: Cluster, url: string) => routeFor(cluster, url)?.source.name;

test('a regex reaches the paths of its host, in its fleet, for as long as it is there', () => {
  const regex = annotated('regex', { 'use-regex': 'true' }, { path: '/r' });
  const cluster = ingressCluster([
    regex,
    annotated('exact', {}, { path: '/a', pathType: 'Exact' }),
    annotated('braces', {}, { path: '/b/{id}' }),
    annotated('blog', {}, { host: 'blog.test', path: '/a', pathType: 'Exact' }),
  ]);
  expect(nameAt(cluster, 'shop.test/Abc')).toBe('exact');
  expect(nameAt(cluster, 'shop.test/b/%7Bid%7D')).toBe('braces');
  expect(nameAt(cluster, 'blog.test/Abc')).toBeUndefined();
  cluster.set(
    env.ingressClass('second'),
    annotated('regex', { 'use-regex': 'true' }, { className: 'second' }),
  );
  expect(nameAt(cluster, 'shop.test/Abc')).toBeUndefined();
});

test.each([2019, 2021])('a catch-all regex of %i leaves a path of its length alone', (year) => {
  const cluster = ingressCluster([
    annotated('all', { 'use-regex': 'true' }, { path: '/(.*)', year }),
    annotated('logs', { 'whitelist-source-range': '10.0.0.1' }, { path: '/logs' }),
  ]);
  expect(nameAt(cluster, 'shop.test/logs')).toBe('logs');
  expect(nameAt(cluster, 'shop.test/cart')).toBe('all');
});

test('an encoded slash does not get round a rate limit', () => {
  const login = annotated('login', { 'limit-rpm': '5' }, { path: '/api/login' });
  const cluster = ingressCluster([login, annotated('shop', {})]);
  const request = { port: 80, method: 'GET', host: 'shop.test', target: '/api%2Flogin' };
  expect(lookup(cluster.inlined(), request).outcome).toBe('bad-path');
});

test('an alias has all paths of its host, until a rule takes the name', () => {
  const cluster = ingressCluster([
    annotated('shop', { 'server-alias': 'alias.test' }),
    annotated('admin', {}, { path: '/admin' }),
  ]);
  expect(nameAt(cluster, 'alias.test/admin')).toBe('admin');
  cluster.set(annotated('real', {}, { host: 'alias.test', path: '/real', year: 2025 }));
  expect(nameAt(cluster, 'alias.test/admin')).toBeUndefined();
});

test("a host that asks for client certificates keeps its wildcard's certificate", () => {
  const cluster = ingressCluster([
    env.secret('ca', { 'ca.crt': env.makeCa().cert }),
    env.tlsSecret('wild', env.makeCertificate('*.test')),
    annotated('shop', { 'auth-tls-secret': 'ca' }, { tls: { '*.test': 'wild' } }),
  ]);
  expect(certificatesFor(cluster, 'shop.test')).toEqual(['default/wild']);
});

test('service-upstream sends to the cluster IP, or to the endpoints of a headless Service', () => {
  const cluster = ingressCluster([annotated('shop', { 'service-upstream': 'true' })]);
  const endpointsWith = (clusterIP: string) => {
    const { config } = cluster.set(env.service('web', { spec: { clusterIP } })).fleet();
    return [...config.table('backends').values()].flatMap(({ endpoints }) => endpoints);
  };
  expect(endpointsWith('10.96.0.9')).toEqual([{ host: '10.96.0.9', port: 80 }]);
  expect(endpointsWith('None')).toEqual([{ host: '10.0.0.1', port: 8080 }]);
});

describe('a canary', () => {
  const next = (name = 'next') => env.serviceFor(name, { address: '10.0.0.2', port: 8080 });
  const canary = (weight: number, name = 'canary') =>
    annotated(
      name,
      { canary: 'true', 'canary-weight': `${weight}` },
      { service: 'next', year: 2000 },
    );

  test('serves nothing without its main Ingress, or from another namespace', () => {
    const stranger = canary(100, 'other/canary');
    const cluster = ingressCluster([next(), next('other/next'), canary(100), stranger]);
    expect(routesOf(cluster)).toEqual([]);
    expect(reasonsOf(cluster, canary(100))).toEqual(['CanaryWithoutMain']);
    cluster.remove(canary(100)).set(annotated('shop', {}));
    expect(routeFor(cluster)?.action).toMatchObject({
      shares: [{ backend: 'default/web/80/http1' }],
    });
    expect(reasonsOf(cluster, stranger)).toEqual(['CanaryWithoutMain']);
  });

  test('is never attached to a rule that has lost its place', () => {
    const cluster = ingressCluster([
      next('other/next'),
      env.serviceFor('other/web', { address: '10.0.0.3', port: 8080 }),
      annotated('shop', {}),
      annotated('other/loser', {}, { year: 2021 }),
      annotated('other/canary', { canary: 'true', 'canary-by-header': 'x' }, { service: 'next' }),
    ]);
    expect(routeFor(cluster, 'shop.test/', undefined, { x: 'always' })?.source.name).toBe('shop');
  });

  test('costs the same to reweigh among 10 rewriting neighbours as among 500', () => {
    const [small, large] = [10, 500].map((size) => {
      const neighbours = Array.from({ length: size }, (_, id) =>
        annotated(`page-${id}`, { 'rewrite-target': '/' }, { path: `/${id}` }),
      );
      const cluster = ingressCluster([next(), neighbours, annotated('shop', {}), canary(10)]);
      return cluster.cost(() => cluster.set(canary(20)).remove(neighbours.slice(0, 1)));
    });
    expect(small?.changes).toEqual([
      'policies/Ingress/default/page-0/templatedPath',
      'routes/Ingress/default/page-0/rules[0].http.paths[0]',
      'routes/Ingress/default/shop/rules[0].http.paths[0]',
    ]);
    expect(large).toEqual(small);
  });
});

test('a host that no tls block lists joins the first that covers it, at a cost that adds up', () => {
  const secrets = [
    env.tlsSecret('other', env.makeCertificate('other.test')),
    env.tlsSecret('wild', env.makeCertificate('*.shop.test')),
  ];
  const hostsMatched = (count: number) => {
    const hosts = Array.from({ length: count }, (_, n) => `h${n}.shop.test`);
    const tls = {
      ...Object.fromEntries(hosts.map((host) => [`listed.${host}`, 'other'])),
      'www.shop.test': 'wild',
    };
    const rules = hosts.map((host) => ({ host, service: 'web' }));
    const replace = jest.spyOn(String.prototype, 'replace');
    const cluster = adoptingCluster([
      secrets,
      env.ingress('shop', rules, { className: 'nginx', tls }),
    ]);
    const listener = cluster.fleet(ADOPTED).config.table('listeners').get('443/h1.shop.test');
    const { length } = replace.mock.calls;
    replace.mockRestore();
    expect(listener).toMatchObject({ termination: { certificates: ['default/wild'] } });
    return length;
  };
  expect(hostsMatched(200)).toBeLessThan(5 * hostsMatched(50));
});
