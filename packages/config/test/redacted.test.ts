import { format, inspect, isDeepStrictEqual } from 'node:util';
import { ProxyConfig, readEntry, Redacted, revealedJson } from '../src/index.ts';
import { route, source } from './entries.ts';

const users = [{ name: 'ann', hash: '{PLAIN}hush' }];
const policies = { access: { basicAuth: { realm: 'r', users } } };

describe.each([
  ['certificates', { source, chain: 'chain', privateKey: 'hush' }],
  ['secrets', { users }],
  ['policies', policies],
  ['routes', route({}, { policies })],
])('the secret in an entry of %s', (table, entry) => {
  const sent = [table, 'a', entry];
  const { change } = readEntry(sent);

  test('is not printed', () => {
    for (const text of [JSON.stringify(change), inspect(change, { depth: null })]) {
      expect(text).toContain('[redacted]');
      expect(text).not.toContain('hush');
    }
  });

  test('is hashed and sent as its text', () => {
    expect(new ProxyConfig([change]).hash).toBe(new ProxyConfig([sent]).hash);
    expect(JSON.parse(revealedJson(change))).toEqual(sent);
    expect(readEntry(change)).toEqual({ change });
  });
});

test('a secret stays out of messages, also after a failure to write it', () => {
  const secret = new Redacted('hush');
  expect(() => revealedJson([secret, 1n])).toThrow('BigInt');
  expect([`${secret}`, format('%s %j %o', secret, secret, secret)].join()).not.toContain('hush');
  expect(inspect(new Error('failed', { cause: { secret } }))).not.toContain('hush');
});

test('secrets compare by their text', () => {
  expect(isDeepStrictEqual(new Redacted('a'), new Redacted('a'))).toBe(true);
  expect(isDeepStrictEqual(new Redacted('a'), new Redacted('b'))).toBe(false);
  expect(new Redacted('a')).not.toEqual(new Redacted('b'));
});
