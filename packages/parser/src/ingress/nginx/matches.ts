// Paths as ingress-nginx reads them on a host where any of them is a regex.
import { lineText, literalStart, type Match } from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import { quote, regexFault } from '../../core/index.ts';
import { writtenPath, type IngressRoute } from '../ingresses.ts';
import { matchesFor, REGEX_SYNTAX } from '../paths.ts';
import type { Values } from './table/index.ts';

export interface Matching {
  readonly matches: Match[];
  /** What `$1` refers to. */
  readonly regex: string | undefined;
  /** An error closes the route. */
  readonly flaw: Problem | undefined;
}

function rewrites(values: Values, route: IngressRoute): boolean {
  const target = values['rewrite-target'];
  return target !== undefined && target.written !== writtenPath(route);
}

export function isRegexPath(values: Values, route: IngressRoute): boolean {
  return values['use-regex'] === true || rewrites(values, route);
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Cut so that it fits in a match, however much of it must be escaped. */
export function beginning(text: string): string {
  return `^${escapeRegex(text.slice(0, 2000))}`;
}

/** A regex that is tried in the turn of one with this length. */
export function rankedMatch(value: string, rankedLength = value.length): Match {
  const rank = rankedLength !== value.length && { rankedLength };
  return { path: { type: 'regex', value, ignoreCase: true, ...rank } };
}

function regexMatches(...regexes: string[]): Match[] {
  return regexes.map((value) => rankedMatch(value));
}

const COMPARED_BYTES = 256;

/** Goes before a rank. Of two regexes of one length, nginx tries the one that sorts last first. */
export function regexTurn([first]: readonly Match[]): string {
  if (first?.path.type !== 'regex') return '';
  const bytes = Buffer.from(first.path.value).subarray(0, COMPARED_BYTES);
  return Buffer.from(bytes.map((byte) => 0xff - byte)).toString('hex');
}

/** It takes what it may have been meant for, which must not reach a broader route. */
function broken(route: IngressRoute, fault: string): Matching {
  const written = writtenPath(route);
  const start = literalStart(written);
  const guesses = [start.length > 1 ? beginning(start) : '^/$'];
  // PCRE2 may well take it. If not, the proxy makes the same guess.
  if (lineText.validate(`^${written}`)) guesses.push(`^${written}`);
  const flaw: Problem = {
    severity: 'error',
    reason: 'InvalidPath',
    field: `spec.${route.section}.path`,
    message: `${quote(written)} cannot be used as a regex: ${fault}`,
    fix: 'Use syntax that PCRE2 and JavaScript read alike, without large repeats.',
  };
  return { matches: regexMatches(...guesses), regex: undefined, flaw };
}

export function matching(values: Values, route: IngressRoute, regexHost: boolean): Matching {
  const { path, flaw } = route;
  const plain = { matches: matchesFor(path), regex: undefined, flaw };
  if (!regexHost || path.type === 'fallback') return plain;

  const own = isRegexPath(values, route);
  const regex = `^${writtenPath(route)}`;
  // Requests have a space percent-encoded.
  const value = regex.replaceAll(' ', '%20');
  const fault = regexFault(regex) ?? (value === regex ? undefined : regexFault(value));
  if (fault && own) return broken(route, fault);
  // A neighbour's path that is no regex stays the text that it was, normalised as requests are.
  const isText = !own && !flaw && !/[.+{]|\/$/.test(regex);
  if (fault || isText) {
    const texts = plain.matches.flatMap((each) => ('value' in each.path ? each.path.value : []));
    // `/a/$b` may be meant as text and `/(a|b)` as a pattern, and neither must lose its protections.
    const patterns = !fault && REGEX_SYNTAX.test(writtenPath(route)) ? [value] : [];
    return {
      ...plain,
      matches: regexMatches(...texts.map(beginning), ...patterns),
      regex: patterns[0],
    };
  }
  return { matches: regexMatches(value), regex: value, flaw: undefined };
}
