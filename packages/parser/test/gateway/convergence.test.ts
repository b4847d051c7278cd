import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import type { TestObject } from '../support/cluster.ts';
import { testConvergence } from '../support/convergence.ts';

const of = fc.constantFrom;
const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const some = <T>(arbitrary: fc.Arbitrary<T>) => fc.array(arbitrary, { minLength: 1, maxLength: 3 });

const namespace = of('default', 'default', 'default', 'shop');
const hostname = of('a.test', 'b.a.test', '*.test', '*.a.test');
const port = of(80, 443, 443);
const gatewayName = of('edge', 'edge', 'inner');
const selector = { matchLabels: { open: 'yes' } };
const namespaces = of({ from: 'All' }, { from: 'Same' }, { from: 'Selector', selector });
const secretRef = fc.record({ name: of('one', 'two'), namespace: maybe(namespace) });
const authorityRefs = some(
  fc.record({ group: of(''), kind: of('ConfigMap'), name: of('ca', 'other') }),
);

function kind(kind: string, name: fc.Arbitrary<string>, spec: object) {
  const creationTimestamp = of('2025-01-01T00:00:00Z', '2025-06-01T00:00:00Z');
  const metadata = fc.record({ name, namespace, creationTimestamp, generation: of(1, 2) });
  return fc.record({ kind: of(kind), metadata, spec: fc.record(spec) });
}

const listeners = fc.uniqueArray(
  fc.record({
    name: of('first', 'second', 'third'),
    port,
    protocol: of('HTTP', 'HTTPS', 'HTTPS', 'TLS', 'TLS', 'TCP', 'UDP', 'SCTP'),
    hostname: maybe(hostname),
    allowedRoutes: fc.record({ namespaces }),
    tls: fc.record({ mode: of('Terminate', 'Passthrough'), certificateRefs: some(secretRef) }),
  }),
  { minLength: 1, maxLength: 3, selector: ({ name }) => name },
);

const gateway = kind('Gateway', gatewayName, {
  gatewayClassName: of('holdfast', 'holdfast', 'holdfast', 'other'),
  listeners,
  allowedListeners: fc.record({ namespaces }),
  addresses: maybe(of([{ value: '192.0.2.1' }], [{ type: 'Hostname', value: 'a.test' }])),
  tls: fc.record({
    backend: maybe(fc.record({ clientCertificateRef: secretRef })),
    frontend: maybe(
      authorityRefs.map((caCertificateRefs) => ({
        default: { validation: { caCertificateRefs } },
      })),
    ),
  }),
});

const listenerSet = kind('ListenerSet', of('more', 'most'), {
  parentRef: fc.record({ name: gatewayName, namespace: of('default') }),
  listeners,
});

const parentRefs = some(
  fc
    .tuple(
      of(
        { name: 'edge' },
        { name: 'edge' },
        { name: 'inner' },
        { kind: 'ListenerSet', name: 'more' },
      ),
      of({}, {}, { sectionName: 'first' }, { port: 443 }),
    )
    .map(([parent, section]) => ({ namespace: 'default', ...parent, ...section })),
);
const backendRef = fc.record({
  name: of('web', 'api'),
  namespace: maybe(namespace),
  port: of(80, 80, 9),
  weight: of(0, 1, 3),
});
const filter = fc.oneof(
  fc.record({ type: of('RequestMirror'), requestMirror: fc.record({ backendRef }) }),
  of(
    { type: 'RequestHeaderModifier', requestHeaderModifier: { set: [{ name: 'a', value: 'b' }] } },
    { type: 'ExtensionRef', extensionRef: { group: 'a.test', kind: 'Auth', name: 'a' } },
  ),
);

function route(routeKind: string, rule: object) {
  return kind(routeKind, of('x', 'y'), {
    parentRefs,
    ...(!['TCPRoute', 'UDPRoute'].includes(routeKind) && { hostnames: maybe(some(hostname)) }),
    rules: some(fc.record({ backendRefs: some(backendRef), ...rule })),
  });
}

const path = fc.record({
  type: of('Exact', 'PathPrefix', 'RegularExpression'),
  value: of('/', '/a', '/a['),
});
const method = fc.record({ service: maybe(of('a.B')), method: of('Get') });

const referenceGrant = kind('ReferenceGrant', of('grant'), {
  from: some(
    fc.record({
      group: of('gateway.networking.k8s.io'),
      kind: of('Gateway', 'ListenerSet', 'HTTPRoute', 'TLSRoute'),
      namespace,
    }),
  ),
  to: some(fc.record({ group: of(''), kind: of('Service', 'Secret') })),
});

const policy = kind('BackendTLSPolicy', of('p', 'q'), {
  targetRefs: some(
    fc.record({
      group: of(''),
      kind: of('Service'),
      name: of('web', 'api'),
      sectionName: maybe(of('http', 'none')),
    }),
  ),
  validation: fc.record({ hostname: of('a.test', 'b.test'), caCertificateRefs: authorityRefs }),
});

const [ca, leaf] = [env.makeCa(), env.makeCertificate('*.test')];
const endpoint = { address: '10.0.0.9', port: 8080 };
const ready = [
  env.gatewayClass(),
  env.tlsSecret('one', leaf),
  env.object('ConfigMap', 'ca', { data: { 'ca.crt': ca.cert } }),
  env.object('Namespace', 'default', { metadata: { labels: selector.matchLabels } }),
  ...env.serviceFor('web', endpoint),
];
const others = of(
  ...ready,
  env.tlsSecret('one', { ...leaf, key: ca.key }),
  env.tlsSecret('shop/two', leaf),
  env.object('ConfigMap', 'ca', { data: { 'ca.crt': 'damaged' } }),
  env.object('Namespace', 'shop', { metadata: { labels: selector.matchLabels } }),
  env.object('Namespace', 'default'),
  ...env.udpServiceFor('api', endpoint),
  ...env.serviceFor('shop/api', endpoint, { appProtocol: 'kubernetes.io/h2c' }),
);

const edge = env.object('Gateway', 'edge', {
  spec: {
    gatewayClassName: 'holdfast',
    allowedListeners: { namespaces: { from: 'All' } },
    listeners: [
      { name: 'first', protocol: 'HTTP', port: 80, allowedRoutes: { namespaces: { from: 'All' } } },
      { name: 'second', protocol: 'TLS', port: 443, tls: { certificateRefs: [{ name: 'one' }] } },
      { name: 'third', protocol: 'TCP', port: 5432 },
    ],
  },
});

testConvergence({
  objects: fc.oneof<fc.Arbitrary<TestObject>[]>(
    gateway,
    listenerSet,
    route('HTTPRoute', { matches: some(fc.record({ path })), filters: maybe(some(filter)) }),
    route('GRPCRoute', { matches: some(fc.record({ method })), filters: maybe(some(filter)) }),
    route('TLSRoute', {}),
    route('TCPRoute', {}),
    route('UDPRoute', {}),
    referenceGrant,
    policy,
    others,
  ),
  initial: [...ready, edge],
  observations: fc.tuple(
    of('gateway/default/edge', 'gateway/default/inner'),
    fc.record({
      acknowledgedGeneration: maybe(of(1, 2)),
      addresses: maybe(of([], [{ type: 'IPAddress' as const, value: '192.0.2.1' }])),
    }),
  ),
});
