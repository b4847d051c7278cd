import * as env from '@holdfast/envtest';
import {
  certificatesFor,
  createdIn,
  ingressCluster,
  reasonsOf,
  routesOf,
} from '../support/ingress.ts';

const HOST = 'shop.test';
const [first, second] = [env.makeCertificate(HOST), env.makeCertificate('*.test')];
const secured = (name: string, secret: string, host = HOST) =>
  env.ingress(name, { host, path: `/${name}`, service: 'web' }, { tls: { [host]: secret } });

test('a Secret that appears after its route, and then rotates, is served each time', () => {
  const cluster = ingressCluster([secured('shop', 'tls')]);
  const chain = () => cluster.fleet().config.table('certificates').get('default/tls')?.chain;
  expect(certificatesFor(cluster, HOST)).toBeUndefined();
  for (const certificate of [first, second]) {
    cluster.set(env.tlsSecret('tls', certificate));
    expect([certificatesFor(cluster, HOST), chain()]).toEqual([['default/tls'], certificate.cert]);
  }
  cluster.remove(env.tlsSecret('tls', second));
  expect([certificatesFor(cluster, HOST), chain()]).toEqual([undefined, undefined]);
});

test("an ACME solver's path is served while its host's Secret is missing", () => {
  const path = '/.well-known/acme-challenge/token';
  const solver = env.ingress('solver', { host: HOST, path, pathType: 'Exact', service: 'web' });
  const cluster = ingressCluster([secured('shop', 'not-issued'), solver]);
  expect(routesOf(cluster).map(({ action }) => action.type)).toEqual(['forward', 'forward']);
  expect(cluster.fleet().pending).toBe(false);
});

test('a junk certificate affects its own hosts only', () => {
  const ingress = env.ingress('shop', [], { tls: { 'junk.test': 'junk', [HOST]: 'good' } });
  const junk = env.tlsSecret('junk', { cert: 'junk', key: 'junk' });
  const cluster = ingressCluster([ingress, junk, env.tlsSecret('good', first)]);
  expect(certificatesFor(cluster, 'junk.test')).toBeUndefined();
  expect(certificatesFor(cluster, HOST)).toEqual(['default/good']);
  expect(cluster.problems(ingress)).toMatchObject([
    { reason: 'InvalidCertificate', field: 'spec.tls[0].secretName' },
  ]);
});

test('of several certificates for a host, the oldest usable one is served', () => {
  const [old, young] = [
    createdIn(2020, secured('z', 'old')),
    createdIn(2021, secured('a', 'young')),
  ];
  const cluster = ingressCluster([old, young, env.tlsSecret('young', second)]);
  expect([certificatesFor(cluster, HOST), reasonsOf(cluster, young)]).toEqual([
    ['default/young'],
    [],
  ]);
  cluster.set(env.tlsSecret('old', first));
  expect(certificatesFor(cluster, HOST)).toEqual(['default/old']);
  expect(reasonsOf(cluster, young)).toEqual(['CertificateConflict']);
  expect([...cluster.fleet().config.table('certificates').keys()]).toEqual(['default/old']);
});

test('a certificate for other names is served, with a warning', () => {
  const ingress = secured('shop', 'tls', 'deep.shop.test');
  const cluster = ingressCluster([ingress, env.tlsSecret('tls', second)]);
  expect(certificatesFor(cluster, 'deep.shop.test')).toEqual(['default/tls']);
  expect(reasonsOf(cluster, ingress)).toEqual(['CertificateHostMismatch']);
});

test("a block without hosts covers the Ingress's own hosts, and never those of others", () => {
  const withRules = (...rules: object[]) =>
    env.object('Ingress', 'shop', {
      spec: { ingressClassName: 'holdfast', rules, tls: [{ secretName: 'tls' }] },
    });
  const cluster = ingressCluster([withRules({ host: HOST }), env.tlsSecret('tls', first)]);
  expect(certificatesFor(cluster, HOST)).toEqual(['default/tls']);
  expect(reasonsOf(cluster.set(withRules({})), withRules())).toEqual(['CertificateUnused']);
  expect(certificatesFor(cluster, '**')).toEqual([]);
});

test("the manager's default certificate is the fleet's, and the class is told if it is missing", () => {
  const cluster = ingressCluster([], { defaultCertificate: { namespace: 'ops', name: 'tls' } });
  const settings = () => cluster.fleet().config.table('settings').get('fleet');
  expect(reasonsOf(cluster, env.ingressClass())).toEqual(['SecretNotFound']);
  expect(settings()?.defaultCertificate).toBeUndefined();
  cluster.set(env.tlsSecret('ops/tls', first));
  expect(settings()?.defaultCertificate).toBe('ops/tls');
  expect(cluster.fleet().config.table('certificates').has('ops/tls')).toBe(true);
});
