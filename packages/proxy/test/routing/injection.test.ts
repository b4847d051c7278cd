import * as env from '@holdfast/envtest';
import { MAP_NAMES } from '../../src/haproxy/routing/index.ts';
import { startRouter, type Router } from './router.ts';
import { exact, forward, listener, prefix, route } from './routes.ts';

const PUNCTUATION = `"';$\{HOME}%[src]\\x00<<]]--!~:,`;
const LINE = `a # ${PUNCTUATION}; clear map #0 z`;
const KEY = `${LINE}\nshutdown frontend port80\n`;
const NAME = "x-#$%&'*`|~";

env.useCleanUp();
let router: Router;
beforeAll(async () => {
  const backend = await env.startBackend('a');
  router = await startRouter({
    backends: { a: backend, [KEY]: backend },
    settings: { accessLog: true },
  });
});

test('every string of a route stays text', async () => {
  const path = `/${PUNCTUATION.replace('%', '%25')}`;
  const changes = { set: [{ name: NAME, value: LINE }] };
  await router.serve(
    listener(80, '**', KEY),
    route(KEY, {
      table: KEY,
      path: exact(path),
      headers: [{ name: NAME, type: 'regex', value: `^\\Q${LINE}\\E$` }],
      query: [{ name: NAME, type: 'exact', value: LINE }],
      policies: { requestHeaders: { add: changes.set }, responseHeaders: changes },
    }),
  );
  const query = `?${encodeURIComponent(NAME)}=${encodeURIComponent(LINE)}`;
  const reply = await router.request(`shop.test${path}${query}`, { headers: { [NAME]: LINE } });
  expect(reply.echo?.headers[NAME]).toBe(`${LINE}, ${LINE}`);
  expect(reply.headers[NAME]).toBe(LINE);
  for (const map of MAP_NAMES)
    for (const text of [...router.state.entries(map)].flat())
      expect(text).toMatch(/^[-\w.:*/!~+]+$/);
});

test('names that join to the same text stay apart', async () => {
  await router.serve(
    listener(80, '**', 'a'),
    route('x', { table: 'a/shop.test', host: '**', action: forward('a') }),
    route('y', { table: 'a', host: 'shop.tes', path: prefix('/t'), action: forward('a') }),
  );
  expect(await router.outcome('shop.test/t')).toBe(404);
});

test('a route many times the size of the runtime buffer takes effect', async () => {
  const value = (index: number) => `${index}`.padEnd(4096, 'é');
  const shares = Array.from({ length: 20 }, (_, index) => ({
    weight: 1,
    backend: 'a',
    changes: { responseHeaders: { set: [{ name: 'x-big', value: value(index) }] } },
  }));
  await router.serve(route('big', { action: { type: 'forward', shares } }));
  const big = Buffer.from(
    String((await router.request('shop.test/')).headers['x-big']),
    'latin1',
  ).toString();
  expect(big).toBe(value(Number.parseInt(big)));
});

test.each([
  ['is missing', undefined],
  ['is damaged', 'x!'],
])('a route whose plan %s fails closed', async (name, value) => {
  const policies = { requestHeaders: { set: [{ name: 'x-guard', value: name }] } };
  await router.serve(
    route('guarded', { path: prefix('/admin'), action: forward('a'), policies }),
    route('a'),
  );
  const [[key, original]] = router.state.entries('documents');
  const map = 'documents';
  await router.edit(value ? { op: 'set', map, key, value } : { op: 'del', map, key });
  expect(await router.outcome('shop.test/admin')).toBe(500);
  await router.edit({ op: value ? 'set' : 'add', map, key, value: original });
  expect(await router.outcome('shop.test/admin')).toBe('a');
});
