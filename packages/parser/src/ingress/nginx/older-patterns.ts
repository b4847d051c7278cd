// An older regex may be more specific than a guest's, though its plain start is shorter:
//
//   older    ^/api/v[0-9]+/me          its plain start is /api/v
//   guest    ^/api/v1(/|$)(.*)         is longer, and so is tried first
//   served   ^(?!/api/v[0-9]+/me)/api/v1(/|$)(.*)
//
// Whether two regexes overlap is hard to tell. The lookahead changes nothing if they do not.
import { plainStart } from '../../core/index.ts';
import { derive, index, memo, type Reader } from '../../engine/index.ts';
import { isCanary } from '../annotations.ts';
import { fleetOfClass } from '../classes.ts';
import { ingresses, type Ingress } from '../ingresses.ts';
import { hostKey, type FleetHost } from '../owners.ts';
import { withoutReserved } from '../reservations.ts';
import { annotationsOf } from './annotations.ts';
import { matching } from './matches.ts';
import { asText, hasGuests, usesRegexes } from './rivals.ts';

/** Each of a guest's regexes is compared with so many of a host's, the oldest first. */
const MOST_PATTERNS = 256;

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

const patterns = derive(ingresses, (ingress, read) => {
  const { source, rank, className, routes, annotations } = withoutReserved(read.options, ingress);
  const fleet = !isCanary(annotations) && fleetOfClass(read, className);
  if (!fleet) return undefined;
  const byHost = new Map<string, Pattern[]>();
  for (const route of routes) {
    const target = { fleet, host: route.host };
    if (!hasGuests(read, target) || !usesRegexes(read, target, source.namespace)) continue;
    const { values } = annotationsOf(ingress);
    if (asText(values, route)) continue;
    const own = byHost.get(hostKey(target)) ?? [];
    const { regex } = own.length < MOST_PATTERNS ? matching(values, route, true) : {};
    if (!regex) continue;
    const [start, fixed] = [plainStart(regex).toLowerCase(), regex.match(FIXED_PIECE)?.length ?? 0];
    own.push({ namespace: source.namespace, rank, regex, start, fixed });
    byHost.set(hostKey(target), own);
  }
  return byHost.size > 0 ? { rank, byHost } : undefined;
});

const patternsByHost = index(
  patterns,
  ({ byHost }) => byHost.keys(),
  ({ rank }) => rank,
);

const patternsOn = memo(hostKey, (read, target: FleetHost): Pattern[] =>
  read
    .list(patternsByHost, hostKey(target))
    .slice(0, MOST_PATTERNS)
    .flatMap(({ byHost }) => byHost.get(hostKey(target)) ?? [])
    .slice(0, MOST_PATTERNS),
);

/** Other namespaces' older regexes that spell out as much as the plain start of a guest's. */
export function olderToSpare(
  read: Reader,
  target: FleetHost,
  { source, rank }: Ingress,
  regex: string,
): string[] {
  const start = plainStart(regex).toLowerCase();
  return patternsOn(read, target)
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
