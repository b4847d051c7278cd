import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import * as env from '../../src/index.ts';
import { site, startWith } from './sites.ts';

env.useCleanUp();

const [ca, otherCa] = [env.makeCa(), env.makeCa('Other CA')];
const [inner, ann, bob] = ['inner.test', 'ann', 'bob'].map((name) =>
  env.makeCertificate(name, { issuer: ca }),
);
const stranger = env.makeCertificate('ann', { issuer: otherCa });
const CLUSTER_IP = '10.96.7.7';
const MUTUAL = { 'auth-tls-secret': 'default/ca' };
const VERIFIED = {
  'backend-protocol': 'HTTPS',
  'proxy-ssl-secret': 'ca',
  'proxy-ssl-verify': 'on',
  'proxy-ssl-name': 'inner.test',
};

let proxy, status, web, pods, errors;
beforeAll(async () => {
  [web, errors, ...pods] = await Promise.all(
    ['web', 'errors', 'a', 'b', 'c'].map((name) => env.startBackend(name)),
  );
  web.behaviour = {
    headers: {
      location: 'http://inner.test/a',
      'set-cookie': 'id=1; Path=/inner/a; Domain=inner.test',
    },
  };
  errors.behaviour = ({ headers }) => ({ status: Number(headers['x-code']) });
  const failing = await env.startBackend('failing');
  failing.behaviour = { status: 502 };
  const secure = await env.startBackend('secure', {
    tls: { ...inner, ca: ca.cert, requestCert: true, rejectUnauthorized: false },
  });
  const silent = env.place({});
  await env.listen(
    createServer((socket) => socket.on('error', () => socket.destroy())),
    silent.address,
    silent.port,
  );
  // The test's network namespace has no kube-proxy, so a backend takes the cluster IP itself.
  execFileSync('ip', ['address', 'replace', `${CLUSTER_IP}/32`, 'dev', 'lo']);
  await env.startBackend('virtual', { address: CLUSTER_IP });

  const over = (service) => ({ service });
  ({ proxy, status } = await startWith([
    Object.entries({ web, errors, pods, secure, silent, flaky: [failing, web] }).flatMap(
      ([name, endpoints]) => env.serviceFor(name, endpoints),
    ),
    env.serviceFor('grpc', await env.startGrpcBackend('grpc')),
    env.serviceFor('virtual', web, { port: 7080, spec: { clusterIP: CLUSTER_IP } }),
    env.service('empty'),
    env.secret('ca', { 'ca.crt': ca.cert, 'tls.crt': bob.cert, 'tls.key': bob.key }),
    env.secret('other-ca', { 'ca.crt': otherCa.cert }),
    site('https', { 'backend-protocol': 'HTTPS' }, over('secure')),
    site(
      'grpcs',
      { 'backend-protocol': 'GRPCS', 'proxy-ssl-name': 'sni.test', 'proxy-ssl-server-name': 'on' },
      over('secure'),
    ),
    site('grpc', { 'backend-protocol': 'GRPC' }, over('grpc')),
    site('auto', { 'backend-protocol': 'AUTO_HTTP' }, over('secure')),
    site('verified', VERIFIED, over('secure')),
    site('misnamed', { ...VERIFIED, 'proxy-ssl-name': 'other.test' }, over('secure')),
    site('untrusted', { ...VERIFIED, 'proxy-ssl-secret': 'other-ca' }, over('secure')),
    site('through', { 'ssl-passthrough': 'true' }, over('secure')),
    site('virtual', { 'service-upstream': 'true' }, { service: 'virtual', port: 7080 }),
    site('mutual', {
      ...MUTUAL,
      'auth-tls-pass-certificate-to-upstream': 'true',
      'server-alias': 'alias.test',
    }),
    site('mutual-other', {}, { path: '/other' }),
    site('optional', { ...MUTUAL, 'auth-tls-verify-client': 'optional' }),
    site('named', {
      ...MUTUAL,
      'auth-tls-match-cn': 'CN=ann',
      'auth-tls-error-page': 'https://help.test/',
    }),
    site('gone', { 'auth-tls-secret': 'gone' }),
    site('slow', { 'proxy-read-timeout': '1', 'proxy-send-timeout': '1' }),
    site(
      'connect',
      { 'backend-protocol': 'HTTPS', 'proxy-connect-timeout': '6', 'proxy-next-upstream': 'off' },
      over('silent'),
    ),
    site(
      'retry',
      { 'proxy-next-upstream': 'error http_502', 'proxy-next-upstream-tries': '2' },
      over('flaky'),
    ),
    site(
      'sticky',
      {
        affinity: 'cookie',
        'session-cookie-name': 'route',
        'session-cookie-path': '/app',
        'session-cookie-domain': 'sticky.test',
        'session-cookie-max-age': '60',
        'session-cookie-samesite': 'strict',
        'session-cookie-secure': 'true',
      },
      over('pods'),
    ),
    site(
      'split',
      { affinity: 'cookie', 'affinity-mode': 'persistent', 'session-cookie-expires': '30' },
      over('pods'),
    ),
    site('split-next', { canary: 'true', 'canary-weight': '50' }),
    site('hash', { 'upstream-hash-by': '$arg_room' }, over('pods')),
    site('turns', { 'load-balance': 'round_robin' }, over('pods')),
    site('inner', {
      'proxy-redirect-from': 'http://inner.test/',
      'proxy-redirect-to': 'https://$host/outer/',
      'proxy-cookie-path': '/inner /outer',
      'proxy-cookie-domain': 'inner.test outer.test',
    }),
    site('errors', { 'custom-http-errors': '404,500', 'default-backend': 'errors' }),
    site('empty', { 'default-backend': 'errors' }, over('empty')),
  ]));
});

const echoOf = async (url, extras?) => (await proxy.request(url, extras)).echo;
const backendsOf = async (url, extras?) => {
  const replies = await Promise.all(Array.from({ length: 12 }, () => proxy.request(url, extras)));
  return [...new Set(replies.map(({ backend }) => backend))].sort();
};

test('backend-protocol speaks each protocol', async () => {
  expect(await echoOf('https.test')).toMatchObject({ backend: 'secure', httpVersion: '1.1' });
  expect(await echoOf('grpcs.test')).toMatchObject({ httpVersion: '2.0', sni: 'sni.test' });
  expect((await env.callGrpc({ port: proxy.port(), host: 'grpc.test' })).backend).toBe('grpc');
  expect(await status('https://auto.test')).toBe(200);
  expect(await status('auto.test')).toBe(502);
});

test("proxy-ssl-verify checks a backend's CA and name, and the proxy shows its certificate", async () => {
  expect((await echoOf('verified.test'))?.clientCertificate).toBe(bob.fingerprint);
  expect(await Promise.all([status('misnamed.test'), status('untrusted.test')])).toEqual([
    503, 503,
  ]);
});

test('ssl-passthrough leaves TLS to the backend', async () => {
  const { certificate, echo } = await proxy.request('https://through.test', { tls: ann });
  expect(certificate?.fingerprint256).toBe(inner.fingerprint);
  expect(echo?.clientCertificate).toBe(ann.fingerprint);
});

test('service-upstream sends to the cluster IP', async () => {
  expect((await echoOf('virtual.test'))?.backend).toBe('virtual');
});

describe('client certificates', () => {
  const headers = {
    'ssl-client-verify': 'SUCCESS',
    'ssl-client-subject-dn': 'CN=root',
    'ssl-client-cert': 'x',
  };

  test.each(['mutual.test/', 'mutual.test/other', 'alias.test/'])('guard %s', async (url) => {
    expect(await status(`https://${url}`, { tls: ann })).toBe(200);
    expect(await status(`https://${url}`, { headers })).toBe(400);
    expect(await status(`https://${url}`, { tls: stranger })).toBe(400);
    expect(await status(`http://${url}`, { headers })).toBe(400);
    expect(await status(`https://${url}`, { tls: { servername: 'https.test' } })).toBe(421);
  });

  test('are told to the backend in headers that cannot be forged', async () => {
    const told = (await echoOf('https://mutual.test', { tls: ann, headers }))?.headers;
    expect(told).toMatchObject({
      'ssl-client-verify': 'SUCCESS',
      'ssl-client-subject-dn': 'CN=ann',
      'ssl-client-issuer-dn': 'CN=Test CA',
    });
    expect(decodeURIComponent(told['ssl-client-cert']).trim()).toBe(ann.cert.trim());
    const without = (await echoOf('https://optional.test', { headers }))?.headers;
    expect(Object.entries(without).filter(([name]) => name.startsWith('ssl-'))).toEqual([
      ['ssl-client-verify', 'NONE'],
    ]);
    expect(await status('https://optional.test', { tls: stranger })).toBe(400);
  });

  test('can be held to a subject, and a missing CA closes the host', async () => {
    expect(await status('https://named.test', { tls: ann })).toBe(200);
    expect(await status('https://named.test', { tls: bob })).toBe(403);
    expect((await proxy.request('https://named.test')).headers.location).toBe('https://help.test/');
    expect(await status('https://gone.test', { tls: ann })).toBe(503);
  });
});

test('timeouts end a silent response, a silent WebSocket and a silent connection', async () => {
  const started = performance.now();
  const { socket } = await env.openWebSocket(proxy.target('slow.test'));
  const slow = status('slow.test', { headers: { 'x-echo-delay': '15000' } });
  const [late, unconnected] = await Promise.all([
    slow,
    status('connect.test'),
    once(socket, 'close'),
  ]);
  expect([late, unconnected]).toEqual([504, 503]);
  // Longer than the fleet's own connect timeout.
  expect(performance.now() - started).toBeGreaterThan(5900);
});

test('proxy-next-upstream tries another endpoint, but not with a POST', async () => {
  const codes = async (extras?) => [
    await status('retry.test', extras),
    await status('retry.test', extras),
  ];
  expect(await codes()).toEqual([200, 200]);
  expect(await codes({ method: 'POST', body: 'order' })).toContain(502);
});

test.each([
  [
    'sticky',
    /^route=/,
    ['Path=/app', 'Domain=sticky.test', 'Max-Age=60', 'SameSite=Strict', 'Secure', 'HttpOnly'],
  ],
  ['split', /^INGRESSCOOKIE=/, ['Path=/', 'Max-Age=30', 'HttpOnly']],
])('the cookie of %s keeps a client on one endpoint', async (name, start, attributes) => {
  const first = await proxy.request(`${name}.test`);
  const [cookie, ...rest] = first.headers['set-cookie']
    .find((line) => start.test(line))
    .split('; ');
  expect(rest).toEqual(expect.arrayContaining(attributes));
  expect(await backendsOf(`${name}.test`, { headers: { cookie } })).toEqual([first.backend]);
});

test('upstream-hash-by keeps a key on one endpoint, where others take turns', async () => {
  expect(await backendsOf('hash.test/?room=7')).toHaveLength(1);
  const rooms = await Promise.all(
    Array.from({ length: 30 }, (_, room) => echoOf(`hash.test/?room=${room}`)),
  );
  expect(new Set(rooms.map(({ backend }) => backend)).size).toBeGreaterThan(1);
  expect(await backendsOf('turns.test')).toEqual(['a', 'b', 'c']);
});

test("a response's Location and cookies are rewritten", async () => {
  expect((await proxy.request('inner.test')).headers).toMatchObject({
    location: 'https://inner.test/outer/a',
    'set-cookie': ['id=1; Path=/outer/a; Domain=outer.test'],
  });
});

test('default-backend answers listed errors, and for a Service with no endpoint', async () => {
  const failing = (code) =>
    proxy.request('errors.test/a?b', { headers: { 'x-echo-status': code, accept: 'text/html' } });
  const listed = await failing(404);
  expect(listed.status).toBe(404);
  expect(listed.echo).toMatchObject({
    backend: 'errors',
    path: '/',
    headers: {
      'x-code': '404',
      'x-format': 'text/html',
      'x-original-uri': '/a?b',
      'x-service-name': 'web',
    },
  });
  expect((await failing(403)).backend).toBe('web');
  expect(await proxy.request('empty.test')).toMatchObject({ status: 503, backend: 'errors' });
});
