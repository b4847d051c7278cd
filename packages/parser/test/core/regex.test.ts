import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { regexFault } from '../../src/core/regex.ts';

test.each([
  '/api/v[0-9]+/.*',
  String.raw`^/(?:a|b)\.json$`,
  String.raw`/[\w.-]{1,63}?/\d{4}`,
  '/(?!admin)[^/]+',
  String.raw`\x41\b[.]`,
  '',
])('accepts %s', (source) => {
  expect(regexFault(source)).toBeUndefined();
});

test.each([
  ['an unclosed bracket', '/a['],
  ['a way out of the anchors around it', 'a)|(b'],
  ['flags', '(?i)a'],
  ['look-behind', '(?<=a+)b'],
  ['a back-reference', String.raw`(a)\1`],
  ['a named group', '(?<n>a)'],
  ['a possessive repeat', 'a++'],
  ['a PCRE verb', '(*ACCEPT)'],
  ['a POSIX class', '[[:alpha:]]'],
  ['an empty class', '[]a]'],
  ['a range from a shorthand', String.raw`[\w-.]`],
  ['a PCRE anchor', String.raw`\Aa`],
  ['an open lower bound', 'a{,3}'],
  ['a huge repeat', 'a{5000}'],
  ['repeats that multiply', '((a{9}){900}){900}'],
  ['repeats whose work cannot be bounded', '(?:[a-z]{1000}){20}'],
  ['a line break', 'a\nb'],
])('refuses %s', (_, source) => {
  expect(regexFault(source)).toEqual(expect.any(String));
});

test('PCRE2 and JavaScript agree on whatever is accepted', () => {
  const pieces = String.raw`a b - : . ^ $ | ( ) (?: (?= (?! [ [^ ] * + ? {2} {1,} { } \d \w \S \b \. \- \h \x61 1`;
  const regexes = fc
    .sample(fc.array(fc.constantFrom(...pieces.split(' ')), { minLength: 1, maxLength: 7 }), {
      seed: 4,
      numRuns: 1500,
    })
    .map((parts) => parts.join(''))
    .filter((source) => regexFault(source) === undefined);
  const subjects = [
    '',
    'a',
    'b',
    'aa',
    'ab',
    'ba1',
    '-',
    'a-b',
    '.',
    ':',
    ']',
    '}',
    '1 1',
    'h',
    '^',
  ];
  expect(regexes.length).toBeGreaterThan(200);
  for (const source of regexes) {
    const grep = spawnSync('grep', ['-P', '--', source], {
      input: `${subjects.join('\n')}\n`,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, LC_ALL: 'C' },
    });
    expect([source, grep.stderr, grep.stdout.split('\n').slice(0, -1)]).toEqual([
      source,
      '',
      subjects.filter((subject) => new RegExp(source).test(subject)),
    ]);
  }
});
