// What one namespace's ListenerSets can and cannot do to the others on a Gateway.
import * as env from '@holdfast/envtest';
import type { Cluster } from '../support/cluster.ts';
import {
  clusterOf,
  dated,
  EDGE,
  edge,
  HTTP,
  https,
  listenersOf,
  siteCertificate,
} from './objects.ts';

const HOUR_MS = 3_600_000;
const open = (listeners: object[] = [HTTP]) =>
  edge(listeners, { allowedListeners: { namespaces: { from: 'All' } } });
const set = (name: string, listeners: object[], year?: number) =>
  dated(
    'ListenerSet',
    name,
    { parentRef: { name: 'edge', namespace: 'default' }, listeners },
    year,
  );
const secretIn = (namespace: string) => env.tlsSecret(`${namespace}/site`, siteCertificate);

/** The namespace and protocol of each listener that the proxies have. */
const served = (cluster: Cluster) =>
  Object.fromEntries(
    [...cluster.fleet(EDGE).config.table('listeners')].map(([key, { source, protocol }]) => [
      key,
      `${source.namespace} ${protocol}`,
    ]),
  );

describe('a listener that cannot be served', () => {
  const noKinds = { allowedRoutes: { kinds: [{ kind: 'TCPRoute' }] } };

  test.each([
    ['a missing Secret', https('a', 'shop.test', { name: 'gone' })],
    ['a Secret without a grant', https('a', 'shop.test', { name: 'site', namespace: 'default' })],
    ['no kind of route', { ...https('a', 'shop.test'), ...noKinds }],
  ])("for %s takes no host from another namespace's wildcard", (_, listener) => {
    const cluster = clusterOf([
      open([https('all', '*.test')]),
      set('ten/typo', [listener]),
      secretIn('ten'),
    ]);
    expect(served(cluster)).toEqual({ '443/**.test': 'default https' });
  });

  test("keeps its host from its own namespace's wildcard", () => {
    const listeners = [https('all', '*.test'), https('a', 'shop.test', { name: 'gone' })];
    const cluster = clusterOf([open(), set('ten/own', listeners), secretIn('ten')]);
    expect(served(cluster)['443/shop.test']).toBe('ten tls');
  });

  test('evicts no younger listener, until it can be served', () => {
    const live = set('by/live', [https('a', 'by.test'), { ...HTTP, port: 8080 }], 2024);
    const old = (hostname: string, secret: string, ...more: object[]) =>
      set('ten/old', [https('a', hostname, { name: secret }), ...more], 2020);
    const cluster = clusterOf([open(), live, secretIn('by'), secretIn('ten')]);
    cluster.nowMs = 0;
    cluster.set(old('ten.test', 'site')).flush();

    const edited = old('by.test', 'next', {
      ...https('b', 'b.test', { name: 'next' }),
      port: 8080,
    });
    expect(served(cluster.set(edited))).toEqual({
      '80/**': 'default http',
      '443/by.test': 'by https',
      '8080/**': 'by http',
    });
    expect(listenersOf(cluster, live).a?.Accepted).toBe('True Accepted');
    expect(listenersOf(cluster, edited).a).toMatchObject({
      ResolvedRefs: 'False InvalidCertificateRef',
      Conflicted: 'False NoConflicts',
    });

    cluster.set(env.tlsSecret('ten/next', siteCertificate));
    expect(served(cluster)['443/by.test']).toBe('ten https');
  });

  test('keeps its host for an hour after its Secret has gone', () => {
    const cluster = clusterOf([
      open([https('all', '*.test')]),
      set('by/own', [https('a', 'by.test')], 2020),
      set('ten/rival', [https('a', 'by.test')], 2024),
      secretIn('by'),
      secretIn('ten'),
    ]);
    const holderAt = (nowMs: number) => {
      cluster.nowMs = nowMs;
      return served(cluster)['443/by.test'];
    };
    expect(holderAt(0)).toBe('by https');
    cluster.remove(secretIn('by'));
    expect([0, HOUR_MS - 1, HOUR_MS].map(holderAt)).toEqual(['by tls', 'by tls', 'ten https']);
    cluster.set(secretIn('by'));
    expect(holderAt(HOUR_MS)).toBe('by https');
  });

  test('costs the same among 300 sets on its port as among 3', () => {
    const [small, large] = [3, 300].map((size) =>
      clusterOf([
        open(),
        Array.from({ length: size }, (_, n) => set(`s${n}`, [https('a', `${n}.test`)])),
      ]).cost((cluster) => cluster.set(set('ten/typo', [https('a', '1.test')], 2020))),
    );
    expect(large).toEqual(small);
  });
});
