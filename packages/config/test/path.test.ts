import fc from 'fast-check';
import { comparablePath, literalStart, normalisePath } from '../src/index.ts';

const LENIENT = { mergeSlashes: false, refuseAmbiguousSlashes: false };

test.each([
  ['/%61dmin/%7Euser', '/admin/~user'],
  ['//a///b/', '/a/b/'],
  ['/a/./b/../c', '/a/c'],
  ['/a/%2e%2E/admin', '/admin'],
  ['/../../a', '/a'],
  ['/a/b/..', '/a/'],
  ['/a/..b/...', '/a/..b/...'],
  ['/a%2fb%20c', '/a%2fb%20c'],
  ['/%252e%252e/a', '/%252e%252e/a'],
])('%s is matched as %s', (path, normal) => {
  expect(normalisePath(path)).toBe(normal);
});

test.each(['', 'a', '/a b', '/é', '/a?b', '/a#b', '/100%', '/%%32%65'])('%j is no path', (path) => {
  expect(normalisePath(path, LENIENT)).toBeUndefined();
});

test.each(['/%2fadmin', '/x/..%2fadmin', '/x/%2e%2e%2Fadmin', '/a%2f/b', '/a%2f..', '/a%2f%2fb'])(
  '%s is refused unless the fleet allows it',
  (path) => {
    expect(normalisePath(path)).toBeUndefined();
    expect(normalisePath(path, LENIENT)).toMatch(/%2f/i);
  },
);

test('slashes stay when merging is off', () => {
  expect(normalisePath('//a//b', LENIENT)).toBe('//a//b');
});

test('escapes are compared in upper case, and nothing else is', () => {
  expect(comparablePath('/caf%c3%a9/ab')).toBe('/caf%C3%A9/ab');
});

const paths = fc
  .string({ unit: fc.constantFrom('/', '/', '.', '..', 'a', '%2e', '%2f', '%25', '%61', '2e') })
  .map((rest) => `/${rest}`);

test('a backend that decodes and normalises once more finds nothing left to remove', () => {
  const property = fc.property(paths, (path) => {
    const normal = normalisePath(path);
    fc.pre(normal !== undefined);
    expect(normalisePath(normal)).toBe(normal);
    expect(decodeURIComponent(normal)).not.toMatch(/\/\/|\/\.\.?(\/|$)/);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('dot segments are removed as the URL standard removes them', () => {
  const property = fc.property(paths, (path) => {
    const { pathname } = new URL(`http://host${path}`);
    expect(normalisePath(path, LENIENT)).toBe(
      pathname.replaceAll('%2e', '.').replaceAll('%61', 'a'),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ['/api/[a-', '/api/'],
  [String.raw`^/a\.b/(`, '/a.b/'],
  ['/abc?(', '/ab'],
  ['(', ''],
])('the literal start of %s is "%s"', (source, start) => {
  expect(literalStart(source)).toBe(start);
});
