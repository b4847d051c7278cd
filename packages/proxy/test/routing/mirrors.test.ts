import * as env from '@holdfast/envtest';
import { startBackends, startRouter, type Router } from './router.ts';
import { route } from './routes.ts';

env.useCleanUp();
let router: Router;
let backends: Record<string, env.Backend>;
beforeAll(async () => {
  backends = await startBackends('real', 'copy', 'h2copy', 'stalled');
  backends.stalled.behaviour = { delay: 600_000 };
  router = await startRouter({
    backends: { ...backends, down: { address: '127.0.0.1', port: 1 } },
  });
});

function mirrorTo(fractions: Record<string, number>, policies = {}) {
  for (const backend of Object.values(backends)) backend.requests.length = 0;
  const mirrors = Object.entries(fractions).map(([backend, fraction]) => ({ backend, fraction }));
  return router.serve(route('real', { policies: { mirrors, ...policies } }));
}

const copies = (name: string, path: string) =>
  backends[name].requests.filter((each) => each.path === path);

/** Copies leave in order, so once a later one is here, earlier ones have had their chance. */
async function settle() {
  await router.request('shop.test/last');
  await env.eventually(() => copies('copy', '/last').length > 0);
}

test.each([
  ['a length', {}],
  ['chunks', { headers: { 'transfer-encoding': 'chunked' } }],
  ['HTTP/2', { http2: true }],
])('each mirror gets the changed request, with a body sent by %s', async (_, options) => {
  await mirrorTo(
    { copy: 1, h2copy: 1 },
    { requestHeaders: { set: [{ name: 'x-set', value: '1' }] } },
  );
  const sent = { method: 'POST', path: '/a?q', body: 'é\0'.repeat(500) };
  // On a busy machine a body can come too long after its headers to be copied.
  await env.eventually(async () => {
    expect((await router.request('shop.test', { ...sent, ...options })).echo).toMatchObject(sent);
    for (const name of ['copy', 'h2copy'])
      expect(copies(name, sent.path)[0]).toMatchObject({
        ...sent,
        host: 'shop.test',
        headers: { 'x-set': '1' },
      });
  });
});

test('a fraction of the requests is copied', async () => {
  await mirrorTo({ copy: 1, h2copy: 0.25, stalled: 0 });
  for (let sent = 0; sent < 400; sent++) await router.request('shop.test/');
  await settle();
  expect(Math.abs(copies('h2copy', '/').length - 100)).toBeLessThan(52);
  expect(backends.stalled.requests).toEqual([]);
});

test.each([{}, { 'transfer-encoding': 'chunked' }])(
  'a body too large to copy whole is not copied (%j)',
  async (headers) => {
    await mirrorTo({ copy: 1 });
    const body = 'x'.repeat(100_000);
    expect(
      (await router.request('shop.test/big', { method: 'POST', body, headers })).echo?.body,
    ).toBe(body);
    await settle();
    expect(copies('copy', '/big')).toEqual([]);
  },
);

test('a body that stops half way is not copied', async () => {
  await mirrorTo({ copy: 1 });
  const socket = await env.connect({ port: router.ports[80] });
  socket.write(
    'POST /half HTTP/1.1\r\nHost: shop.test\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n',
  );
  await env.consistently(() => copies('copy', '/half').length === 0, 200);
  socket.destroy();
});

test('a client cannot choose where its copy goes', async () => {
  await mirrorTo({ copy: 1 });
  await router.request('shop.test/', { headers: { 'x-holdfast-relay': 'none' } });
  const [copy] = await env.eventually(() => copies('copy', '/').length > 0 && copies('copy', '/'));
  expect(copy.headers).not.toHaveProperty('x-holdfast-relay');
});

test('mirrors that stall, refuse or do not exist hold up neither the request nor other mirrors', async () => {
  await mirrorTo({ stalled: 1, down: 1, missing: 1, copy: 1 });
  for (let sent = 0; sent < 200; sent++) expect(await router.outcome('shop.test/')).toBe('real');
  await env.eventually(() => copies('copy', '/').length === 200);
});
