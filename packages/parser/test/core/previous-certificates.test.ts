import * as env from '@holdfast/envtest';
import {
  clusterOf,
  dated,
  EDGE,
  edge,
  grant,
  https,
  listenersOf,
  route,
} from '../gateway/objects.ts';
import { ADOPTED, adoptingCluster } from '../nginx/objects.ts';
import type { Cluster, TestObject } from '../support/cluster.ts';
import { certificatesFor, ingressCluster, reasonsOf } from '../support/ingress.ts';

const HOUR = 3_600_000;
const HOST = 'shop.test';
const issued = env.makeCertificate(HOST);
const [old, next] = [env.tlsSecret('old', issued), env.tlsSecret('new', issued)];

function at(nowMs: number, cluster: Cluster) {
  cluster.nowMs = nowMs;
  cluster.flush();
  return cluster;
}

describe('an Ingress that names a Secret which is not issued yet', () => {
  const secured = (secret: string, host = HOST) =>
    env.ingress('shop', { host, service: 'web' }, { tls: { [host]: secret } });
  const renamed = (...others: TestObject[]) =>
    at(0, at(0, ingressCluster([old, secured('old'), others])).set(secured('new')));

  test.each<[string, TestObject[], string]>([
    ['missing', [], 'SecretNotFound'],
    ['empty', [env.tlsSecret('new', { cert: '', key: '' })], 'InvalidCertificate'],
    ['only a key', [env.tlsSecret('new', { ...issued, cert: '' })], 'InvalidCertificate'],
  ])('keeps its previous certificate while that Secret is %s', (_, objects, reason) => {
    const cluster = renamed(...objects);
    expect(certificatesFor(cluster, HOST)).toEqual(['default/old']);
    expect(cluster.problems(secured('new'))).toMatchObject([
      { severity: 'error', reason },
      {
        severity: 'warning',
        reason: 'PreviousCertificateInUse',
        field: 'spec.tls[0].secretName',
        message: expect.stringContaining('default/old'),
      },
    ]);
    expect(cluster.fleet().pending).toBe(false);

    expect(certificatesFor(cluster.set(next), HOST)).toEqual(['default/new']);
    expect(cluster.problems(secured('new'))).toEqual([]);
    expect([...cluster.referenced.keys()]).toEqual(['Secret/default/new']);
    expect(cluster.translator.flush(0).nextDeadline).toBeUndefined();
  });

  test('keeps it for an hour, which naming yet another Secret does not extend', () => {
    const cluster = at(HOUR - 1, renamed()).set(secured('newer'));
    expect(certificatesFor(cluster, HOST)).toEqual(['default/old']);
    expect(cluster.translator.flush(HOUR - 1).nextDeadline).toBe(HOUR);
    expect(certificatesFor(at(HOUR, cluster), HOST)).toBeUndefined();
    expect(reasonsOf(cluster, secured('newer'))).toEqual(['SecretNotFound']);
    expect([...cluster.referenced.keys()]).toEqual(['Secret/default/newer']);
    expect(certificatesFor(cluster.set(secured('newest')), HOST)).toBeUndefined();
  });

  test.each<[string, (cluster: Cluster) => Cluster]>([
    ['the block is removed', (cluster) => cluster.set(env.ingress('shop', []))],
    ['the block names no Secret', (cluster) => cluster.set(secured(''))],
    ['the block is for another host', (cluster) => cluster.set(secured('new', 'blog.test'))],
    ['the previous Secret is deleted', (cluster) => cluster.remove(old)],
  ])('drops it at once when %s', (_, change) => {
    expect(change(renamed()).fleet().config.table('certificates').size).toBe(0);
  });

  test('lets go of a previous Secret that cannot be served either', () => {
    const cluster = renamed().set(env.tlsSecret('old', { cert: '', key: '' }));
    expect(certificatesFor(cluster, HOST)).toBeUndefined();
    expect([...at(HOUR, cluster).referenced.keys()]).toEqual(['Secret/default/new']);
  });

  test('costs nothing as time passes', () => {
    expect(renamed().cost((cluster) => (cluster.nowMs = HOUR / 2)).evaluations).toBe(0);
  });
});

test('in an adopted class, a host that no block lists keeps its previous certificate too', () => {
  const both = env.makeCertificate([HOST, 'blog.test']);
  const secured = (secret: string) =>
    env.ingress(
      'shop',
      [HOST, 'blog.test'].map((host) => ({ host, service: 'web' })),
      { tls: { [HOST]: secret }, className: 'nginx' },
    );
  const cluster = at(0, adoptingCluster([env.tlsSecret('old', both), secured('old')]));
  const presented = () =>
    cluster.fleet(ADOPTED).config.table('listeners').get('443/blog.test')?.termination.certificates;
  at(0, cluster.set(secured('new')));
  expect(presented()).toEqual(['default/old']);
  cluster.set(env.tlsSecret('new', both));
  expect(presented()).toEqual(['default/new']);
  at(HOUR, at(0, cluster.set(secured('newer'))));
  expect(presented()).toBeUndefined();
});

const served = (cluster: Cluster) => [...cluster.fleet(EDGE).config.table('certificates').keys()];

describe.each<[string, (listener: object) => TestObject]>([
  ['Gateway', (listener) => edge([listener])],
  [
    'ListenerSet',
    (listener) =>
      dated('ListenerSet', 'shop', { parentRef: { name: 'edge' }, listeners: [listener] }),
  ],
])('a listener of a %s that names a Secret which is not issued yet', (kind, holding) => {
  const naming = (...certificateRefs: object[]) =>
    holding({ ...https('shop', HOST), tls: { certificateRefs } });
  const from = (before: TestObject, after: TestObject, ...others: TestObject[]) => {
    const gateway = edge(undefined, { allowedListeners: { namespaces: { from: 'All' } } });
    const cluster = clusterOf([gateway, old, before, others]);
    cluster.translator.observe(EDGE, { acknowledgedGeneration: 1 });
    return at(0, at(0, cluster).set(after));
  };
  const renamed = naming({ name: 'new' });

  test('keeps its previous certificate for an hour, and says that its reference is unresolved', () => {
    const cluster = from(naming({ name: 'old' }), renamed);
    expect(served(cluster)).toEqual(['default/old']);
    expect(listenersOf(cluster, renamed).shop).toMatchObject({
      Programmed: 'True Programmed',
      ResolvedRefs: 'False InvalidCertificateRef',
    });
    expect(cluster.problems(renamed).at(-1)).toMatchObject({
      severity: 'warning',
      reason: 'PreviousCertificateInUse',
      field: 'spec.listeners[0].tls.certificateRefs',
    });
    expect(served(at(HOUR, cluster))).toEqual([]);
    expect(listenersOf(cluster, renamed).shop).toMatchObject({ Programmed: 'False Invalid' });
    expect(served(cluster.set(next))).toEqual(['default/new']);
  });

  test('keeps it beside the certificates that can be used', () => {
    const site = { name: 'site' };
    const cluster = from(naming(site, { name: 'old' }), naming(site, { name: 'new' }));
    expect(served(cluster).sort()).toEqual(['default/old', 'default/site']);
    expect(served(cluster.set(renamed))).toEqual(['default/old']);
  });

  test('drops it at once when its ReferenceGrant is revoked', () => {
    const allowed = grant('ops', kind, { kind: 'Secret' });
    const foreign = naming({ namespace: 'ops', name: 'old' });
    const cluster = from(foreign, renamed, allowed, env.tlsSecret('ops/old', issued));
    expect(served(cluster)).toEqual(['ops/old']);
    expect(served(cluster.remove(allowed))).toEqual([]);
  });

  test('keeps none that is merely removed from the list', () => {
    const missing = { name: 'new' };
    expect(served(from(naming({ name: 'old' }, missing), naming(missing)))).toEqual([]);
  });
});

test("a Gateway keeps its client certificate for backends until that one's successor is issued", () => {
  const presenting = (name: string) =>
    edge(undefined, { tls: { backend: { clientCertificateRef: { name } } } });
  const policy = dated('BackendTLSPolicy', 'secure', {
    targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
    validation: { hostname: 'web.test', wellKnownCACertificates: 'System' },
  });
  const cluster = at(0, clusterOf([old, policy, route('HTTPRoute', 'shop'), presenting('old')]));
  expect(cluster.set(presenting('new')).flush()).toEqual([]);
  expect(served(cluster)).toEqual(['default/old']);
  expect(cluster.problems(presenting('new'))).toMatchObject([
    { reason: 'InvalidClientCertificateRef', message: expect.stringContaining('default/old') },
  ]);
  expect(served(cluster.set(next))).toEqual(['default/new']);
});
