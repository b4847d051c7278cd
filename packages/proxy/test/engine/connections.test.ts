// One small proxy, on which each test has a tenant or a client take all that it can.
import { once } from 'node:events';
import * as http2 from 'node:http2';
import * as net from 'node:net';
import type { Backend, Change } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { createLogger } from '@holdfast/telemetry';
import { Registry } from 'prom-client';
import { TrafficMetrics } from '../../src/metrics/traffic-metrics.ts';
import { backend, http, https, route, tcp, tls } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

const MAX_CONNECTIONS = 96;
/** Stands for the fleet's Service. */
const SERVICE_ADDRESS = '10.99.255.1';
/** HAProxy 2.6 has smaller budgets, none for addresses, and another way to pool connections. */
const IS_CURRENT = env.haproxyAtLeast('2.9');
const SOONER_THAN_A_TIMEOUT = { timeout: 15_000 };

const registry = new Registry();
let proxy: Fixture;
let app: env.Backend;
let pod: Awaited<ReturnType<typeof startMutePod>>;
let clients: { destroy(): void }[] = [];

/** Accepts, never answers, and never closes its side. `open` has the connections that the proxy has not closed. */
async function startMutePod() {
  const open = new Set<net.Socket>();
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    open.add(socket.resume());
    for (const event of ['end', 'error']) socket.on(event, () => open.delete(socket));
  });
  const at = env.place({});
  return { ...at, ...(await env.listen(server, at.address, at.port)), open };
}

function service(namespace: string, name: string, at: env.Endpoint[], more?: Partial<Backend>) {
  return backend(name, at, { source: { kind: 'Service', namespace, name }, ...more });
}

const site = (namespace: string, name: string, at: env.Endpoint[], more?: Partial<Backend>) => [
  service(namespace, name, at, more),
  route(`${name}.test`, name),
];

const authBy = (name: string) => ({
  access: {
    forwardAuth: { backend: name, method: 'GET', target: ['/'], headers: [], copyHeaders: [] },
  },
});

const get = (host: string, more = '') => `GET / HTTP/1.1\r\nhost: ${host}\r\n${more}\r\n`;
const CHUNKED = 'transfer-encoding: chunked\r\n';
const WEB_SOCKET = `connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-key: ${'A'.repeat(22)}==\r\n`;

async function send(bytes: string, target: env.Target = { port: proxy.port(80) }) {
  const socket = await env.connect(target);
  const client = { socket, received: '', closed: false };
  socket.on('data', (data) => (client.received += String(data)));
  socket.on('error', () => undefined).on('close', () => (client.closed = true));
  socket.write(bytes);
  clients.push(socket);
  return client;
}

/** Sends as many requests as the proxy has connections, each once the one before is held or refused. */
async function flood(bytes: (index: number) => string, target?: env.Target) {
  const sent: Awaited<ReturnType<typeof send>>[] = [];
  const refused = () => sent.filter(({ closed, received }) => closed || received);
  while (sent.length < MAX_CONNECTIONS) {
    sent.push(await send(bytes(sent.length), target));
    await env.eventually(() => pod.open.size + refused().length >= sent.length, { interval: 1 });
    for (const { socket } of refused()) socket.destroy();
  }
  return refused();
}

function h2Session() {
  const session = http2.connect(`http://127.0.0.1:${proxy.port(80)}`);
  clients.push(session.on('error', () => undefined));
  return session;
}

const stat = async (name: string) =>
  Number(new RegExp(`^${name}: (\\d+)`, 'm').exec(await proxy.ask('show info'))![1]);

async function counted(name: string, metric: 'requests' | 'over_budget') {
  const { values } = await registry.getSingleMetric(`holdfast_proxy_${metric}_total`)!.get();
  return values.find(({ labels }) => labels.service_name === name)?.value ?? 0;
}

beforeAll(async () => {
  [app, pod] = [await env.startBackend('app'), await startMutePod()];
  proxy = await startDataPlane(
    [
      ...[http(), https('**'), tcp(9000, 'stream'), tls('passed.test', 'passed')],
      ...site('bystander', 'app', [app]),
      ...site('tenant', 'sibling', [app]),
      ...site('tenant', 'mute', [pod]),
      service('tenant', 'stream', [pod], { protocol: 'tcp' }),
      route('metered.test', 'mute', { policies: { maxBodyBytes: 1000 } }),
      route('guarded.test', 'app', { policies: authBy('mute') }),
      route('paged.test', 'absent', {
        action: { type: 'respond', status: 404 },
        policies: { errorPages: { backend: 'mute', statuses: [404], headers: [] } },
      }),
    ] as Change[],
    { maxConnections: MAX_CONNECTIONS, serviceHost: SERVICE_ADDRESS },
  );
  const logger = createLogger({ level: 'error', format: 'text', stream: process.stderr });
  await new TrafficMetrics({ dataPlane: proxy.plane, limit: 1000, logger, registry }).begin();
});

afterEach(async () => {
  for (const each of clients) each.destroy();
  clients = [];
  // Again and again, since the proxy retries a request whose connection is cut.
  await env.eventually(async () => {
    for (const socket of pod.sockets) socket.destroy();
    return (await stat('CurrConns')) === 0;
  });
  pod.open.clear();
});

describe('a pod learns at once that its client has left', () => {
  test.each([
    ['a request', get('mute.test')],
    ['a request that takes the detour', `${get('metered.test', CHUNKED)}0\r\n\r\n`],
  ])('in %s', async (_, bytes) => {
    const { socket } = await send(bytes);
    await env.eventually(() => pod.open.size === 1);
    socket.destroy();
    await env.eventually(() => pod.open.size === 0, SOONER_THAN_A_TIMEOUT);
  });

  test.each([
    ['a request', 'mute.test'],
    ['an auth subrequest', 'guarded.test'],
    ['a request for an error page', 'paged.test'],
  ])('in %s over HTTP/2', async (_, host) => {
    const stream = h2Session().request({ ':authority': host });
    await env.eventually(() => pod.open.size === 1);
    stream.on('error', () => undefined).close(http2.constants.NGHTTP2_CANCEL);
    await env.eventually(() => pod.open.size === 0, SOONER_THAN_A_TIMEOUT);
  });

  test('behind the SNI hop', async () => {
    const { socket } = await send(get('mute.test'), proxy.target('https://mute.test'));
    await env.eventually(() => pod.open.size === 1);
    socket.destroy();
    await env.eventually(() => pod.open.size === 0, SOONER_THAN_A_TIMEOUT);
  });

  test('when as many clients as the proxy has connections ask once and close', async () => {
    for (let count = 0; count < MAX_CONNECTIONS; count++) {
      const { socket } = await send(get('mute.test'));
      await env.eventually(() => pod.open.size === 1, { interval: 1 });
      socket.end();
      await env.eventually(() => pod.open.size === 0, { ...SOONER_THAN_A_TIMEOUT, interval: 1 });
    }
    expect(await proxy.answer('http://app.test/')).toBe('app');
  });
});

describe('a backend that never answers leaves connections for others', () => {
  test.each([
    ['requests', 'mute', get('mute.test'), 503],
    ['WebSockets', 'mute', get('mute.test', WEB_SOCKET), 503],
    ['metered bodies', 'mute', get('metered.test', CHUNKED), 503],
    ['auth subrequests', 'mute', get('guarded.test'), 500],
    ['requests for error pages', 'mute', get('paged.test'), 404],
    ['TCP streams', 'stream', 'hello', undefined],
  ])('with %s', async (_, name, bytes, status) => {
    const before = await counted(name, 'over_budget');
    const refused = await flood(() => bytes, { port: proxy.port(status ? 80 : 9000) });
    expect(refused.length).toBeGreaterThanOrEqual(MAX_CONNECTIONS / 3);
    expect(pod.open.size).toBeGreaterThan(MAX_CONNECTIONS / (IS_CURRENT ? 3 : 6));
    for (const { received } of refused) expect(received.split(' ')[1]).toBe(status?.toString());
    expect(await proxy.answer('http://app.test/')).toBe('app');
    expect(await proxy.answer('http://sibling.test/')).toBe('app');
    expect((await counted(name, 'over_budget')) - before).toBe(refused.length);
  });
});

(env.haproxyAtLeast('3.0') ? test : test.skip)(
  'HTTP/2 clients that a mute backend has no room for do not idle until the port is full',
  async () => {
    let settled = 0;
    for (let sent = 1; sent <= MAX_CONNECTIONS; sent++) {
      const localAddress = `127.0.1.${sent}`;
      const session = http2.connect('http://mute.test', {
        createConnection: () =>
          net.connect({ port: proxy.port(80), host: '127.0.0.1', localAddress }),
      });
      clients.push(session.on('error', () => undefined));
      const stream = session.request({ ':path': '/' }).on('error', () => undefined);
      stream.resume().on('close', () => settled++);
      await env.eventually(() => pod.open.size + settled >= sent, { interval: 1 });
    }
    await env.eventually(
      async () => (await stat('CurrConns')) < MAX_CONNECTIONS * 0.9,
      SOONER_THAN_A_TIMEOUT,
    );
    expect(await proxy.answer('http://app.test/')).toBe('app');
  },
);

describe('a namespace leaves connections for others, however many backends it has', () => {
  const names = Array.from({ length: MAX_CONNECTIONS }, (_, index) => `mute${index}`);
  beforeAll(() => proxy.apply(...names.flatMap((name) => site('tenant', name, [pod]))));

  test('over HTTP/1.1', async () => {
    const refused = await flood((index) => get(`mute${index}.test`));
    expect(refused.length).toBeGreaterThan(MAX_CONNECTIONS / 8);
    for (const { received } of refused) expect(received).toMatch(/^HTTP\/1.1 503/);
    expect(await proxy.answer('http://app.test/')).toBe('app');
  });

  test('over one HTTP/2 connection', async () => {
    const session = h2Session();
    const statuses: unknown[] = [];
    for (const name of names) {
      const stream = session.request({ ':authority': `${name}.test` }).on('error', () => undefined);
      stream.on('response', (headers) => statuses.push(headers[':status']));
    }
    await env.eventually(() => pod.open.size + statuses.length === names.length);
    expect(statuses).toEqual(
      Array(Math.ceil(MAX_CONNECTIONS * (IS_CURRENT ? 0.2 : 0.7))).fill(503),
    );
    expect(await proxy.answer('http://app.test/')).toBe('app');
  });
});

(IS_CURRENT ? test : test.skip)(
  'a client that opens connections and sends nothing leaves some for others',
  async () => {
    const idle = Array.from({ length: MAX_CONNECTIONS }, () =>
      net.connect({ port: proxy.port(80), host: '127.0.0.1', localAddress: '127.0.0.2' }),
    );
    for (const socket of idle) clients.push(socket.on('error', () => undefined).resume());
    const closed = () => idle.filter((socket) => socket.closed).length;
    await env.eventually(async () => closed() + (await stat('CurrConns')) === idle.length);
    expect(closed()).toBeGreaterThan(0);
    expect(await proxy.answer('http://app.test/')).toBe('app');
    expect(closed()).toBeLessThan(MAX_CONNECTIONS / 4);
  },
);

describe('a loop ends at once', () => {
  const PASSES = 9;
  const own = (port: number) => [{ address: '127.0.0.1', port: proxy.port(port) }];
  // The proxy's pooled connections to itself go with the server.
  afterEach(() => proxy.apply(service('tenant', 'loop', [])));

  test.each([
    ['an endpoint that is the proxy', {}, 508],
    ['the same, in Lua', { policies: { mirrors: [{ backend: 'app', fraction: 1 }] } }, 508],
    ['an auth server that is the guarded host', { policies: authBy('loop') }, 500],
    [
      'an error page that is served by the failing host',
      {
        action: { type: 'respond', status: 404 },
        policies: { errorPages: { backend: 'loop', statuses: [404], headers: [] } },
      },
      508,
    ],
  ])('through %s', async (_, more, status) => {
    await proxy.apply(service('tenant', 'loop', own(80)), route('loop.test', 'loop', more));
    const before = await counted('loop', 'requests');
    expect(await proxy.answer('http://loop.test/')).toBe(status);
    await env.eventually(async () => (await counted('loop', 'requests')) - before === PASSES);
  });

  test('also on a route with compression', async () => {
    const policies = { compression: true };
    await proxy.apply(service('tenant', 'loop', own(80)), route('loop.test', 'loop', { policies }));
    const headers = { 'accept-encoding': 'gzip' };
    expect(await proxy.answer('http://loop.test/', { headers })).toBe(508);
  });

  test('but an auth server that the same proxy serves is asked', async () => {
    const policies = authBy('loop');
    Object.assign(policies.access.forwardAuth, {
      headers: [{ name: 'host', value: ['app.test'] }],
    });
    await proxy.apply(service('tenant', 'loop', own(80)), route('loop.test', 'app', { policies }));
    expect(await proxy.answer('http://loop.test/')).toBe('app');
    expect(app.requests.at(-2)).toMatchObject({ host: 'app.test' });
    expect(app.requests.at(-1)!.headers).not.toHaveProperty('cdn-loop');
  });

  test('or at the budget, if the route removes the marks', async () => {
    const policies = { requestHeaders: { remove: ['cdn-loop'] } };
    await proxy.apply(service('tenant', 'loop', own(80)), route('loop.test', 'loop', { policies }));
    expect(await proxy.answer('http://loop.test/')).toBe(503);
  });

  test.each([
    ['the proxy', () => own(9000)],
    ["the fleet's Service", () => [{ address: SERVICE_ADDRESS, port: 9000 }]],
  ])('through a TCP listener with %s among its endpoints', async (_, endpoints) => {
    await proxy.apply(service('tenant', 'stream', [pod, ...endpoints()], { protocol: 'tcp' }));
    const reason = expect.stringContaining('is the listener that sends streams here');
    expect(proxy.refused()).toEqual([{ table: 'backends', key: 'stream', reason }]);
    expect(await env.sendRaw({ port: proxy.port(9000) }, '').catch(() => '')).toBe('');
  });

  test('but a TCP listener may lead to another port of the same proxy', async () => {
    await proxy.apply(service('tenant', 'stream', own(80), { protocol: 'tcp' }));
    const reply = await proxy.request('http://app.test:9000/');
    expect(reply.backend).toBe('app');
  });

  test('through a TLS listener that passes its streams to itself', async () => {
    await proxy.apply(service('tenant', 'passed', own(443), { protocol: 'tcp' }));
    await expect(env.connect(proxy.target('https://passed.test'))).rejects.toThrow();
    await env.eventually(async () => (await counted('passed', 'requests')) === PASSES);
  });
});

test("a gRPC client that stops reading stalls no other client's calls to that pod", async () => {
  const server = http2.createServer();
  let large: http2.ServerHttp2Stream | undefined;
  server.on('stream', (stream, headers) => {
    stream.on('error', () => undefined).respond({ 'content-type': 'application/grpc' });
    if (headers[':path'] === '/large') large = stream;
    stream.end(Buffer.alloc(large === stream ? 10 * 2 ** 20 : 1));
  });
  const at = env.place({});
  await env.listen(server, at.address, at.port);
  await proxy.apply(...site('tenant', 'grpc', [at], { protocol: 'http2' }));
  const headers = { 'content-type': 'application/grpc' };

  const stalled = h2Session().request({ ':authority': 'grpc.test', ':path': '/large', ...headers });
  stalled.on('error', () => undefined);
  await env.eventually(() => stalled.readableLength > 0);
  // Each thread has backend connections of its own. Clients that stay connected are spread over all.
  for (let count = 0; count < 32; count++) {
    const call = h2Session().request({ ':authority': 'grpc.test', ':path': '/small', ...headers });
    const signal = AbortSignal.timeout(SOONER_THAN_A_TIMEOUT.timeout);
    expect((await once(call, 'response', { signal }))[0]).toMatchObject({ ':status': 200 });
  }
  expect(large!.writableFinished).toBe(false);
});

(IS_CURRENT ? test : test.skip)(
  'clients without keep-alive share connections to their backend',
  async () => {
    const ports = new Set();
    for (let count = 0; count < 20; count++)
      ports.add((await proxy.request('http://app.test/')).echo!.remotePort);
    expect(ports.size).toBeLessThan(10);
  },
);

test('an outside host that resolves to loopback is refused, and never called', async () => {
  const local = await env.startBackend('local', {
    address: '127.0.0.1',
    port: await env.freePort(),
  });
  await proxy.apply(
    backend('outside', [{ address: 'localhost', port: local.port }]),
    route('localhost', 'app', { policies: authBy('outside') }),
  );
  const reason = expect.stringContaining('the name leads to a loopback');
  await env.eventually(() =>
    expect(proxy.refused()).toContainEqual({ table: 'backends', key: 'outside', reason }),
  );
  expect(await proxy.answer('http://localhost/')).toBe(500);
  expect(local.requests).toEqual([]);
});

// The last test, since it reloads.
test('a pod learns at once that its client has left an old worker', async () => {
  const client = await send(get('app.test'));
  await env.eventually(() => client.received);
  await proxy.apply(http(8443));
  expect((await proxy.processes()).old).toHaveLength(1);
  client.socket.write(get('mute.test'));
  await env.eventually(() => pod.open.size === 1);
  client.socket.destroy();
  await env.eventually(() => pod.open.size === 0, SOONER_THAN_A_TIMEOUT);
});
