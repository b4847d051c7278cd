// What the keys of an adopted class's ConfigMap do to real requests.
import type { TLSSocket } from 'node:tls';
import * as env from '../../src/index.ts';
import { ADOPT, adopted, config, nginxClass, OFFICE, startWith } from './sites.ts';

env.useCleanUp();

let api, proxy, status;
beforeAll(async () => {
  const objects = [
    [nginxClass('nginx'), config({})],
    env.serviceFor('web', await env.startBackend('web')),
    adopted('shop'),
    adopted('denier', { 'server-snippet': 'deny 203.0.113.9;' }),
    adopted('refuser', { 'configuration-snippet': 'deny 203.0.113.9;' }),
    env.tlsSecret('both', env.makeCertificate(['both.test'])),
    env.ingress(
      'both',
      { host: 'both.test', service: 'web' },
      { className: 'nginx', tls: { 'both.test': 'both' } },
    ),
  ];
  const options = { fleets: { 'ingress/nginx': {} }, manager: { args: ADOPT } };
  ({ api, proxy, status } = await startWith(objects, options));
});

const seenAs = async (extras) =>
  (await proxy.request('shop.test', extras)).echo?.headers['x-real-ip'];

test.each([
  ['server-snippet', 'denier'],
  ['location-snippet', 'refuser'],
])("keeps the ranges of its %s beside an Ingress's", async (key, name) => {
  await api.apply(config({ [key]: `allow ${OFFICE.address}; deny all;` }));
  await proxy.serves(`${name}.test`, 403);
  await proxy.serves(`${name}.test`, 'web', OFFICE);
});

test("its server-snippet also answers for unknown hosts, and comes after an Ingress's", async () => {
  const snippet = (name) => `more_set_headers "X-Owner: ${name}";`;
  await api.apply(
    adopted('owner', { 'server-snippet': `break; ${snippet('tenant')}` }),
    config({
      'server-snippet': `location = /lb-health { return 204; } if ($http_x_bot) { return 403; } ${snippet('operator')}`,
    }),
  );
  await proxy.serves('192.0.2.1/lb-health', 204);
  await proxy.serves('192.0.2.1/other', 404);
  expect((await proxy.serves('owner.test', 'web')).headers['x-owner']).toBe('operator');
  await proxy.serves('owner.test', 403, { headers: { 'x-bot': 'yes' } });
});

test("the operator's rewrite does not skip an Ingress's denial", async () => {
  await api.apply(
    adopted('keyed', { 'server-snippet': 'if ($http_x_key != "s") { return 403; }' }),
    config({ 'server-snippet': 'rewrite ^/old/(.*) /$1 last;' }),
  );
  const moved = { headers: { 'x-key': 's' } };
  await env.eventually(async () => {
    expect((await proxy.request('keyed.test/old/admin', moved)).echo.path).toBe('/admin');
  });
  expect((await proxy.request('keyed.test/old/admin')).status).toBe(403);
});

test('response headers are changed in the order of nginx', async () => {
  const web = await env.startBackend('headed');
  web.behaviour = { headers: { 'x-a': 'own', 'x-b': 'own', 'x-c': 'own', 'x-d': 'own' } };
  const snippet = `
    add_header X-A $host;
    add_header X-B $http_x_absent;
    more_clear_headers X-C;
    add_header X-C added;
    more_set_headers "X-D: outer";
    add_header X-E first;
    add_header X-E $host;
    if ($request_uri ~ ^/inner) { more_set_headers "X-D: inner"; add_header X-E $host; }`;
  const annotations = env.nginxAnnotations({
    'configuration-snippet': snippet,
    'server-snippet': 'add_header X-A server;',
  });
  await api.apply(
    config({}),
    env.serviceFor('headed', web),
    env.ingress(
      'headed',
      { host: 'headed.test', service: 'headed' },
      { className: 'nginx', annotations },
    ),
  );
  expect((await proxy.serves('headed.test/inner', 'headed')).headers).toMatchObject({
    'x-a': 'own, headed.test',
    'x-b': 'own',
    'x-c': 'added',
    'x-d': 'inner',
    'x-e': 'headed.test',
  });
});

test("sets TLS versions and ciphers, gzip, header buffers and the header with the client's address", async () => {
  const cipher = 'ECDHE-ECDSA-AES256-SHA384';
  await api.apply(
    config({
      'ssl-protocols': 'TLSv1.2',
      'ssl-ciphers': `${cipher}:TLS_AES_128_GCM_SHA256`,
      'use-gzip': 'true',
      'large-client-header-buffers': '4 16k',
      'use-forwarded-headers': 'true',
      'forwarded-for-header': 'CF-Connecting-IP',
      'proxy-real-ip-cidr': '127.0.0.1/32',
    }),
  );
  const headers = { 'cf-connecting-ip': '192.0.2.7', 'x-forwarded-for': '192.0.2.8' };
  await env.eventually(async () => expect(await seenAs({ headers })).toBe('192.0.2.7'));
  expect(await seenAs({ headers, method: 'POST', body: 'a', http2: true })).toBe('192.0.2.7');
  expect((await proxy.request('shop.test//', { headers })).echo.headers['x-real-ip']).toBe(
    '192.0.2.7',
  );
  expect(await seenAs({ headers, ...OFFICE })).toBe(OFFICE.address);
  expect(await status('shop.test', { headers: { cookie: 'x'.repeat(60_000) } })).toBe(200);
  expect(
    (await proxy.request('shop.test', { headers: { 'accept-encoding': 'gzip' } })).headers[
      'content-encoding'
    ],
  ).toBe('gzip');
  const socket = await env.connect({
    ...proxy.target('https://both.test'),
    tls: { ciphers: 'DEFAULT' },
  });
  expect((socket as TLSSocket).getCipher()).toMatchObject({ name: cipher, version: 'TLSv1.2' });
  socket.destroy();
});

test('has the PROXY header believed only from proxy-real-ip-cidr, and X-Forwarded-For from nobody', async () => {
  await api.apply(config({ 'use-proxy-protocol': 'true', 'proxy-real-ip-cidr': '127.0.0.0/8' }));
  const request =
    'PROXY TCP4 127.0.0.9 127.0.0.1 1 80\r\nGET / HTTP/1.1\r\nHost: shop.test\r\nX-Forwarded-For: 192.0.2.8\r\nConnection: close\r\n\r\n';
  await env.eventually(async () =>
    expect(await env.sendRaw(proxy.target('shop.test'), request)).toContain(
      '"x-real-ip":"127.0.0.9"',
    ),
  );
  expect(await env.sendRaw(proxy.target('shop.test', OFFICE), request)).toMatch(/^HTTP\/1.1 400/);
});

test('has a PROXY header for port 443 taken for HTTPS, and with use-forwarded-headers both believed', async () => {
  await api.apply(config({ 'use-proxy-protocol': 'true', 'use-forwarded-headers': 'true' }));
  const send = (port, path) =>
    env.sendRaw(
      proxy.target('both.test'),
      `PROXY TCP4 192.0.2.1 192.0.2.2 1 ${port}\r\nGET ${path} HTTP/1.1\r\nHost: both.test\r\nX-Forwarded-For: 192.0.2.8\r\nConnection: close\r\n\r\n`,
    );
  // The second path is served by Lua.
  for (const path of ['/', '//']) {
    await env.eventually(async () =>
      expect(await send(443, path)).toContain('"x-real-ip":"192.0.2.8"'),
    );
    expect(await send(443, path)).toMatch(
      /strict-transport-security[^]*"x-forwarded-proto":"https"[^]*"x-forwarded-port":"443"/,
    );
    expect(await send(80, path)).toMatch(/^HTTP\/1.1 308/);
  }
  await api.apply(config({ 'use-proxy-protocol': 'true' }));
  await env.eventually(async () =>
    expect(await send(443, '/')).toContain('"x-real-ip":"192.0.2.1"'),
  );
  expect(await send(443, '/')).toContain('"x-scheme":"https"');
  expect(await send(80, '/')).toMatch(/^HTTP\/1.1 308/);
});
