import fc from 'fast-check';
import { canonicalJson, entryId, ProxyConfig, type RawChange } from '../src/index.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const change = fc.tuple(
  fc.constantFrom('routes', 'backends', 'future'),
  fc.constantFrom('a', 'b', 'a/b', '__proto__'),
  fc.constantFrom(null, {}, { weight: 1 }, { weight: 2 }, { list: [1, 2] }, { list: [2, 1] }),
);
const changes = fc.array(change, { size: 'medium' });
const delta = fc.uniqueArray(change, { selector: entryId });
const build = (initial: Iterable<RawChange>) => new ProxyConfig<RawChange>(initial);

test('history leaves no trace: the last change of each entry, in any order, gives the same', () => {
  const property = fc.property(changes, (history) => {
    const last = [...new Map(history.map((each) => [entryId(each), each])).values()];
    const [long, short] = [build(history), build(last.toReversed())];
    expect(long.hash).toBe(short.hash);
    expect(JSON.stringify(long.snapshot())).toBe(JSON.stringify(short.snapshot()));
  });
  fc.assert(property, SEEDED);
});

test('two configs have the same hash exactly when they have the same entries', () => {
  const property = fc.property(changes, change, (history, extra) => {
    const [a, b] = [build(history), build([...history, extra])];
    expect(a.hash === b.hash).toBe(canonicalJson(a.snapshot()) === canonicalJson(b.snapshot()));
  });
  fc.assert(property, SEEDED);
});

test('the hash tells apart entries whose values are swapped', () => {
  const of = (a: number, b: number) =>
    build([
      ['routes', 'a', a],
      ['routes', 'b', b],
    ]).hash;
  expect(new Set([of(1, 2), of(2, 1), of(1, 1), of(2, 2)]).size).toBe(4);
});

test('the hash is part of the protocol, and so never changes between releases', () => {
  expect(build([]).hash).toBe('0'.repeat(64));
  // printf '["routes","a",{"x":1,"y":"é"}]' | sha256sum
  expect(build([['routes', 'a', { y: 'é', x: 1 }]]).hash).toBe(
    '23a10265161b094ef83ed87381b4eed1027792bc8ab4261420fb3d2963f59870',
  );
});

test('the changes that apply returns bring a copy to the same state, and none is idle', () => {
  const property = fc.property(changes, delta, (history, next) => {
    const [config, copy] = [build(history), build(history)];
    for (const effective of config.apply(next)) {
      const before = copy.hash;
      copy.apply([effective]);
      expect(copy.hash).not.toBe(before);
    }
    expect(copy.snapshot()).toEqual(config.snapshot());
  });
  fc.assert(property, SEEDED);
});

test('a snapshot and its removals, sent as JSON, turn any config into the original', () => {
  const property = fc.property(changes, changes, (first, second) => {
    const [original, config] = [build(first), build(second)];
    const snapshot = JSON.parse(JSON.stringify(original.snapshot()));
    config.apply([...config.removalsFor(snapshot), ...snapshot]);
    expect([config.hash, config.snapshot()]).toEqual([original.hash, original.snapshot()]);
  });
  fc.assert(property, SEEDED);
});

describe('canonical JSON', () => {
  test('sorts keys at every depth, and leaves out what is undefined', () => {
    const value = { b: [{ d: 1, c: undefined, 10: 0, 9: 0 }], a: null };
    expect(canonicalJson(value)).toBe('{"a":null,"b":[{"10":0,"9":0,"d":1}]}');
  });

  test('writes a text with the bytes that JSON.stringify gives it', () => {
    const texts = fc.oneof(fc.string({ unit: 'binary-ascii' }), fc.string({ unit: 'binary' }));
    const property = fc.property(texts, (text) => {
      expect(canonicalJson({ [text]: text })).toBe(JSON.stringify({ [text]: text }));
    });
    fc.assert(property, SEEDED);
  });

  test('means what JSON.stringify means', () => {
    const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      expect(JSON.parse(canonicalJson(value))).toEqual(JSON.parse(JSON.stringify(value)));
    });
    fc.assert(property, SEEDED);
  });
});
