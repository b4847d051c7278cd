import { ProxyConfig } from '@holdfast/config';
import { fuzzing } from '@holdfast/envtest';
import fc from 'fast-check';
import { decodeState, encodeCommits, HEADER } from '../../src/state/format.ts';
import { history } from './generators.ts';

const runs = fuzzing(500);
const encode = (commits) => Buffer.from(HEADER + [...encodeCommits(commits)].join(''));

function hashOrRefusal(bytes) {
  try {
    return decodeState(bytes).config.hash;
  } catch {
    return 'refused';
  }
}

test('any history reads back as the config that it led to', () => {
  fc.assert(
    fc.property(history, (commits) => {
      const expected = new ProxyConfig(commits.flatMap(({ changes }) => changes));
      expect(decodeState(encode(commits)).config.snapshot()).toEqual(expected.snapshot());
    }),
    runs,
  );
});

test('a file cut short anywhere reads as its last whole commit', () => {
  fc.assert(
    fc.property(history, fc.nat(), (commits, position) => {
      const bytes = encode(commits);
      const length = position % bytes.length;
      const whole = commits.findLast((_, i) => encode(commits.slice(0, i + 1)).length <= length);
      expect(hashOrRefusal(bytes.subarray(0, length))).toBe(whole?.hash ?? 'refused');
    }),
    runs,
  );
});

test('a changed byte gives a refusal or the right config, never another', () => {
  fc.assert(
    fc.property(history, fc.nat(), fc.integer({ min: 1, max: 255 }), (commits, position, flip) => {
      const bytes = encode(commits);
      // Without its last byte, a line feed, a file looks cut short; the test above covers that.
      const index = position % (bytes.length - 1);
      bytes.writeUInt8(bytes.readUInt8(index) ^ flip, index);
      expect(['refused', commits.at(-1)!.hash]).toContain(hashOrRefusal(bytes));
    }),
    fuzzing(3000),
  );
});

test('junk spliced in anywhere never gives a config that was not committed', () => {
  const splice = fc.tuple(fc.nat(), fc.nat(200), fc.uint8Array({ maxLength: 200 }));
  fc.assert(
    fc.property(history, splice, (commits, [position, dropped, junk]) => {
      const bytes = encode(commits);
      const at = position % bytes.length;
      const spliced = Buffer.concat([bytes.subarray(0, at), junk, bytes.subarray(at + dropped)]);
      expect(['refused', ...commits.map(({ hash }) => hash)]).toContain(hashOrRefusal(spliced));
    }),
    runs,
  );
});

test.each([
  ['', 'header'],
  ['holdfast-state 2\n', 'it has format 2, and this release reads format 1'],
  [`${HEADER}["routes","a",{}]\n`, 'before its first commit'],
  [`${HEADER}["routes","a",{}]\ncommit ${'0'.repeat(64)}\n`, 'the checksum on line 3 is wrong'],
  [`${HEADER}["certificates","a",SECRET]\n`, /^line 2 is neither a change nor a commit$/],
])('says what is wrong with %j, and quotes none of it', (text, message) => {
  expect(() => decodeState(Buffer.from(text))).toThrow(message);
});
