import * as env from '../../src/index.ts';
import { ADOPT, adopted, config, OFFICE, site, startWith } from './sites.ts';

env.useCleanUp();

const addressesOf = async (name) =>
  (await stack.api.get(`Ingress/${name}`)).status.loadBalancer.ingress;

let stack, api, proxy, status, web;
beforeAll(async () => {
  web = await env.startBackend('web');
  const sso = await env.startBackend('sso');
  sso.behaviour = ({ headers }) => ({ status: headers.cookie ? 200 : 401 });
  const objects = [
    env.object('IngressClass', 'nginx', { spec: { controller: 'k8s.io/ingress-nginx' } }),
    config({}),
    env.object('ConfigMap', 'headers', { data: { 'X-Edge': 'edge-$host' } }),
    env.serviceFor('web', web),
    env.serviceFor('sso', sso),
    env.tlsSecret('tls', env.makeCertificate('secure.test')),
    adopted('shop'),
    adopted('shop-docs', {}, { path: '/docs/' }),
    adopted('secure', {}, { tls: { 'secure.test': 'tls' } }),
    adopted('secure-acme', {}, { path: '/.well-known/acme-challenge/token' }),
    adopted('public', {
      'enable-global-auth': 'false',
      'allowlist-source-range': '0.0.0.0/0',
      'proxy-body-size': '0',
    }),
    site('own'),
  ];
  const fleets = { 'ingress/nginx': {}, [env.INGRESS_FLEET]: {} };
  stack = await startWith(objects, { fleets, manager: { args: ADOPT } });
  ({ api, proxy, status } = stack);
});

test("an adopted class has nginx's defaults, and a class of our own does not", async () => {
  const large = { method: 'POST', body: 'a'.repeat(1024 * 1024 + 1) };
  const declared = { method: 'POST', headers: { 'content-length': large.body.length } };
  expect(await status('shop.test', declared)).toBe(413);
  expect(await status('public.test', large)).toBe(200);
  await stack.proxyOf(env.INGRESS_FLEET).serves('own.test', 'web', large);
  expect(await status('own.test')).toBe(404);

  expect((await proxy.request('secure.test/a/')).headers.location).toBe('https://secure.test/a');
  expect(await status('secure.test/.well-known/acme-challenge/token')).toBe(200);
  expect((await proxy.request('https://secure.test')).headers['strict-transport-security']).toBe(
    'max-age=31536000; includeSubDomains',
  );
  expect(await proxy.request('shop.test/docs?q')).toMatchObject({
    status: 301,
    headers: { location: 'http://shop.test/docs/?q' },
  });
});

test('headers that nginx drops or overwrites cannot be forged', async () => {
  const headers = {
    x_user: 'root',
    proxy: 'other.test',
    'x-real-ip': '10.0.0.1',
    'x-scheme': 'https',
  };
  const { echo } = await proxy.request('shop.test', { headers });
  expect(echo?.headers).toMatchObject({
    'x-real-ip': '127.0.0.1',
    'x-scheme': 'http',
    'x-forwarded-scheme': 'http',
  });
  expect(echo?.headers).not.toHaveProperty('x_user');
  expect(echo?.headers).not.toHaveProperty('proxy');
});

test("the ConfigMap's protections cover Ingresses that show no annotation", async () => {
  await api.apply(
    config({
      'whitelist-source-range': OFFICE.address,
      'global-auth-url': 'http://sso.default.svc.cluster.local/',
      'add-headers': 'default/headers',
    }),
  );
  const signedIn = { cookie: 'session=1' };
  await proxy.serves('shop.test', 403, {
    headers: { ...signedIn, 'x-forwarded-for': OFFICE.address },
  });
  expect(await status('shop.test', OFFICE)).toBe(401);
  const { backend, headers } = await proxy.request('shop.test', { ...OFFICE, headers: signedIn });
  expect([backend, headers['x-edge']]).toEqual(['web', 'edge-shop.test']);
  expect(await status('public.test')).toBe(200);
});

test("the ConfigMap's settings change the defaults", async () => {
  web.behaviour = ({ path }) => ({
    headers: { 'x-secret': '1', 'x-large': path === '/large' ? 'a'.repeat(20_000) : '' },
  });
  await api.apply(
    config({
      'hsts-max-age': '60',
      'hsts-include-subdomains': 'false',
      'hsts-preload': 'true',
      'http-redirect-code': '301',
      'enable-underscores-in-headers': 'true',
      'hide-headers': 'X-Secret',
      'proxy-set-headers': 'headers',
      'location-snippet': 'add_header X-Location 1;',
      'server-snippet': 'add_header X-Server 1;',
      'proxy-buffer-size': '32k',
    }),
  );
  await proxy.serves('secure.test', 301);
  await env.eventually(async () => {
    const request = 'GET /large HTTP/1.1\r\nhost: shop.test\r\nconnection: close\r\n\r\n';
    expect(await env.sendRaw(proxy.target('shop.test'), request)).toMatch(/^HTTP\/1.1 200/);
  });
  const { headers, echo } = await proxy.request('https://secure.test', { headers: { x_a: '1' } });
  expect(echo?.headers).toMatchObject({ x_a: '1', 'x-edge': 'edge-secure.test' });
  expect(headers).not.toHaveProperty('x-secret');
  expect(headers).toMatchObject({
    'strict-transport-security': 'max-age=60; preload',
    'x-location': '1',
    'x-server': '1',
  });
});

test('behind a trusted proxy, ranges go by the address that it tells', async () => {
  const trusting = { 'use-forwarded-headers': 'true', 'proxy-real-ip-cidr': OFFICE.address };
  await api.apply(config({ ...trusting, 'whitelist-source-range': '10.0.0.0/8' }));
  const from = (hops) => ({ ...OFFICE, headers: { 'x-forwarded-for': hops } });
  await proxy.serves('shop.test', 403, from('10.1.1.1, 192.0.2.1'));
  await proxy.serves('shop.test', 'web', from('10.1.1.1'));
  expect(await status('shop.test', { headers: from('10.1.1.1').headers })).toBe(403);
});

test('a global protection that is not supported, or cannot be read, closes the class', async () => {
  await api.apply(config({ 'block-user-agents': 'curl' }));
  await proxy.serves('public.test', 503);
  await stack.told('nginx', 'block-user-agents');
  await api.apply(config({}));
  await proxy.serves('public.test', 'web');
  await api.delete('ConfigMap/nginx');
  await proxy.serves('public.test', 503);
});

test('status is left to ingress-nginx until the operator says so', async () => {
  const ours = [{ ip: env.PUBLISH_ADDRESS }];
  await env.eventually(async () => expect(await addressesOf('own')).toEqual(ours));
  expect(await addressesOf('shop')).toBeUndefined();
  await stack.manager.stop();
  await stack.startManager({ args: [...ADOPT, '--adopt-nginx-status'] });
  await env.eventually(async () => expect(await addressesOf('shop')).toEqual(ours));
});
