// An older regex may be more specific than a guest's, though its plain start is shorter:
//
//   older    ^/api/v[0-9]+/me          its plain start is /api/v
//   guest    ^/api/v1(/|$)(.*)         is longer, and so is tried first
//   served   ^(?!/api/v[0-9]+/me)/api/v1(/|$)(.*)
//
// Whether two regexes overlap is hard to tell. The lookahead changes nothing if they do not.
import { plainStart } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import type { Ingress } from '../ingresses.ts';
import { hostKey, type FleetHost } from '../owners.ts';
import { annotationsOf } from './annotations.ts';
import { matching } from './matches.ts';
import { oldestRules } from './oldest-rules.ts';
import { asText, hasGuests, usesRegexes } from './rivals.ts';

/** A regex that has no form as plain text. */
interface Pattern extends Pick<Ingress, 'rank'> {
  readonly namespace: string;
  readonly regex: string;
  /** In lower case. */
  readonly start: string;
  /** How many characters it spells out, where a group or a class counts as one. */
  readonly fixed: number;
}

const FIXED_PIECE = /\[(?:\\.|[^\]\\])*\]|\([^)]*\)|\\.|[\w/~-]/g;

const patternsOn = oldestRules(hostKey, (read, target, ingress, route): Pattern[] => {
  const { source, rank } = ingress;
  if (!hasGuests(read, target) || !usesRegexes(read, target, source.namespace)) return [];
  const { values } = annotationsOf(ingress);
  const { regex } = asText(values, route) ? {} : matching(values, route, true);
  if (!regex) return [];
  const [start, fixed] = [plainStart(regex).toLowerCase(), regex.match(FIXED_PIECE)?.length ?? 0];
  return [{ namespace: source.namespace, rank, regex, start, fixed }];
});

/** Other namespaces' older regexes that spell out as much as the plain start of a guest's. */
export function olderToSpare(
  read: Reader,
  target: FleetHost,
  { source, rank }: Ingress,
  regex: string,
): string[] {
  const start = plainStart(regex).toLowerCase();
  return patternsOn(read, hostKey(target))
    .filter(
      (older) =>
        older.rank < rank &&
        older.namespace !== source.namespace &&
        older.start.length < start.length &&
        older.fixed >= start.length &&
        start.startsWith(older.start),
    )
    .map((older) => older.regex);
}

/** A regex without the requests of some others, unless they are all tried before it. */
export function sparing(regex: string, others: readonly string[]): string {
  if (others.every(({ length }) => length > regex.length)) return regex;
  return `^(?!${others.map((other) => other.slice(1)).join('|')})${regex.slice(1)}`;
}
