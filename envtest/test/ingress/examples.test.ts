import { readdirSync } from 'node:fs';
import * as env from '../../src/index.ts';

env.useCleanUp();

let api, proxy, gateway;
beforeAll(async () => {
  const stack = await env.startStack({
    gatewayApi: { kinds: ['GatewayClass', 'Gateway', 'HTTPRoute'] },
    fleets: { [env.INGRESS_FLEET]: {}, [env.EXAMPLE_GATEWAY_FLEET]: {} },
  });
  ({ api, proxy } = stack);
  gateway = stack.proxyOf(env.EXAMPLE_GATEWAY_FLEET);
  await env.installHoldfastCrds(api);
  // Fields are validated strictly, so a misspelt one in any example fails here.
  const files = readdirSync(env.inRepository('examples')).filter((file) => file.endsWith('.yaml'));
  for (const file of files) await env.applyExample(api, file);
});

test('ingress.yaml splits a host between two Services', async () => {
  await proxy.serves('shop.example.com/', 'shop');
  await proxy.serves('shop.example.com/cart/7', 'cart');
});

test('ingress-tls.yaml presents the certificate of its Secret', async () => {
  const certificate = env.makeCertificate('secure.example.com');
  await api.apply(env.tlsSecret('secure-tls', certificate));
  await proxy.serves('https://secure.example.com', 'shop', { tls: { ca: certificate.cert } });
});

test('gateway.yaml serves its route', async () => {
  await gateway.serves('store.example.com', 'shop');
});

test('gateway-canary.yaml shares traffic, unless a header picks the canary', async () => {
  await gateway.serves('canary.example.com', 'shop');
  await gateway.serves('canary.example.com', 'cart');
  const headers = { 'x-canary': 'always' };
  for (let i = 0; i < 10; i++) {
    expect((await gateway.request('canary.example.com', { headers })).backend).toBe('cart');
  }
});
