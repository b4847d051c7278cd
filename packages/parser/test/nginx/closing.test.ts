import { Redacted } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { ingressCluster, reasonsOf } from '../support/ingress.ts';
import { annotated, isClosed, routeFor, waiving, type Given } from './objects.ts';

const ca = env.makeCa();
const BASIC = { 'auth-type': 'basic', 'auth-secret': 'users' };
const users = env.secret('users', { auth: '# staff\nann:{PLAIN}a:note\nann:{PLAIN}b\nbob:!\n' });

test.each<[Given, string]>([
  [{ 'auth-type': 'basic' }, 'InvalidAnnotation'],
  [{ 'auth-secret': 'users' }, 'InvalidAnnotation'],
  [{ ...BASIC, 'auth-secret': 'gone' }, 'SecretNotFound'],
  [{ ...BASIC, 'auth-secret': 'revoking' }, 'InvalidSecret'],
  [{ ...BASIC, 'auth-secret': 'other/users' }, 'RefNotPermitted'],
  [{ 'auth-url': 'http://gone.default.svc.cluster.local/' }, 'ServiceNotFound'],
  [{ 'auth-url': 'https://sso.test/' }, 'ExternalNameNotAllowed'],
  [{ 'auth-url': 'http://localhost:4180/' }, 'InvalidAnnotation'],
  [{ 'auth-url': 'http://0x7f.1/' }, 'InvalidAnnotation'],
  [{ 'auth-tls-verify-client': 'on' }, 'InvalidAnnotation'],
  [{ 'auth-tls-secret': 'users' }, 'InvalidCertificate'],
  [{ 'auth-tls-secret': 'revoking' }, 'InvalidCertificate'],
  [{ 'backend-protocol': 'FCGI' }, 'InvalidAnnotation'],
  [{ 'backend-protocol': 'HTTPS', 'proxy-ssl-verify': 'on' }, 'InvalidAnnotation'],
  [{ 'custom-headers': 'gone' }, 'ConfigMapNotFound'],
  [{ 'enable-global-auth': 'true' }, 'InvalidAnnotation'],
  [{ 'enable-modsecurity': 'true' }, 'InvalidAnnotation'],
  [{ 'whitelist-source-range': 'office' }, 'InvalidAnnotation'],
])('%j closes its path alone, with %s', (given, reason) => {
  const ingress = annotated('admin', given, { path: '/admin' });
  const revoking = env.secret('revoking', { 'ca.crt': ca.cert, 'ca.crl': 'x' });
  const blog = annotated('blog', {}, { host: 'blog.test' });
  const cluster = ingressCluster([users, revoking, ingress, blog]);
  expect(isClosed(cluster, 'shop.test/admin')).toBe(true);
  expect(reasonsOf(cluster, ingress)).toContain(reason);
  expect(isClosed(cluster, 'blog.test/admin')).toBe(false);
});

test('a protection that is added closes the route until its Secret is fetched', () => {
  const cluster = ingressCluster([users, annotated('shop', {})]);
  cluster.flush();
  cluster.fetching = false;
  const guarded = annotated('shop', BASIC);
  expect(isClosed(cluster.set(guarded))).toBe(true);
  expect(cluster.fleet().pending).toBe(true);
  expect(cluster.problems(guarded)).toEqual([]);

  cluster.fetching = true;
  expect(routeFor(cluster)?.policies?.access?.basicAuth?.users).toEqual([
    { name: 'ann', hash: new Redacted('{PLAIN}a') },
  ]);
  expect(cluster.fleet().pending).toBe(false);
});

test('a waiver on the class lifts one key of one Ingress; one on the Ingress lifts nothing', () => {
  const given = {
    'configuration-snippet': 'include acl.conf;',
    'whitelist-source-range': '10.0.0.1',
  };
  const shop = annotated('shop', given);
  const blog = annotated('blog', given, { host: 'blog.test' });
  Object.assign(
    blog.metadata.annotations ?? {},
    waiving('default/blog/configuration-snippet').metadata.annotations,
  );
  const cluster = ingressCluster([shop, blog, waiving('default/shop/server-snippet')]);
  expect(isClosed(cluster)).toBe(true);
  expect(cluster.problems(shop)[0]?.fix).toContain('default/shop/configuration-snippet');

  cluster.set(waiving('a/b/c, default/shop/configuration-snippet'));
  expect(routeFor(cluster)?.policies).toEqual({ access: { allow: ['10.0.0.1/32'] } });
  expect(reasonsOf(cluster, shop)).toEqual(['WaivedAnnotation']);
  expect(isClosed(cluster, 'blog.test/')).toBe(true);
});

test("a waiver does not hand over another namespace's Secret", () => {
  const shop = annotated('shop', { 'backend-protocol': 'HTTPS', 'proxy-ssl-secret': 'other/key' });
  const cluster = ingressCluster([shop, waiving('default/shop/proxy-ssl-secret')]);
  expect(isClosed(cluster)).toBe(false);
  expect(cluster.outcome().referenced).toEqual([]);
});

test.each<Given>([{ 'server-snippet': 'include acl.conf;' }, { 'auth-tls-secret': 'gone' }])(
  '%j closes the whole host, and its aliases',
  (given) => {
    const neighbour = annotated('blog', { 'server-alias': 'alias.test' }, { path: '/blog' });
    const guard = annotated('shop', given, { year: 2021 });
    const cluster = ingressCluster([guard, neighbour]);
    expect(isClosed(cluster, 'shop.test/blog')).toBe(true);
    expect(isClosed(cluster, 'alias.test/blog')).toBe(true);
    expect(reasonsOf(cluster, neighbour)).toHaveLength(1);
    expect(isClosed(cluster.remove(guard), 'shop.test/blog')).toBe(false);
  },
);

test('the server-snippet of a rule without paths reaches its host', () => {
  const guard = (snippet: string) => {
    const ingress = annotated('guard', { 'server-snippet': snippet });
    return { ...ingress, spec: { ...ingress.spec, rules: [{ host: 'shop.test' }] } };
  };
  const cluster = ingressCluster([guard('include acl.conf;'), annotated('shop', {})]);
  expect(isClosed(cluster)).toBe(true);
  cluster.set(guard('proxy_hide_header X-Secret;'));
  expect(routeFor(cluster)?.policies?.responseHeaders?.remove).toEqual(['x-secret']);
});

test("a younger Ingress cannot loosen its host's client certificates", () => {
  const loose = { 'auth-tls-secret': 'ca', 'auth-tls-verify-client': 'off' };
  const younger = annotated('blog', loose, { path: '/blog', year: 2021 });
  const secret = env.secret('ca', { 'ca.crt': ca.cert });
  const cluster = ingressCluster([secret, annotated('shop', { 'auth-tls-secret': 'ca' }), younger]);
  expect(reasonsOf(cluster, younger)).toEqual(['AnnotationConflict']);
  expect(isClosed(cluster, 'shop.test/blog')).toBe(true);
  expect(routeFor(cluster)?.policies?.clientCertificate?.require).toBe('valid');
});

test.each<[string, number, string[]]>([
  ['internal;', 404, []],
  ['internal; return 200;', 503, ['UnsupportedDirective']],
])('a location with %j answers %i', (directives, otherwise, reasons) => {
  const shop = annotated('shop', { 'server-snippet': `location /metrics { ${directives} }` });
  const cluster = ingressCluster([shop]);
  const locations = routeFor(cluster)?.policies?.script?.server?.locations;
  expect(locations).toMatchObject([{ statements: [], otherwise }]);
  expect(reasonsOf(cluster, shop)).toEqual(reasons);
});

test('a broken regex closes what it may have meant, and no more', () => {
  const rule = { path: '/admin/(a', pathType: 'ImplementationSpecific' } as const;
  const broken = annotated('admin', { 'use-regex': 'true' }, rule);
  const cluster = ingressCluster([broken, annotated('shop', {})]);
  expect(reasonsOf(cluster, broken)).toEqual(['InvalidPath']);
  expect(isClosed(cluster, 'shop.test/ADMIN/a')).toBe(true);
  expect(isClosed(cluster, 'shop.test/cart')).toBe(false);
});

test('a rewrite that cannot be used closes what its pattern matches', () => {
  const rule = { path: '/admin(/|$)(.*)', pathType: 'ImplementationSpecific' } as const;
  const broken = annotated('admin', { 'rewrite-target': '/$2/$unknown' }, rule);
  const cluster = ingressCluster([broken, annotated('shop', {})]);
  expect(isClosed(cluster, 'shop.test/admin/users')).toBe(true);
  expect(isClosed(cluster, 'shop.test/cart')).toBe(false);
});

test('passthrough beside an access check closes connections', () => {
  const given = { 'ssl-passthrough': 'true', 'whitelist-source-range': '10.0.0.1' };
  const { config } = ingressCluster([annotated('shop', given)]).fleet();
  expect(config.table('listeners').get('443/shop.test')).toMatchObject({ streams: [] });
});

test.each([
  ['location /admin { deny all; } gzip on', '"deny all"'],
  ['if ($request ~ admin) { set $a 1; } set $b $a; if ($B) { return 403; }', '"return 403"'],
  ['set $c $geoip2_country_code; if ($c = RU) { return 451; }', '"return 451"'],
])('the waiver that is offered for %j names the denial that it would drop', (snippet, denial) => {
  const shop = annotated('shop', { 'server-snippet': snippet });
  expect(ingressCluster([shop]).problems(shop)[0]?.fix).toContain(`which drops ${denial}.`);
});

test.each<Given>([BASIC, { 'server-snippet': 'location /a { return 403; }' }])(
  '%j closes TLS that is passed through, and is applied once ssl-passthrough is waived',
  (given) => {
    const cluster = ingressCluster([
      users,
      annotated('shop', { ...given, 'ssl-passthrough': 'true' }),
    ]);
    const protocols = () =>
      [...cluster.fleet().config.table('listeners').values()].map(({ protocol }) => protocol);
    expect(isClosed(cluster)).toBe(true);
    cluster.set(waiving('default/shop/ssl-passthrough'));
    expect(isClosed(cluster)).toBe(false);
    expect(routeFor(cluster)?.policies).toHaveProperty('auth-type' in given ? 'access' : 'script');
    expect(new Set(protocols())).toEqual(new Set(['http', 'https']));
  },
);
