import { Downgrade, lookup, ProxyConfig, type Change } from '../src/index.ts';

const source = { kind: 'Ingress', namespace: 'shop', name: 'web' };
const listener: Change = [
  'listeners',
  '80/**',
  { source, port: 80, hostname: '**', protocol: 'http', table: 't' },
];
const route = (value, guarded?): Change => [
  'routes',
  value,
  {
    source,
    hosts: [{ table: 't', pattern: 'shop.test' }],
    matches: [{ path: { type: 'prefix', value } }],
    rank: value,
    action: { type: 'respond', status: 200 },
    guarded,
  },
];

test.each([
  ['decoded', '/api/admin/x', 200],
  ['decoded', '/api%2Fadmin', 400],
  ['decoded', '/api/admin%2Fx', 400],
  ['decoded', '/api/admin;x', 200],
  ['lenient', '/api/admin;x', 400],
  ['lenient', '/api/files%2Fx', 200],
])(
  'a proxy that compares no readings, beside a %s guard, answers %s with %i',
  (kind, target, status) => {
    const changes = [listener, route('/'), route('/api/admin', kind)];
    const config = new ProxyConfig(new Downgrade(['routes.guarded']).apply(changes));
    expect(lookup(config, { port: 80, method: 'GET', host: 'shop.test', target })).toMatchObject({
      winner: { route: { action: { status } } },
    });
  },
);

test('a rule with many paths refuses the odd spellings of its last one too', () => {
  const [, key, first] = route('/api/0', 'lenient');
  const matches = Array.from({ length: 20 }, (_, n) => ({
    path: { type: 'prefix', value: `/api/${n}` },
  }));
  const changes = [listener, route('/'), ['routes', key, { ...first, matches }]];
  const config = new ProxyConfig(new Downgrade(['routes.guarded']).apply(changes));
  const request = { port: 80, method: 'GET', host: 'shop.test', target: '/api/19;x' };
  expect(lookup(config, request)).toMatchObject({ winner: { route: { action: { status: 400 } } } });
});

test('the refusal goes with the guard', () => {
  const downgrade = new Downgrade(['routes.guarded']);
  downgrade.apply([route('/admin', 'decoded')]);
  expect(downgrade.apply([route('/admin')])).toEqual([
    route('/admin'),
    ['routes', '/admin/encoded', null],
  ]);
});
