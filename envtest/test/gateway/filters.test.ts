import * as env from '../../src/index.ts';
import { expectShare, gateway, HTTP, prefix, route, to, useEdge } from './edge.ts';

const edge = useEdge(
  gateway([HTTP, { ...HTTP, name: 'other', port: 8080 }]),
  [80, 8080],
  'experimental',
);

let routes = 0;

/** Serves one rule for `/old` on a new host, and gives that host. */
async function serve(rule: object) {
  const name = `rule-${++routes}`;
  const probe = { matches: [prefix('/probe')], backendRefs: [to('a')] };
  await edge.api.apply(
    route(name, [
      { name: 'named', matches: [prefix('/old')], backendRefs: [to('a')], ...rule },
      probe,
    ]),
  );
  await edge.proxy.serves(`${name}.test/probe`, 'a');
  await env.eventually(
    async () => (await edge.proxy.request(`${name}.test/old`, { method: 'HEAD' })).status !== 404,
  );
  return `${name}.test`;
}

const requestHeaders = (requestHeaderModifier: object) => ({
  type: 'RequestHeaderModifier',
  requestHeaderModifier,
});
const responseHeaders = (responseHeaderModifier: object) => ({
  type: 'ResponseHeaderModifier',
  responseHeaderModifier,
});
const newPrefix = (replacePrefixMatch: string) => ({
  type: 'ReplacePrefixMatch',
  replacePrefixMatch,
});
const newPath = (replaceFullPath: string) => ({ type: 'ReplaceFullPath', replaceFullPath });

test('request and response headers are set, added and removed, and their values stay text', async () => {
  const value = `"%[src]" #a; $b \\ 'c'`;
  const changes = {
    set: [{ name: 'X-Set', value }],
    add: [{ name: 'x-add', value: '2' }],
    remove: ['X-Gone'],
  };
  const before = { 'x-set': 'old', 'x-add': '1', 'x-gone': 'here' };
  edge.backends.b.behaviour = { headers: before };
  const host = await serve({
    filters: [requestHeaders(changes), responseHeaders(changes)],
    backendRefs: [to('b')],
  });
  const reply = await edge.proxy.request(`${host}/old`, { headers: before });
  for (const headers of [reply.echo?.headers, reply.headers]) {
    expect(headers).toMatchObject({ 'x-set': value, 'x-add': expect.stringMatching(/^1, ?2$/) });
    expect(headers).not.toHaveProperty('x-gone');
  }
});

test("a backend's own filters apply to its share alone", async () => {
  const marked = (name: string) => {
    const set = [{ name: 'x-share', value: name }];
    return to(name, { filters: [requestHeaders({ set }), responseHeaders({ set })] });
  };
  const host = await serve({ backendRefs: [marked('a'), marked('c')] });
  for (const name of ['a', 'c']) {
    const { echo, headers } = await edge.proxy.serves(`${host}/old`, name);
    expect([echo?.headers['x-share'], headers['x-share']]).toEqual([name, name]);
  }
});

test.each([
  [{ hostname: 'new.test' }, '/old/a?q=1', 302, 'http://new.test/old/a?q=1'],
  [{ hostname: 'new.test' }, ':8080/old', 302, 'http://new.test:8080/old'],
  [{ scheme: 'https', statusCode: 301 }, ':8080/old', 301, 'https://HOST/old'],
  [{ scheme: 'https', port: 8443, statusCode: 303 }, '/old', 303, 'https://HOST:8443/old'],
  [{ path: newPrefix('/new'), statusCode: 307 }, '/old/a', 307, 'http://HOST/new/a'],
  [{ path: newPath('/new'), port: 80, statusCode: 308 }, ':8080/old/a', 308, 'http://HOST/new'],
])('the redirect %j sends %s on with %d to %s', async (requestRedirect, rest, status, location) => {
  const host = await serve({
    filters: [{ type: 'RequestRedirect', requestRedirect }],
    backendRefs: [],
  });
  const { headers } = await edge.proxy.serves(host + rest, status);
  expect(headers.location).toBe(location.replace('HOST', host));
});

test.each([
  [{ hostname: 'inner.test' }, '/old/a', { host: 'inner.test', path: '/old/a' }],
  [{ path: newPath('/new') }, '/old/a?q=1', { path: '/new?q=1' }],
  [{ path: newPrefix('/new/') }, '/old/a', { path: '/new/a' }],
  [{ path: newPrefix('/') }, '/old', { path: '/' }],
  [{ path: newPrefix('') }, '/old/a', { path: '/a' }],
])('the rewrite %j forwards %s as %j', async (urlRewrite, path, expected) => {
  const host = await serve({ filters: [{ type: 'URLRewrite', urlRewrite }] });
  expect((await edge.proxy.request(host + path)).echo).toMatchObject(expected);
});

test.each(['/v1', '/v1/', ''])("a backend's new prefix replaces the rule's %j", async (first) => {
  const filters = (value) => [{ type: 'URLRewrite', urlRewrite: { path: newPrefix(value) } }];
  const backendRefs = [to('a', { filters: filters('/v2') })];
  const host = await serve({ filters: filters(first), backendRefs });
  expect((await edge.proxy.request(`${host}/old/a`)).echo.path).toBe('/v2/a');
});

test.each(['request', 'backendRequest'])(
  'a %s timeout answers 504, and 0s switches it off',
  async (kind) => {
    const delayed = (ms: number) => ({ headers: { 'x-echo-delay': ms } });
    const limited = await serve({ timeouts: { [kind]: '200ms' } });
    expect((await edge.proxy.request(`${limited}/old`, delayed(15_000))).status).toBe(504);
    const unlimited = await serve({ timeouts: { [kind]: '0s' } });
    expect((await edge.proxy.request(`${unlimited}/old`, delayed(400))).status).toBe(200);
  },
);

test('listed statuses and broken connections are retried, as often as asked', async () => {
  const host = await serve({ retry: { codes: [500, 503], attempts: 2 }, backendRefs: [to('c')] });
  await edge.proxy.serves(`${host}/old`, 'c');
  const after = async (failures: number, failure: env.Behaviour) => {
    let attempts = 0;
    edge.backends.c.behaviour = () => (++attempts <= failures ? failure : {});
    return [(await edge.proxy.request(`${host}/old`)).status, attempts];
  };
  env.onCleanUp(() => (edge.backends.c.behaviour = {}));
  expect(await after(2, { status: 503 })).toEqual([200, 3]);
  expect(await after(3, { status: 500 })).toEqual([500, 3]);
  expect(await after(1, { status: 502 })).toEqual([502, 1]);
  expect(await after(1, { reset: true })).toEqual([200, 2]);
});

test('mirrors get their share of copies, and a stalled one delays nothing', async () => {
  const [all, half] = [await env.startBackend('all'), await env.startBackend('half')];
  await edge.api.apply(env.serviceFor('all', all), env.serviceFor('half', half));
  const mirror = (name: string, percent?: number) => ({
    type: 'RequestMirror',
    requestMirror: { backendRef: to(name), percent },
  });
  const host = await serve({ filters: [mirror('all'), mirror('half', 50)] });
  const post = (body: string) => edge.proxy.request(`${host}/old`, { method: 'POST', body });
  const copies = ({ requests }: env.Backend, text: string) =>
    requests.filter(({ body }) => body === text).length;
  await env.eventually(
    async () =>
      (await post('first')).status === 200 && copies(all, 'first') * copies(half, 'first') > 0,
  );

  for (let turn = 0; turn < 200; turn++) expect((await post('counted')).backend).toBe('a');
  await env.eventually(() => copies(all, 'counted') === 200);
  expectShare(copies(half, 'counted'), 200, 0.5);

  all.behaviour = { delay: 600_000 };
  expect((await post('stalled')).backend).toBe('a');
});

test('CORS answers preflights, and marks responses for allowed origins only', async () => {
  const cors = {
    allowOrigins: ['https://*.shop.test'],
    allowMethods: ['PUT'],
    allowHeaders: ['x-token'],
    exposeHeaders: ['x-backend'],
    allowCredentials: true,
    maxAge: 60,
  };
  const host = await serve({ filters: [{ type: 'CORS', cors }] });
  const origin = 'https://eu.www.shop.test';
  const asking = {
    origin,
    'access-control-request-method': 'PUT',
    'access-control-request-headers': 'x-token',
  };
  const preflight = await edge.proxy.request(`${host}/old`, { method: 'OPTIONS', headers: asking });
  expect(preflight.backend).toBeUndefined();
  expect(preflight.headers).toMatchObject({
    'access-control-allow-origin': origin,
    'access-control-allow-methods': 'PUT',
    'access-control-allow-headers': 'x-token',
    'access-control-allow-credentials': 'true',
    'access-control-max-age': '60',
  });
  const from = async (origin: string) =>
    (await edge.proxy.request(`${host}/old`, { headers: { origin } })).headers;
  expect(await from(origin)).toMatchObject({
    'access-control-allow-origin': origin,
    'access-control-expose-headers': 'x-backend',
  });
  expect(await from('https://evilshop.test')).not.toHaveProperty('access-control-allow-origin');
});

test("a Service port's appProtocol chooses h2c or WebSocket", async () => {
  await edge.api.apply(
    env.serviceFor('h2c', await env.startBackend('h2c', { h2c: true }), {
      appProtocol: 'kubernetes.io/h2c',
    }),
    env.serviceFor('ws', edge.backends.a, { appProtocol: 'kubernetes.io/ws' }),
  );
  const { echo } = await edge.proxy.serves(
    `${await serve({ backendRefs: [to('h2c')] })}/old`,
    'h2c',
  );
  expect(echo?.httpVersion).toBe('2.0');
  const url = `${await serve({ backendRefs: [to('ws')] })}/old`;
  await edge.proxy.serves(url, 'a');
  expect(await (await env.openWebSocket(edge.proxy.target(url))).echo('hello')).toBe('hello');
});
