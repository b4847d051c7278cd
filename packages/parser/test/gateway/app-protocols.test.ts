import * as env from '@holdfast/envtest';
import type { Cluster } from '../support/cluster.ts';
import { clusterOf, dated, EDGE, edge, HTTP, relationOf, route } from './objects.ts';

const SERVED = 'True ResolvedRefs';
const REFUSED = 'False UnsupportedProtocol';

const tls = (mode: string, port: number) => ({
  name: mode,
  protocol: 'TLS',
  port,
  tls: { mode, certificateRefs: [{ name: 'site' }] },
});
const [terminate, passthrough] = [tls('Terminate', 1), tls('Passthrough', 2)];
const WAYS = {
  HTTPRoute: ['HTTPRoute', HTTP],
  GRPCRoute: ['GRPCRoute', HTTP],
  'terminated TLSRoute': ['TLSRoute', terminate],
  'passed-through TLSRoute': ['TLSRoute', passthrough],
  TCPRoute: ['TCPRoute', { name: 'tcp', protocol: 'TCP', port: 3 }],
} as const;

const web = (appProtocol: string) => env.service('web', { appProtocol });
const policy = dated('BackendTLSPolicy', 'secure', {
  targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
  validation: { hostname: 'web.test', wellKnownCACertificates: 'System' },
});
const backends = (cluster: Cluster) => [...cluster.fleet(EDGE).config.table('backends').values()];

test.each<[keyof typeof WAYS, string, string, string]>([
  ['HTTPRoute', 'kubernetes.io/wss', REFUSED, SERVED],
  ['HTTPRoute', 'https', REFUSED, SERVED],
  ['HTTPRoute', 'HTTPS', REFUSED, SERVED],
  ['HTTPRoute', 'kubernetes.io/ws', SERVED, SERVED],
  ['HTTPRoute', 'kubernetes.io/h2c', SERVED, SERVED],
  ['HTTPRoute', 'tcp', SERVED, SERVED],
  ['HTTPRoute', 'example.com/own', SERVED, SERVED],
  ['GRPCRoute', 'kubernetes.io/ws', REFUSED, REFUSED],
  ['GRPCRoute', 'kubernetes.io/wss', REFUSED, REFUSED],
  ['GRPCRoute', 'https', REFUSED, SERVED],
  ['GRPCRoute', 'grpcs', REFUSED, SERVED],
  ['GRPCRoute', 'http', SERVED, SERVED],
  ['terminated TLSRoute', 'kubernetes.io/wss', REFUSED, SERVED],
  ['terminated TLSRoute', 'kubernetes.io/ws', SERVED, SERVED],
  ['passed-through TLSRoute', 'kubernetes.io/wss', SERVED, SERVED],
  ['passed-through TLSRoute', 'kubernetes.io/ws', REFUSED, SERVED],
  ['passed-through TLSRoute', 'kubernetes.io/h2c', REFUSED, SERVED],
  ['passed-through TLSRoute', 'http', SERVED, SERVED],
  ['TCPRoute', 'kubernetes.io/wss', SERVED, SERVED],
  ['TCPRoute', 'kubernetes.io/h2c', SERVED, SERVED],
])('%s to a port marked %s is %s, and with a BackendTLSPolicy %s', (way, marked, bare, policed) => {
  const [kind, listener] = WAYS[way];
  const shop = route(kind, 'shop', kind === 'TLSRoute' ? { hostnames: ['shop.test'] } : {});
  const cluster = clusterOf([edge([listener]), web(marked), shop]);
  const expectVerdict = (verdict: string) => {
    expect(relationOf(cluster, shop)).toEqual({ Accepted: 'True Accepted', ResolvedRefs: verdict });
    expect(backends(cluster)).toHaveLength(verdict === SERVED ? 1 : 0);
  };
  expectVerdict(bare);
  cluster.set(policy);
  expectVerdict(policed);
  cluster.remove(policy);
  expectVerdict(bare);
});

test('a TLSRoute on listeners of both modes is closed only where it would send plain text', () => {
  const db = route('TLSRoute', 'db', { hostnames: ['db.test'] });
  const cluster = clusterOf([edge([terminate, passthrough]), web('kubernetes.io/wss'), db]);
  const listeners = cluster.fleet(EDGE).config.table('listeners');
  expect(['1/db.test', '2/db.test'].map((key) => listeners.get(key))).toMatchObject([
    { streams: [{ backend: undefined }] },
    { streams: [{ backend: expect.any(String) }] },
  ]);
  expect(relationOf(cluster, db).ResolvedRefs).toBe(REFUSED);
});

test('a mirror is not sent plain text either, and its rule is still served', () => {
  const filters = [
    { type: 'RequestMirror', requestMirror: { backendRef: { name: 'copy', port: 80 } } },
  ];
  const shop = route('HTTPRoute', 'shop', {
    rules: [{ filters, backendRefs: [{ name: 'web', port: 80 }] }],
  });
  const cluster = clusterOf([edge(), env.service('copy', { appProtocol: 'https' }), shop]);
  expect(backends(cluster)).toMatchObject([{ source: { name: 'web' } }]);
  expect(cluster.problems(shop)).toMatchObject([
    { reason: 'UnsupportedProtocol', fix: expect.stringContaining('BackendTLSPolicy') },
  ]);
});

test.each([
  [{}, ['UnsupportedProtocol']],
  [{ 'enable-cors': 'true' }, ['UnsupportedProtocol']],
  [{ 'backend-protocol': 'HTTPS' }, []],
  [{ 'backend-protocol': 'HTTP' }, []],
])('an Ingress with %j to a port marked https is served, and warned of %j', (given, reasons) => {
  const annotations = env.nginxAnnotations(given);
  const shop = env.ingress('shop', { service: 'web' }, { annotations });
  const cluster = clusterOf([env.ingressClass(), web('https'), shop]);
  expect(cluster.problems(shop)).toMatchObject(
    reasons.map((reason) => ({ reason, severity: 'warning' })),
  );
  expect(cluster.fleet().config.table('backends').size).toBe(1);
});
