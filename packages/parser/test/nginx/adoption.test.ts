import { Downgrade, missingFeatures } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { reasonsOf } from '../support/ingress.ts';
import {
  ADOPTED,
  adoptingCluster,
  annotated,
  isClosed,
  nginxClass,
  nginxConfig,
  routeFor,
  waiving,
  type Given,
} from './objects.ts';

const adopted = (given: Given = {}) => annotated('shop', given, { className: 'nginx' });

function policiesOf(data: Given, given?: Given) {
  const cluster = adoptingCluster([nginxConfig(data), adopted(given)]);
  return routeFor(cluster, 'shop.test/', ADOPTED)?.policies;
}

test("a class of our own has none of the adopted one's defaults", () => {
  const config = nginxConfig({ 'whitelist-source-range': '10.0.0.0/8' });
  const cluster = adoptingCluster([config, annotated('shop', {})]);
  expect(routeFor(cluster)).not.toHaveProperty('policies');
});

test('ImplementationSpecific takes whole segments, as in ingress-nginx', () => {
  const rule = { path: '/api', pathType: 'ImplementationSpecific', className: 'nginx' } as const;
  const cluster = adoptingCluster([nginxConfig({}), adopted(), annotated('api', {}, rule)]);
  const taker = (path) => routeFor(cluster, `shop.test${path}`, ADOPTED)?.source.name;
  expect(['/api', '/api/a', '/apikeys'].map(taker)).toEqual(['api', 'api', 'shop']);
});

test('on a regex host, the pattern of a neighbour without use-regex is a regex too', () => {
  const admin = annotated('admin', {}, { path: '/(admin|internal)', className: 'nginx' });
  const cluster = adoptingCluster([nginxConfig({}), adopted({ 'use-regex': 'true' }), admin]);
  expect(routeFor(cluster, 'shop.test/admin', ADOPTED)?.source.name).toBe('admin');
  cluster.set(annotated('admin', {}, { path: '/odata/$metadata', className: 'nginx' }));
  expect(routeFor(cluster, 'shop.test/odata/$metadata', ADOPTED)?.source.name).toBe('admin');
});

test('a default backend beside a rule with no host serves only the hosts that its Ingress names', () => {
  const rules = [{ host: 'own.test', path: '/a' }, { path: '/b' }];
  const mixed = env.ingress(
    'mixed',
    rules.map((rule) => ({ ...rule, service: 'web' })),
    { className: 'nginx' },
  );
  mixed.spec.defaultBackend = { service: { name: 'web', port: { number: 80 } } };
  const cluster = adoptingCluster([nginxConfig({}), mixed]);
  const section = (url) => routeFor(cluster, url, ADOPTED)?.source.section;
  expect(section('own.test/other')).toBe('defaultBackend');
  expect(section('unknown.test/other')).not.toBe('defaultBackend');
});

test('ssl-passthrough does not make requests that the proxy reads use TLS', () => {
  const cluster = adoptingCluster([nginxConfig({}), adopted({ 'ssl-passthrough': 'true' })]);
  const backends = [...cluster.fleet(ADOPTED).config.table('backends').values()];
  expect(backends.filter(({ protocol }) => protocol === 'http1').map(({ tls }) => tls)).toEqual([
    undefined,
  ]);
});

test('a proxy of release 0.1 sets the header that a snippet adds with a variable', () => {
  const cluster = adoptingCluster([
    nginxConfig({}),
    adopted({ 'configuration-snippet': 'add_header X-A $host;' }),
  ]);
  const older = new Downgrade(missingFeatures()).apply(cluster.fleet(ADOPTED).config.snapshot());
  const [, , { policies }] = older.find(([, key]) => key.startsWith('Ingress/default/shop/rules'));
  expect(policies.templatedHeaders.response).toEqual([{ name: 'x-a', value: [{ from: 'host' }] }]);
});

test('the redirect to a final slash is guarded as its rule is', () => {
  const rule = { path: '/admin/', className: 'nginx' };
  const cluster = adoptingCluster([
    nginxConfig({}),
    annotated('admin', { 'allowlist-source-range': '10.0.0.0/8' }, rule),
  ]);
  expect(routeFor(cluster, 'shop.test/admin', ADOPTED)).toMatchObject({
    action: { status: 301 },
    guarded: 'decoded',
  });
});

test('an annotation replaces a global list, but not block-cidrs', () => {
  const data = { 'whitelist-source-range': '10.0.0.0/8', 'block-cidrs': '10.1.0.0/16' };
  expect(policiesOf(data)?.access).toEqual({ allow: ['10.0.0.0/8'], deny: ['10.1.0.0/16'] });
  expect(policiesOf(data, { 'allowlist-source-range': '::1' })?.access).toEqual({
    allow: ['::1/128'],
    deny: ['10.1.0.0/16'],
  });
});

test.each<[Given, string | undefined]>([
  [{}, 'https://sso.test:443'],
  [{ 'enable-global-auth': 'false' }, undefined],
  [{ 'auth-url': 'https://$host/auth' }, 'default/https://shop.test:443'],
])('under global-auth-url, %j asks %s', (given, backend) => {
  const policies = policiesOf({ 'global-auth-url': 'https://sso.test/check' }, given);
  expect(policies).toHaveProperty('maxBodyBytes', 1024 * 1024);
  expect(policies?.access?.forwardAuth?.backend).toBe(backend);
});

test.each<Given>([
  { 'whitelist-source-range': '10.0.0.0/33' },
  { 'block-user-agents': 'curl' },
  { 'location-snippet': 'include acl.conf;' },
  { 'proxy-set-headers': 'edge/gone' },
  { 'forwarded-for-header': 'CF Connecting IP', 'use-forwarded-headers': 'true' },
])('the global %j closes every route until it is waived', (data) => {
  const cluster = adoptingCluster([nginxConfig(data), adopted()]);
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(true);
  expect(reasonsOf(cluster, adopted())).toEqual(['ProtectionNotApplied']);
  expect(cluster.problems(nginxClass)).toMatchObject([{ severity: 'error' }]);
  cluster.set(waiving(`edge/nginx/${Object.keys(data)[0]}`, 'nginx'));
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(false);
});

test.each<[Given, Given, object]>([
  [{ hsts: 'false', 'ssl-redirect': 'false' }, {}, { hsts: undefined }],
  [
    { 'limit-req-status-code': '429' },
    { 'limit-rps': '1' },
    { clientLimits: expect.objectContaining({ status: 429 }) },
  ],
  [
    { 'limit-conn-status-code': '429' },
    { 'limit-connections': '1' },
    { clientLimits: expect.objectContaining({ status: 429 }) },
  ],
  [{ 'no-auth-locations': '/' }, { 'auth-url': 'http://sso.test/' }, { access: undefined }],
  [
    { 'no-tls-redirect-locations': '/' },
    { 'force-ssl-redirect': 'true' },
    { httpsRedirect: undefined },
  ],
  [
    { 'proxy-read-timeout': '5', 'proxy-body-size': '0' },
    {},
    { idleTimeout: 5000, maxBodyBytes: undefined },
  ],
])('the global %j, with %j, gives %j', (data, given, expected) => {
  const policies = new Map(Object.entries(policiesOf(data, given) ?? {}));
  expect(policies.get('dropUnderscoreHeaders')).toBe(true);
  for (const [name, policy] of Object.entries(expected)) expect(policies.get(name)).toEqual(policy);
});

test('empty lists of exempt paths take the exemptions of ACME away', () => {
  const path = '/.well-known/acme-challenge';
  const given = { 'auth-url': 'http://sso.test/', 'force-ssl-redirect': 'true' };
  const cluster = adoptingCluster([
    nginxConfig({ 'no-auth-locations': '', 'no-tls-redirect-locations': '' }),
    annotated('acme', given, { className: 'nginx', path }),
  ]);
  expect(routeFor(cluster, `shop.test${path}`, ADOPTED)?.policies).toMatchObject({
    access: { forwardAuth: { backend: 'default/http://sso.test:80' } },
    httpsRedirect: { status: 308 },
  });
});

test("backends get the client's address alone, unless the ConfigMap asks for every hop", () => {
  const told = (data: Given) =>
    policiesOf({ 'use-forwarded-headers': 'true', ...data })?.templatedHeaders?.request?.filter(
      ({ name }) => name === 'x-forwarded-for',
    );
  expect(told({})).toMatchObject([{ value: [{ from: 'clientAddress' }] }]);
  expect(told({ 'compute-full-forwarded-for': 'true' })).toEqual([]);
});

test('a ConfigMap that forbids snippets closes an Ingress that has one', () => {
  const given = { 'configuration-snippet': 'add_header X-A a;' };
  const cluster = adoptingCluster([
    nginxConfig({ 'allow-snippet-annotations': 'false' }),
    adopted(given),
  ]);
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(true);
});

test('nothing is served before the ConfigMap is read, or once it is gone', () => {
  const cluster = adoptingCluster([nginxConfig({}), adopted()]);
  cluster.fetching = false;
  expect(cluster.fleet(ADOPTED).pending).toBe(true);
  expect(cluster.fleet().pending).toBe(false);
  expect(routeFor(cluster, 'shop.test/', ADOPTED)).toBeUndefined();
  cluster.fetching = true;
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(false);
  expect(isClosed(cluster.remove(nginxConfig({})), 'shop.test/', ADOPTED)).toBe(true);
  expect(reasonsOf(cluster, nginxClass)).toEqual(['ConfigMapNotFound']);
});

test.each<[Given, object]>([
  [{ 'proxy-real-ip-cidr': '10.0.0.0/8' }, {}],
  [
    { 'use-forwarded-headers': 'true', 'proxy-real-ip-cidr': '10.0.0.0/8' },
    { trustedProxies: ['10.0.0.0/8'] },
  ],
  [
    { 'use-forwarded-headers': 'true', 'use-proxy-protocol': 'true' },
    { proxyProtocol: true, trustedProxies: ['0.0.0.0/0', '::/0'] },
  ],
  [
    { 'use-proxy-protocol': 'true', 'proxy-real-ip-cidr': '0.0.0.0/0,2001:db8::/32' },
    {
      proxyProtocol: true,
      trustedProxies: ['0.0.0.0/0', '2001:db8::/32'],
      forwardedHeaders: false,
    },
  ],
  [{ 'ssl-protocols': 'TLSv1.2, TLSv1.3' }, {}],
  [{ 'ssl-protocols': 'TLS1.2 TLSv1.3' }, {}],
  [{ 'disable-access-log': 'false', 'disable-http-access-log': 'true' }, {}],
  [{ 'proxy-buffer-size': '128k' }, { headerBufferBytes: 131_072 }],
])('%j gives the fleet the settings %j', (data, settings) => {
  const { config } = adoptingCluster([nginxConfig(data)]).fleet(ADOPTED);
  expect(config.table('settings').get('fleet')).toEqual({
    keepPaths: true,
    keepRequestId: true,
    fallThrough: false,
    ...settings,
  });
});

test('a Secret of another namespace is read only if the ConfigMap allows it', () => {
  const cluster = adoptingCluster([
    nginxConfig({}),
    env.secret('other/users', { ann: '{PLAIN}a' }),
    adopted({ 'auth-type': 'basic', 'auth-secret': 'other/users', 'auth-secret-type': 'auth-map' }),
  ]);
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(true);
  cluster.set(nginxConfig({ 'allow-cross-namespace-resources': 'true' }));
  expect(routeFor(cluster, 'shop.test/', ADOPTED)?.policies?.access?.basicAuth?.users).toHaveLength(
    1,
  );
});

test.each([
  [false, undefined],
  [true, { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } }],
])('with writeStatus %s, the status to write is %j', (writeStatus, status) => {
  const cluster = adoptingCluster([nginxConfig({}), adopted()], writeStatus);
  cluster.translator.observe(ADOPTED, { addresses: [{ type: 'IPAddress', value: '192.0.2.1' }] });
  expect(cluster.status(adopted())).toEqual(status);
});

const numbered = (count: number, write: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => write(n));
const requestHeaders = (prefix: string, count: number) =>
  numbered(count, (n) => `proxy_set_header ${prefix}-${n} x;`).join('');

test.each<[string, Given, (count: number) => Given, number]>([
  [
    'denied ranges',
    { 'block-cidrs': numbered(4000, (n) => `10.0.${n >> 8}.${n & 255}`).join() },
    (count) => ({ 'denylist-source-range': numbered(count, (n) => `10.1.0.${n}`).join() }),
    96,
  ],
  [
    'request headers',
    { 'location-snippet': requestHeaders('a', 40) },
    (count) => ({ 'configuration-snippet': requestHeaders('b', count) }),
    17,
  ],
  [
    'hidden headers',
    { 'hide-headers': numbered(32, (n) => `a-${n}`).join() },
    (count) => ({
      'configuration-snippet': numbered(count, (n) => `proxy_hide_header b-${n};`).join(''),
    }),
    32,
  ],
])("the class's %s and an Ingress's count towards one limit", (_, data, given, most) => {
  const cluster = adoptingCluster([nginxConfig(data), adopted(given(most))]);
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(false);
  expect(isClosed(cluster.set(adopted(given(most + 1))), 'shop.test/', ADOPTED)).toBe(true);
  expect(reasonsOf(cluster, adopted())).toEqual(['InvalidAnnotation']);
});

test('an empty proxy-real-ip-cidr, which to ingress-nginx is nobody, is not taken for anyone', () => {
  const empty = { 'proxy-real-ip-cidr': '' };
  const cluster = adoptingCluster([nginxConfig(empty), adopted()]);
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(false);
  cluster.set(nginxConfig({ ...empty, 'use-forwarded-headers': 'true' }));
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(true);
  expect(cluster.problems(nginxClass)).toMatchObject([
    { severity: 'error', field: expect.stringContaining('data[proxy-real-ip-cidr]') },
  ]);
});

test('a mistake in a key that nothing reads closes nothing', () => {
  const cluster = adoptingCluster([nginxConfig({ 'proxy-real-ip-cidr': 'balancer' }), adopted()]);
  expect(isClosed(cluster, 'shop.test/', ADOPTED)).toBe(false);
});
