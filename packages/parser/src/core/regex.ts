// HAProxy runs a tenant's regex with PCRE2 and `holdfast explain` with JavaScript, so only the
// syntax that both read alike is let in.
import { boundedRegex, literalStart, MAX_REGEX_WIDTH } from '@holdfast/config';

const MAX_DEPTH = 32;
const MAX_REPEAT = 1000;
/** PCRE2 copies a group for each counted repeat, and gives up at 64 KiB of compiled code. */
const MAX_SIZE = 30_000;
/** A gRPC match joins two regexes into one, and anchors go around them. */
const MAX_WIDTH = MAX_REGEX_WIDTH / 3;
const SIZE = { atom: 6, group: 12, class: 40 };

const ESCAPE = String.raw`\\(?:[tnrf]|x[0-7][0-9A-Fa-f]|[^0-9A-Za-z])`;
const SHORTHAND = String.raw`\\[dDsSwW]`;
const MEMBER = String.raw`(?:${ESCAPE}|[^\\[\]])`;
/** A shorthand cannot end a range, and PCRE2 takes `[:a:]`, `[.a.]` and `[=a=]` for POSIX's. */
const CLASS = String.raw`\[(?!(?<posix>[:.=])[^\]]*\k<posix>\]|\^\])(?:${SHORTHAND}(?!-[^\]])|${MEMBER}(?!-${SHORTHAND}))+\]`;

const TOKEN = new RegExp(
  [
    String.raw`(?<plain>[\w/-]+)`,
    String.raw`(?<open>\((?:\?[:=!]|(?![?*])))`,
    String.raw`(?<close>\))`,
    String.raw`(?<repeat>(?:[*+?]|\{(?<least>\d+)(?:,(?<most>\d*))?\})\??)(?![*+?{])`,
    `(?<set>${CLASS})`,
    String.raw`${SHORTHAND}|\\[bB]|${ESCAPE}|[^\\[{(*+?]`,
  ].join('|'),
  'y',
);

function portabilityFault(source: string): string | undefined {
  const outerSizes: number[] = [];
  let size = 0;
  let lastGroup = 0;
  for (let offset = 0; offset < source.length; offset = TOKEN.lastIndex) {
    TOKEN.lastIndex = offset;
    const { plain, open, close, repeat, least, most, set } = TOKEN.exec(source)?.groups ?? {};
    if (TOKEN.lastIndex === 0) {
      return `${JSON.stringify(source.slice(offset, offset + 8))} at offset ${offset} is not supported`;
    }
    const repeated = lastGroup;
    lastGroup = 0;
    if (open) {
      if (outerSizes.push(size) > MAX_DEPTH) return `it nests more than ${MAX_DEPTH} groups`;
      size = 0;
    } else if (close) {
      lastGroup = size + SIZE.group;
      size = (outerSizes.pop() ?? 0) + lastGroup;
    } else if (repeat) {
      const times = Math.max(Number(least ?? 0), Number(most ?? 0));
      if (times > MAX_REPEAT) return `it repeats more than ${MAX_REPEAT} times`;
      size += SIZE.atom + repeated * times;
    } else {
      size += set ? SIZE.class : SIZE.atom * (plain?.length ?? 1);
    }
  }
  return size > MAX_SIZE ? 'it is too large once its repeats are written out' : undefined;
}

function workFault(source: string): string | undefined {
  const bounded = boundedRegex(source);
  if ('fault' in bounded) return bounded.fault;
  if (bounded.width <= MAX_WIDTH) return undefined;
  return 'its repeats are so many or so long that its work for a request cannot be bounded';
}

/** Why a regex cannot be used, as a clause; undefined when it can. */
export function regexFault(source: string): string | undefined {
  if (source.length > 1024) return 'it is longer than 1024 characters';
  if (/[^\x20-\x7e]/.test(source)) return 'it has a character that is not printable ASCII';
  try {
    new RegExp(source);
  } catch (error) {
    return (error as SyntaxError).message.replace(/^.*: /, '').toLowerCase();
  }
  return portabilityFault(source) ?? workFault(source);
}

/** What every path that a regex matches begins with. `^/a|/b` is anchored only in its first half. */
export function plainStart(regex: string): string {
  let depth = 0;
  for (const [token] of regex.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|[()|]/g)) {
    if (token === '|' && depth <= 0) return '/';
    depth += Number(token === '(') - Number(token === ')');
  }
  return literalStart(regex) || '/';
}
