import * as env from '@holdfast/envtest';
import type { Cluster, ClusterOptions, Objects } from '../support/cluster.ts';
import { certificatesFor, createdIn, ingressCluster, reasonsOf } from '../support/ingress.ts';
import {
  ADOPTED,
  annotated,
  isClosed,
  nginxClass,
  nginxConfig,
  routeFor,
  type Given,
} from './objects.ts';

const REGEX = { 'use-regex': 'true' };
const pattern = (path: string) => ({ path, pathType: 'ImplementationSpecific' }) as const;
const guest = (given: Given, rule: Parameters<typeof annotated>[2] = {}) =>
  annotated('other/guest', given, { year: 2021, ...rule });
const nameAt = (cluster: Cluster, url: string, fleet?: string) =>
  routeFor(cluster, url, fleet)?.source.name;

const certificate = env.makeCertificate('*.test');
const clusterOf = (objects: Objects[], options?: ClusterOptions) =>
  ingressCluster(
    [
      env.serviceFor('other/web', { address: '10.0.0.2', port: 8080 }),
      env.tlsSecret('tls', certificate),
      env.tlsSecret('other/tls', certificate),
      ...objects,
    ],
    options,
  );

const adopting = (strictHosts = false) => ({
  adoptNginx: {
    className: 'nginx',
    configMap: { namespace: 'edge', name: 'nginx' },
    writeStatus: false,
    strictHosts,
  },
});

describe('a guest', () => {
  const api = annotated('api', {}, { path: '/api' });

  test('keeps a regex that is under no older path, and leaves the owner’s paths plain', () => {
    const versions = guest(REGEX, pattern('/v[0-9]+'));
    const cluster = clusterOf([api, versions]);
    expect(nameAt(cluster, 'shop.test/V2')).toBe('guest');
    expect(nameAt(cluster, 'shop.test/API')).toBeUndefined();
    expect(reasonsOf(cluster, versions)).toEqual([]);
  });

  test('has a catch-all regex matched as text, with its captures', () => {
    const all = guest({ 'rewrite-target': '/app/$1' }, pattern('/(.*)'));
    const cluster = clusterOf([api, all]);
    expect(nameAt(cluster, 'shop.test/api/users')).toBe('api');
    expect(JSON.stringify(routeFor(cluster, 'shop.test/cart')?.policies)).toContain('^/(.*)');
    expect(cluster.problems(all)).toMatchObject([{ severity: 'warning', reason: 'PathConflict' }]);
  });

  test.each([
    ['a lookahead', '/api/v[0-9]+/me', '/api/v1(/|$)(.*)', '/api/v1/admin(/|$)(.*)', '/api/v1'],
    ['a short form', '/api/admin/reports', '/api(/|$)(.*)', '/api/admin(/|$)(.*)', '/api'],
  ])('keeps the order of its own regexes when one gets %s', (_, older, broad, narrow, base) => {
    const cluster = clusterOf([
      annotated('api', REGEX, pattern(older)),
      guest(REGEX, pattern(broad)),
      annotated('other/admin', REGEX, { ...pattern(narrow), year: 2022 }),
    ]);
    expect(nameAt(cluster, `shop.test${base}/admin/users`)).toBe('admin');
    expect(nameAt(cluster, `shop.test${base}/cart`)).toBe('guest');
    expect(nameAt(cluster, `shop.test${older.replace('[0-9]+', '1')}`)).toBe('api');
  });

  const sharing = (owned: string[], own: string[], ...more: Objects[]) =>
    clusterOf([
      owned.map((one, n) => annotated(`api-${n}`, REGEX, pattern(one))),
      own.map((one, n) => annotated(`other/own-${n}`, REGEX, { ...pattern(one), year: 2021 })),
      more,
    ]);

  // Each row has the owner's paths, the guest's, and which of the guest's takes a request.
  test.each([
    [['/api/admin/reports'], ['/api/[a-z]+/.*', '/api/admin(/|$)(.*)'], '/api/admin/users', 1],
    [['/api/users/export'], ['/api/users(/|$)(.*)', '/api/[0-9]+'], '/api/42', 1],
    [
      ['/api(/|$)(.*)', '/api/shop/checkout/pay'],
      ['/api/shop(/|$)(.*)', '/api/shop/checkout(/|$)(.*)'],
      '/api/shop/cart',
      0,
    ],
    [
      ['/api/v[0-9]+/me'],
      ['/api/v1/(.*)/(.*)', '/api/v1/([^/]+)/admin(/|$)(.*)', '/api/v1/docs/public(.*)'],
      '/api/v1/acme/admin/x',
      1,
    ],
    [
      ['/api/me/orders/pdf'],
      ['/api/[a-z]+', '/api/me(/|$)(.*)', '/api/me/orders(/|$)(.*)'],
      '/api/me/orders/7',
      2,
    ],
    [
      ['/a/b/c/d/e/f/g'],
      ['/a/.*.*.*.*', '/a/b(/|$)(.*)(.*)', '/a/b/c(/|$)(.*)(.*)'],
      '/a/b/c/x',
      2,
    ],
    [['/api/v[0-9]+/me'], ['/api/v1/[a-z]+/list', '/api/v1/files/(?<n>.+)'], '/api/v1/a/list', 0],
  ])('beside %j, and with %j, serves %s as written', (owned, own, path, winner) => {
    const cluster = sharing(owned, own);
    expect(routeFor(cluster, `shop.test${path}`)).toMatchObject({
      source: { name: `own-${winner}` },
      action: { type: 'forward' },
    });
  });

  const NESTED = ['/api(/|$)(.*)', '/api/v1(/|$)(.*)'];

  test('has no short form lifted above an older regex with a shorter start', () => {
    const cluster = sharing(['/api/v\\d+/me', '/api/v1/healthz'], NESTED);
    expect(nameAt(cluster, 'shop.test/api/v1/me')).toBe('api-0');
  });

  test('has a closed rule kept ahead of its broader ones', () => {
    const cluster = sharing(['/api/v1/me/information'], [...NESTED, '/api/v1/me/[0-9]+/api-keys']);
    expect(isClosed(cluster, 'shop.test/api/v1/me/7/api-keys')).toBe(true);
    expect(nameAt(cluster, 'shop.test/api/v1/cart')).toBe('own-1');
  });

  test('keeps a canary of a short form whose broader rule is shortened too', () => {
    const given = { ...REGEX, canary: 'true', 'canary-by-header': 'x-canary' };
    const canary = annotated('other/canary', given, { ...pattern(NESTED[1]!), year: 2022 });
    const cluster = sharing(['/api/me', '/api/v1/health'], NESTED, canary);
    expect(routeFor(cluster, 'shop.test/api/v1/cart')?.action.type).toBe('forward');
  });

  test('is not lifted by a lookahead above a longer rule that the owner adds', () => {
    const cluster = clusterOf([
      annotated('api', REGEX, pattern('/api/v[0-9]+/me')),
      guest(REGEX, pattern('/api/v1(/|$)(.*)')),
      annotated('billing', REGEX, { ...pattern('/api/v1/billing(/|$)(.*)'), year: 2022 }),
    ]);
    expect(nameAt(cluster, 'shop.test/api/v1/billing/7')).toBe('billing');
  });

  test('leaves its requests to an older path that is a regex by a neighbour’s annotation', () => {
    const cluster = clusterOf([
      annotated('docs', REGEX, pattern('/docs')),
      annotated('api', {}, pattern('/api/v[0-9]+/me')),
      guest(REGEX, pattern('/api/v1(/|$)(.*)')),
    ]);
    expect(nameAt(cluster, 'shop.test/api/v1/me')).toBe('api');
    expect(nameAt(cluster, 'shop.test/api/v1/you')).toBe('guest');
  });

  test('does not get the owner’s certificate for an alias', () => {
    const owner = annotated('shop', {}, { tls: { 'shop.test': 'tls' } });
    const alias = { 'server-alias': 'login.test' };
    const borrowed = clusterOf([owner, guest(alias, { path: '/x' })]);
    expect(certificatesFor(borrowed, 'login.test')).toBeUndefined();
    const own = clusterOf([owner, guest(alias, { path: '/x', tls: { 'shop.test': 'tls' } })]);
    expect(certificatesFor(own, 'login.test')).toEqual([expect.stringContaining('other/tls')]);
  });

  test('has any other regex closed until the older path goes', () => {
    const letters = guest(REGEX, pattern('/a[a-z]+'));
    const cluster = clusterOf([api, annotated('shop', {}), letters]);
    expect(nameAt(cluster, 'shop.test/api')).toBe('api');
    expect(isClosed(cluster, 'shop.test/abc')).toBe(true);
    expect(cluster.problems(letters)[0]?.message).toContain('Ingress default/api');
    expect(routeFor(cluster.remove(api), 'shop.test/abc')?.action.type).toBe('forward');
  });

  test.each([
    ['/api/v[12]/me', '/api/v1(/|$)(.*)', '/api/v1/me'],
    ['/api/v[0-9]+/admin', '/api/v1/.*.*.*.*.*.*', '/api/v1/admin'],
    ['/api/v\\d/admin', '/api/v7/[a-z]+/?(.*)', '/api/v7/admin'],
    ['/api/v[0-9]+/accounts/me', '/api/v10/accounts(/|$)(.*)', '/api/v10/accounts/me'],
    ['/apis?/admin', '/api(/|$)(.*)(.*)', '/api/admin'],
    ['/[a-z]{2}/admin', '/en(/|$)(.*)(.*)(.*)', '/en/admin'],
    ['/(api|web)/admin', '/a.*.*.*.*.*.*.*.*', '/api/admin'],
    ['/(api|web)/admin', '/web(/|$)(.*)(.*)', '/web/admin'],
  ])('leaves an older %s its requests, though %s begins within a choice', (older, newer, path) => {
    const owner = annotated('api', REGEX, pattern(older));
    expect(nameAt(clusterOf([owner, guest(REGEX, pattern(newer))]), `shop.test${path}`)).toBe(
      'api',
    );
  });

  test.each([
    ['/(api|web)/admin', '/w[0-9]+/orders/(.*)', '/w1/orders/x'],
    ['/api/v[12]/me', '/api/v1/[0-9]+/orders', '/api/v1/7/orders'],
    ['/[a-z]+/.*', '/team/v[0-9]+', '/team/v1'],
  ])('keeps beside an older %s what only %s is specific about', (older, newer, path) => {
    const team = guest(REGEX, pattern(newer));
    const cluster = clusterOf([
      annotated('api', REGEX, pattern(older)),
      annotated('shop', {}),
      team,
    ]);
    expect(routeFor(cluster, `shop.test${path}`)).toMatchObject({
      source: { name: 'guest' },
      action: { type: 'forward' },
    });
    expect(nameAt(cluster, 'shop.test/welcome')).toBe('shop');
    expect(reasonsOf(cluster, team)).toEqual([]);
  });

  test.each([{}, REGEX])('never hides the ACME solver of an owner with %j', (given) => {
    const path = '/.well-known/acme-challenge/token';
    const cluster = clusterOf([
      annotated('api', given, { path: '/api' }),
      guest(REGEX, pattern('/\\.well-known/.*.*.*.*.*.*.*.*.*.*.*.*.*')),
      annotated('solver', {}, { ...pattern(path), year: 2025 }),
    ]);
    expect(nameAt(cluster, `shop.test${path}`)).toBe('solver');
  });

  test('has aliases, a snippet and app-root for its own paths alone', () => {
    const given = {
      'server-alias': 'alias.test',
      'server-snippet': 'add_header X-A a;',
      'app-root': '/app',
    };
    const cluster = clusterOf([api, guest(given)]);
    expect(nameAt(cluster, 'alias.test/api')).toBe('guest');
    expect(routeFor(cluster, 'shop.test/')?.action.type).toBe('redirect');
    expect(routeFor(cluster, 'shop.test/x')?.policies).toHaveProperty('responseHeaders');
    expect(routeFor(cluster, 'shop.test/api')?.policies).toBeUndefined();
  });

  test.each([
    [{ 'server-alias': 'shop.test' }, 'blog.test'],
    [{ 'from-to-www-redirect': 'true' }, 'www.shop.test'],
  ])("is told that %j names another namespace's host, until that is free", (given, host) => {
    const late = guest(given, { host });
    const cluster = clusterOf([api, late]);
    expect(cluster.problems(late)).toMatchObject([
      { reason: 'HostNotOwned', message: expect.stringContaining('shop.test is ignored') },
    ]);
    expect(reasonsOf(cluster.remove(api), late)).toEqual([]);
  });

  test('becomes the owner when the older namespace has left', () => {
    const through = guest({ 'ssl-passthrough': 'true' });
    const cluster = clusterOf([api, through]);
    expect(reasonsOf(cluster, through)).toEqual(['HostNotOwned']);
    expect(reasonsOf(cluster.remove(api), through)).toEqual([]);
    expect(cluster.fleet().config.table('listeners').get('443/shop.test')?.protocol).toBe('tls');
  });

  test('keeps its own copy of a wildcard certificate when the first is unusable', () => {
    const cluster = clusterOf([
      annotated('shop', {}, { tls: { '*.test': 'gone' } }),
      guest({}, { host: 'blog.test', tls: { '*.test': 'tls' } }),
    ]);
    expect(certificatesFor(cluster, 'blog.test')).toEqual(['other/tls']);
    expect(certificatesFor(cluster, '*.test')).toBeUndefined();
  });

  test('costs the same among 10 other guests as among 300', () => {
    const team = (id: number, path = `/team-${id}(/|$)(.*)`) =>
      annotated(
        `team-${id}/app`,
        { 'rewrite-target': '/$2' },
        { ...pattern(path), year: 2100 + id },
      );
    const [small, large] = [10, 300].map((size) => {
      const cluster = clusterOf([api, Array.from({ length: size }, (_, id) => team(id))]);
      return cluster.cost(() =>
        cluster.set(team(1, '/moved/.*'), annotated('docs', {}, { path: '/docs' })),
      );
    });
    expect(small?.changes.filter((key) => key.startsWith('routes/'))).toHaveLength(2);
    expect(large).toEqual(small);
  });
});

describe('an adopted class', () => {
  const api = annotated('api', {}, { path: '/api', className: 'nginx' });
  const adopted = (other: Objects, strict = false) =>
    clusterOf([nginxClass, nginxConfig({}), api, other], adopting(strict));

  test.each<[string, Given, object]>([
    ['use-regex', REGEX, {}],
    ['ssl-passthrough', { 'ssl-passthrough': 'true' }, {}],
    ['server-snippet', { 'server-snippet': 'add_header X-A a;' }, {}],
    ['the canary', { canary: 'true' }, { path: '/api' }],
    ['Secret', {}, { tls: { 'shop.test': 'tls' } }],
  ])('tells the owner of %s from another namespace, unless it is strict', (cause, given, rule) => {
    const other = guest(given, { ...rule, className: 'nginx' });
    expect(adopted(other).problems(api)).toMatchObject([
      {
        reason: 'HostAffectedByOtherNamespace',
        message: expect.stringMatching(`^${cause}.*other/`),
      },
    ]);
    expect(adopted(other, true).problems(api)).toEqual([]);
  });

  test('lets no rule that has lost its path redirect the winner to a final slash', () => {
    const other = guest({}, { path: '/api/', className: 'nginx' });
    expect(routeFor(adopted(other), 'shop.test/api', ADOPTED)).toMatchObject({
      source: { name: 'api' },
      action: { type: 'forward' },
    });
  });

  test('has no conflict between a catch-all and the default backend of named hosts', () => {
    const options = { defaultBackend: 'web', className: 'nginx' };
    const named = env.ingress('named', { host: 'a.test', service: 'web' }, options);
    const any = createdIn(2022, env.ingress('any', [], options));
    const cluster = adopted([createdIn(2000, named), any]);
    expect(nameAt(cluster, 'unknown.test/', ADOPTED)).toBe('any');
    expect(reasonsOf(cluster, any)).not.toContain('PathConflict');
  });

  test('lets the longer regex win, unless it is strict', () => {
    const other = guest(REGEX, { ...pattern('/.*.*.*.*'), className: 'nginx' });
    expect(nameAt(adopted(other), 'shop.test/api', ADOPTED)).toBe('guest');
    expect(nameAt(adopted(other, true), 'shop.test/api', ADOPTED)).toBe('api');
  });
});

describe('a reserved host', () => {
  const reservedHosts = new Map([
    ['shop.test', ['default']],
    ['*.corp.test', ['default']],
    ['blog.corp.test', ['other']],
  ]);

  test.each(['shop.test', 'a.corp.test', 'a.b.corp.test', '*.corp.test'])(
    '%s is refused to an older Ingress of another namespace',
    (host) => {
      const early = guest({}, { host, year: 2000, tls: { [host]: 'tls' } });
      const cluster = clusterOf([early, annotated('shop', {}, { host })], { reservedHosts });
      expect(nameAt(cluster, `${host.replace('*', 'a')}/`)).toBe('shop');
      expect(certificatesFor(cluster, host)).toBeUndefined();
      expect(reasonsOf(cluster, early)).toEqual(['HostReserved', 'HostReserved']);
    },
  );

  test('has no rule closed or left out for an Ingress that is refused', () => {
    const early = guest({}, { path: '/api', year: 2000 });
    const shop = annotated('shop', {}, pattern('/api/'));
    const cluster = clusterOf([early, shop], { reservedHosts });
    expect(nameAt(cluster, 'shop.test/api/x')).toBe('shop');
    expect(reasonsOf(cluster, shop)).toEqual([]);
  });

  test('does not lead, as an alias, to another namespace’s paths', () => {
    const shop = annotated('shop', { 'server-alias': 'login.corp.test' }, { host: 'free.test' });
    const cluster = clusterOf([shop, guest({}, { host: 'free.test', path: '/signin' })], {
      reservedHosts,
    });
    expect(nameAt(cluster, 'free.test/signin')).toBe('guest');
    expect(nameAt(cluster, 'login.corp.test/signin')).toBe('shop');
  });

  test('is kept from another namespace’s default backend in an adopted class', () => {
    const rule = { host: 'a.corp.test', path: '/app', className: 'nginx' };
    const any = env.ingress('other/any', [], { defaultBackend: 'web', className: 'nginx' });
    const app = annotated('app', { 'server-alias': 'b.corp.test' }, rule);
    const cluster = clusterOf([nginxClass, nginxConfig({}), app, any], {
      ...adopting(),
      reservedHosts,
    });
    for (const host of ['a.corp.test', 'b.corp.test', 'c.corp.test'])
      expect(routeFor(cluster, `${host}/login`, ADOPTED)?.action).toEqual({
        type: 'respond',
        status: 404,
      });
    expect(nameAt(cluster, 'a.corp.test/app', ADOPTED)).toBe('app');
    expect(nameAt(cluster, 'free.test/', ADOPTED)).toBe('any');
  });

  test('goes to the most specific reservation', () => {
    const blog = guest({}, { host: 'blog.corp.test', path: '/blog' });
    const cluster = clusterOf([annotated('all', {}, { host: '*.corp.test' }), blog], {
      reservedHosts,
    });
    expect(nameAt(cluster, 'blog.corp.test/blog')).toBe('guest');
    expect(routeFor(cluster, 'blog.corp.test/')?.action).toEqual({ type: 'respond', status: 404 });
  });

  test('is not reached through a wildcard, an alias, a rule without a host or a default backend', () => {
    const cluster = clusterOf(
      [
        guest({ 'server-alias': 'shop.test' }, { host: '*.test', tls: { '*.test': 'tls' } }),
        createdIn(2000, env.ingress('other/any', { service: 'web' }, { defaultBackend: 'web' })),
      ],
      { reservedHosts },
    );
    for (const url of ['shop.test/', 'a.b.corp.test/'])
      expect(routeFor(cluster, url)?.action).toEqual({ type: 'respond', status: 404 });
    expect(certificatesFor(cluster, 'shop.test')).toEqual([]);
    expect(nameAt(cluster, 'free.test/')).toBe('guest');
  });
});

describe('where ReferenceGrants are required', () => {
  const options = { requireReferenceGrants: true };
  const asking = guest({ 'auth-url': 'http://web.default.svc/' });
  const grant = (group = 'networking.k8s.io', kind = 'Service') =>
    env.object('ReferenceGrant', 'auth', {
      spec: { from: [{ group, kind: 'Ingress', namespace: 'other' }], to: [{ group: '', kind }] },
    });

  test('an auth-url in another namespace closes its routes unless one allows it', () => {
    expect(isClosed(clusterOf([asking]))).toBe(false);
    const cluster = clusterOf([asking, grant('gateway.networking.k8s.io')], options);
    expect(reasonsOf(cluster, asking)).toEqual(['RefNotPermitted']);
    expect(isClosed(cluster.set(grant()))).toBe(false);
    expect(isClosed(cluster.remove(grant()))).toBe(true);
  });

  test('an unknown kind holds back a fleet only once a grant is needed', () => {
    const own = annotated('shop', { 'auth-url': 'http://web.default.svc/' }, { host: 'own.test' });
    const cluster = clusterOf([own, grant()], { ...options, unknown: ['ReferenceGrant'] });
    expect(cluster.fleet().unknownKinds).toEqual([]);
    expect(cluster.set(asking).fleet().unknownKinds).toEqual(['ReferenceGrant']);
    expect(reasonsOf(cluster, asking)).toEqual([]);
    expect(routeFor(cluster.list('ReferenceGrant'))?.action.type).toBe('forward');
  });

  test('an adopted class has no way round them, but its global auth-url needs none', () => {
    const data = {
      'global-auth-url': 'http://web.default.svc/',
      'allow-cross-namespace-resources': 'true',
    };
    const cluster = clusterOf(
      [nginxClass, nginxConfig(data), env.object('ConfigMap', 'headers', { data: {} })],
      { ...options, ...adopting() },
    );
    const reasons = (given: Given) => {
      const ingress = guest(given, { className: 'nginx' });
      return reasonsOf(cluster.set(ingress), ingress);
    };
    expect(reasons({})).toEqual([]);
    expect(reasons({ 'auth-url': 'http://web.default/' })).toEqual(['ExternalNameNotAllowed']);
    expect(reasons({ 'custom-headers': 'default/headers' })).toEqual(['RefNotPermitted']);
    cluster.set(grant(undefined, 'ConfigMap'));
    expect(reasons({ 'custom-headers': 'default/headers' })).toEqual([]);
  });
});
