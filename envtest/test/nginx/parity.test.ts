// What applications meet behind ingress-nginx, with real requests to an adopted class.
import { once } from 'node:events';
import { connect, createServer } from 'node:http2';
import * as env from '../../src/index.ts';
import { ADOPT, adopted, config, nginxClass, OFFICE, pattern, site, startWith } from './sites.ts';

env.useCleanUp();

const TOKEN = '/.well-known/acme-challenge/tOk-en_1-of-at-least-128-bits';
const CLASS_ANNOTATION = 'kubernetes.io/ingress.class';

/** Answers the first message of a call, and ends it with NOT_FOUND whether or not its client has ended. */
async function startFailingGrpc() {
  const at = env.place({});
  const server = createServer().on('stream', (stream) => {
    stream.on('error', () => undefined).resume();
    stream.respond(
      { ':status': 200, 'content-type': 'application/grpc' },
      { waitForTrailers: true },
    );
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '5' }));
    stream.once('data', () => stream.end(Buffer.alloc(5)));
  });
  await env.listen(server, at.address, at.port);
  return at;
}

const certificate = env.makeCertificate(['both.test', 'www.both.test']);
const withSolver = (name, given) =>
  env.ingress(
    name,
    [
      { host: `${name}.test`, service: 'web', ...pattern('/(.*)') },
      { host: `${name}.test`, service: 'solver', ...pattern(TOKEN) },
    ],
    { className: 'nginx', annotations: env.nginxAnnotations(given) },
  );
const solverBeside = (name) =>
  adopted(`${name}-solver`, {}, { service: 'solver', path: TOKEN, pathType: 'Exact' });

const TOLERATED = {
  'proxy-body-size': '10mb',
  'ssl-redirect': 'no',
  'whitelist-source-range': '',
  'cors-max-age': 'long',
  'ssl-ciphers': 'HIGH',
};
const TUNING = `client_max_body_size 0; proxy_ssl_verify off; server_tokens off; gzip on; expires 1d;
  proxy_set_header X-Via edge; proxy_read_timeout 1h;`;

let stack, api, proxy, own, status, told, web;
beforeAll(async () => {
  web = await env.startBackend('web');
  const sso = await env.startBackend('sso');
  sso.behaviour = ({ headers }) => ({
    status: headers.cookie ? 200 : 401,
    headers: { 'x-auth-user': 'ann' },
  });
  const ca = env.secret('ca', { 'ca.crt': env.makeCa().cert });
  const objects = [
    [nginxClass('nginx'), nginxClass('nginx-internal'), config({}), ca],
    env.serviceFor('web', web),
    env.serviceFor('by-target', web, {
      spec: { ports: [{ name: 'http', port: 80, targetPort: 8080 }] },
    }),
    env.serviceFor('sso', sso),
    env.serviceFor('solver', await env.startBackend('solver')),
    env.serviceFor('grpc', await startFailingGrpc()),
    [
      env.tlsSecret('both', certificate),
      site('own'),
      adopted('shop'),
      adopted('parts', {}, { path: '/a' }),
    ],
    adopted('parts-admin', { 'allowlist-source-range': OFFICE.address }, { path: '/a/admin' }),
    adopted('port', {}, { service: 'by-target', port: 8080 }),
    env.ingress('hostless', { path: '/open', service: 'web' }, { className: 'nginx' }),
    env.ingress(
      'fallback',
      { host: 'fallback.test', path: '/a', service: 'web' },
      { className: 'nginx', defaultBackend: 'solver' },
    ),
    env.ingress(
      'internal',
      { host: 'internal.test', service: 'web' },
      { className: 'nginx-internal', annotations: { [CLASS_ANNOTATION]: 'nginx-internal' } },
    ),
    env.ingress(
      'both',
      ['both.test', 'www.both.test'].map((host) => ({ host, service: 'web' })),
      { className: 'nginx', tls: { 'both.test': 'both' } },
    ),
    adopted('grpc', { 'backend-protocol': 'GRPC' }, { service: 'grpc' }),
    adopted('tolerated', TOLERATED),
    adopted('tuned', { 'configuration-snippet': TUNING }),
    adopted('lua', {
      'server-snippet':
        'location ~* ^/metrics { return 403; } access_by_lua_block { ngx.exit(403) }',
    }),
    adopted('staff', { 'server-snippet': `allow ${OFFICE.address}; deny all;` }),
    adopted(
      'staff-b',
      { 'server-snippet': 'deny 203.0.113.9;' },
      { host: 'staff.test', path: '/b' },
    ),
    adopted('named', {
      'server-alias': 'alias.test',
      'server-snippet': 'if ($host != $server_name) { return 301 https://$server_name/; }',
    }),
    adopted('lookalike', {}, { path: '/.well-known/acme-challenge/notes' }),
    adopted('half', { 'server-snippet': 'location /files { proxy_pass http://other; }' }),
    adopted('sso', {
      'auth-url': 'http://sso.default.svc/',
      'configuration-snippet':
        'auth_request_set $user $upstream_http_x_auth_user; proxy_set_header X-User $user;',
    }),
    [
      adopted('mutual', { 'auth-tls-secret': 'ca', 'server-snippet': 'return 200 secret;' }),
      solverBeside('mutual'),
    ],
    [adopted('broken', { 'server-snippet': 'include other.conf;' }), solverBeside('broken')],
    [
      adopted('greedy', { 'use-regex': 'true' }, pattern(`/(${'x|'.repeat(40)}.*)`)),
      solverBeside('greedy'),
    ],
    withSolver('rewritten', {
      'rewrite-target': '/$1',
      'backend-protocol': 'HTTPS',
      'upstream-vhost': 'app',
      'force-ssl-redirect': 'true',
    }),
    withSolver('moved', { 'permanent-redirect': 'https://other.test', 'auth-type': 'digest' }),
    withSolver('listed', { 'allowlist-source-range': OFFICE.address }),
  ];
  const fleets = { 'ingress/nginx': {}, [env.INGRESS_FLEET]: {} };
  stack = await startWith(objects, { fleets, manager: { args: ADOPT } });
  ({ api, proxy, status, told } = stack);
  own = stack.proxyOf(env.INGRESS_FLEET);
  await own.serves('own.test');
});

const forwarded = async (to, url) => (await to.request(url)).echo?.path;

describe('paths', () => {
  test.each(['/api/queues/%2F/q', '/api/v1/repositories/https%3A%2F%2Fa.test%2Fb'])(
    '%s is forwarded as it was sent, in any class',
    async (path) => {
      expect([
        await forwarded(proxy, `shop.test${path}`),
        await forwarded(own, `own.test${path}`),
      ]).toEqual([path, path]);
    },
  );

  test('doubled slashes and dots are kept in an adopted class, or where a RoutePolicy asks', async () => {
    for (const path of ['/bucket/a//b', '/bucket/a/../b', '/%7Eann'])
      expect(await forwarded(proxy, `shop.test${path}`)).toBe(path);
    expect(await forwarded(own, 'own.test/a//b')).toBe('/a/b');
    const targetRefs = [{ group: 'networking.k8s.io', kind: 'Ingress', name: 'own' }];
    await env.installHoldfastCrds(api);
    await api.apply(env.object('RoutePolicy', 'raw', { spec: { targetRefs, keepPath: true } }));
    await env.eventually(async () => expect(await forwarded(own, 'own.test/a//b')).toBe('/a//b'));
  });

  test('one whose readings reach different rules is normalised or refused', async () => {
    expect(await forwarded(proxy, 'parts.test/a/admin/../b')).toBe('/a/b');
    expect(await status('parts.test/a/b/../admin')).toBe(403);
    for (const path of [
      '/a/admin%2Fx',
      '/a/b%2F..%2Fadmin',
      '/a/..%2Fb',
      '/a/b/..;/admin',
      '/a/..%2F..%2Fa',
    ])
      expect([path, await status(`parts.test${path}`)]).toEqual([path, 400]);
  });

  test('an unescaped letter beyond ASCII gets 400, as listed', async () => {
    const request = 'GET /q?city=Zürich HTTP/1.1\r\nHost: shop.test\r\nConnection: close\r\n\r\n';
    expect(await env.sendRaw(proxy.target('shop.test'), request)).toMatch(/^HTTP\/1.1 400/);
  });
});

describe('hosts and classes', () => {
  test('/healthz answers by address, and a host keeps the requests that its rules miss', async () => {
    expect(await status('127.0.0.1/healthz')).toBe(200);
    expect(await status('unknown.test/open')).toBe(200);
    expect([await status('parts.test/healthz'), await status('parts.test/open')]).toEqual([
      404, 404,
    ]);
  });

  test("an Ingress's default backend serves only its own hosts", async () => {
    expect((await proxy.request('fallback.test/b')).backend).toBe('solver');
    expect(await status('unknown.test/b')).toBe(404);
  });

  test('the field wins over a stale annotation, and the sibling class is reported', async () => {
    await api.patch('Ingress/internal', {
      metadata: { annotations: { [CLASS_ANNOTATION]: 'nginx' } },
    });
    await api.apply(adopted('later'));
    await proxy.serves('later.test');
    expect(await status('internal.test')).toBe(404);
    await told('nginx-internal', 'its Ingresses are not served');
  });

  test('a port is found by its targetPort too', async () => {
    expect(await status('port.test')).toBe(200);
  });

  test('a host that tls does not list gets the certificate that covers it, and the redirect', async () => {
    const { certificate: served } = await proxy.request('https://www.both.test');
    expect(served.subjectaltname).toContain('www.both.test');
    expect(await status('www.both.test')).toBe(308);
  });
});

describe('messages', () => {
  test("the client's X-Request-ID is kept, and a Server header is added where there is none", async () => {
    const headers = { 'x-request-id': 'mine' };
    const [kept, replaced] = [
      await proxy.request('shop.test', { headers }),
      await own.request('own.test', { headers }),
    ];
    expect([kept.echo.headers['x-request-id'], replaced.echo.headers['x-request-id']]).toEqual([
      'mine',
      expect.stringMatching(/^[-\da-f]{36}$/),
    ]);
    expect([kept.headers.server, replaced.headers.server]).toEqual(['holdfast', 'holdfast']);
  });

  test("21 kB of response headers pass, and so does the backend's own Server", async () => {
    const cookies = ['a', 'b', 'c'].map((name) => `${name}=${'x'.repeat(7000)}`);
    web.behaviour = { headers: { 'set-cookie': cookies, server: 'app' } };
    const reply = await proxy.request('shop.test').finally(() => (web.behaviour = {}));
    expect(reply.headers).toMatchObject({ 'set-cookie': cookies, server: 'app' });
  });

  test.each([
    ['of 50 kB', true],
    ['that is still open', false],
  ])('a gRPC call %s keeps its status', async (_, ends) => {
    const session = connect(`http://127.0.0.1:${proxy.target('grpc.test').port}`);
    env.onCleanUp(() => session.destroy());
    const call = session.request({
      ':method': 'POST',
      ':path': '/a.B/C',
      ':authority': 'grpc.test',
      'content-type': 'application/grpc',
      te: 'trailers',
    });
    call.resume().write(Buffer.alloc(ends ? 50_000 : 5));
    if (ends) call.end();
    const [trailers] = await once(call, 'trailers', { signal: AbortSignal.timeout(10_000) });
    expect(trailers['grpc-status']).toBe('5');
  });
});

describe('what cannot be used', () => {
  test('is served with a warning where that admits nobody new', async () => {
    expect(await status('tolerated.test')).toBe(200);
    expect(
      await status('tolerated.test', { method: 'POST', headers: { 'content-length': 2 ** 21 } }),
    ).toBe(413);
    for (const key of Object.keys(TOLERATED)) await told('tolerated', key);
  });

  test('directives that tune are translated or skipped', async () => {
    const reply = await proxy.request('tuned.test', { method: 'POST', body: 'a'.repeat(2 ** 21) });
    expect(reply.echo.headers['x-via']).toBe('edge');
    const zipped = await proxy.request('tuned.test', { headers: { 'accept-encoding': 'gzip' } });
    expect(zipped.headers['content-encoding']).toBe('gzip');
    await told('tuned', '"expires"');
  });

  test('a waiver names one directive, and the denials beside it stay', async () => {
    expect(await status('lua.test')).toBe(503);
    await told(
      'lua',
      'waive default/lua/server-snippet/access_by_lua_block, which drops "access_by_lua_block"',
    );
    const annotations = {
      'holdfast.dev/waived-annotations': 'default/lua/server-snippet/access_by_lua_block',
    };
    await api.patch('IngressClass/nginx', { metadata: { annotations } });
    await proxy.serves('lua.test');
    for (const path of ['/metrics', '/METRICS/a', '/%6detrics', '//metrics', '/a/../metrics'])
      expect([path, await status(`lua.test${path}`)]).toEqual([path, 403]);
  });

  test('a directive that is left in a location closes only that', async () => {
    expect([await status('half.test/'), await status('half.test/files/a')]).toEqual([200, 503]);
  });
});

test("auth_request_set passes on the auth server's header, never the client's", async () => {
  const { echo } = await proxy.request('sso.test', {
    headers: { cookie: 'a=1', 'x-user': 'root' },
  });
  expect(echo.headers['x-user']).toBe('ann');
});

test("a second server-snippet does not lift its host's denial", async () => {
  expect([await status('staff.test/b'), await status('staff.test/b', OFFICE)]).toEqual([403, 200]);
});

test("$server_name is the rule's host, also under an alias", async () => {
  expect(await status('named.test')).toBe(200);
  expect((await proxy.request('alias.test')).headers.location).toBe('https://named.test/');
});

describe('an ACME solver', () => {
  test('is not mistaken for a rule with a short name', async () => {
    expect(await status('lookalike.test/.well-known/acme-challenge/notes/a')).toBe(200);
  });

  test.each(['mutual', 'broken', 'greedy', 'rewritten', 'moved'])(
    'is reached on %s.test',
    async (name) => {
      expect((await proxy.request(`${name}.test${TOKEN}`)).echo).toMatchObject({
        backend: 'solver',
        path: TOKEN,
        host: `${name}.test`,
      });
    },
  );

  test('opens nothing else, and is still held to address ranges', async () => {
    expect(await status('https://mutual.test')).toBe(400);
    expect([await status(`broken.test${TOKEN}/a`), await status('moved.test/a')]).toEqual([
      503, 503,
    ]);
    expect([
      await status(`listed.test${TOKEN}`),
      await status(`listed.test${TOKEN}`, OFFICE),
    ]).toEqual([403, 200]);
  });
});
