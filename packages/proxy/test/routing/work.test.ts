// What one request can cost, whatever its route says. Costs are HAProxy's CPU time, which a busy
// machine changes less than the time on the clock.
import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Template } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { startBackends, startRouter, type Router } from './router.ts';
import { forward, prefix, regex, route } from './routes.ts';

env.useCleanUp();
let router: Router;
beforeAll(async () => {
  router = await startRouter({
    backends: await startBackends('a', 'b'),
    settings: { accessLog: true },
  });
});

const LETTERS = `/${'a'.repeat(8000)}`;
/** Several times what the dearest request here takes, and a fraction of what each took unbounded. */
const QUICK_MS = 400;

async function cost({ haproxy }: Router, work: () => Promise<unknown>) {
  const before = env.cpuMilliseconds(haproxy.pid);
  await work();
  return env.cpuMilliseconds(haproxy.pid) - before;
}

async function expectQuickly(outcome: string | number, path: string, options = {}) {
  let actual;
  const milliseconds = await cost(router, async () => {
    actual = await router.outcome(`shop.test${path}`, options);
  });
  expect(actual).toBe(outcome);
  expect(milliseconds).toBeLessThan(QUICK_MS);
}

const regexRoutes = (count: number, pattern: (index: number) => string) =>
  Array.from({ length: count }, (_, index) =>
    route(`shop.test/${index}`, { path: regex(pattern(index)), action: forward('b') }),
  );

describe('regexes', () => {
  test('32 paths whose look-aheads each read 8,000 letters fail that request alone, quickly', async () => {
    const pattern = (index: number) => `^/.*?${'(?=[a-z]*$)'.repeat(5)}[0-9]${index}`;
    await router.serve(...regexRoutes(32, pattern), route('a'));
    await expectQuickly(500, LETTERS);
    await expectQuickly('a', '/abc');
    await env.eventually(() => /"status":500,.*"name":"shop.test\/\d+"/.test(router.haproxy.log));
  });

  test.each([
    ['a repeat that PCRE2 makes possessive', `(?:${'[a-z]*?0|'.repeat(100)}1)`],
    ['a repeated group', `${'(?=(?:aaaa)*)'.repeat(60)}[01]`],
    ['a possessive group', `${'(?=(?:aa)*+)'.repeat(60)}[01]`],
    ['choices that multiply', `${'(?:a|[ab])'.repeat(28)}[01]`],
    ['counted repeats', `(?:${'[a-z]{999}\\d|'.repeat(30)}1)`],
  ])('one that reads far in %s is stopped', async (_, pattern) => {
    await router.serve(route('b', { path: regex(`.?.?${pattern}`) }), route('a'));
    await expectQuickly(500, LETTERS);
  });

  test('many that each stay within their steps share one budget', async () => {
    const path = `/${'a'.repeat(300)}`;
    const pattern = (index: number) => `^/(.*)(.*)(?:\\d|\\d${index})`;
    await router.serve(...regexRoutes(1, pattern), route('a'));
    await expectQuickly('a', path);
    const matches = (start: number) =>
      Array.from({ length: 100 }, (_, index) => ({ path: regex(pattern(start + index)) }));
    const own = await startRouter();
    await own.load(
      Array.from({ length: 10 }, (_, index) =>
        route(`r${index}`, { matches: matches(index * 100) }),
      ),
    );
    expect([await own.outcome('shop.test/'), await own.outcome(`shop.test${path}`)]).toEqual([
      404, 500,
    ]);
  });

  test.each([
    ['a back-reference', String.raw`^/x/(a*)\1`],
    ['recursion', '^/x/(a(?1)?)'],
    ['a flag that changes how it is read', '^/x/(?x)a *'],
    ['repeats that multiply', '^/x/(?:[a-z]{1000}){100}'],
  ])('one with %s closes its route, with the reason', async (_, pattern) => {
    const capture = { from: 'capture', regex: pattern, group: 1 } as const;
    await router.serve(
      route('b', { path: regex(pattern) }),
      route('c', { host: 'c.test', policies: { templatedPath: [capture] }, action: forward('b') }),
      route('a'),
    );
    const outcomes = ['shop.test/x/aa', 'c.test/', 'shop.test/y'].map((url) => router.outcome(url));
    expect(await Promise.all(outcomes)).toEqual([503, 503, 'a']);
    const reason = expect.stringContaining('cannot be bounded, since');
    expect([...router.state.refused()]).toEqual([
      { table: 'routes', key: 'b', reason },
      { table: 'routes', key: 'c', reason },
    ]);
  });

  test.each([
    ['^/(?!api).*', LETTERS],
    [String.raw`^/(.*)\.(?:js|css)$`, `${LETTERS}.css`],
    ['^/([^/]+)/([^/]+)/(.*)$', `/b${LETTERS}/c`],
    ['^/v1/.*/items/.+', `/v1/b/items${LETTERS}`],
    [String.raw`(?i)^/(?<name>[[:alpha:]]++)\b`, LETTERS],
    ['a/end$', `${LETTERS}/end`],
  ])('%s takes a long path, and lets another pass', async (pattern, path) => {
    await router.serve(route('b', { path: regex(pattern) }), route('a'));
    await expectQuickly('b', path);
    await expectQuickly('a', `/api_${'a'.repeat(8000)}`);
  });

  test('compiling a route of large ones lets other requests through', async () => {
    const own = await startRouter();
    const large = (index: number) =>
      ({ name: 'x-v', type: 'regex', value: `(?:a?b?c?){900}${index}` }) as const;
    const matches = Array.from({ length: 4 }, (_, match) => ({
      path: prefix('/'),
      headers: Array.from({ length: 32 }, (_, index) => large(match * 32 + index)),
    }));
    await own.load([route('large', { matches })]);
    // One request for each thread, and then some.
    const busy = Array.from({ length: 6 }, () => own.outcome('shop.test/', { agent: undefined }));
    const first = await Promise.race([...busy, own.outcome('none.test/').then(() => 'bystander')]);
    expect([first, ...new Set(await Promise.all(busy))]).toEqual(['bystander', 404]);
  });

  // Decoding and compiling both allocate, so bytes count that work exactly. CPU time does not: 500
  // regexes fit a processor's cache, which is shared with other programs, and 5,000 do not.
  test('a miss among 5,000 costs in proportion to one among 500', async () => {
    const hosts = { 'few.test': 500, 'many.test': 5000 };
    const matches = (start: number) =>
      Array.from({ length: 100 }, (_, index) => ({ path: regex(`^/p${start + index}/\\d+$`) }));
    const own = await startRouter({
      extra: {
        global: [`lua-load-per-thread ${import.meta.dirname}/allocated.lua`],
        request: [
          'http-request return content-type text/plain lf-string %[lua.allocated] if { path /allocated }',
        ],
      },
    });
    await own.load(
      Object.entries(hosts).flatMap(([host, count]) =>
        Array.from({ length: count / 100 }, (_, index) =>
          route(`${host}/${index}`, { host, matches: matches(count + index * 100) }),
        ),
      ),
    );
    const allocated = async () => Number((await own.request('any.test/allocated')).body);
    async function leastBytesOfMiss(host: string) {
      const bytes = [];
      for (let each = 0; each < 4; each++) {
        const before = await allocated();
        expect(await own.outcome(`${host}/none`)).toBe(404);
        bytes.push((await allocated()) - before);
      }
      return Math.min(...bytes);
    }
    const few = await leastBytesOfMiss('few.test');
    expect(await leastBytesOfMiss('many.test')).toBeLessThan(few * 11);
    expect(await cost(own, () => own.outcome('many.test/none'))).toBeLessThan(QUICK_MS);
  });
});

describe('templates', () => {
  const everyHeader = (value: Template) => ({
    templatedHeaders: {
      response: Array.from({ length: 32 }, (_, index) => ({ name: `x-${index}`, value })),
    },
  });
  const answer = { type: 'respond', status: 200 } as const;

  test('thousands of them read the cookies once', async () => {
    const value = Array(64).fill({ from: 'cookie', name: 'absent' });
    await router.serve(route('a', { policies: everyHeader(value), action: answer }));
    await expectQuickly(200, '/', { headers: { cookie: 'a;'.repeat(4000) } });
  });

  test('thousands that each escape a long header fail that request, quickly', async () => {
    const value = Array(64).fill({ from: 'header', name: 'x-long', escape: true });
    await router.serve(route('a', { policies: everyHeader(value), action: answer }));
    await expectQuickly(500, '/', { headers: { 'x-long': '!'.repeat(8000) } });
  });
});

test("one namespace's right passwords push none of another's out of the cache", async () => {
  let questions = 0;
  const helper = createServer((socket) =>
    socket.once('data', () => {
      questions++;
      socket.end('right\n');
    }),
  );
  await once(helper.listen(router.helperSocket), 'listening');
  env.onCleanUp(() => void helper.close());
  const guarded = (namespace: string) =>
    route(namespace, {
      host: `${namespace}.test`,
      source: { kind: 'Test', namespace, name: 'login' },
      policies: { access: { basicAuth: { realm: '', users: [{ name: 'u', hash: '{PLAIN}' }] } } },
      action: forward('a'),
    });
  await router.serve(guarded('quiet'), guarded('greedy'));
  const admit = async (namespace: string, password: number) => {
    const headers = { authorization: `Basic ${btoa(`u:${password}`)}` };
    expect(await router.outcome(`${namespace}.test/`, { headers })).toBe('a');
  };
  // Twice what a cache is sure to keep, over one connection and so on one thread. They are not
  // pipelined: HAProxy 3.2 sometimes answers 414 when waiting requests fill its buffer.
  await admit('quiet', -1);
  for (let password = 0; password < 4200; password++) await admit('greedy', password);
  await admit('quiet', -1);
  expect(questions).toBe(4201);
});
