// Native rules against Lua: each request is sent to both. Set SEED to try other cases.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Redacted } from '@holdfast/config';
import { ADMITTED, writeAnswer } from '../../src/haproxy/logins/messages.ts';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Change, Policies, Template } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import { startBackends, startRouter, TIER_HEADER, type Router } from './router.ts';
import { forward, route } from './routes.ts';

const seed = Number(process.env.SEED ?? 1);
const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number, round = 0) =>
  fc.sample(fc.noBias(arbitrary), { seed: seed * 1000 + round, numRuns });
const oneOf = fc.constantFrom;
const some = <T>(item: fc.Arbitrary<T>, maxLength = 2) =>
  fc.array(item, { minLength: 1, maxLength });
/** Mostly the first. */
const usually = <T>(common: fc.Arbitrary<T>, rare: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 6, arbitrary: common }, rare);

const LISTED = ['x-a', 'x-b', 'host'].flatMap((name) =>
  ['set', 'add', 'del'].map((op) => `${op}.${name}`),
);
const names = { 'request-headers': LISTED, 'response-headers': LISTED };

const name = usually(oneOf('x-a', 'X-A', 'x-b'), oneOf('x-unlisted', 'x_a'));
const text = usually(
  oneOf('1', 'a, b', 'é €', `%[src] "'\\ $1 #`, ' x '),
  oneOf('', 'v'.repeat(600)),
);
const header = fc.record({ name, value: text });
const changes = fc.record(
  { remove: some(name, 1), set: some(header), add: some(header, 1) },
  { requiredKeys: [] },
);
const ranges = some(
  oneOf(
    ...['127.0.0.0/8', '127.0.0.1/32', '127.0.0.2/31', '127.0.0.0/29', '127.16.0.0/12'],
    ...['0.0.0.0/0', '192.0.2.128/25', '2001:db8::/33', '::/0', '::ffff:192.0.2.0/120'],
  ),
  3,
);
const from = (value: 'clientAddress' | 'scheme'): Template => [{ from: value }];
const NGINX_HEADERS = [
  { name: 'x-real-ip', value: from('clientAddress') },
  { name: 'x-forwarded-scheme', value: from('scheme') },
  { name: 'x-scheme', value: from('scheme') },
  ...['x-original-forwarded-for', 'x-original-forwarded-host', 'proxy'].map((each) => ({
    name: each,
    value: [],
  })),
];
const REGEXES: [string, number][] = [
  ['^/a(/|$)(.*)', 2],
  ['^/a(/|$)(.*)', 1],
  ['^/a/(.*)', 1],
  ['^/a/?(.*)', 1],
  ['^/a(.*)', 1],
  ['^/(.*)$', 1],
  ['^(.*)', 1],
];
const CAPTURES = ['', '/', '/v2', '/v2/', '/v2/.', 'v2/', '/v2?x=1'].flatMap((start) =>
  REGEXES.map(([regex, group]): Template => [start, { from: 'capture', regex, group }]),
);
const PATHS = ['/', '/a', '/a/', '/a/b/', '/ab', '/b', '/a%20b/c', '/a/.b', '/a..', '/A/b'];

const FEATURES: Record<string, fc.Arbitrary<Policies>> = {
  underscores: oneOf({ dropUnderscoreHeaders: true }),
  hsts: fc.record({ hsts: text }),
  redirect: fc.record({
    httpsRedirect: fc.record({
      status: oneOf(308, 301, 302),
      dropFinalSlash: oneOf(true, undefined),
    }),
  }),
  body: fc.record({ maxBodyBytes: oneOf(3, 4, 2 ** 40) }),
  addresses: fc.record({
    access: fc.record({ allow: ranges, deny: ranges }, { requiredKeys: [] }),
  }),
  requestHeaders: fc.record({ requestHeaders: changes }),
  responseHeaders: fc.record({ responseHeaders: changes }),
  nginx: fc.record({
    templatedHeaders: fc.record({
      request: oneOf(
        NGINX_HEADERS,
        [...NGINX_HEADERS, { name: 'x-forwarded-for', value: from('clientAddress') }],
        [...NGINX_HEADERS, { name: 'Host', value: ['inner', '.test'] }],
        [{ name: 'x-a', value: [] }],
      ),
      response: oneOf([], [{ name: 'x-b', value: ['b'] }]),
    }),
  }),
  rewrite: fc.record({
    rewrite: fc.record({
      host: oneOf('inner.test', undefined),
      path: fc.record({
        type: oneOf('full', 'prefix'),
        prefix: oneOf('/', '/a', '/a/', '/a%20b'),
        value: oneOf('', '/', '/v2', '/v2/', '/a b'),
      }),
    }),
  }),
  captures: fc.record({
    templatedPath: usually(oneOf(...CAPTURES), oneOf(['/'], [], ['/new'], ['/a/..'])),
  }),
  timeouts: oneOf({ idleTimeout: 90_000 }, { timeouts: { request: 90_000 } }),
};

const request = fc.record({
  port: oneOf(80, 443),
  host: usually(oneOf('shop.test'), oneOf('Shop.test.:81')),
  path: usually(oneOf(...PATHS), oneOf('/a/b\\..\\c', '/a/%5C..', '/a//b', '/a/%c3%a9')),
  query: oneOf('', '', '?', '?q=/'),
  body: oneOf(undefined, undefined, 'abc', 'abcd'),
  peer: oneOf('127.0.0.1', '127.0.0.3', '127.0.0.9', '127.31.0.1', '127.32.0.1'),
  headers: fc.record(
    {
      'x-a': oneOf('own', ['1', '2']),
      x_a: usually(oneOf(undefined), oneOf('lookalike')),
      x_real_ip: usually(oneOf(undefined), oneOf('lookalike')),
      'x.real.ip': usually(oneOf(undefined), oneOf(undefined, 'lookalike')),
      'x-scheme': oneOf('forged'),
      proxy: oneOf('forged'),
      'x-forwarded-proto': usually(oneOf('http', 'https'), oneOf('HTTPS', 'http, https', 'ws')),
      'x-forwarded-for': usually(
        oneOf('192.0.2.7', '127.0.0.2, 192.0.2.200', '2001:db8::1', '2001:db8:8000::1'),
        oneOf<unknown[]>(
          ...['192.0.2.200, 127.0.0.1', '192.0.2.200:80', '::ffff:192.0.2.7', 'unknown', ''],
          ...[
            '127.0.0.2, "x, 192.0.2.7',
            '192.0.2.0200',
            '2001:db8:::1',
            '2002:7f00:1::',
            '2002:c000:2c8::',
          ],
          ['192.0.2.200', '192.0.2.7'],
        ),
      ),
    },
    { requiredKeys: [] },
  ),
});
type Request = typeof request extends fc.Arbitrary<infer T> ? T : never;

env.useCleanUp();
let backends: Record<string, env.Backend>;
const agents = new Map<string, HttpAgent>();
beforeAll(async () => {
  backends = await startBackends('a', 'b');
  backends.a.behaviour = { headers: { 'x-a': ['1', '2'], 'strict-transport-security': 'own' } };
  env.onCleanUp(() => agents.forEach((agent) => agent.destroy()));
});

/** All that the client and the backend see, but for what differs between any two requests. */
async function observe(router: Router, sent: Request, tier: 'native' | 'lua') {
  const { port, host, path, query, body, peer } = sent;
  const Agent = port === 443 ? HttpsAgent : HttpAgent;
  const key = `${port} ${peer}`;
  if (!agents.has(key)) agents.set(key, new Agent({ keepAlive: true, localAddress: peer }));
  const given = Object.entries(sent.headers).filter(([, value]) => value !== undefined);
  const reply = await router.request(host + path + query, {
    port,
    body,
    method: body ? 'POST' : 'GET',
    agent: agents.get(key),
    headers: { ...Object.fromEntries(given), [TIER_HEADER]: tier },
  });
  const unique = { date: '', 'content-length': '', 'x-request-id': '', [TIER_HEADER]: '' };
  const { echo, status, headers } = reply;
  return {
    isNative: headers[TIER_HEADER] === 'native',
    seen: {
      status,
      headers: { ...headers, ...unique },
      echo: echo && { ...echo, remotePort: 0, headers: { ...echo.headers, ...unique } },
    },
  };
}

const shared = (entries: Policies[]): Change[] => [
  ...entries.map((entry, index): Change => ['policies', `p${index}`, entry]),
  route('a', { uses: entries.map((_, index) => `p${index}`) }),
];

test.each([
  ['no trusted proxies', []],
  ['trusted proxies', ['127.0.0.0/29']],
])('both tiers give the same answers, with %s', async (_, trustedProxies) => {
  const router = await startRouter({ backends, names, settings: { trustedProxies } });
  const servedNatively = new Set<string>();
  for (let round = 0; round < 150; round++) {
    const [features] = sample(some(oneOf(...Object.keys(FEATURES)), 4), 1, round);
    const [entries] = sample(fc.tuple(...features.map((each) => FEATURES[each])), 1, round);
    await router.serve(...shared(entries));
    for (const sent of sample(request, 10, round)) {
      const [native, lua] = await Promise.all([
        observe(router, sent, 'native'),
        observe(router, sent, 'lua'),
      ]);
      expect({ entries, sent, ...native.seen }).toEqual({ entries, sent, ...lua.seen });
      expect(lua.isNative && lua.seen.status !== 400).toBe(false);
      if (!native.isNative) continue;
      if (native.seen.echo) for (const feature of features) servedNatively.add(feature);
      else if (native.seen.headers.location) servedNatively.add('redirect');
    }
  }
  const needs29 = env.haproxyAtLeast('2.9') ? [] : ['captures', 'rewrite'];
  expect([...servedNatively, ...needs29].sort()).toEqual(Object.keys(FEATURES).sort());
});

test('both tiers rewrite every path alike, by every shape of regex and target', async () => {
  const router = await startRouter({ backends });
  const forwarded = async (path: string, tier: string) => {
    const { echo, status } = await router.request(`shop.test${path}`, {
      headers: { [TIER_HEADER]: tier },
    });
    return { [path]: echo?.path ?? status };
  };
  for (const templatedPath of CAPTURES) {
    await router.serve(route('a', { policies: { templatedPath } }));
    const by = (tier: string) => Promise.all(PATHS.map((path) => forwarded(path, tier)));
    expect([templatedPath, await by('native')]).toEqual([templatedPath, await by('lua')]);
  }
});

describe('what is common never enters Lua', () => {
  let router: Router;
  beforeAll(async () => {
    router = await startRouter({ backends, names: { ...names, matches: ['x-a'] } });
  });

  async function nativeAnswer(url: string, options?: Partial<env.RequestOptions>) {
    const { headers, echo, status } = await router.request(url, options);
    expect(headers[TIER_HEADER]).toBe('native');
    return echo ? `${echo.backend} ${echo.path}` : status;
  }

  const ADOPTED: Policies[] = [
    { dropUnderscoreHeaders: true },
    { hsts: 'max-age=1' },
    { maxBodyBytes: 10 },
    { templatedHeaders: { request: NGINX_HEADERS } },
  ];

  test("ingress-nginx's defaults, its redirect and an allow-list", async () => {
    const more = [{ httpsRedirect: { status: 308 } }, { access: { allow: ['127.0.0.0/31'] } }];
    await router.serve(...shared([...ADOPTED, ...more]));
    expect(await nativeAnswer('shop.test/a')).toBe(308);
    for (const http2 of [false, true]) {
      const options = { port: 443, http2 };
      const post = { method: 'POST', body: 'x', headers: { 'content-length': 1 } };
      expect(await nativeAnswer('shop.test/a%20b', options)).toBe('a /a%20b');
      expect(await nativeAnswer('shop.test:443/', { ...options, ...post })).toBe('a /');
    }
  });

  (env.haproxyAtLeast('2.9') ? test : test.skip)('literal regexes and their rewrites', async () => {
    const rule = (key: string, regex: string) =>
      route(key, {
        path: { type: 'regex', value: regex, ignoreCase: true },
        policies: { templatedPath: ['/', { from: 'capture', regex, group: 2 }] },
      });
    await router.serve(rule('a', '^/shop(/|$)(.*)'), rule('b', '^/shop/api(/|$)(.*)'));
    expect(await nativeAnswer('shop.test/shop')).toBe('a /');
    expect(await nativeAnswer('shop.test/shop/apis?q')).toBe('a /apis?q');
    expect(await nativeAnswer('shop.test/shop/api/V1')).toBe('b /V1');
  });

  test('a header match, a method match, and the route behind them', async () => {
    const headers = [{ name: 'x-a', type: 'exact', value: '1' }] as const;
    const teapot = { type: 'respond', status: 418 } as const;
    await router.serve(
      route('post', { method: 'POST', action: teapot }),
      route('b', { headers: [...headers] }),
      route('a'),
    );
    expect(await nativeAnswer('shop.test/', { headers: { 'x-a': '1' } })).toBe('b /');
    expect(await nativeAnswer('shop.test/', { headers: { 'x-a': '2' } })).toBe('a /');
    expect(await nativeAnswer('shop.test/')).toBe('a /');
    expect(await router.outcome('shop.test/', { method: 'POST' })).toBe(418);
  });

  test('weights', async () => {
    const shares = [3, 1].map((weight, index) => ({ weight, backend: 'ab'[index] }));
    await router.serve(route('split', { action: { type: 'forward', shares } }));
    let toB = 0;
    for (let sent = 0; sent < 600; sent++)
      toB += Number((await nativeAnswer('shop.test/')) === 'b /');
    // Six standard deviations.
    expect(Math.abs(toB - 150)).toBeLessThan(64);
  });

  test('a timeout, a wildcard host, and a request with no route', async () => {
    await router.serve(
      route('slow', { host: '**.shop.test', action: forward('a'), policies: { idleTimeout: 100 } }),
    );
    expect(await nativeAnswer('a.b.shop.test/', { headers: { 'x-echo-delay': 50_000 } })).toBe(504);
    expect(await nativeAnswer('other.test/')).toBe(404);
  });
});

(env.haproxyAtLeast('2.8') ? describe : describe.skip)('protections that keep state', () => {
  let router: Router;
  beforeAll(async () => {
    router = await startRouter({ backends, names: { login: ['x-user'] } });
  });
  const ask = async (headers = {}, port = 80) => {
    const reply = await router.request('shop.test/', { port, headers });
    return `${reply.headers[TIER_HEADER] ?? 'lua'} ${reply.echo?.headers['x-user'] ?? reply.status}`;
  };

  test('a credential that the helper has admitted stays out of Lua, on every port', async () => {
    const answer = writeAnswer({
      status: ADMITTED,
      headers: [['x-user', 'ann']],
      expires: 2 ** 32,
    });
    const helper = createServer((socket) => socket.once('data', () => socket.end(`${answer}\n`)));
    env.onCleanUp(() => helper.close());
    await once(helper.listen(router.helperSocket), 'listening');
    const rules = { claimsToHeaders: [{ claim: 'sub', header: 'x-user' }], requireClaims: [] };
    const oidc = {
      ...rules,
      id: '0123456789ab',
      issuer: 'https://id.test',
      clientId: 'a',
      clientSecret: new Redacted('b'),
      salt: '',
      scopes: [],
      parameters: [],
      callbackPath: '/back',
      logoutPath: '/out',
      sessionSeconds: 60,
      forwardsAccessToken: false,
    };
    const jwt = { ...rules, providers: [{ issuer: oidc.issuer }] };
    await router.serve(
      ...shared([{ login: { jwt, oidc, reach: { services: [], outside: true } } }]),
    );
    for (const port of [80, 8080, 443]) {
      for (const credential of [{ authorization: `Bearer ${port}` }, { cookie: `a=${port}` }]) {
        const headers = { ...credential, 'x-user': 'root' };
        expect([await ask(headers, port), await ask(headers, port)]).toEqual([
          'lua ann',
          'native ann',
        ]);
      }
    }
  });

  test('both tiers fill one bucket', async () => {
    const limits = [{ requests: 4, periodMs: 3_600_000, burst: 4, by: [{ type: 'address' }] }];
    await router.serve(...shared([{ rateLimits: { scope: 'shop', limits } }]));
    const answers = [];
    for (const tier of ['native', 'lua', 'native', 'lua', 'native'])
      answers.push(await ask({ [TIER_HEADER]: tier }));
    expect(answers).toEqual(['native 200', 'lua 200', 'native 200', 'lua 200', 'lua 429']);
  });
});
