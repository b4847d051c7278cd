// Rewrites a tenant's PCRE2 regex so that a limit on its steps is a limit on its time.
//
// The only step that every version of PCRE2's JIT counts is the end of a repeat of one character,
// however many bytes that took. So `(?=[a-z]*$)` reads a whole path for one step, `(?:ab)*` counts
// none of its rounds, and a search begins a new count at each start position. The rewriting closes
// those gaps, and changes neither what matches nor what is captured. STEP is a no-op that counts.
//
//   [a-z]+    becomes  (?:[a-z]{64})*[a-z]{1,64}   a step for every 64 bytes
//   (ab)*     becomes  (?:(ab)STEP)*STEP           a step for every round, and for every way out
//   (a|b)     becomes  (a|b)STEP                   a step for every choice that matches
//   abc       becomes  (?s:.*?)(?:abc)             one count for all start positions
//
// Between two steps PCRE2 can then try each part of the regex at most once. The bytes that it reads
// in doing so are the regex's width, and a wider regex is given fewer steps.
//
// The rewriting is only safe if it splits the regex as PCRE2 does, so whatever syntax it does not
// know is refused. That includes all that can read without counting: back-references and recursion.

const STRIDE = 64;
const STEP = '(?=.?)';
const MAX_STEPS = 100_000;
/** Steps times width: the most bytes that one search can read, which takes some milliseconds. */
const MAX_WORK = 2 ** 24;
/** A wider regex would have too few steps to match even a short text. */
export const MAX_REGEX_WIDTH = 32_768;

const ESCAPE = String.raw`\\(?:[dDsSwWhHvVaefnrt]|x[\dA-Fa-f]{2}|[pP](?:[A-Z]|\{\w+\})|[ -/:-@[-\x60{-~])`;
const MEMBER = String.raw`\[:\^?[a-z]+:\]|${ESCAPE}|\[(?![:.=])|[^\\[\]]`;
/** A `]` that comes first is a member. */
const CLASS = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:${MEMBER})*\]`;
const FLAGS = '[is]*(?:-[is]+)?';
const COUNT = String.raw`\{(?<least>\d+)(?<comma>,(?<most>\d+)?)?\}`;

const TOKEN = new RegExp(
  [
    String.raw`(?<plain>[\w/-]+(?![*+?{]))`,
    String.raw`(?<bare>[|^$]|\\[bBAzZ]|\(\?${FLAGS}\))`,
    String.raw`(?<open>\((?:\?(?:${FLAGS}:|>|<?[=!]|P?<[A-Za-z_]\w*>)|(?![?*])))`,
    String.raw`(?<item>\)|${CLASS}|${ESCAPE}|\{(?!\d+(?:,\d*)?\})|[^\\[{(*+?])` +
      String.raw`(?:(?<repeat>[*+?]|${COUNT})(?<mode>[?+])?)?`,
  ].join('|'),
  'y',
);

export interface BoundedRegex {
  /** To be matched at the start of the text only. It has the groups of the original. */
  readonly source: string;
  /** For PCRE2's match limit. */
  readonly steps: number;
  readonly width: number;
}

interface Piece {
  source: string;
  width: number;
}

interface Group extends Piece {
  hasChoices?: boolean;
}

type Token = Partial<Record<string, string>>;

function hexEscape(byte: string): string {
  return `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`;
}

/** Spells out what stands between `\Q` and `\E`. */
function withoutQuotes(text: string): string {
  return text.replace(
    /\\Q(.*?)(?:\\E|$)|\\./gs,
    (whole, quoted?: string) => quoted?.replace(/./gs, hexEscape) ?? whole,
  );
}

function countsOf({ repeat, least, comma, most }: Token): [least: number, most: number] {
  if (least !== undefined) return [Number(least), Number(comma ? (most ?? Infinity) : least)];
  return [repeat === '+' ? 1 : 0, repeat === '?' ? 1 : Infinity];
}

function repeatedCharacter(source: string, token: Token): Piece {
  const { repeat = '', mode = '' } = token;
  if (!repeat) return { source, width: 1 };
  const [least, most] = countsOf(token);
  if (most !== Infinity) return { source: source + repeat + mode, width: Math.max(most, 1) };
  const lazy = mode === '?' ? mode : '';
  const loop = `(?:${source}{${STRIDE}})*${lazy}${source}{${least},${least + STRIDE - 1}}${lazy}`;
  return { source: mode === '+' ? `(?>${loop})` : loop, width: least + STRIDE };
}

function closedGroup({ source, width, hasChoices }: Group, token: Token): Piece {
  const { repeat, mode = '' } = token;
  if (!repeat) return { source: `${source})${hasChoices ? STEP : ''}`, width: width + 1 };
  const [least, most] = countsOf(token);
  const copies = most === Infinity ? least + 1 : Math.max(most, 1);
  return { source: `(?:${source})${STEP})${repeat}${mode}${STEP}`, width: (width + 2) * copies };
}

/** The regex as a proxy runs it, or else why it cannot, as a clause that does not quote it. */
export function boundedRegex(regex: string): BoundedRegex | { readonly fault: string } {
  // PCRE2 reads bytes, so a repeat after `é` repeats only its second byte.
  const text = withoutQuotes(Buffer.from(regex).toString('latin1'));
  const outerGroups: Group[] = [];
  let group: Group = { source: '', width: 1 };
  for (let offset = 0; offset < text.length; offset = TOKEN.lastIndex) {
    TOKEN.lastIndex = offset;
    const token: Token = TOKEN.exec(text)?.groups ?? {};
    if (token.plain) {
      group.source += token.plain;
      group.width += token.plain.length;
      continue;
    }
    const source = token.open ?? token.bare ?? token.item;
    if (!source) return { fault: `what it has at offset ${offset} is not supported` };
    if (token.open) {
      outerGroups.push(group);
      group = { source, width: 1 };
      continue;
    }
    const parent = source === ')' ? outerGroups.pop() : group;
    if (!parent) return { fault: `the parenthesis at offset ${offset} closes no group` };
    // Newer versions of PCRE2 take `{,3}` for a repeat, and older ones for text.
    const literal = source === '{' ? '\\{' : source;
    const piece = source === ')' ? closedGroup(group, token) : repeatedCharacter(literal, token);
    group = parent;
    group.source += piece.source;
    group.width += piece.width;
    if (source === '|') group.hasChoices = true;
  }
  if (outerGroups.length > 0) return { fault: 'a group is not closed' };
  const { width } = group;
  if (width > MAX_REGEX_WIDTH) return { fault: 'it is too large once its repeats are written out' };
  const ascii = group.source.replace(/[\x80-\xff]/g, hexEscape);
  const isAnchored = /^(?:\(\?i\))?\^/.test(text) && !group.hasChoices;
  return {
    source: `${isAnchored ? '' : '(?s:.*?)'}(?:${ascii})`,
    steps: Math.min(MAX_STEPS, Math.floor(MAX_WORK / width)),
    width,
  };
}
