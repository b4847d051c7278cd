import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Action, PathChange } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { startBackends, startRouter, type Router } from './router.ts';
import { forward, prefix, route } from './routes.ts';

env.useCleanUp();
let router: Router;
let backends: Record<string, env.Backend>;
beforeAll(async () => {
  backends = await startBackends('a', 'b', 'h2');
  router = await startRouter({
    backends: { ...backends, h2grpc: await env.startGrpcBackend('grpc') },
  });
});

const header = (name: string, value: string) => ({ name, value });

test('traffic is shared by weight, and a share with no backend gets 500', async () => {
  const changes = { requestHeaders: { set: [header('x-share', 'b')] } };
  const shares = [{ weight: 6, backend: 'a' }, { weight: 3, backend: 'b', changes }, { weight: 1 }];
  await router.serve(route('split', { action: { type: 'forward', shares } }));
  const counts: Record<string, number> = {};
  for (let sent = 0; sent < 600; sent++) {
    const { status, echo } = await router.request('shop.test/');
    const outcome = echo ? `${echo.backend} ${echo.headers['x-share'] ?? 'unchanged'}` : status;
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
  expect(Object.keys(counts).sort()).toEqual(['500', 'a unchanged', 'b b']);
  // Each bound is six standard deviations wide.
  expect(Math.abs(counts['a unchanged'] - 360)).toBeLessThan(72);
  expect(Math.abs(counts[500] - 60)).toBeLessThan(45);
});

describe('header changes', () => {
  const changes = {
    remove: ['X-Gone'],
    set: [header('X-Set', 'new')],
    add: [header('x-add', '2')],
  };
  const before = { 'x-gone': '1', 'x-set': ['1', '2'], 'x-add': '1' };

  test('apply to the request and to the response', async () => {
    backends.b.behaviour = { headers: before };
    await router.serve(
      route('b', { policies: { requestHeaders: changes, responseHeaders: changes } }),
    );
    const reply = await router.request('shop.test/', { headers: before });
    for (const headers of [reply.echo?.headers, reply.headers]) {
      expect(headers).toMatchObject({ 'x-set': 'new', 'x-add': '1, 2' });
      expect(headers).not.toHaveProperty('x-gone');
    }
  });

  test('apply to a redirect', async () => {
    await router.serve(
      route('a', {
        action: { type: 'redirect', status: 302 },
        policies: { responseHeaders: changes },
      }),
    );
    expect((await router.request('shop.test/')).headers).toMatchObject({ 'x-set': 'new' });
  });

  test('leave a WebSocket working', async () => {
    await router.serve(route('a', { policies: { responseHeaders: changes } }));
    const socket = await env.openWebSocket({ port: router.ports[80], host: 'shop.test' });
    expect(await socket.echo('hello')).toBe('hello');
  });

  test.each(['requestHeaders', 'responseHeaders'])(
    '%s that do not fit fail the request',
    async (side) => {
      const set = [1, 2, 3, 4, 5].map((index) => header(`x-${index}`, 'v'.repeat(4096)));
      await router.serve(route('a', { policies: { [side]: { set } } }));
      expect(await router.outcome('shop.test/')).toBe(500);
    },
  );

  test('that would reframe a message close the route', async () => {
    await router.serve(
      route('a', { policies: { responseHeaders: { set: [header('Content-Length', '1')] } } }),
    );
    expect(await router.outcome('shop.test/')).toBe(503);
    expect([...router.state.refused()]).toEqual([
      { table: 'routes', key: 'a', reason: 'responseHeaders: content-length cannot be changed' },
    ]);
  });
});

describe('rewrites', () => {
  const swap = (from: string, value: string): PathChange => ({
    type: 'prefix',
    prefix: from,
    value,
  });

  test.each<[string, PathChange, string]>([
    ['/foo/bar?q=1', swap('/foo', '/xyz'), '/xyz/bar?q=1'],
    ['/foo/bar', swap('/foo/', '/xyz/'), '/xyz/bar'],
    ['/foo/', swap('/foo', '/xyz'), '/xyz/'],
    ['/foo/bar', swap('/foo', ''), '/bar'],
    ['/foo', swap('/foo', ''), '/'],
    ['/foo/', swap('/foo', '/'), '/'],
    ['/foo', swap('/', '/xyz'), '/xyz/foo'],
    ['/foo?q', { type: 'full', value: '/a b?é#' }, '/a%20b%3F%C3%A9%23?q'],
  ])('%s with %j becomes %s', async (sent, path, expected) => {
    await router.serve(route('a', { policies: { rewrite: { path } } }));
    expect((await router.request(`shop.test${sent}`)).echo?.path).toBe(expected);
  });

  test.each([
    ['a', false],
    ['a', true],
    ['h2', false],
    ['h2', true],
  ])('backend %s sees the new host (HTTP/2 client: %s)', async (key, http2) => {
    await router.serve(
      route(key, { policies: { rewrite: { host: 'inner.test', path: swap('/', '/v2') } } }),
    );
    const { echo } = await router.request('shop.test/x', { http2, port: 443 });
    expect(echo).toMatchObject({
      host: 'inner.test',
      path: '/v2/x',
      headers: { 'x-forwarded-host': 'shop.test' },
    });
  });
});

test.each<[number, Partial<Action>, string]>([
  [80, {}, 'http://shop.test/a/b?q'],
  [8080, {}, 'http://shop.test:8080/a/b?q'],
  [443, { host: 'new.test' }, 'https://new.test/a/b?q'],
  [8080, { scheme: 'https' }, 'https://shop.test/a/b?q'],
  [443, { scheme: 'http', port: 443 }, 'http://shop.test:443/a/b?q'],
  [
    8080,
    { port: 80, path: { type: 'prefix', prefix: '/a', value: '/z' } },
    'http://shop.test/z/b?q',
  ],
])('on port %d a redirect with %j goes to %s', async (port, parts, location) => {
  await router.serve(route('a', { action: { type: 'redirect', status: 308, ...parts } as Action }));
  expect(await router.request('shop.test:1234/a/b?q', { port })).toMatchObject({
    status: 308,
    headers: { location },
  });
});

describe('timeouts', () => {
  const delayed = (ms: number) => router.outcome('shop.test/', { headers: { 'x-echo-delay': ms } });

  test.each([{ request: 100 }, { backendRequest: 100 }, { request: 0, backendRequest: 100 }])(
    '%j answers 504',
    async (timeouts) => {
      await router.serve(route('a', { policies: { timeouts } }));
      expect(await delayed(50_000)).toBe(504);
    },
  );

  test.each([{ request: 0 }, { backendRequest: 0 }, { request: 2 ** 31 - 1 }])(
    '%j waits',
    async (timeouts) => {
      await router.serve(route('a', { policies: { timeouts } }));
      expect(await delayed(100)).toBe('a');
    },
  );

  test('a request that is never silent still gets 504 after its time', async () => {
    await router.serve(route('a', { policies: { timeouts: { request: 300 } } }));
    const socket = await env.connect({ port: router.ports[80] });
    const answered = once(socket, 'data');
    socket.on('error', () => socket.destroy());
    socket.write('POST / HTTP/1.1\r\nHost: shop.test\r\nContent-Length: 12\r\n\r\n');
    for (let sent = 0; sent < 12; sent++) socket.write(await sleep(50, 'x'));
    expect(String(await answered)).toMatch(/^HTTP\/1.1 504/);
    socket.destroy();
  });
});

describe('gRPC', () => {
  const call = () =>
    env.callGrpc({
      port: router.ports[80],
      host: 'shop.test',
      message: 'hi',
      metadata: { version: '2' },
    });
  const [UNIMPLEMENTED, UNAVAILABLE] = [12, 14];

  test('is matched on metadata and changed like any request', async () => {
    const changes = { set: [header('x-added', '1')] };
    await router.serve(
      route('h2grpc', {
        path: prefix('/echo.Echo'),
        headers: [{ name: 'version', type: 'exact', value: '2' }],
        policies: { requestHeaders: changes, responseHeaders: changes },
      }),
    );
    expect(await call()).toMatchObject({ backend: 'grpc', metadata: { 'x-added': '1' } });
  });

  test.each<[string, object, number]>([
    ['no route', { path: prefix('/other') }, UNIMPLEMENTED],
    ['no backend', { action: { type: 'forward', shares: [{ weight: 1 }] } }, UNAVAILABLE],
    ['no endpoints', { action: forward('gone') }, UNAVAILABLE],
  ])('with %s it fails with the code for that', async (_, options, code) => {
    await router.serve(route('h2grpc', options));
    await expect(call()).rejects.toMatchObject({ code });
  });
});
