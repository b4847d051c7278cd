import { once } from 'node:events';
import { Agent, createServer, get } from 'node:http';
import * as env from '@holdfast/envtest';
import { backend, http, https, removed, route, settings } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let proxy: Fixture;
let web: env.Backend;

beforeAll(async () => {
  web = await env.startBackend('web');
  proxy = await startDataPlane([
    http(),
    https('**'),
    backend('web', [web]),
    route('web.test', 'web'),
  ]);
});

test.each([
  ['HTTP/1.1', 'http://web.test/', false],
  ['h2c', 'http://web.test/', true],
  ['HTTP/1.1 over TLS', 'https://web.test/', false],
  ['HTTP/2 over TLS', 'https://web.test/', true],
])('serves %s', async (_, url, http2) => {
  expect(await proxy.answer(url, { http2 })).toBe('web');
});

test('passes each event of a stream on as it comes', async () => {
  const at = env.place({});
  const server = createServer();
  await env.listen(server, at.address, at.port);
  await proxy.apply(backend('events', [at]), route('events.test', 'events'));
  const asked = get({ port: proxy.port(80), host: '127.0.0.1', headers: { host: 'events.test' } });
  const [, stream] = await once(server, 'request');
  stream.write('data: hello\n\n');
  const [response] = await once(asked, 'response');
  await once(response, 'data');
  const delays: number[] = [];
  while (delays.length < 10) {
    const sentAt = performance.now();
    stream.write('data: news\n\n');
    await once(response, 'data');
    delays.push(performance.now() - sentAt);
  }
  stream.end();
  // A delayed event waits 200 ms, and so would every one of them.
  expect(Math.min(...delays)).toBeLessThan(150);
});

test('listens on IPv6 too, and knows each client by its own address', async () => {
  for (const address of ['::1', '127.0.0.1']) {
    const { echo } = await proxy.request('http://web.test/', { address });
    expect(echo?.headers['x-forwarded-for']).toBe(address);
  }
});

test.each(['http://web.test/', 'https://web.test/'])('carries a WebSocket at %s', async (url) => {
  const socket = await env.openWebSocket(proxy.target(url));
  expect(await socket.echo('hello')).toBe('hello');
});

test('refuses TLS 1.1', async () => {
  const tls = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'ALL:@SECLEVEL=0' } as const;
  await expect(proxy.request('https://web.test/', { tls })).rejects.toThrow(/protocol version/);
  expect(await proxy.answer('https://web.test/', { tls: { maxVersion: 'TLSv1.2' } })).toBe('web');
});

test('speaks h2c and gRPC to backends that are added while it runs', async () => {
  const h2c = await env.startBackend('h2c', { h2c: true });
  const grpc = await env.startGrpcBackend('grpc');
  await proxy.apply(
    backend('h2c', [h2c], { protocol: 'http2' }),
    backend('grpc', [grpc], { protocol: 'http2' }),
    route('h2c.test', 'h2c'),
    route('grpc.test', 'grpc'),
  );
  expect((await proxy.request('http://h2c.test/')).echo?.httpVersion).toBe('2.0');
  expect(
    (await env.callGrpc({ port: proxy.port(80), host: 'grpc.test', message: 'hi' })).backend,
  ).toBe('grpc');
  expect(await proxy.count('reloads')).toBe(0);
});

test('keeps its connections to a backend for later requests', async () => {
  const pooled = await env.startBackend('pooled');
  await proxy.apply(backend('pooled', [pooled]), route('pooled.test', 'pooled'));
  // HAProxy 2.6 gives the first request of each client connection a new one; see program/profile.ts.
  const agent = env.haproxyAtLeast('2.8') ? undefined : new Agent({ keepAlive: true });
  for (let sent = 0; sent < 20; sent++) await proxy.request('http://pooled.test/', { agent });
  agent?.destroy();
  expect(new Set(pooled.requests.map(({ remotePort }) => remotePort)).size).toBeLessThan(10);
});

test('answers 503 for a backend that is missing, empty, for streams, or HAProxy itself', async () => {
  await proxy.apply(route('gone.test', 'gone'));
  expect(await proxy.answer('http://gone.test/')).toBe(503);
  for (const change of [
    backend('gone', []),
    backend('gone', [web], { protocol: 'tcp' }),
    backend('gone', [{ address: '0.0.0.0', port: proxy.port(80) }]),
    removed('backends', 'gone'),
  ]) {
    await proxy.apply(backend('gone', [web]));
    expect(await proxy.answer('http://gone.test/')).toBe('web');
    await proxy.apply(change);
    expect(await proxy.answer('http://gone.test/')).toBe(503);
  }
});

test('counts requests under the source of their backend', async () => {
  await proxy.apply(backend('counted', [web]), route('counted.test', 'counted'));
  await proxy.request('http://counted.test/');
  await proxy.request('http://counted.test/', { headers: { 'x-echo-status': 404 } });
  await env.eventually(async () => {
    const counters = (await proxy.plane.counters()).find(({ source }) => source.name === 'counted');
    expect(counters).toMatchObject({
      requests: 2,
      responses: { '2xx': 1, '4xx': 1 },
    });
  });
});

describe('settings', () => {
  const start = (entry: Parameters<typeof settings>[0]) =>
    startDataPlane([settings(entry), http(), backend('web', [web]), route('web.test', 'web')]);

  test('a larger buffer takes larger headers', async () => {
    const tuned = await start({});
    const headers = { cookie: 'x'.repeat(24_000) };
    expect(await tuned.answer('http://web.test/', { headers })).not.toBe('web');
    await tuned.apply(settings({ headerBufferBytes: 32_768 }));
    expect(await tuned.answer('http://web.test/', { headers })).toBe('web');
  });

  test('three headers of 7 KiB pass by default, and so do 200 small ones', async () => {
    const plain = await start({});
    const send = (count: number, bytes: number) => {
      const pairs = Array.from({ length: count }, (_, i) => [`x-${i}`, 'x'.repeat(bytes)] as const);
      return plain.answer('http://web.test/', { headers: Object.fromEntries(pairs) });
    };
    expect([await send(3, 7168), await send(200, 10)]).toEqual(['web', 'web']);
  });

  test('a silent backend gets 504, and a slow client 408', async () => {
    const tuned = await start({ timeouts: { idle: 300, requestHeaders: 300 } });
    const agent = new Agent();
    const headers = { 'x-echo-delay': 60_000 };
    await env.eventually(
      async () => (await tuned.answer('http://web.test/', { headers, agent })) === 504,
    );
    expect(await env.sendRaw({ port: tuned.port(80) }, 'GET / HTTP/1.1\r\n')).toMatch(
      /^HTTP\/1.1 408/,
    );
  });

  test('a PROXY header is taken from the trusted proxies, or from all if there are none', async () => {
    const tuned = await start({ proxyProtocol: true });
    const plain = 'GET / HTTP/1.1\r\nhost: web.test\r\nconnection: close\r\n\r\n';
    const announced = `PROXY TCP4 192.0.2.7 192.0.2.1 1234 80\r\n${plain}`;
    const send = (address: string, text: string) =>
      env.sendRaw({ address, port: tuned.port(80) }, text);
    expect(await send('127.0.0.1', announced)).toContain('"x-forwarded-for":"192.0.2.7"');

    await tuned.apply(settings({ proxyProtocol: true, trustedProxies: ['::1/128'] }));
    expect(await send('::1', announced)).toContain('"x-forwarded-for":"192.0.2.7"');
    expect(await send('127.0.0.1', announced)).toMatch(/^HTTP\/1.1 400/);
    expect(await send('127.0.0.1', plain)).toContain('"x-forwarded-for":"127.0.0.1"');

    for (const [range, inside, outside] of [
      ['::/0', '::1', '127.0.0.1'],
      ['0.0.0.0/0', '127.0.0.1', '::1'],
      ['::ffff:127.0.0.1/128', '127.0.0.1', '::1'],
    ]) {
      await tuned.apply(settings({ proxyProtocol: true, trustedProxies: [range] }));
      expect(await send(inside, announced)).toContain('"x-forwarded-for":"192.0.2.7"');
      expect(await send(outside, announced)).toMatch(/^HTTP\/1.1 400/);
    }
  });
});
