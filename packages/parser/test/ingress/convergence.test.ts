import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import type { TestObject } from '../support/cluster.ts';
import { testConvergence } from '../support/convergence.ts';

const of = fc.constantFrom;
const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined });
const few = <T>(arbitrary: fc.Arbitrary<T>) => fc.array(arbitrary, { maxLength: 3 });

const namespace = of('default', 'default', 'shop');
const creationTimestamp = of('2025-01-01T00:00:00Z', '2025-06-01T00:00:00Z');
const host = of('a.test', 'b.test', '*.test', 'not a host');
const serviceName = of('web', 'api');
const secretName = of('one', 'two');
const backend = fc.record({
  service: fc.record({
    name: serviceName,
    port: of({ number: 80 }, { name: 'http' }, { number: 9 }),
  }),
});

const annotations = fc
  .array(
    of<Record<string, string>[]>(
      { 'use-regex': 'true' },
      { 'rewrite-target': '/$1', 'proxy-body-size': '2m' },
      { 'ssl-redirect': 'true' },
      { 'server-alias': 'b.test,c.test' },
      { 'from-to-www-redirect': 'true', 'app-root': '/a' },
      { 'auth-type': 'basic', 'auth-secret': 'two' },
      { 'auth-url': 'http://api.default.svc/check' },
      { 'auth-tls-secret': 'one' },
      { 'backend-protocol': 'AUTO_HTTP', 'proxy-ssl-secret': 'one', 'proxy-ssl-verify': 'on' },
      { 'ssl-passthrough': 'true' },
      { 'server-snippet': 'deny all;' },
      { 'server-snippet': 'add_header X-Service $service_name;' },
      { 'allowlist-source-range': '10.0.0.1', satisfy: 'any' },
      { 'custom-headers': 'headers' },
      { 'default-backend': 'api', 'custom-http-errors': '404' },
      { canary: 'true', 'canary-weight': '10' },
      { canary: 'true', 'canary-by-header': 'x-canary' },
    ),
    { maxLength: 2 },
  )
  .map((sets) => env.nginxAnnotations(Object.assign({}, ...sets)));

const configMap = of(
  env.object('ConfigMap', 'headers', { data: { 'x-frame-options': 'DENY' } }),
  ...[
    {},
    { 'whitelist-source-range': '10.0.0.0/8', 'use-forwarded-headers': 'true' },
    { 'add-headers': 'default/headers' },
    { 'global-auth-url': 'https://$host/$namespace', 'block-cidrs': '10.1.0.0/16' },
    { 'block-user-agents': 'curl' },
  ].map((data) => env.object('ConfigMap', 'nginx', { data })),
);

const ingressClass = fc.record({
  kind: of('IngressClass'),
  metadata: fc.record({
    name: of('holdfast', 'second'),
    creationTimestamp,
    annotations: maybe(
      of(
        { 'ingressclass.kubernetes.io/is-default-class': 'true' },
        { 'holdfast.dev/waived-annotations': 'default/x/server-snippet' },
      ),
    ),
  }),
  spec: fc.record({ controller: of(...Array(3).fill('holdfast.dev/ingress-controller'), 'other') }),
});

const path = fc.record({
  path: of('/', '/a', '/a/', '/a/b', '/100%'),
  pathType: of('Prefix', 'Exact', 'ImplementationSpecific'),
  backend,
});

const ingress = fc.record({
  kind: of('Ingress'),
  metadata: fc.record({ name: of('x', 'y', 'z'), namespace, creationTimestamp, annotations }),
  spec: fc.record({
    ingressClassName: of('holdfast', 'holdfast', 'second', undefined),
    defaultBackend: fc.oneof(of(undefined), backend),
    rules: few(fc.record({ host: maybe(host), http: maybe(fc.record({ paths: few(path) })) })),
    tls: few(fc.record({ secretName: maybe(secretName), hosts: maybe(few(host)) })),
  }),
  status: maybe(of({ loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } })),
});

const service = fc.record({
  kind: of('Service'),
  metadata: fc.record({ name: serviceName, namespace }),
  spec: fc.record({
    type: of('ClusterIP', 'ClusterIP', 'ExternalName'),
    externalName: of('db.example.', 'not a name'),
    ipFamilies: of(['IPv4'], ['IPv6']),
    ports: few(
      fc.record({ name: of('http', 'admin'), port: of(80, 9), appProtocol: maybe(of('h2c')) }),
    ),
  }),
});

const endpointSlice = fc.record({
  kind: of('EndpointSlice'),
  metadata: fc.record({
    name: of('p', 'q', 'r'),
    namespace,
    labels: fc.record({ 'kubernetes.io/service-name': serviceName }),
  }),
  addressType: of('IPv4', 'IPv6'),
  ports: few(fc.record({ name: of('http', 'admin'), port: of(8080, 8081) })),
  endpoints: few(
    fc.record({
      addresses: of(['10.0.0.1'], ['10.0.0.2'], ['fd00::1']),
      conditions: of({}, { ready: false }, { ready: false, serving: true, terminating: true }),
    }),
  ),
});

const [exact, wildcard] = [env.makeCertificate('a.test'), env.makeCertificate('*.test')];
const secret = fc
  .tuple(namespace, secretName, of(exact, wildcard, { ...exact, key: wildcard.key }))
  .map(([namespace, name, certificate]) =>
    env.secret(`${namespace}/${name}`, {
      'tls.crt': certificate.cert,
      'tls.key': certificate.key,
      ...(certificate === wildcard && { 'ca.crt': wildcard.cert, auth: 'ann:{PLAIN}secret' }),
    }),
  );

testConvergence({
  objects: fc.oneof<fc.Arbitrary<TestObject>[]>(
    ingress,
    ingress,
    ingressClass,
    service,
    endpointSlice,
    secret,
    configMap,
  ),
  initial: [
    env.ingressClass(),
    env.object('IngressClass', 'second', { spec: { controller: 'other' } }),
    env.object('ConfigMap', 'nginx'),
    env.tlsSecret('one', exact),
    ...env.serviceFor('web', { address: '10.0.0.9', port: 8080 }),
  ],
  observations: fc.tuple(
    of('ingress/holdfast', 'ingress/second'),
    fc.record({
      addresses: maybe(
        few(fc.record({ type: of('IPAddress'), value: of('192.0.2.1', '192.0.2.2') })),
      ),
    }),
  ),
  options: {
    allowExternalName: true,
    defaultCertificate: { namespace: 'shop', name: 'two' },
    adoptNginx: {
      className: 'second',
      configMap: { namespace: 'default', name: 'nginx' },
      writeStatus: true,
    },
  },
});
