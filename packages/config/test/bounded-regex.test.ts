import fc from 'fast-check';
import { boundedRegex } from '../src/index.ts';

test('the bounded form matches and captures what the original does', () => {
  const atom = fc.constantFrom('a', 'b', '.', '[ab]', '[^b]', String.raw`\w`, '(?:ab)', '(a|b)');
  const repeat = fc.constantFrom('', '?', '*', '+', '*?', '+?', '{2}', '{3,}', '{70,}?', '{1,70}');
  const group = fc.constantFrom('(', '(?:', '(?=', '(?!');
  const item = fc.tuple(group, atom, repeat).map((parts) => `${parts.join('')})`);
  const regex = fc
    .tuple(fc.constantFrom('', '^', '^b|'), item, item, fc.constantFrom('', '$', 'b'))
    .map((parts) => parts.join(''));
  const run = fc.tuple(fc.constantFrom('a', 'b'), fc.constantFrom(0, 1, 3, 63, 64, 65, 128, 131));
  const text = fc
    .array(run, { maxLength: 3 })
    .map((runs) => runs.map(([letter, times]) => letter.repeat(times)).join(''));
  fc.assert(
    fc.property(regex, text, (source, subject) => {
      const bounded = boundedRegex(`${source}(.*)`);
      if ('fault' in bounded) throw new Error(bounded.fault);
      const groupsOf = (pattern: string) => new RegExp(pattern).exec(subject)?.slice(1);
      const forJavaScript = `^${bounded.source.replace('(?s:', '(?:')}`;
      expect(groupsOf(forJavaScript)).toEqual(groupsOf(`${source}(.*)`));
    }),
    { seed: 16, numRuns: 1000 },
  );
});

test.each(
  String.raw`(a)\1 (?R) (?(1)a) (*ACCEPT) (?x)a (?#a)* [\E]a]* [[:<:]]* [] a** \X ( )`.split(' '),
)('%s has no bounded form', (source) =>
  expect(boundedRegex(source)).toEqual({ fault: expect.any(String) }),
);

test.each([
  ['^[]*]*', '(?:^(?:[]*]{64})*[]*]{0,63})'],
  ['^a{,3}', String.raw`(?:^a\{,3})`],
  ['^é?', String.raw`(?:^\xc3\xa9?)`],
  [String.raw`^\Q(*\E?\\Q`, String.raw`(?:^\x28\x2a?\\Q)`],
  ['^a++', '(?:^(?>(?:a{64})*a{1,64}))'],
])('%s is read as PCRE2 reads it', (regex, source) => {
  expect(boundedRegex(regex)).toMatchObject({ source });
});
