import fc from 'fast-check';
import { Inliner, lookup, ProxyConfig, readEntry, SHARED_TABLES } from '../src/index.ts';
import { http, route } from './entries.ts';

const CLOSED = { type: 'respond', status: 503 };
const users = [{ name: 'ann', hash: '{PLAIN}sesame' }];
const login = (secret) => ({ access: { basicAuth: { realm: 'r', secret } } });
const on = (...patterns) => patterns.map((pattern) => ({ table: 'main', pattern }));
const ranges = (count) => Array.from({ length: count }, (_, n) => `10.${n >> 8}.${n & 255}.0/24`);
const keys = (changes) => changes.map(([table, key]) => `${table}/${key}`).sort();

const site = [
  ['secrets', 's', { users }],
  ['policies', 'login', login('s')],
  ['policies', 'hsts', { hsts: 'max-age=1' }],
  ['hostLists', 'h', { hosts: on('a.test') }],
  ['routes', 'a', route({}, { hosts: [], hostList: 'h', uses: ['login', 'hsts'] })],
  ['routes', 'b', route({}, { uses: ['login', 'hsts'] })],
  ['routes', 'plain', route()],
];

test('folds policies, secrets and host lists into routes, without copying them', () => {
  const out = new Inliner().apply(site);
  const policies = { access: { basicAuth: { realm: 'r', users } }, hsts: 'max-age=1' };
  expect(out).toStrictEqual([
    ['routes', 'a', route({}, { hosts: on('a.test'), policies })],
    ['routes', 'b', route({}, { policies })],
    ['routes', 'plain', route()],
  ]);
  expect(out[0][2].policies).toBe(out[1][2].policies);
  expect(out[0][2].policies.access.basicAuth.users).toBe(users);
  expect(out[0][2].hosts).toBe(site[3][2].hosts);
  expect(out[2][2]).toBe(site[6][2]);
});

test.each([
  [SHARED_TABLES, ['secrets', 's', { users: [] }], ['routes/a', 'routes/b']],
  [SHARED_TABLES, ['hostLists', 'h', { hosts: [] }], ['routes/a']],
  [SHARED_TABLES, ['policies', 'unused', {}], []],
  [['secrets', 'hostLists'], ['secrets', 's', { users: [] }], ['policies/login']],
  [['secrets', 'hostLists'], ['policies', 'hsts', {}], ['policies/hsts']],
  [['secrets', 'hostLists'], ['hostLists', 'h', { hosts: [] }], ['routes/a']],
  [[], ['secrets', 's', { users: [] }], ['secrets/s']],
])('with %j folded, %j changes only %j', (fold, change, expected) => {
  const inliner = new Inliner({ fold });
  inliner.apply(site);
  expect(keys(inliner.apply([change]))).toEqual(expected);
});

test.each([
  ['secrets', 's', /access.basicAuth.secret: s is missing/],
  ['policies', 'login', /the policy login is missing/],
  ['hostLists', 'h', /hostList: h is missing/],
])('a route is closed and reported while %s/%s is missing', (table, key, reason) => {
  const inliner = new Inliner();
  const [open] = inliner.apply(site);
  expect(inliner.apply([[table, key, null]])[0][2].action).toEqual(CLOSED);
  expect([...inliner.refused()]).toContainEqual({
    table: 'routes',
    key: 'a',
    reason: expect.stringMatching(reason),
  });
  expect(inliner.apply(site.filter((change) => change[1] === key))).toContainEqual(open);
  expect([...inliner.refused()]).toEqual([]);
});

test('a policy that is not folded is withheld and reported while its secret is missing', () => {
  const inliner = new Inliner({ fold: ['secrets'] });
  inliner.apply(site);
  expect(inliner.apply([['secrets', 's', null]])).toEqual([['policies', 'login', null]]);
  expect([...inliner.refused()]).toMatchObject([{ table: 'policies', key: 'login' }]);
});

test('a host list that can be read only in part closes its routes on those hosts', () => {
  const inliner = new Inliner();
  inliner.apply(site);
  const { change } = readEntry(['hostLists', 'h', { hosts: [...on('a.test'), 7], newer: true }]);
  expect(inliner.apply([change])[0][2]).toMatchObject({ hosts: on('a.test'), action: CLOSED });
});

describe('with a budget for copies', () => {
  const many = (name, count, fields) =>
    Array.from({ length: count }, (_, n) => [
      'routes',
      `${name}${n}`,
      route({ path: { type: 'prefix', value: `/${name}${n}` } }, fields),
    ]);

  test('only the routes of the entry that takes the most room are closed, until it fits', () => {
    const inliner = new Inliner({ maxCopiedBytes: 2 ** 20 });
    const config = new ProxyConfig(
      inliner.apply([
        ['policies', 'big', { access: { allow: ranges(4096) } }],
        ['policies', 'fair', { access: { allow: ranges(1000) } }],
        ['policies', 'small', { access: { allow: ranges(200) } }],
        ...many('big', 20, { uses: ['big'] }),
        ...many('fair', 20, { uses: ['fair'] }),
        ...many('small', 500, { uses: ['small'] }),
      ]),
    );
    const closed = () => [...config.table('routes')].filter(([, { action }]) => action.status);
    expect(closed().map(([key]) => key)).toEqual(many('big', 20).map(([, key]) => key));
    expect([...inliner.refused()][0].reason).toMatch(/a copy of policies\/big .* 1 MiB/);
    config.apply(inliner.apply(many('big', 15).map(([table, key]) => [table, key, null])));
    expect(closed()).toEqual([]);
  });

  test('small entries are bounded too, and the defaults of all routes are the last to go', () => {
    const inliner = new Inliner({ maxCopiedBytes: 2 ** 18 });
    inliner.apply([
      ['policies', 'defaults', { hsts: 'x'.repeat(600) }],
      ['policies', 'list', { access: { allow: ranges(200) } }],
      ...many('plain', 1000, { uses: ['defaults'] }),
      ...many('list', 150, { uses: ['defaults', 'list'] }),
    ]);
    const closed = [...inliner.refused()].map(({ key }) => key);
    expect(closed).toEqual(many('list', 150).map(([, key]) => key));
  });

  test('the requests of routes whose hosts cannot be copied reach no broader route', () => {
    const hosts = on(...Array.from({ length: 500 }, (_, n) => `h${n}.test`));
    const config = new ProxyConfig(
      new Inliner({ maxCopiedBytes: 2 ** 20 }).apply([
        ['listeners', '80/**', http],
        ['hostLists', 'h', { hosts }],
        ['routes', 'broad', route()],
        ...many('p', 100, { hosts: [], hostList: 'h' }),
      ]),
    );
    const action = (host) =>
      lookup(config, { port: 80, method: 'GET', host, target: '/p7' }).winner.route.action;
    expect(action('h9.test')).toEqual(CLOSED);
    expect(action('other.test').type).toBe('forward');
    expect(JSON.stringify(config.snapshot()).length).toBeLessThan(100_000);
  });
});

test('any history of changes gives what the final config gives at once', () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const entry = (table, value) => fc.tuple(fc.constant(table), key, fc.option(value, { freq: 4 }));
  const policy = fc.oneof(
    key.map(login),
    fc.constantFrom(1, 400, 800).map((count) => ({ access: { deny: ranges(count) } })),
  );
  const hosts = fc.constantFrom(1, 200).map((count) => on(...Array(count).fill('a.test')));
  const fields = { uses: fc.array(key, { maxLength: 2 }), hostList: key, policies: policy };
  const change = fc.oneof(
    entry('secrets', fc.constantFrom({ users }, { users: Array(200).fill(users[0]) })),
    entry('policies', policy),
    entry('hostLists', fc.record({ hosts })),
    entry(
      'routes',
      fc.record(fields, { requiredKeys: [] }).map((some) => route({}, some)),
    ),
  );
  const options = fc.record({
    fold: fc.oneof(fc.constant(SHARED_TABLES), fc.subarray([...SHARED_TABLES])),
    maxCopiedBytes: fc.constantFrom(undefined, 20, 10_000),
  });
  const history = fc.array(fc.array(change, { maxLength: 4 }), { minLength: 6, maxLength: 16 });
  const refusals = (inliner) => [...inliner.refused()].map((one) => JSON.stringify(one)).sort();
  fc.assert(
    fc.property(options, history, (options, batches) => {
      const [stepwise, atOnce] = [new Inliner(options), new Inliner(options)];
      const folded = new ProxyConfig(batches.flatMap((batch) => stepwise.apply(batch)));
      const whole = new ProxyConfig(atOnce.apply(new ProxyConfig(batches.flat()).snapshot()));
      expect(folded.hash).toBe(whole.hash);
      expect(refusals(stepwise)).toEqual(refusals(atOnce));
      expect(folded.snapshot().filter(([table]) => options.fold.includes(table))).toEqual([]);
    }),
    { numRuns: 200 },
  );
});
