import * as env from '@holdfast/envtest';
import { https, settings } from '../engine/entries.ts';
import { configure, forwarding } from './admin-client.ts';

env.useCleanUp();

const HAS_QUIC = env.haproxyAtLeast('3.0');

let proxy, manager;
beforeAll(async () => {
  proxy = await env.startProxy();
  manager = await configure(
    proxy,
    settings({ http3: {}, accessLog: true }),
    https('**'),
    ...forwarding('web.test', await env.startBackend('web')),
  );
});

test('a proxy advertises HTTP/3 only if its HAProxy has QUIC', async () => {
  const { features } = await manager.state();
  expect(features.includes('settings.http3')).toBe(HAS_QUIC);
});

(HAS_QUIC ? test : test.skip)('a request over HTTP/3 is logged and counted', async () => {
  await env.requestHttp3(proxy.target('https://web.test/cart', { address: '::1' }));
  const line = await env.eventually(() => proxy.lines.find((one) => one.includes('"web.test"')));
  expect(JSON.parse(line)).toMatchObject({
    client: '::1',
    port: 443,
    scheme: 'https',
    httpVersion: '3.0',
    status: 200,
    route: { name: 'web.test' },
  });
  const labels = { route_name: 'web.test', code: '200' };
  expect(await proxy.metric('holdfast_route_requests_total', labels)).toBe(1);
});
