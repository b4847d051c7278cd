import { byPrecedence } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import { createdIn, ingressCluster, reasonsOf, routesOf } from '../support/ingress.ts';

function translate(rule: Partial<env.IngressRule>) {
  const ingress = env.ingress('shop', { service: 'web', ...rule });
  const cluster = ingressCluster([ingress]);
  const [route] = routesOf(cluster);
  return {
    path: route?.matches[0]?.path,
    action: route?.action,
    problems: cluster.problems(ingress),
  };
}

test.each<[env.IngressRule['pathType'], string, string, string]>([
  ['Prefix', '/a/', 'prefix', '/a'],
  ['Prefix', '//', 'prefix', '/'],
  ['Prefix', '/%61//b/../c', 'prefix', '/a/c'],
  ['Exact', '/a/', 'exact', '/a/'],
  ['Exact', '/café menu', 'exact', '/caf%C3%A9%20menu'],
  ['Exact', '/caf%c3%a9', 'exact', '/caf%C3%A9'],
  ['ImplementationSpecific', '/a/', 'begins', '/a/'],
  ['ImplementationSpecific', '', 'prefix', '/'],
])('%s %j is matched as %s %s', (pathType, path, type, value) => {
  expect(translate({ pathType, path })).toMatchObject({ path: { type, value }, problems: [] });
});

test.each([
  ['/admin?debug', { type: 'prefix', value: '/admin' }],
  ['/admin/\nsecret', { type: 'prefix', value: '/admin' }],
  ['/sale/100%', { type: 'prefix', value: '/sale/100' }],
  ['admin', { type: 'prefix', value: '/admin' }],
  ['/#top', { type: 'exact', value: '/' }],
  [`/${'a'.repeat(5000)}`, { type: 'begins', value: `/${'a'.repeat(4095)}` }],
])('an unusable path closes its place (%#)', (written, path) => {
  expect(translate({ path: written })).toMatchObject({
    path,
    action: { type: 'respond', status: 503 },
    problems: [{ reason: 'InvalidPath', field: 'spec.rules[0].http.paths[0].path' }],
  });
});

test('a path that looks like a regex is served as text, with a warning', () => {
  expect(translate({ path: '/api(/|$)(.*)', pathType: 'ImplementationSpecific' })).toMatchObject({
    action: { type: 'forward' },
    problems: [{ severity: 'warning', reason: 'LiteralPath' }],
  });
});

test.each(['shop.test:80', '*', '**.test', `${'a'.repeat(64)}.test`])(
  'the host %s is refused, and never widened to all hosts',
  (host) => {
    const problems = [{ reason: 'InvalidHost', field: 'spec.rules[0].host' }];
    expect(translate({ host })).toMatchObject({ path: undefined, problems });
  },
);

test('any text in any field gives valid entries, and either a route or a problem', () => {
  const syntax = fc.constantFrom(
    '\n',
    '\r',
    '"',
    "'",
    '#',
    ';',
    '$',
    '%[',
    '%2f',
    '/',
    '..',
    ' ',
    '\\',
    '\0',
    '\ud800',
    'é',
    'a',
  );
  const text = fc.oneof(fc.string({ unit: syntax }), fc.string({ unit: 'binary' }));
  const either = (valid: string) => fc.oneof(fc.constant(valid), text);
  const rule = fc.record({
    host: either('shop.test'),
    path: fc.oneof(
      text,
      text.map((rest) => `/${rest}`),
    ),
    pathType: either('Prefix') as fc.Arbitrary<'Prefix'>,
    service: either('web'),
    port: either('http'),
  });
  const property = fc.property(rule, text, text, (rule, tlsHost, secret) => {
    const ingress = env.ingress('shop', rule, { tls: { [tlsHost]: secret } });
    const cluster = ingressCluster([ingress]);
    const problems = cluster.problems(ingress);
    const served = routesOf(cluster)[0]?.action.type === 'forward';
    expect(served || problems.some(({ field }) => field.startsWith('spec.rules'))).toBe(true);
    for (const { message } of problems) expect(message).not.toMatch(/[\r\n]/);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('two Ingresses with one host and path', () => {
  const rule = { host: 'shop.test', service: 'web' };

  test.each([
    ['the older', createdIn(2020, env.ingress('z', rule)), createdIn(2021, env.ingress('a', rule))],
    [
      'the first by name',
      createdIn(2020, env.ingress('a', rule)),
      createdIn(2020, env.ingress('a-b', rule)),
    ],
  ])('are served by %s, and the other is told until it takes over', (_name, winner, loser) => {
    const cluster = ingressCluster([loser, winner]);
    const candidates = routesOf(cluster).map((route) => ({ ...route, match: route.matches[0]! }));
    expect(candidates.sort(byPrecedence)[0]?.source.name).toBe(winner.metadata.name);
    expect([reasonsOf(cluster, winner), reasonsOf(cluster, loser)]).toEqual([[], ['PathConflict']]);
    expect(reasonsOf(cluster.remove(winner), loser)).toEqual([]);
  });

  test('do not conflict when one is Exact', () => {
    const ingresses = [env.ingress('a', rule), env.ingress('b', { ...rule, pathType: 'Exact' })];
    expect(ingressCluster(ingresses).outcome().problems).toEqual({});
  });
});

test('a path that one Ingress has twice is reported at its second place', () => {
  const ingress = env.ingress('shop', [{ service: 'web' }, { service: 'web' }]);
  expect(ingressCluster([ingress]).problems(ingress)).toMatchObject([
    { reason: 'PathConflict', field: 'spec.rules[1].http.paths[0]' },
  ]);
});

describe('a default backend', () => {
  const fallbackHosts = (...rules: env.IngressRule[]) =>
    routesOf(ingressCluster([env.ingress('shop', rules, { defaultBackend: 'web' })]))
      .filter(({ matches }) => matches[0]?.path.type === 'fallback')
      .map(({ hosts }) => hosts[0]?.pattern);
  const shop = { host: 'shop.test', path: '/a', service: 'web' };

  test('stands behind its own hosts and behind all others', () => {
    expect(fallbackHosts(shop)).toEqual(['shop.test', '**']);
  });

  test('does not get ahead of its own paths that have no host', () => {
    expect(fallbackHosts(shop, { path: '/b', service: 'web' })).toEqual(['**']);
  });

  test('conflicts with an older one only where it was meant to serve', () => {
    const [old, hosted, bare] = [[], [shop], []].map((rules, age) =>
      createdIn(2020 + age, env.ingress(`n${age}`, rules, { defaultBackend: 'web' })),
    );
    const cluster = ingressCluster([old!, hosted!, bare!]);
    expect([reasonsOf(cluster, hosted!), reasonsOf(cluster, bare!)]).toEqual([
      [],
      ['PathConflict'],
    ]);
  });

  test('that is missing is one problem, however many hosts it has', () => {
    const ingress = env.ingress('shop', shop, { defaultBackend: 'gone' });
    expect(ingressCluster([ingress]).problems(ingress)).toMatchObject([
      { field: 'spec.defaultBackend.service.name' },
    ]);
  });
});
