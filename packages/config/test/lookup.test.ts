import { lookup, ProxyConfig, type Change, type Match } from '../src/index.ts';

const source = { kind: 'HTTPRoute', namespace: 'shop', name: 'web' };
const root = { type: 'prefix', value: '/' } as const;

function route(key: string, match: Match, pattern = 'shop.test'): Change {
  const action = { type: 'respond', status: 200 } as const;
  return [
    'routes',
    key,
    { source, hosts: [{ table: 't', pattern }], matches: [match], rank: key, action },
  ];
}

const config = new ProxyConfig([
  ['listeners', '80/**', { source, port: 80, hostname: '**', protocol: 'http', table: 't' }],
  route('exact', { path: { type: 'exact', value: '/cart/' } }),
  route('post', { path: root, method: 'POST' }),
  route('canary', { path: root, headers: [{ name: 'x-canary', type: 'exact', value: '1' }] }),
  route('debug', { path: root, query: [{ name: 'debug', type: 'regex', value: '^y' }] }),
  route('first', { path: root }),
  route('second', { path: root }),
  route('wide', { path: root }, '**.test'),
  route('elsewhere', { path: root }, 'other.test'),
]);
const request = { port: 80, method: 'GET', host: 'Shop.test:80', target: '/x/../cart?debug=no' };

test('a lookup names the winner, and why each other route of the host lost', () => {
  expect(lookup(config, request)).toMatchObject({
    outcome: 'routed',
    path: '/cart',
    winner: { key: 'first' },
    nearMisses: [
      { key: 'exact', lostOn: 'path' },
      { key: 'post', lostOn: 'method' },
      { key: 'canary', lostOn: 'header', name: 'x-canary' },
      { key: 'debug', lostOn: 'query', name: 'debug' },
      { key: 'second', lostOn: 'precedence' },
      { key: 'wide', lostOn: 'broader-host' },
    ],
  });
});

test.each([
  [{ host: 'shop.test/' }, 'bad-host'],
  [{ target: '/%2fcart/' }, 'bad-path'],
  [{ target: '/%2fcart' }, 'routed'],
  [{ port: 81 }, 'no-listener'],
  [{ host: 'shop.example' }, 'no-route'],
])('%j gives %s', (change, outcome) => {
  expect(lookup(config, { ...request, ...change }).outcome).toBe(outcome);
});

test('a route is found on the hosts of its list, and on its own', () => {
  const [, , own] = route('listed', { path: root }, 'own.test');
  const listed = new ProxyConfig([
    ...config.snapshot(),
    ['hostLists', 'aliases', { hosts: [{ table: 't', pattern: 'alias.test' }] }],
    ['routes', 'listed', { ...own, hostList: 'aliases' }],
  ]);
  const winners = ['own.test', 'alias.test', 'third.test'].map(
    (host) => lookup(listed, { ...request, host }).winner.key,
  );
  expect(winners).toEqual(['listed', 'listed', 'wide']);
});
