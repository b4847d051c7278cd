import * as env from '@holdfast/envtest';
import type { Cluster } from '../support/cluster.ts';
import { caBundle, clusterOf, dated, EDGE, edge, HTTP, https, route, WEB } from './objects.ts';

const listeners = [
  HTTP,
  https('https'),
  { name: 'tls', protocol: 'TLS', port: 8443, tls: { mode: 'Passthrough' } },
];
const spec = { allowedListeners: { namespaces: { from: 'All' } } };
const gateway = edge(listeners, spec);

const tenant = (name: string) => [
  route('HTTPRoute', name, { hostnames: [`${name}.test`, 'shared.test'] }),
  route('GRPCRoute', name, { hostnames: [`${name}.grpc.test`] }),
  route('TLSRoute', name, { hostnames: [`${name}.test`] }),
  dated('ListenerSet', name, {
    parentRef: { name: 'edge' },
    listeners: [{ ...HTTP, hostname: `${name}.example` }],
  }),
];

const policy = dated('BackendTLSPolicy', 'secure', {
  targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
  validation: {
    hostname: 'web.test',
    caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'ca' }],
  },
});

const clusters = [3, 300].map((size) =>
  clusterOf([gateway, policy, ...Array.from({ length: size }, (_, n) => tenant(`t${n}`))]),
);
const renewed = env.tlsSecret('site', env.makeCertificate('*.test'));
const otherCa = { ...caBundle(), data: { 'ca.crt': env.makeCa().cert } };

test.each<[string, (cluster: Cluster) => unknown, number]>([
  ['adding a route of each kind and a ListenerSet', (cluster) => cluster.set(tenant('u')), 4],
  [
    'changing a route',
    (cluster) =>
      cluster.set(route('HTTPRoute', 'u', { rules: [{ backendRefs: [{ ...WEB, weight: 2 }] }] })),
    1,
  ],
  ['removing them', (cluster) => cluster.remove(tenant('u')), 4],
  [
    'changing the endpoints that all share',
    (cluster) => cluster.set(env.endpointSlice('web', { address: '10.0.0.1', port: 1 })),
    3,
  ],
  ['renewing a certificate', (cluster) => cluster.set(renewed), 1],
  ["changing a backend's CA", (cluster) => cluster.set(otherCa), 1],
])('%s costs the same among 300 tenants as among 3', (_, change, entries) => {
  const [small, large] = clusters.map((cluster) => cluster.cost(change));
  expect(large).toEqual(small);
  expect(large?.changes).toHaveLength(entries);
});

test("writing a Gateway's status translates nothing", () => {
  const written = (cluster: Cluster) =>
    cluster.set({ ...gateway, status: cluster.status(gateway) } as typeof gateway);
  expect(clusters[1]?.cost(written).evaluations).toBe(0);
});

test("neither an acknowledgement nor a listener's new certificate translates a route", () => {
  const [small, large] = [3, 300].map((size) =>
    clusterOf([
      edge([https('https')]),
      Array.from({ length: size }, (_, n) => route('HTTPRoute', `r${n}`)),
    ]).cost((cluster) => {
      cluster.set(
        env.tlsSecret('next', env.makeCertificate('a.test')),
        edge([https('https', undefined, { name: 'next' })], {}, 2),
      );
      cluster.translator.observe(EDGE, { acknowledgedGeneration: 2 });
    }),
  );
  expect(large).toEqual(small);
  expect(large?.changes).toContain('certificates/default/next');
});

test('a route on a hostname that both kinds ask for translates no other route', () => {
  const on = (kind: string, name: string, year: number) =>
    route(kind, name, { hostnames: ['shared.test'] }, year);
  const [small, large] = [3, 300].map((size) =>
    clusterOf([
      edge(),
      Array.from({ length: size }, (_, n) => on('HTTPRoute', `r${n}`, 2020)),
      on('GRPCRoute', 'rival', 2021),
    ]).cost((cluster) => cluster.set(on('HTTPRoute', 'new', 2022), on('GRPCRoute', 'new', 2022))),
  );
  expect(large).toEqual(small);
});

test('a ReferenceGrant wakes only the routes that it concerns', () => {
  const grant = (n: number) =>
    dated('ReferenceGrant', `other/g${n}`, {
      from: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', namespace: 'default' }],
      to: [{ group: '', kind: 'Service', name: `s${n}` }],
    });
  const granted = (n: number) => [
    grant(n),
    env.service(`other/s${n}`),
    route('HTTPRoute', `r${n}`, {
      rules: [{ backendRefs: [{ ...WEB, namespace: 'other', name: `s${n}` }] }],
    }),
  ];
  const [small, large] = [3, 300].map((size) =>
    clusterOf([edge([HTTP]), ...Array.from({ length: size }, (_, n) => granted(n))]).cost(
      (cluster) => cluster.remove(grant(1)),
    ),
  );
  expect(large).toEqual(small);
  expect(large?.changes).toContainEqual(expect.stringContaining('/r1/'));
});
