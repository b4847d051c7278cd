import * as env from '../../src/index.ts';
import { pattern, site, startWith } from './sites.ts';

env.useCleanUp();

const SNIPPET = `
  more_set_headers "Request-Id: $req_id" "X-Text: a; %[src] #b";
  more_clear_headers X-Backend;
  add_header X-Added one always;
  proxy_hide_header X-Powered-By;
  proxy_set_header X-Tenant "$namespace/$arg_shop";
  more_set_input_headers "X-In: $cookie_id";
  more_clear_input_headers X-Debug;`;
const canary = (name, given) =>
  site(`${name}-next`, { canary: 'true', ...given }, { service: 'next' });

let api, proxy, status, web;
beforeAll(async () => {
  web = await env.startBackend('web');
  web.behaviour = { headers: { 'x-powered-by': 'node' } };
  ({ api, proxy, status } = await startWith([
    env.serviceFor('web', web),
    env.serviceFor('next', await env.startBackend('next')),
    env.tlsSecret('tls', env.makeCertificate(['secure.test', 'www.secure.test'])),
    env.object('ConfigMap', 'headers', { data: { 'X-Price': '$5' } }),
    site(
      'rewrite',
      { 'rewrite-target': '/$2', 'x-forwarded-prefix': '/app' },
      pattern('/app(/|$)(.*)'),
    ),
    site('rewrite-query', { 'rewrite-target': '/find?id=$1' }, pattern('/id/(\\d+)')),
    site('rewrite-up', { 'rewrite-target': '/public/$1' }, pattern('/files(.*)')),
    site('rewrite-away', { 'rewrite-target': 'https://new.test/$1' }, pattern('/old/(.*)')),
    site('regex', { 'use-regex': 'true' }, pattern('/v[0-9]+/items?$')),
    site('regex-exact', {}, { path: '/v', pathType: 'Exact', service: 'next' }),
    site('secure', { 'from-to-www-redirect': 'true' }, { tls: { 'secure.test': 'tls' } }),
    site('secure-cart', { 'ssl-redirect': 'true' }, { path: '/cart' }),
    site('bare', { 'ssl-redirect': 'true' }),
    site('forced', { 'force-ssl-redirect': 'true', 'preserve-trailing-slash': 'true' }),
    site('moved', { 'permanent-redirect': 'https://new.test/' }, { service: 'none' }),
    site(
      'moved-code',
      { 'permanent-redirect': 'https://new.test$request_uri', 'permanent-redirect-code': '308' },
      { path: '/code' },
    ),
    site('away', {
      'temporal-redirect': 'https://later.test/',
      'permanent-redirect': 'https://new.test/',
    }),
    site(
      'away-code',
      { 'temporal-redirect': 'https://later.test/', 'temporal-redirect-code': '307' },
      { path: '/code' },
    ),
    site('root', { 'app-root': '/app', 'server-alias': 'alias.test' }),
    site('root-next', {}, { path: '/next', service: 'next' }),
    site('snippet', { 'configuration-snippet': SNIPPET, 'upstream-vhost': 'inner.test:8080' }),
    site('server', {
      'server-snippet': 'add_header X-Frame-Options DENY;',
      'custom-headers': 'headers',
    }),
    site('server-other', {}, { path: '/other' }),
    ...['header', 'value', 'pattern', 'half'].map((name) => site(name)),
    canary('header', {
      'canary-by-header': 'X-Canary',
      'canary-by-cookie': 'beta',
      'canary-weight': '100',
    }),
    canary('value', {
      'canary-by-header': 'X-Canary',
      'canary-by-header-value': 'yes',
      'canary-by-header-pattern': '.',
    }),
    canary('pattern', {
      'canary-by-header': 'X-Canary',
      'canary-by-header-pattern': '^v\\d$',
      'canary-by-cookie': 'beta',
    }),
    canary('half', { 'canary-weight': '500', 'canary-weight-total': '1000' }),
  ]));
});

test.each([
  ['/app', '/'],
  ['/APP/a%20b/c?q=1', '/a%20b/c?q=1'],
  ['/id/7?q=1', '/find?id=7&q=1'],
])('rewrite-target sends %s on as %s', async (path, sent) => {
  expect((await proxy.request(`rewrite.test${path}`)).echo?.path).toBe(sent);
});

test('a rewrite tells its prefix, and cannot be made to climb out of its target', async () => {
  expect((await proxy.request('rewrite.test/app')).echo?.headers['x-forwarded-prefix']).toBe(
    '/app',
  );
  expect(await status('rewrite.test/files../secret')).toBe(400);
});

test.each([
  ['/V2/items', 'web'],
  ['/v2/items/1', 'next'],
  ['/x/v2/item', undefined],
])('with use-regex on the host, %s goes to %s', async (path, backend) => {
  expect((await proxy.request(`regex.test${path}`)).backend).toBe(backend);
});

test.each([
  ['rewrite.test/old/a?q=1', 302, 'https://new.test/a?q=1'],
  ['secure.test:80/cart/', 308, 'https://secure.test/cart'],
  ['https://secure.test/cart/', 200, undefined],
  ['secure.test/', 200, undefined],
  ['bare.test/', 200, undefined],
  ['forced.test/a/', 308, 'https://forced.test/a/'],
  ['forced.test/a?q=1', 308, 'https://forced.test/a?q=1'],
  ['https://www.secure.test/a?q=1', 308, 'https://secure.test/a?q=1'],
  ['moved.test/a', 301, 'https://new.test/'],
  ['moved.test/code?q=1', 308, 'https://new.test/code?q=1'],
  ['away.test/a', 302, 'https://later.test/'],
  ['away.test/code', 307, 'https://later.test/'],
  ['root.test/', 302, 'http://root.test/app'],
  ['alias.test/', 302, 'http://alias.test/app'],
  ['root.test/app', 200, undefined],
])('%s answers %s %s, whatever scheme the client claims', async (url, code, location) => {
  const reply = await proxy.request(url, { headers: { 'x-forwarded-proto': 'https' } });
  expect([reply.status, reply.headers.location]).toEqual([code, location]);
});

test("other names have their host's paths and certificate", async () => {
  expect((await proxy.request('alias.test/next')).backend).toBe('next');
  expect((await proxy.request('https://www.secure.test')).certificate?.subject.CN).toBe(
    'secure.test',
  );
});

test('a snippet sets and clears headers, and its text stays text', async () => {
  const { headers, echo } = await proxy.request('snippet.test/?shop=7', {
    headers: { cookie: 'id=9', 'x-debug': '1', 'x-tenant': 'forged' },
  });
  expect(echo?.host).toBe('inner.test:8080');
  expect(echo?.headers).toMatchObject({ 'x-tenant': 'default/7', 'x-in': '9' });
  expect(echo?.headers).not.toHaveProperty('x-debug');
  expect(headers).toMatchObject({
    'request-id': echo?.headers['x-request-id'],
    'x-text': 'a; %[src] #b',
    'x-added': 'one',
  });
  expect(headers).not.toHaveProperty('x-backend');
  expect(headers).not.toHaveProperty('x-powered-by');
});

test('server-snippet reaches the whole host, and custom-headers its own Ingress', async () => {
  const own = (await proxy.request('server.test')).headers;
  const other = (await proxy.request('server.test/other')).headers;
  expect([own['x-frame-options'], own['x-price']]).toEqual(['DENY', '$5']);
  expect([other['x-frame-options'], other['x-price']]).toEqual(['DENY', undefined]);
});

test.each([
  ['header', { 'x-canary': 'always', cookie: 'beta=never' }, 'next'],
  ['header', { 'x-canary': 'never', cookie: 'beta=always' }, 'web'],
  ['header', { 'x-canary': 'maybe', cookie: 'a=1; beta=never' }, 'web'],
  ['header', { cookie: 'notbeta=never' }, 'next'],
  ['value', { 'x-canary': 'yes' }, 'next'],
  ['value', { 'x-canary': 'always' }, 'web'],
  ['pattern', { 'x-canary': 'v2' }, 'next'],
  ['pattern', { 'x-canary': 'v22' }, 'web'],
  ['pattern', { cookie: 'beta=always' }, 'next'],
])('the canary by %s sends %j to %s', async (name, headers, backend) => {
  expect((await proxy.request(`${name}.test`, { headers })).backend).toBe(backend);
});

test('a weighted canary takes its part', async () => {
  const replies = await Promise.all(Array.from({ length: 100 }, () => proxy.request('half.test')));
  // Chance alone leaves this range less than once in 10^8 runs.
  const taken = replies.filter(({ backend }) => backend === 'next').length;
  expect(Math.abs(taken - 50)).toBeLessThan(30);
});

test('changing annotations reloads nothing', async () => {
  const before = proxy.haproxyPids();
  await api.apply(
    canary('half', { 'canary-weight': '100' }),
    site('half', {
      'rewrite-target': '/new',
      'proxy-read-timeout': '7',
      'proxy-body-size': '9k',
      'limit-rps': '500',
      'whitelist-source-range': '127.0.0.1',
      'enable-cors': 'true',
    }),
  );
  await env.eventually(async () => {
    expect((await proxy.request('half.test')).echo).toMatchObject({
      backend: 'next',
      path: '/new',
    });
  });
  expect(proxy.haproxyPids()).toEqual(before);
});
