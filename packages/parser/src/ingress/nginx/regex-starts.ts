// How the paths that a regex matches may begin, past its plain start.
const PLAIN = String.raw`(?<plain>[\w/~%@:,;=&-]|\\[./-])`;
const WORDS = String.raw`\((?:\?:)?(?<words>[\w/|-]+)\)`;
const SET = String.raw`\[(?<set>[\w-]+)\]|\\d`;
/** A piece that must be there. One that repeats is followed for one round. */
const PIECE = new RegExp(String.raw`(?:${PLAIN}|${WORDS}|${SET})(?![*?{])\+?`, 'gy');

const SET_MEMBERS = Array.from('0123456789abcdefghijklmnopqrstuvwxyz_-');
/** Each becomes a key of an index. */
const MOST_STARTS = 64;

function choicesOf({ plain, words, set = '0-9' }: Partial<Record<string, string>>): string[] {
  if (plain) return [plain.slice(-1)];
  if (words) return words.split('|');
  const ranges = [...set.toLowerCase().matchAll(/(.)(?:-(.))?/g)];
  return SET_MEMBERS.filter((member) =>
    ranges.some(([, first = '', last = first]) => first <= member && member <= last),
  );
}

/** `^/v[12]/a` has `/v1`, `/v2`, `/v1/`, `/v2/`, `/v1/a` and `/v2/a`. The longer ones may be left out. */
export function furtherStarts(regex: string): string[] {
  const starts: string[] = [];
  let texts = [''];
  for (const { groups = {} } of regex.replace(/^\^/, '').matchAll(PIECE)) {
    const choices = choicesOf(groups);
    const isPlainStart = starts.length === 0 && groups.plain;
    for (const text of isPlainStart ? [] : texts)
      for (const choice of choices)
        for (let length = 1; length <= choice.length; length++)
          if (starts.push(text + choice.slice(0, length)) === MOST_STARTS) return starts;
    texts = texts.flatMap((text) => choices.map((choice) => text + choice));
    if (texts.length > MOST_STARTS) break;
  }
  return starts;
}
