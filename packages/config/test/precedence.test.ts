import {
  hostPattern,
  listenerKey,
  lookup,
  patternsMatching,
  ProxyConfig,
  type Listener,
  type LookupRequest,
  type PathMatch,
  type Route,
} from '../src/index.ts';
import { http, https, route } from './entries.ts';

function answer(
  routes: Record<string, Route>,
  request: Partial<LookupRequest> = {},
  listeners: Listener[] = [http],
) {
  const config = new ProxyConfig([
    ...listeners.map((listener) => ['listeners', listenerKey(listener), listener] as const),
    ...Object.entries(routes).map(([key, entry]) => ['routes', key, entry] as const),
  ]);
  const result = lookup(config, {
    port: 80,
    method: 'GET',
    host: 'shop.test',
    target: '/a/b?q=1',
    ...request,
  });
  return result.outcome === 'routed' ? result.winner.key : result.status;
}

test('a host fits its patterns from the most specific on', () => {
  expect(patternsMatching('a.b.c')).toEqual(['a.b.c', '*.b.c', '**.b.c', '**.c', '**']);
  expect(patternsMatching('a')).toEqual(['a', '**']);
});

test.each(['', '*', 'a.*.test', 'A.test', 'a..test', 'a/b', 'a.test\n'])(
  '%j is no host pattern',
  (text) => {
    expect(hostPattern.safeParse(text).success).toBe(false);
  },
);

test('matches are tried in the order of their precedence', () => {
  const at = (path: PathMatch, rest = {}) => route({ path, ...rest });
  const a: PathMatch = { type: 'prefix', value: '/a' };
  const ordered = Object.entries({
    exact: at({ type: 'exact', value: '/a/b' }),
    regex: at({ type: 'regex', value: 'b$' }),
    longer: at({ type: 'begins', value: '/a/' }),
    method: at(a, { method: 'GET' }),
    header: at(a, { headers: [{ name: 'x', type: 'exact', value: '1,2' }] }),
    query: at(a, { query: [{ name: 'q', type: 'regex', value: '^\\d$' }] }),
    older: { ...at(a), rank: 'a' },
    younger: at(a),
    fallback: at({ type: 'fallback' }),
  });
  const headers = [
    ['X', '1'],
    ['x', '2'],
  ] as const;
  const winners = ordered.map((_, from) =>
    answer(Object.fromEntries(ordered.slice(from).reverse()), { headers }),
  );
  expect(winners).toEqual(ordered.map(([name]) => name));
});

test('a more specific host wins whatever its path', () => {
  const shop = { hosts: [{ table: 'main', pattern: 'shop.test' }] };
  const routes = {
    broad: route({ path: { type: 'exact', value: '/a/b' } }),
    shop: route({ path: { type: 'fallback' } }, shop),
  };
  expect(answer(routes, { host: 'Shop.Test.:8080' })).toBe('shop');
});

test.each<[Partial<LookupRequest>, string | number]>([
  [{ target: '/x/../%61dmin/' }, 'admin'],
  [{ target: '/administrator' }, 404],
  [{ target: '/x/..%2fadmin' }, 400],
  [{ target: '/', host: 'shop.test/admin' }, 400],
  [{ target: '/admin', host: '[::1]:80' }, 'admin'],
  [{ target: '/admin', port: 81 }, 404],
])('%j gives %s', (request, expected) => {
  const admin = route({ path: { type: 'prefix', value: '/admin' } });
  expect(answer({ admin }, request)).toBe(expected);
});

test.each([
  ['shares its table', https('shop.test'), 'all'],
  ['has a table of its own', https('shop.test', 'own'), 421],
  [
    'validates clients',
    https('shop.test', 'main', { clientValidation: { authority: 'ca', mode: 'required' } }),
    421,
  ],
])(
  "a request on another name's connection, for a listener that %s",
  (_name, listener, expected) => {
    const request = { port: 443, sni: 'other.test' };
    expect(answer({ all: route() }, request, [https('**'), listener])).toBe(expected);
  },
);
