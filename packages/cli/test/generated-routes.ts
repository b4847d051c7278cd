// Few hosts, paths and values, so that routes overlap and most requests have several contenders.
import * as env from '@holdfast/envtest';
import fc from 'fast-check';

export const SERVICES = Array.from({ length: 24 }, (_, index) => `s${index}`);

const one = fc.constantFrom;
const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const rarely = <T>(arbitrary: fc.Arbitrary<T>) =>
  fc.oneof({ arbitrary, weight: 1 }, { arbitrary: one(undefined), weight: 3 });
const few = <T>(arbitrary: fc.Arbitrary<T>, maxLength: number) =>
  fc.array(arbitrary, { minLength: 1, maxLength });

const host = maybe(one('a.test', 'b.a.test', '*.a.test', '*.test'));
const path = one('/', '/a', '/a/', '/ab', '/a/b', '/A', '/a.b');
const created = one('2024-01-01T00:00:00Z', '2025-01-01T00:00:00Z', undefined);

const value = fc.oneof(
  fc.record({ name: one('x', 'y'), value: one('1', '2') }),
  fc.record({ name: one('x', 'y'), type: one('RegularExpression'), value: one('[12]', '1.*') }),
);
const match = fc.record({
  path: maybe(
    fc.oneof(
      {
        weight: 4,
        arbitrary: fc.record({ type: one('PathPrefix', 'Exact', undefined), value: path }),
      },
      {
        weight: 1,
        arbitrary: fc.record({ type: one('RegularExpression'), value: one('/a.*', '/[a-z]+/b') }),
      },
    ),
  ),
  method: rarely(one('GET', 'POST')),
  headers: rarely(few(value, 1)),
  queryParams: rarely(few(value, 1)),
});
const httpRoute = fc.record({
  host,
  created,
  sectionName: rarely(one('http', 'http-a', 'https-a', 'https-wild')),
  rules: few(
    fc.record({
      matches: maybe(few(match, 2)),
      does: one('forward', 'forward', 'forward', 'redirect', 'miss'),
    }),
    3,
  ),
});
const ingress = fc.record({
  host,
  created,
  paths: few(
    fc.record({
      path,
      pathType: one('Prefix', 'Exact', 'ImplementationSpecific'),
      missing: rarely(one(true)),
    }),
    3,
  ),
  hasDefault: rarely(one(true)),
  hasTls: fc.boolean(),
});

const https = (name: string, hostname: string | undefined, ...secrets: string[]) => ({
  name,
  hostname,
  protocol: 'HTTPS',
  port: 443,
  tls: { certificateRefs: secrets.map((secret) => ({ name: secret })) },
});
const listeners = fc.subarray([
  { name: 'http-a', protocol: 'HTTP', port: 80, hostname: '*.a.test' },
  https('https-a', 'a.test', 'wild', 'exact'),
  https('https-wild', '*.a.test', 'wild'),
]);

/** Each rule has a Service of its own, so the backend that answers tells which rule won. */
function namer() {
  let next = 0;
  return () => SERVICES[next++]!;
}

export const gatewayObjects = fc
  .tuple(listeners, fc.array(httpRoute, { minLength: 3, maxLength: 8 }))
  .map(([extra, routes]) => {
    const name = namer();
    const action = (does: string) =>
      does === 'redirect'
        ? {
            filters: [
              { type: 'RequestRedirect', requestRedirect: { hostname: `${name()}.moved` } },
            ],
          }
        : { backendRefs: [{ name: does === 'miss' ? 'missing' : name(), port: 80 }] };
    return [
      env.gateway('edge', [
        { name: 'http', protocol: 'HTTP', port: 80 },
        https('https', undefined, 'exact', 'wild'),
        ...extra,
      ]),
      ...routes.map(({ host, created, sectionName, rules }, index) =>
        env.object('HTTPRoute', `r${index}`, {
          metadata: { creationTimestamp: created } as object,
          spec: {
            parentRefs: [{ name: 'edge', sectionName }],
            hostnames: host && [host],
            rules: rules.map(({ matches, does }) => ({ matches, ...action(does) })),
          },
        }),
      ),
    ];
  });

export const ingressObjects = fc.array(ingress, { minLength: 2, maxLength: 6 }).map((all) => {
  const name = namer();
  const backend = (missing?: boolean) => ({
    service: { name: missing ? 'missing' : name(), port: { number: 80 } },
  });
  return all.map(({ host, created, paths, hasDefault, hasTls }, index) =>
    env.object('Ingress', `i${index}`, {
      metadata: { creationTimestamp: created } as object,
      spec: {
        ingressClassName: env.CLASS_NAME,
        defaultBackend: hasDefault && backend(),
        tls: hasTls && host ? [{ hosts: [host], secretName: index % 2 ? 'exact' : 'wild' }] : [],
        rules: [
          {
            host,
            http: {
              paths: paths.map(({ missing, ...rest }) => ({ ...rest, backend: backend(missing) })),
            },
          },
        ],
      },
    }),
  );
});

const requestHost = one(
  'a.test',
  'A.test',
  'b.a.test',
  'c.a.test',
  'c.b.a.test',
  'b.test',
  'other',
);

export const requests = fc.record({
  url: fc
    .tuple(
      one('http://', 'http://', 'https://'),
      requestHost,
      fc.oneof(path, one('/a/b/c', '/a//b', '/x/../a', '/%61', '/a%2fb', '/%2fa', '/abc')),
      one('', '', '?x=1', '?y=2&x=2', '?x=%31&x=2'),
    )
    .map((parts) => parts.join('')),
  method: one('GET', 'POST'),
  headers: fc.record({ x: one('1', '2', '12'), Y: one('1', '2') }, { requiredKeys: [] }),
  otherHost: rarely(requestHost),
});
