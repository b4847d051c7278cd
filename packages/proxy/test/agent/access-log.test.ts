import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import { backend } from '../engine/entries.ts';
import { configure, forwarding, responding, route } from './admin-client.ts';

env.useCleanUp();

const forward = (host, to, policies = {}) =>
  route(host, { type: 'forward', shares: [{ weight: 1, backend: to }] }, { policies });
const settings = (accessLogOptions) => ['settings', 'fleet', { accessLog: true, accessLogOptions }];

let proxy, manager, web;
beforeAll(async () => {
  proxy = await env.startProxy();
  web = await env.startBackend('web');
  manager = await configure(
    proxy,
    settings({ requestHeaders: ['X-Tenant'], responseHeaders: ['Content-Type'] }),
    ...forwarding('web.test', web),
    ...forwarding('dead.test', env.place({})),
    [
      'backends',
      'idle',
      {
        source: { kind: 'Service', namespace: 'shop', name: 'idle' },
        protocol: 'http1',
        endpoints: [],
      },
    ],
    backend('full', [web], { tuning: { maxRequests: 1, origins: {} } }),
    forward('full.test', 'full', { compression: true }),
    forward('dead-gzip.test', 'dead.test', { compression: true }),
    forward('missing.test', 'gone'),
    forward('empty.test', 'idle'),
    forward('detour.test', 'idle', { compression: true }),
    forward('gzip.test', 'web.test', { compression: true }),
    forward('paged.test', 'idle', {
      errorPages: { statuses: [503], backend: 'web.test', headers: [], keepsStatus: true },
    }),
    forward('impatient.test', 'dead.test'),
    forward('refused.test', 'web.test', { access: { allow: ['192.0.2.0/24'] } }),
    forward('moved.test', 'web.test', { httpsRedirect: { status: 308 } }),
    forward('late.test', 'web.test', { idleTimeout: 50 }),
    forward('broken.test', 'web.test', {
      templatedPath: [{ from: 'capture', regex: '^/(a|aa)+$', group: 1 }],
    }),
    responding('closed.test', 503),
  );
});

/** Every line of the proxy's output must be JSON. */
const lines = () => proxy.lines.map((line) => JSON.parse(line));
const logged = (wanted) => env.eventually(() => lines().find(wanted) ?? false);
const ofHost = (name) => logged(({ host }) => host === name);

test('a line has the request, its way, its times and the chosen headers', async () => {
  const traceId = 'ab'.repeat(16);
  const before = Date.now();
  await proxy.request('web.test/cart?secret', {
    method: 'POST',
    body: 'x'.repeat(1000),
    headers: {
      referer: 'https://ann:secret@a.test/page#secret?secret',
      traceparent: `00-${traceId}-${'cd'.repeat(8)}-00`,
      'x-tenant': '"a"',
      'x-echo-delay': '30',
    },
  });
  const line = await ofHost('web.test');
  expect(line).toMatchObject({
    time: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/),
    type: 'http',
    traceId,
    method: 'POST',
    path: '/cart',
    referer: 'https://a.test/page',
    status: 200,
    upstreamStatus: 200,
    reason: '-',
    route: { kind: 'HTTPRoute', name: 'web.test', path: '/' },
    requestHeaders: { 'x-tenant': '"a"' },
    responseHeaders: { 'content-type': expect.stringContaining('json') },
  });
  expect(Date.parse(line.time)).toBeGreaterThan(before + 25);
  expect(line.bytesIn).toBeGreaterThan(1000);
  expect(line.upstreamMs).toBeGreaterThan(25);
});

test.each([
  ['closed.test', 503, 'closed'],
  ['missing.test', 503, 'closed'],
  ['empty.test', 503, 'no-endpoints'],
  ['detour.test', 503, 'no-endpoints'],
  ['paged.test', 503, 'no-endpoints'],
  ['dead.test', 503, 'connect-failed'],
  ['late.test', 504, 'timeout'],
  ['refused.test', 403, 'access'],
  ['moved.test', 308, 'https-redirect'],
  ['unknown.test', 404, 'no-route'],
  ['broken.test', 500, 'error'],
])('%s is answered %i by the proxy, for the reason %s', async (host, status, reason) => {
  const headers = { 'x-echo-delay': '5000', 'accept-encoding': 'gzip' };
  await proxy.request(`${host}/${'a'.repeat(60)}b`, { headers });
  expect(await ofHost(host)).toMatchObject({ status, reason, upstreamStatus: -1 });
  if (reason === 'no-endpoints') expect((await ofHost(host)).endpoint).toBe('-:-');
});

test('a refusal behind the relay is over-budget, and a failed connection is not', async () => {
  const headers = { 'accept-encoding': 'gzip' };
  const held = await env.connect(proxy.target('full.test'));
  held.write('GET /held HTTP/1.1\r\nhost: full.test\r\nx-echo-delay: 50000\r\n\r\n');
  await env.eventually(() => web.requests.some(({ path }) => path === '/held'));
  const refusal = await proxy.request('full.test/', { headers });
  expect(Object.keys(refusal.headers).join()).not.toContain('holdfast');
  expect(await ofHost('full.test')).toMatchObject({ status: 503, reason: 'over-budget' });
  held.destroy();
  await proxy.request('dead-gzip.test/', { headers });
  expect(await ofHost('dead-gzip.test')).toMatchObject({ status: 503, reason: 'connect-failed' });
});

test.each([
  ['[2001:DB8::1]:8080', '[2001:db8::1]'],
  ['[::1]', '[::1]'],
  ['Name.test.:80', 'name.test'],
])('the Host %s is logged as %s', async (sent, host) => {
  await env.request({ port: proxy.port(), host: sent });
  expect(await ofHost(host)).toMatchObject({ status: 404 });
});

test.each(['web.test', 'gzip.test'])('a line of %s names the pod', async (host) => {
  await proxy.request(`${host}/pod`, { headers: { 'accept-encoding': 'gzip' } });
  expect(await logged((line) => line.host === host && line.path === '/pod')).toMatchObject({
    endpoint: `${web.address}:${web.port}`,
  });
});

(env.haproxyAtLeast('2.9') ? test : test.skip)(
  'a client that gives up while its pod refuses connections is logged and counted',
  async () => {
    const socket = await env.connect(proxy.target('impatient.test'));
    socket.end('GET / HTTP/1.1\r\nhost: impatient.test\r\n\r\n');
    expect(await ofHost('impatient.test')).toMatchObject({ status: 499, reason: 'no-response' });
    const labels = { code: '499', route_name: 'impatient.test' };
    await env.eventually(async () =>
      expect(await proxy.metric('holdfast_route_requests_total', labels)).toBe(1),
    );
  },
);

test.each([
  ['native rules', {}],
  ['Lua', { templatedPath: ['/held'] }],
])('a request that %s routed keeps its route, though that is deleted', async (_, policies) => {
  const entry = forward('brief.test', 'web.test', policies);
  await manager.delta(entry);
  const id = `held ${Object.keys(policies).join()}`.trim();
  const socket = await env.connect(proxy.target('brief.test'));
  socket.write(
    `GET / HTTP/1.1\r\nhost: brief.test\r\nx-echo-delay: 60000\r\nuser-agent: ${id}\r\n\r\n`,
  );
  await env.eventually(() => web.requests.some(({ headers }) => headers['user-agent'] === id));
  await manager.delta(['routes', entry[1], null]);
  socket.destroy();
  expect((await logged(({ userAgent }) => userAgent === id)).route).toMatchObject({
    name: 'brief.test',
  });
});

test("a backend's own error has no reason", async () => {
  await proxy.request('web.test/own', { headers: { 'x-echo-status': '503' } });
  expect(await logged(({ path }) => path === '/own')).toMatchObject({
    upstreamStatus: 503,
    reason: '-',
  });
});

(env.haproxyAtLeast('2.9') ? test : test.skip)(
  'a client that gives up is not taken for a bad request',
  async () => {
    const socket = await env.connect(proxy.target('web.test'));
    socket.write('GET /slow HTTP/1.1\r\nhost: web.test\r\nx-echo-delay: 60000\r\n\r\n');
    await env.eventually(() => web.requests.some(({ path }) => path === '/slow'));
    socket.destroy();
    expect(await logged(({ path }) => path === '/slow')).toMatchObject({
      status: 499,
      reason: 'client-left',
    });
    expect(
      await proxy.metric('holdfast_route_requests_total', { code: '499', route_name: 'web.test' }),
    ).toBe(1);
  },
);

describe('text in a field', () => {
  let sent = 0;
  /** The `user-agent` and `x-tenant` headers are given the same bytes, and must be logged alike. */
  async function loggedAs(bytes: Buffer): Promise<string> {
    const path = `/text-${sent++}`;
    const value = bytes.toString('latin1');
    const socket = await env.connect(proxy.target('closed.test'));
    socket.write(
      `GET ${path} HTTP/1.1\r\nhost: closed.test\r\nuser-agent: ${value}\r\nx-tenant: ${value}\r\n\r\n`,
      'latin1',
    );
    const line = await logged((one) => one.path === path);
    socket.destroy();
    expect(line.requestHeaders['x-tenant']).toBe(line.userAgent);
    return line.userAgent;
  }

  const ascii = Array.from({ length: 127 }, (_, index) => String.fromCharCode(index + 1));

  test.each([
    ['emoji', 'a😀b 👩‍👩‍👧 𠮷 \u{10000}\u{10ffff}'],
    ['other scripts', 'é߿ࠀ日本語\ud7ff\ue000\uffff'],
    ['ASCII', `<${ascii.join('').replace(/[\r\n]/g, '')}>`],
    ['what looks like an escape', '?a+b %22 %F0%9F%98%80 %zz \\u0022 \\😀\\" % \\'],
    ['the longest escapes', '\x01'.repeat(256)],
  ])('keeps %s', async (_, text) => {
    expect(await loggedAs(Buffer.from(text))).toBe(text);
  });

  test('has nothing unescaped that a reader could take for the end of a line', async () => {
    const text = 'a\u0085\u009b\u2028\u2029b';
    expect(await loggedAs(Buffer.from(text))).toBe(text);
    expect(proxy.lines.join('')).not.toMatch(/[\u0080-\u009f\u2028\u2029]/);
  });

  test.each([
    ['stray', '80bffeff'],
    ['overlong', 'c0a2e080a2f08080a2'],
    ['a surrogate', 'eda0bdedb880'],
    ['beyond Unicode', 'f4908080f888808080'],
    ['unfinished', 'f09f98e282c3'],
  ])('leaves out bytes that are %s', async (_, hex) => {
    expect(await loggedAs(Buffer.from(`61${hex}62`, 'hex'))).toBe('ab');
  });

  test('is cut between characters', async () => {
    const start = 'a'.repeat(254);
    expect(await loggedAs(Buffer.from(`${start}😀`))).toBe(start);
  });

  test('is valid JSON in valid UTF-8, whatever its bytes', async () => {
    const edges = [...Buffer.from('01225c253f2b417f808f909fa0a8bfc0c2dfe0e2edeff0f4f5ff', 'hex')];
    const bytes = fc.array(fc.constantFrom(...edges), {
      minLength: 1,
      maxLength: 250,
      size: 'max',
    });
    const isKept = async (sent: number[]): Promise<void> => {
      // A decoder puts U+FFFD for what is not UTF-8, and these bytes cannot spell that themselves.
      expect(await loggedAs(Buffer.from(sent))).not.toContain('\ufffd');
    };
    await fc.assert(fc.asyncProperty(bytes, isKept), { numRuns: 40 });
  });
});

test('a malformed request is called so, in the same format', async () => {
  await env.sendRaw(proxy.target('web.test'), 'nonsense\r\n\r\n');
  expect(await logged(({ type }) => type === 'connection')).toEqual({
    time: expect.stringMatching(/T.*\.\d{3}Z$/),
    type: 'connection',
    client: '127.0.0.1',
    port: 80,
    error: 'Malformed or incomplete request',
  });
});

test('with a ratio of 0 only errors are logged, and the reload adds no line that is not JSON', async () => {
  await manager.delta(settings({ sampleRatio: 0 }));
  await env.eventually(() => proxy.haproxyPids().length === 2);
  await proxy.request('web.test/fine');
  await proxy.request('web.test/failing', { headers: { 'x-echo-status': '404' } });
  await logged(({ path }) => path === '/failing');
  expect(lines().filter(({ path }) => path === '/fine')).toEqual([]);
});
