import fc from 'fast-check';
import { closedRoute, readEntry, Redacted, type RawChange } from '../src/index.ts';
import { http, https, route, source } from './entries.ts';

const admin = route({ path: { type: 'prefix', value: '/admin' } });
const backend = { source, protocol: 'http1', endpoints: [{ host: '10.0.0.1', port: 80 }] };
const VALID: RawChange[] = [
  ['routes', 'admin', admin],
  ['backends', 'web', backend],
  ['listeners', '80/**', http],
  ['listeners', '443/shop.test', https('shop.test')],
  ['certificates', 'shop', { source, chain: 'chain', privateKey: new Redacted('key') }],
  ['authorities', 'ca', { bundle: 'bundle' }],
  ['settings', 'fleet', {}],
];

test.each(VALID)(
  'a valid entry of %s passes as it is, and so does its removal',
  (table, key, value) => {
    expect(readEntry([table, key, value])).toEqual({ change: [table, key, value] });
    expect(readEntry([table, key, null])).toEqual({ change: [table, key, null] });
  },
);

test.each(['future', 'constructor'])('the unknown table %s is refused', (table) => {
  expect(readEntry([table, 'a', {}])).toEqual({ change: undefined, refusal: expect.any(String) });
  expect(readEntry([table, 'a', null])).toEqual({ change: undefined });
});

describe('a route from a newer manager', () => {
  const read = (fields: object) => readEntry(['routes', 'admin', { ...admin, ...fields }]);

  test.each([
    ['policy', { policies: { futureAuth: {} } }],
    ['field of a policy', { policies: { timeouts: { future: 1 } } }],
    ['action', { action: { type: 'future' } }],
    ['condition', { matches: [{ ...admin.matches[0], cookie: 'a' }] }],
  ])('is closed in its place if it has an unknown %s', (_name, fields) => {
    expect(read(fields)).toEqual({
      change: ['routes', 'admin', closedRoute(admin)],
      refusal: expect.any(String),
    });
  });

  test('stays closed on the hosts that can be read', () => {
    const hosts = [...admin.hosts, { table: 'main', pattern: '~future' }];
    expect(read({ hosts }).change?.[2]).toEqual(closedRoute(admin));
  });

  test('closes every path of its hosts if its path cannot be read', () => {
    expect(read({ matches: [{ path: { type: 'future' } }] }).change?.[2]).toMatchObject({
      matches: [{ path: { type: 'regex', value: '' } }],
      action: { status: 503 },
    });
  });
});

test('an unreadable listener keeps its place, and serves nothing', () => {
  const read = (key: string, listener: object) =>
    readEntry(['listeners', key, { ...listener, future: true }]).change?.[2];
  expect(read('443/shop.test', https('shop.test'))).toMatchObject({ protocol: 'tls', streams: [] });
  expect(read('80/**', http)).toMatchObject({ protocol: 'http', table: '80/**' });
});

test("a listener under a key that is not its own takes no other's place", () => {
  expect(readEntry(['listeners', '8080/**', http])).toEqual({
    change: ['listeners', '8080/**', null],
    refusal: expect.stringContaining('key'),
  });
});

test('an endpoint that is no address or name is refused', () => {
  const endpoints = [{ host: '10.0.0.1;shutdown', port: 80 }];
  expect(readEntry(['backends', 'web', { ...backend, endpoints }])).toEqual({
    change: ['backends', 'web', null],
    refusal: expect.stringContaining('endpoints.0.host'),
  });
});

test('a refusal never quotes a private key', () => {
  const { refusal } = readEntry(['certificates', 'a', { source, chain: 1, privateKey: ['hush'] }]);
  expect(refusal).toContain('privateKey');
  expect(refusal).not.toContain('hush');
});

test('whatever a field is replaced with, what is applied is valid', () => {
  const damaged = fc
    .constantFrom(...VALID)
    .chain(([table, key, value]) =>
      fc
        .tuple(fc.constantFrom(...Object.keys(value as object), 'future'), fc.jsonValue())
        .map(([field, junk]): RawChange => [table, key, { ...(value as object), [field]: junk }]),
    );
  const property = fc.property(damaged, (raw) => {
    const { change } = readEntry(raw);
    expect(change?.slice(0, 2)).toEqual(raw.slice(0, 2));
    expect(readEntry(change!).refusal).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
