import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import * as env from '../../src/index.ts';
import { openBrowser } from './browser.ts';
import {
  basic,
  OFFICE,
  route,
  startValkey,
  tally,
  to,
  USERS,
  withHeaders,
  world,
} from './fixture.ts';

const HOST = 'store.example.com';

/** The guide's manifests, which the end of the test takes back. */
function manifestsOf(guide) {
  const text = readFileSync(env.inRepository(`docs/guides/${guide}.md`), 'utf8');
  const objects = [...text.matchAll(/```yaml\n(.*?)```/gs)].flatMap(([, yaml]) =>
    parseAllDocuments(yaml).map((document) => document.toJS()),
  );
  env.onCleanUp(() => world.api.delete(objects.filter(({ kind }) => kind.endsWith('Policy'))));
  return objects;
}

async function untilLive(...objects) {
  expect(await world.holdfast('wait', ...objects)).toMatchObject({ code: 0 });
}

export function describeGuides() {
  let pods;
  beforeAll(async () => {
    pods = [await env.startBackend('good'), await env.startBackend('bad')];
    await world.apply(
      env.serviceFor('shop', pods),
      route('store', [{ backendRefs: [to('shop')] }], { hostnames: [HOST] }),
    );
  });

  test('protect a route', async () => {
    await world.api.apply(env.secret('staff', { auth: USERS }), manifestsOf('protect-a-route'));
    await untilLive('routepolicy/staff');
    expect(await world.status(HOST, basic())).toBe(403);
    expect(await world.status(HOST, OFFICE)).toBe(401);
    expect(await world.status(HOST, { ...OFFICE, ...basic() })).toBe(200);
  });

  test('add a login', async () => {
    const client = { id: 'store', secret: 'THE-SECRET' };
    const issuer = await env.startIssuer({
      url: 'http://id.default.svc',
      client,
      redirectUris: [`https://${HOST}/oauth2/callback`],
    });
    issuer.groups.set('ann', ['staff']);
    await world.apply(
      env.serviceFor('id', issuer),
      env.secret('store-oidc', { 'client-secret': client.secret }),
      manifestsOf('add-a-login'),
    );
    const browser = await openBrowser(issuer);
    expect((await browser.logIn(`https://${HOST}/`, 'ann')).headers['x-email']).toBe(
      'ann@example.com',
    );
    expect(await world.status(HOST)).toBe(401);
  });

  test('limit a client', async () => {
    const [limits, store] = manifestsOf('limit-a-client');
    let key = 0;
    const burst = async () => {
      const extras = withHeaders({ 'x-api-key': key++ });
      return (await tally(30, () => world.status(HOST, extras)))[200];
    };
    await world.apply(limits);
    // The bucket fills a little meanwhile.
    expect(await burst()).toBeLessThan(15);
    await startValkey();
    await world.apply(store);
    await env.eventually(async () => expect(Math.floor((await burst()) / 10)).toBe(2));
  });

  test("keep the client's address", async () => {
    const [packets, proxyHeader, http] = manifestsOf('keep-the-clients-address');
    const forwarded = withHeaders({ 'x-forwarded-for': '192.0.2.66, 192.0.2.7' });
    const client = async (extras) =>
      (await world.proxy.request(HOST, extras)).echo.headers['x-forwarded-for'];
    await world.apply(packets);
    expect(await client({ ...OFFICE, ...forwarded })).toBe(OFFICE.address);

    await world.apply(proxyHeader);
    const lines = [
      'PROXY TCP4 192.0.2.7 10.99.0.1 1234 80',
      'GET / HTTP/1.0',
      `Host: ${HOST}`,
      'X-Forwarded-For: 192.0.2.66',
    ];
    const bytes = `${lines.join('\r\n')}\r\n\r\n`;
    await env.eventually(async () =>
      expect(await env.sendRaw(world.proxy.target(HOST, OFFICE), bytes, /}$/)).toContain(
        '"x-forwarded-for":"192.0.2.7"',
      ),
    );

    await world.apply(http);
    await env.eventually(async () =>
      expect(await client({ ...OFFICE, ...forwarded })).toContain('192.0.2.7'),
    );
    expect(await client(forwarded)).toBe('127.0.0.1');
  });

  test('size your proxies', async () => {
    await world.apply(manifestsOf('size-your-proxies'));
    await world.reports('Gateway/edge', 'Accepted', /^True/);
  });

  test('release a canary', async () => {
    const next = env.serviceFor('shop-next', await env.startBackend('next'));
    await world.apply(next, manifestsOf('release-a-canary'));
    await untilLive('ingress/rollout', 'ingress/rollout-canary');
    for (const proxy of [world.proxy, world.ingress]) {
      const version = async (extras?) =>
        (await proxy.request('rollout.example.com', extras)).backend;
      const tester = withHeaders({ 'x-canary': 'always' });
      expect(await tally(20, () => version(tester))).toEqual({ next: 20 });
      const drawn = await tally(300, () => version());
      expect(Math.abs(drawn.next - 60)).toBeLessThan(40);
    }
  });

  test('serve gRPC', async () => {
    const method = '/shop.Orders/List';
    const pod = await env.startGrpcBackend('orders', { methods: [method] });
    await world.apply(env.endpointSlice('orders', pod), manifestsOf('serve-grpc'));
    await untilLive('ingress/orders');
    for (const proxy of [world.proxy, world.ingress]) {
      const call = { port: proxy.port(), host: 'orders.example.com', method };
      expect((await env.callGrpc(call)).backend).toBe('orders');
      await expect(env.callGrpc({ ...call, method: '/shop.Other/List' })).rejects.toThrow(
        'UNIMPLEMENTED',
      );
    }
  });

  test('ride out a bad pod', async () => {
    await world.apply(manifestsOf('ride-out-a-bad-pod'));
    pods[1].behaviour = ({ path }) => (path === '/up' ? { status: 500 } : {});
    await env.eventually(async () =>
      expect(await tally(20, async () => (await world.proxy.request(HOST)).backend)).toEqual({
        good: 20,
      }),
    );
  });

  (env.haproxyAtLeast('3.0') ? test : test.skip)('turn on HTTP/3', async () => {
    const url = `https://${HOST}/`;
    await world.api.apply(manifestsOf('turn-on-http3'));
    await env.eventually(async () =>
      expect((await world.proxy.request(url)).headers['alt-svc']).toBe('h3=":443"; ma=3600'),
    );
    expect((await env.requestHttp3(world.proxy.target(url))).status).toBe(200);
  });

  // Last, since it replaces the Gateway's listeners.
  test('move from Ingress to Gateway API', async () => {
    const certificate = env.makeCertificate('api.example.com');
    await world.apply(env.tlsSecret('api-tls', certificate), manifestsOf('move-to-gateway-api'));
    await untilLive('ingress/api');
    const url = 'https://api.example.com/v1/orders';
    const tls = { ca: certificate.cert };
    for (const proxy of [world.ingress, world.proxy]) {
      expect((await proxy.serves(url, 200, { ...OFFICE, tls })).echo.path).toBe('/orders');
      expect((await proxy.request(url)).status).toBe(403);
      expect(await proxy.request(url.replace('https', 'http'), OFFICE)).toMatchObject({
        status: 308,
        headers: { location: url },
      });
    }
  });
}
