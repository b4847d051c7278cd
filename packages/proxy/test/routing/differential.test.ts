// Real HAProxy against the reference lookup. Set SEED to try other cases.
import { lookup, ProxyConfig, SETTINGS_KEY, type LookupRequest } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import { MAP_NAMES, Routing } from '../../src/haproxy/routing/index.ts';
import * as generate from './generators.ts';
import { startBackends, startRouter, type Router } from './router.ts';
import { forward, prefix, regex, route } from './routes.ts';

const seed = Number(process.env.SEED ?? 1);
const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number, round = 0) =>
  fc.sample(fc.noBias(arbitrary), { seed: seed * 1000 + round, numRuns });

env.useCleanUp();
let router: Router;
let backends: Record<string, env.Backend>;
beforeAll(async () => {
  backends = await startBackends(...generate.BACKENDS);
  // Matches on `p` are then native, and those on `q` are left to Lua.
  router = await startRouter({ backends, names: { matches: ['p'] } });
});
beforeEach(() => router.serve());

function expected(config: ProxyConfig, request: LookupRequest) {
  const found = lookup(config, request);
  if (found.outcome !== 'routed') return found.status;
  const { action } = found.winner.route;
  return action.type === 'forward' ? action.shares[0].backend : action.status;
}

function actual({ port, host, sni, method, target, headers: pairs = [] }: LookupRequest) {
  const headers = {};
  for (const [name, value] of pairs) (headers[name] ??= []).push(value);
  return router.outcome(host + target, {
    port,
    method,
    headers,
    tls: port === 443 && { servername: sni },
  });
}

test('after any run of changes, HAProxy routes as the reference does', async () => {
  const seen = new Set();
  for (let round = 0; round < 40; round++) {
    const [routes] = sample(generate.routeChanges, 1, round);
    const [listeners] = sample(generate.listenerChanges, 1, round);
    if (round % 10 === 0) await router.serve();
    await router.apply(round % 3 === 2 ? [...routes, ...listeners] : routes);
    for (const request of sample(generate.request, 40, round)) {
      const outcome = await actual(request);
      expect({ round, request, outcome }).toEqual({
        round,
        request,
        outcome: expected(router.config, request),
      });
      seen.add(outcome);
    }
  }
  expect([...seen]).toEqual(expect.arrayContaining([400, 404, 421, 'b0']));
}, 300_000);

test('on a host of literal regexes, the shortcuts give what trying each in turn would', async () => {
  const hosts = fc.uniqueArray(generate.literalRegex, { minLength: 2, maxLength: 5 });
  for (const paths of sample(hosts, 25)) {
    await router.serve(...paths.map((path, index) => route(`b${index}`, { path })));
    for (const target of ['/', '/a', '/a/', '/ab', '/abc', '/a/b', '/A/B/c', '/a/c', '/b']) {
      const request = { port: 80, host: 'shop.test', method: 'GET', target };
      expect([paths, target, await actual(request)]).toEqual([
        paths,
        target,
        expected(router.config, request),
      ]);
    }
  }
});

test('between any two edits, a request gets its old answer or its new one', async () => {
  let moved = 0;
  for (const [round, changes] of sample(generate.routeChanges, 12).entries()) {
    const after = new ProxyConfig([...router.config.snapshot(), ...changes]);
    const cases = sample(generate.request, 100, round).map((request) => ({
      request: { ...request, port: 80 },
      answers: [expected(router.config, request), expected(after, request)],
    }));
    const moving = cases.filter(({ answers: [old, next] }) => old !== next).slice(0, 5);
    const staying = cases
      .filter(({ answers: [old, next] }) => old === next && old !== 400)
      .slice(0, 2);
    moved += moving.length;
    await router.apply(changes, async () => {
      const checks = [...moving, ...staying].map(async ({ request, answers }) =>
        expect(answers).toContain(await actual(request)),
      );
      await Promise.all(checks);
    });
  }
  expect(moved).toBeGreaterThan(20);
}, 300_000);

test('where requests do not fall through, a host that comes or goes under a wildcard misses none', async () => {
  const own = await startRouter({ backends, settings: { fallThrough: false } });
  const on = (pattern: string, value: string) => ({
    hosts: [{ table: 'main', pattern }],
    path: { type: 'prefix', value } as const,
  });
  await own.apply([route('b0', on('*.test', '/'))]);
  const host = [route('b1', on('a.test', '/api')), route('b2', on('a.test', '/'))];
  const seen = new Set();
  for (const changes of [host, host.map(([table, key]) => [table, key, null])])
    await own.apply(changes, async () => void seen.add(await own.outcome('a.test/')));
  expect(seen).toEqual(new Set(['b0', 'b2']));
});

test.each([true, false])(
  'HAProxy normalises as the reference does (strict: %s)',
  async (strict) => {
    const settings = { mergeSlashes: strict, refuseAmbiguousSlashes: strict };
    const own = await startRouter({ backends, settings });
    await own.serve(route('b0'), ['settings', SETTINGS_KEY, settings]);
    for (const path of sample(generate.oddPath, 600)) {
      const { status, echo } = await own.request(`shop.test${path}`);
      const found = lookup(own.config, {
        port: 80,
        method: 'GET',
        host: 'shop.test',
        target: path,
      });
      expect([path, echo?.path ?? status]).toEqual([path, 'path' in found ? found.path : 400]);
    }
  },
  300_000,
);

test('HAProxy judges the readings of a path as the reference does', async () => {
  const settings = { keepPaths: true, fallThrough: false };
  const own = await startRouter({ backends, settings });
  await own.serve(
    ['settings', SETTINGS_KEY, settings],
    route('b0', { path: prefix('/a') }),
    route('b1', { path: prefix('/a/b'), guarded: 'decoded' }),
    route('b2', { path: prefix('/b'), guarded: 'lenient' }),
    route('b3', { path: { type: 'fallback' }, host: '**' }),
    route('b1-everywhere', { host: '**', path: prefix('/c'), action: forward('b1') }),
  );
  const pieces = 'a b c / / / /a /b /.. . %2e %2F %2f ; %3B \\ %5C %40 %20'.split(' ');
  const paths = fc
    .array(fc.constantFrom(...pieces), { maxLength: 7 })
    .map((all) => `/${all.join('')}`);
  const seen = new Set();
  for (const target of sample(paths, 1000)) {
    const found = lookup(own.config, { port: 80, method: 'GET', host: 'shop.test', target });
    const isRouted = found.outcome === 'routed';
    const { status, echo } = await own.request(`shop.test${target}`);
    expect([target, echo ? [echo.backend, echo.path] : status]).toEqual([
      target,
      isRouted ? [found.winner.key, found.readingsAgree ? target : found.path] : found.status,
    ]);
    if (!isRouted || found.path !== target) seen.add(isRouted ? found.readingsAgree : found.status);
  }
  expect(seen).toEqual(new Set([400, true, false]));
}, 300_000);

test('the maps depend on the config alone, not on how it came about', () => {
  const contents = (routing: Routing) => MAP_NAMES.map((name) => routing.entries(name));
  const batches = fc.array(fc.oneof(generate.routeChanges, generate.listenerChanges), {
    maxLength: 8,
  });
  const property = fc.property(batches, (history) => {
    const [stepwise, atOnce] = [new Routing(), new Routing()];
    for (const changes of history) stepwise.apply(changes);
    atOnce.apply(new ProxyConfig(history.flat()).snapshot());
    expect(contents(stepwise)).toEqual(contents(atOnce));
  });
  fc.assert(property, { seed, numRuns: 100 });
});

test.each([
  ['paths', (name) => ({ path: prefix(`/${name}`) })],
  ['regexes', (name) => ({ path: regex(`^/${name}$`) })],
  ['header values', (value) => ({ headers: [{ name: 'x-tenant', type: 'exact', value }] })],
])('among thousands of %s on one host, a change takes a few edits', (_, options) => {
  const routing = new Routing();
  routing.apply(
    Array.from({ length: 3000 }, (_, index) => route(`r${index}`, options(`r${index}`))),
  );
  expect(routing.apply([route('r1500x', options('r150x'))]).length).toBeLessThanOrEqual(5);
  expect(routing.apply([['routes', 'r1500', null]]).length).toBeLessThanOrEqual(5);
});

test('a route that moves to where a slow search has already been is not missed', async () => {
  // With this many regexes, the search pauses at every link.
  const headers = Array.from(
    { length: 32 },
    () => ({ name: 'x-v', type: 'regex', value: 'a' }) as const,
  );
  const slow = Array.from({ length: 400 }, (_, index) => route(`a${index}`, { headers }));
  await router.serve(...slow, route('b0'), route('b1'));
  const answer = router.outcome('shop.test/');
  await router.outcome('other.test/');
  await router.apply([route('b0', { method: 'GET' })]);
  expect(await answer).toBe('b0');
}, 120_000);
