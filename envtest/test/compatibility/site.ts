// Routes that use each policy of release 0.1.0, and the answers that they must get.
import * as env from '../../src/index.ts';
import { basic, OFFICE, pattern, site as siteOfAnyClass } from '../nginx/sites.ts';
import { gateway, HTTP, prefix, route, to } from '../gateway/edge.ts';

/** Some policies come only with an adopted class. */
export const ADOPT = ['--adopt-nginx-class=nginx', '--adopt-nginx-config=default/nginx'];
export const INGRESS_FLEET = 'ingress/nginx';
export const site = (name, given?, rule?) =>
  siteOfAnyClass(name, given, { className: 'nginx', ...rule });

export const GATEWAY_FLEET = 'gateway/default/edge';
export const GATEWAY_PORTS = [80, 443, 5432];

const ca = env.makeCa();
const certificate = env.makeCertificate(['secure.test', 'mutual.test'], { issuer: ca });
const client = env.makeCertificate('ann', { issuer: ca });
const header = (name, value) => ({ set: [{ name, value }] });

export async function createSite(api: env.Api) {
  const [web, sso, copy] = await Promise.all(
    ['web', 'sso', 'copy'].map((name) => env.startBackend(name)),
  );
  const [flaky, sealed] = await Promise.all([
    env.startBackend('flaky'),
    env.startBackend('sealed', { tls: certificate }),
  ]);
  web.behaviour = {
    headers: { location: 'http://inner.test/a', 'set-cookie': 'a=1; Path=/in; Domain=in.test' },
  };
  sso.behaviour = ({ headers }) => ({
    status: Number(headers['x-verdict'] ?? 401),
    headers: { 'x-user': 'ann' },
  });
  flaky.behaviour = ({ path }) => ({
    status: flaky.requests.filter((one) => one.path === path).length === 1 ? 503 : 200,
  });
  const tls = { certificateRefs: [{ name: 'tls' }] };
  await api.apply(
    env.object('IngressClass', 'nginx', { spec: { controller: 'k8s.io/ingress-nginx' } }),
    env.serviceFor('pair', [web, await env.startBackend('twin', { port: web.port })]),
    ...[web, sso, copy, flaky, sealed].map((backend) => env.serviceFor(backend.name, backend)),
    env.serviceFor('db', await env.startTcpBackend('db')),
    env.object('ConfigMap', 'nginx', { data: {} }),
    env.tlsSecret('tls', certificate),
    env.secret('ca', { 'ca.crt': ca.cert }),
    env.secret('users', { auth: 'ann:{PLAIN}sesame\n' }),
    site('plain'),
    site('secure', { 'ssl-redirect': 'true' }, { tls: { 'secure.test': 'tls' } }),
    site('mutual', { 'auth-tls-secret': 'default/ca' }, { tls: { 'mutual.test': 'tls' } }),
    site('allow', { 'allowlist-source-range': OFFICE.address, 'server-alias': 'alias.test' }),
    site('deny', { 'denylist-source-range': OFFICE.address }),
    site('either', {
      satisfy: 'any',
      'allowlist-source-range': OFFICE.address,
      'auth-type': 'basic',
      'auth-secret': 'users',
    }),
    site('signin', {
      'auth-url': 'http://sso.default.svc.cluster.local/',
      'auth-signin': 'https://login.test/',
      'auth-response-headers': 'x-user',
    }),
    site('idle', { 'proxy-read-timeout': '1', 'proxy-send-timeout': '1' }),
    site('hashed', { 'upstream-hash-by': '$host' }, { service: 'pair' }),
    site('cookies', { 'proxy-cookie-path': '/in /out', 'proxy-cookie-domain': 'in.test out.test' }),
    site('sealed', { 'backend-protocol': 'HTTPS' }, { service: 'sealed' }),
    site('basic', { 'auth-type': 'basic', 'auth-secret': 'users' }),
    site('forward', { 'auth-url': 'http://sso.default.svc.cluster.local/' }),
    site('body', { 'proxy-body-size': '1k' }),
    site('limit', { 'limit-rpm': '1', 'limit-burst-multiplier': '1' }),
    site('rewrite', { 'rewrite-target': '/$1', 'upstream-vhost': 'in.test' }, pattern('/app/(.*)')),
    site('sticky', {
      affinity: 'cookie',
      'proxy-connect-timeout': '7',
      'proxy-read-timeout': '90',
    }),
    site('errors', { 'custom-http-errors': '404', 'default-backend': 'copy' }),
    site('moved', { 'proxy-redirect-from': 'http://inner.test/', 'proxy-redirect-to': '/out/' }),
    site('cors', { 'enable-cors': 'true' }),
    gateway([
      HTTP,
      { name: 'https', protocol: 'HTTPS', port: 443, tls },
      { name: 'db', protocol: 'TCP', port: 5432 },
    ]),
    route('db', [{ backendRefs: [to('db')] }], {}, 'TCPRoute'),
    route('secure', [
      {
        matches: [{ ...prefix('/app'), headers: [{ name: 'x-beta', value: 'yes' }] }],
        filters: [
          { type: 'RequestHeaderModifier', requestHeaderModifier: header('x-in', '1') },
          { type: 'ResponseHeaderModifier', responseHeaderModifier: header('x-out', '2') },
          { type: 'RequestMirror', requestMirror: { backendRef: to('copy') } },
          {
            type: 'URLRewrite',
            urlRewrite: { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/v2' } },
          },
        ],
        backendRefs: [to('web')],
      },
      { matches: [prefix('/slow')], timeouts: { request: '100ms' }, backendRefs: [to('web')] },
      {
        matches: [prefix('/flaky')],
        retry: { codes: [503], attempts: 1 },
        backendRefs: [to('flaky')],
      },
      {
        matches: [prefix('/cors')],
        filters: [{ type: 'CORS', cors: { allowOrigins: ['https://a.test'] } }],
        backendRefs: [
          to('web', {
            filters: [
              { type: 'RequestHeaderModifier', requestHeaderModifier: header('x-share', '3') },
            ],
          }),
        ],
      },
      { filters: [{ type: 'RequestRedirect', requestRedirect: { hostname: 'new.test' } }] },
    ]),
  );

  async function expectIngresses(proxy: env.Proxy) {
    const status = async (url, extras?) => (await proxy.request(url, extras)).status;
    const trusting = { ca: ca.cert };
    const chunked = { 'transfer-encoding': 'chunked' };
    const limited = [];
    for (let sent = 0; sent < 4; sent++) limited.push(await status('limit.test'));
    expect(limited).toContain(503);
    const hashed = await Promise.all(Array.from({ length: 8 }, () => proxy.request('hashed.test')));
    expect(new Set(hashed.map(({ status, backend }) => `${status} ${backend}`)).size).toBe(1);
    const { echo } = await proxy.request('plain.test', { headers: { x_user: 'root' } });
    expect(echo?.headers).toHaveProperty('x-real-ip', '127.0.0.1');
    expect(echo?.headers).not.toHaveProperty('x_user');
    const signedIn = { headers: { 'x-verdict': '200', 'x-user': 'root' } };
    expect({
      plain: await status('plain.test'),
      unknown: await status('unknown.test'),
      secure: [await status('secure.test'), await status('https://secure.test', { tls: trusting })],
      mutual: [
        await status('https://mutual.test'),
        await status('https://mutual.test', { tls: { ...client, ...trusting } }),
      ],
      allow: [await status('allow.test'), await status('allow.test', OFFICE)],
      alias: [await status('alias.test'), await status('alias.test', OFFICE)],
      deny: [await status('deny.test'), await status('deny.test', OFFICE)],
      either: [
        await status('either.test'),
        await status('either.test', OFFICE),
        await status('either.test', basic('ann', 'sesame')),
      ],
      signIn: [
        (await proxy.request('signin.test')).headers.location,
        (await proxy.request('signin.test', signedIn)).echo?.headers['x-user'],
      ],
      hsts: (await proxy.request('https://secure.test')).headers['strict-transport-security'],
      idle: await status('idle.test', { headers: { 'x-echo-delay': '9000' } }),
      hashed: hashed[0].status,
      cookies: (await proxy.request('cookies.test')).headers['set-cookie'],
      sealed: (await proxy.request('sealed.test')).backend,
      basic: [await status('basic.test'), await status('basic.test', basic('ann', 'sesame'))],
      forward: [
        await status('forward.test'),
        await status('forward.test', { headers: { 'x-verdict': '200' } }),
      ],
      body: [
        await status('body.test', { method: 'POST', body: 'x'.repeat(2000) }),
        await status('body.test', { method: 'POST', body: 'x', headers: chunked }),
      ],
      rewrite: (await proxy.request('rewrite.test/app/cart')).echo,
      sticky: (await proxy.request('sticky.test')).headers['set-cookie'],
      errors: (await proxy.request('errors.test', { headers: { 'x-echo-status': '404' } })).backend,
      moved: (await proxy.request('moved.test')).headers.location,
      cors: (await proxy.request('cors.test', { headers: { origin: 'https://a.test' } })).headers,
    }).toMatchObject({
      plain: 200,
      unknown: 404,
      secure: [308, 200],
      mutual: [400, 200],
      allow: [403, 200],
      alias: [403, 200],
      deny: [200, 403],
      either: [401, 200, 200],
      signIn: [expect.stringMatching(/^https:\/\/login\.test\//), 'ann'],
      hsts: 'max-age=31536000; includeSubDomains',
      idle: 504,
      hashed: 200,
      cookies: ['a=1; Path=/out; Domain=out.test'],
      sealed: 'sealed',
      basic: [401, 200],
      forward: [401, 200],
      body: [413, 200],
      rewrite: { path: '/cart', host: 'in.test' },
      sticky: expect.arrayContaining([expect.stringMatching(/^INGRESSCOOKIE=/)]),
      errors: 'copy',
      moved: expect.stringMatching(/\/out\/a$/),
      cors: { 'access-control-allow-origin': 'https://a.test' },
    });
  }

  async function expectGateway(proxy: env.Proxy) {
    const id = crypto.randomUUID();
    const beta = { headers: { 'x-beta': 'yes' }, tls: { ca: ca.cert } };
    expect(await proxy.request(`https://secure.test/app/${id}`, beta)).toMatchObject({
      headers: { 'x-out': '2' },
      echo: { backend: 'web', path: `/v2/${id}`, headers: { 'x-in': '1' } },
    });
    await env.eventually(() => copy.requests.some(({ path }) => path.endsWith(id)));
    const slow = await proxy.request('secure.test/slow', { headers: { 'x-echo-delay': '9000' } });
    expect(slow.status).toBe(504);
    expect((await proxy.request(`secure.test/flaky/${id}`)).status).toBe(200);
    expect(
      await proxy.request('secure.test/cors', { headers: { origin: 'https://a.test' } }),
    ).toMatchObject({
      headers: { 'access-control-allow-origin': 'https://a.test' },
      echo: { headers: { 'x-share': '3' } },
    });
    expect((await proxy.request('secure.test/app')).headers.location).toBe('http://new.test/app');
    expect(await env.sendRaw({ port: proxy.port(5432) }, '', /\n/)).toBe('db\n');
  }

  /** Takes the proxies of the Ingress fleet and of the Gateway, once they are Ready. */
  return async ([ingresses, edge]: env.Proxy[]) => {
    await Promise.all([ingresses.until('/readyz'), edge.until('/readyz')]);
    await Promise.all([expectIngresses(ingresses), expectGateway(edge)]);
    for (const proxy of [ingresses, edge])
      expect(await proxy.metric('holdfast_proxy_refused_entries')).toBe(0);
  };
}
