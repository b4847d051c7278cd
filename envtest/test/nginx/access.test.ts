import * as env from '../../src/index.ts';
import { basic, OFFICE, pattern, site, startWith } from './sites.ts';

env.useCleanUp();

/** Of the password `sesame`. */
const HASHES = {
  apr1: '$apr1$yTKhZrPH$qEIB0Ss16HV8xJWb5zBWy.',
  bcrypt: '$2y$05$abcdefghijklmnopqrstuuKcS.CYWVYVaLiiCKrrc0A5s3mGesJ9O',
  sha512:
    '$6$salt$14r3nF05sTyFT6Az9BZiefcxxdriB1dtvMNuQlud3vnILbBU4O2UmqOCZ7Uvskulee0.2lRLq3wyq7GYJOdU80',
  des: 'abnqrLigH.z/s',
  sha: '{SHA}CEo1Ae3vaEXy8eQZjsOiuBz1xrw=',
  ssha: '{SSHA}IdfzURG1vYyQ1FyGVPK2qgo4BTpzYWx0',
  plain: '{PLAIN}sesame',
};
const BASIC = { 'auth-type': 'basic', 'auth-secret': 'users' };
const FORWARD = { 'auth-url': 'http://sso.default.svc.cluster.local/check?for=$host' };
const ANN = basic('plain', 'sesame');
const FORGED = {
  headers: {
    'x-forwarded-for': OFFICE.address,
    'x-real-ip': OFFICE.address,
    forwarded: `for=${OFFICE.address}`,
  },
};

const BROKEN = {
  'whitelist-source-range': { 'whitelist-source-range': '10.0.0.0/33' },
  'denylist-source-range': { 'denylist-source-range': 'office' },
  'auth-type': { ...BASIC, 'auth-type': 'digest' },
  'auth-secret': { ...BASIC, 'auth-secret': 'gone' },
  'auth-url': { 'auth-url': 'http://gone.default.svc.cluster.local/' },
  'auth-snippet': { ...FORWARD, 'auth-snippet': 'return 200;' },
  'limit-rps': { 'limit-rps': 'ten' },
  'proxy-ssl-secret': { 'backend-protocol': 'HTTPS', 'proxy-ssl-secret': 'users' },
  'enable-modsecurity': { 'enable-modsecurity': 'true' },
  'configuration-snippet': { 'configuration-snippet': 'include acl.conf;' },
};
const HARMLESS = {
  'proxy-body-size': { 'proxy-body-size': '1 GB' },
  'cors-allow-origin': { 'enable-cors': 'true', 'cors-allow-origin': 'app.test' },
  'force-ssl-redirect': { 'force-ssl-redirect': 'yes' },
};

let api, proxy, status, told, web, sso;
beforeAll(async () => {
  [web, sso] = await Promise.all([env.startBackend('web'), env.startBackend('sso')]);
  sso.behaviour = ({ headers }) => ({
    status: Number(headers['x-verdict'] ?? 401),
    headers: { 'x-user': 'ann', 'set-cookie': 'session=1' },
  });
  const htpasswd = Object.entries(HASHES).map((pair) => `${pair.join(':')}\n`);
  ({ api, proxy, status, told } = await startWith([
    env.serviceFor('web', web),
    env.serviceFor('sso', sso),
    env.secret('users', { auth: htpasswd.join('') }),
    env.secret('map', { ann: HASHES.apr1 }),
    env.object('ConfigMap', 'extra', { data: { 'X-App': 'shop' } }),
    site('allow', { 'allowlist-source-range': '10.99.0.0/16, fd00::1' }),
    site('white', { 'whitelist-source-range': OFFICE.address }),
    site('deny', { 'denylist-source-range': '127.0.0.0/8', 'allowlist-source-range': '0.0.0.0/0' }),
    site('basic', { ...BASIC, 'auth-realm': 'Staff' }),
    site('basic-next', { canary: 'true', 'canary-by-header': 'x-canary' }, { service: 'sso' }),
    site('basic-acme', BASIC, { path: '/.well-known/acme-challenge' }),
    site('map', { ...BASIC, 'auth-secret': 'map', 'auth-secret-type': 'auth-map' }),
    site('all', { ...BASIC, 'allowlist-source-range': OFFICE.address }),
    site('any', { ...BASIC, 'allowlist-source-range': OFFICE.address, satisfy: 'any' }),
    site('odd'),
    site('odd-admin', BASIC, { path: '/api/admin' }),
    site('oddregex'),
    site('oddregex-admin', { ...BASIC, 'use-regex': 'true' }, pattern('/api/admin(/|$)')),
    site('forward', { ...FORWARD, 'auth-response-headers': 'X-User, X-Groups' }),
    site('signin', { ...FORWARD, 'auth-signin': 'https://login.test/start' }),
    site('vouched', {
      ...FORWARD,
      'auth-signin': 'https://login.test/?rd=$uri&user=$user&error=$error',
      'auth-snippet': 'auth_request_set $error $upstream_http_x_user;',
      'configuration-snippet': 'auth_request_set $user $upstream_http_x_user;',
    }),
    site('custom', {
      ...FORWARD,
      'auth-method': 'POST',
      'auth-signin': 'https://login.test/?app=shop',
      'auth-signin-redirect-param': 'next',
      'auth-request-redirect': '/home',
      'auth-proxy-set-headers': 'extra',
      'auth-snippet': 'proxy_set_header X-Path $uri;',
    }),
    site('rpm', {
      'limit-rpm': '1',
      'limit-burst-multiplier': '2',
      'limit-whitelist': OFFICE.address,
    }),
    site('rps', { 'limit-rps': '1', 'limit-allowlist': OFFICE.address }),
    site('busy', { 'limit-connections': '1' }),
    site('body', { 'proxy-body-size': '1K' }),
    site('cors', {
      ...BASIC,
      'enable-cors': 'true',
      'cors-allow-origin': 'https://*.app.test',
      'cors-allow-methods': 'GET, PUT',
      'cors-allow-headers': 'X-Token',
      'cors-expose-headers': 'X-Total',
      'cors-max-age': '60',
    }),
    site('cors-any', { 'enable-cors': 'true' }, { path: '/any' }),
    site(
      'cors-bare',
      {
        'enable-cors': 'true',
        'cors-allow-origin': 'https://a.test',
        'cors-allow-credentials': 'false',
      },
      { path: '/bare' },
    ),
    site('broken'),
    Object.entries({ ...BROKEN, ...HARMLESS }).map(([key, given]) =>
      site(`broken-${key}`, given, { path: `/${key}` }),
    ),
  ]));
});

test.each(['allow', 'white', 'deny'])('the %slist goes by the real address', async (name) => {
  expect(await status(`${name}.test`, FORGED)).toBe(403);
  expect(await status(`${name}.test`, OFFICE)).toBe(200);
});

test.each(Object.keys(HASHES))('basic auth checks a %s password, and keeps it', async (user) => {
  expect(await status('basic.test', basic(user, 'wrong'))).toBe(401);
  const { echo } = await proxy.request('basic.test', basic(user, 'sesame'));
  expect(echo?.backend).toBe('web');
  expect(echo?.headers).not.toHaveProperty('authorization');
});

test('basic auth challenges, reads a map, covers a canary and spares ACME', async () => {
  expect((await proxy.request('basic.test')).headers['www-authenticate']).toContain(
    'realm="Staff"',
  );
  expect(await status('map.test', basic('ann', 'sesame'))).toBe(200);
  expect(await status('map.test', ANN)).toBe(401);
  const canary = { 'x-canary': 'always' };
  expect(await status('basic.test', { headers: { ...canary, 'x-verdict': '200' } })).toBe(401);
  expect(
    (await proxy.request('basic.test', { headers: { ...canary, ...ANN.headers } })).backend,
  ).toBe('sso');
  expect(await status('basic.test/.well-known/acme-challenge/token')).toBe(200);
  expect(await status('basic.test/.well-known/acme-challenge/%2e%2e/%2e%2e/')).toBe(401);
});

test.each([
  ['all', [403, 401, 403, 200]],
  ['any', [401, 200, 200, 200]],
])('satisfy %s weighs address and password', async (name, expected) => {
  const clients = [{}, OFFICE, ANN, { ...OFFICE, ...ANN }];
  expect(await Promise.all(clients.map((client) => status(`${name}.test`, client)))).toEqual(
    expected,
  );
});

test.each([
  ['/api/admin/users', 401],
  ['//api//admin', 401],
  ['/x/../api/./admin', 401],
  ['/x/%2e%2e/api/%61dmin', 401],
  ['/api/admin%2fusers', 400],
  ['/api%2Fadmin', 400],
  ['/x/..%2fapi/admin', 400],
  ['/api/other%2Fthing', 200],
])('beside an open /, %s answers %s', async (path, expected) => {
  expect(await status(`odd.test${path}`)).toBe(expected);
  expect(await status(`oddregex.test${path}`)).toBe(expected);
});

describe('auth-url', () => {
  test.each([
    [204, 200],
    [401, 401],
    [403, 403],
    [302, 500],
    [404, 500],
  ])('answers a verdict of %s with %s', async (verdict, expected) => {
    expect(await status('forward.test', { headers: { 'x-verdict': verdict } })).toBe(expected);
  });

  test('asks without the body, and lets no forged header through either way', async () => {
    const forged = {
      'x-user': 'root',
      'x-groups': 'admins',
      'x-original-url': '/',
      'x-original-uri': '/',
    };
    const { echo, headers } = await proxy.request('forward.test/a?b=1', {
      method: 'POST',
      body: 'order',
      headers: { 'x-verdict': '200', ...forged, ...FORGED.headers },
    });
    expect(echo).toMatchObject({ body: 'order', headers: { 'x-user': 'ann' } });
    expect(echo?.headers).not.toHaveProperty('x-groups');
    expect(headers['set-cookie']).toEqual(['session=1']);
    const subrequest = sso.requests.at(-1);
    expect(subrequest).toMatchObject({
      method: 'GET',
      path: '/check?for=forward.test',
      host: 'sso.default.svc.cluster.local',
      body: '',
    });
    expect(subrequest.headers).not.toHaveProperty('x-original-uri');
    expect(subrequest.headers).toMatchObject({
      'x-original-url': 'http://forward.test/a?b=1',
      'x-original-method': 'POST',
      'x-auth-request-redirect': '/a?b=1',
      'x-real-ip': '127.0.0.1',
    });
  });

  test("the sign-in URL has the variables that snippets take from the auth server's answer", async () => {
    const { headers } = await proxy.request('vouched.test/a');
    expect(headers.location).toBe('https://login.test/?rd=/a&user=ann&error=');
  });

  test('sends a client to sign in, and its subrequest can be shaped', async () => {
    const location = async (url) => (await proxy.request(url)).headers.location;
    expect(await location('signin.test/a?b=1')).toBe(
      'https://login.test/start?rd=http://signin.test%2Fa%3Fb%3D1',
    );
    expect(await location('custom.test/a')).toBe(
      'https://login.test/?app=shop&next=http://custom.test%2Fa',
    );
    expect(sso.requests.at(-1)).toMatchObject({
      method: 'POST',
      headers: { 'x-auth-request-redirect': '/home', 'x-app': 'shop', 'x-path': '/a' },
    });
  });
});

test('a rate admits its burst and no more, but for exempt clients', async () => {
  const many = (url, count, extras) =>
    Promise.all(Array.from({ length: count }, () => status(url, extras)));
  expect((await many('rpm.test', 5, FORGED)).sort()).toEqual([200, 200, 200, 503, 503]);
  expect(await many('rps.test', 60)).toEqual(expect.arrayContaining([200, 503]));
  expect(await many('rpm.test', 5, OFFICE)).not.toContain(503);
  expect(await many('rps.test', 20, OFFICE)).not.toContain(503);
});

test('limit-connections counts what one client has in progress', async () => {
  const { socket } = await env.openWebSocket(proxy.target('busy.test'));
  expect(await status('busy.test')).toBe(503);
  expect(await status('busy.test', OFFICE)).toBe(200);
  socket.close();
  await proxy.serves('busy.test', 'web');
});

test('proxy-body-size counts in powers of 1024, with or without a stated length', async () => {
  const post = (size, headers = {}) =>
    status('body.test', { method: 'POST', body: 'a'.repeat(size), headers });
  expect(await post(1024)).toBe(200);
  expect(await post(1025)).toBe(413);
  expect(await post(1025, { 'transfer-encoding': 'chunked' })).toBe(413);
});

test('CORS grants listed origins without a password, and never any origin with credentials', async () => {
  const grant = async (path, origin) => {
    const headers = { origin, 'access-control-request-method': 'PUT' };
    const reply = await proxy.request(`cors.test${path}`, { method: 'OPTIONS', headers });
    expect(reply.status).toBe(204);
    const granted = Object.entries(reply.headers).filter(([name]) =>
      name.startsWith('access-control-'),
    );
    return Object.fromEntries(granted.map(([name, value]) => [name.slice(15), value]));
  };
  expect(await grant('/', 'https://a.app.test')).toEqual({
    'allow-origin': 'https://a.app.test',
    'allow-credentials': 'true',
    'allow-methods': 'GET, PUT',
    'allow-headers': 'X-Token',
    'expose-headers': 'X-Total',
    'max-age': '60',
  });
  expect(await grant('/', 'https://a.app.test.other.test')).toEqual({});
  for (const path of ['/any', '/bare']) {
    const granted = await grant(path, 'https://a.test');
    expect([granted['max-age'], granted['allow-credentials']]).toEqual(['1728000', undefined]);
  }
  expect(await status('cors.test', { headers: { origin: 'https://a.app.test' } })).toBe(401);
});

test.each(Object.keys(BROKEN))('a broken %s closes its path, and says so', async (key) => {
  expect(await status(`broken.test/${key}`, ANN)).toBe(503);
  expect(await status('broken.test')).toBe(200);
  await told(`broken-${key}`, `nginx.ingress.kubernetes.io/${key}`);
});

test.each(Object.keys(HARMLESS))('a broken %s admits nobody new, so it only warns', async (key) => {
  const headers = { origin: 'https://app.test' };
  const answer = await proxy.request(`broken.test/${key}`, { headers });
  expect(answer.status).toBe(200);
  expect(answer.headers).not.toHaveProperty('access-control-allow-origin');
  await told(`broken-${key}`, `nginx.ingress.kubernetes.io/${key}`);
});

test('a waiver opens one Ingress, and a Secret that goes closes another', async () => {
  const waiver = 'default/broken-configuration-snippet/configuration-snippet';
  await api.patch('IngressClass/holdfast', {
    metadata: { annotations: { 'holdfast.dev/waived-annotations': waiver } },
  });
  await api.delete('Secret/map');
  await proxy.serves('broken.test/configuration-snippet', 'web');
  await proxy.serves('map.test', 503, basic('ann', 'sesame'));
  expect(await status('broken.test/enable-modsecurity')).toBe(503);
});
