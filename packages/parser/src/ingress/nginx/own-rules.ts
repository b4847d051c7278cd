// A proxy tries the longest regex first, so to shorten a guest's regex may change its order among the
// rules of its own namespace. An open `/api` would then take the requests of a protected `/api/admin`.
import { plainStart } from '../../core/index.ts';
import { derive, index, memo, type Reader } from '../../engine/index.ts';
import { isCanary } from '../annotations.ts';
import { fleetOfClass } from '../classes.ts';
import { ingresses, type Ingress } from '../ingresses.ts';
import { hostKey, isGuest, type FleetHost } from '../owners.ts';
import { withoutReserved } from '../reservations.ts';
import { annotationsOf } from './annotations.ts';
import { matching } from './matches.ts';
import { keysOfRegexes, regexesOf, rivalOf, usesRegexes } from './rivals.ts';

/** Each of a guest's regexes is compared with so many of its namespace's, the oldest first. */
const MOST_RULES = 256;

interface OwnRule extends Pick<Ingress, 'source' | 'rank'> {
  /** That of its regex, as written. */
  readonly length: number;
  /** In lower case. */
  readonly start: string;
  readonly keys: readonly string[];
}

interface Guest extends FleetHost {
  readonly namespace: string;
}

const guestKey = (guest: Guest): string => `${hostKey(guest)} ${guest.namespace}`;

const regexRules = derive(ingresses, (ingress, read) => {
  const { source, rank, className, routes, annotations } = withoutReserved(read.options, ingress);
  const fleet = !isCanary(annotations) && fleetOfClass(read, className);
  if (!fleet) return undefined;
  const { namespace } = source;
  const byGuest = new Map<string, OwnRule[]>();
  for (const route of routes) {
    const guest = { fleet, host: route.host, namespace };
    const own = byGuest.get(guestKey(guest)) ?? [];
    const isRewritable = isGuest(read, guest, namespace) && usesRegexes(read, guest, namespace);
    if (!isRewritable || own.length >= MOST_RULES) continue;
    const { values } = annotationsOf(ingress);
    const regexes = regexesOf(matching(values, route, true).matches);
    const keys = keysOfRegexes(values, route, regexes);
    for (const regex of regexes)
      own.push({
        source,
        rank,
        keys,
        length: regex.length,
        start: plainStart(regex).toLowerCase(),
      });
    byGuest.set(guestKey(guest), own);
  }
  return byGuest.size > 0 ? { rank, byGuest } : undefined;
});

const rulesByGuest = index(
  regexRules,
  ({ byGuest }) => byGuest.keys(),
  ({ rank }) => rank,
);

const rulesOf = memo(guestKey, (read, guest: Guest): OwnRule[] =>
  read
    .list(rulesByGuest, guestKey(guest))
    .slice(0, MOST_RULES)
    .flatMap(({ byGuest }) => byGuest.get(guestKey(guest)) ?? [])
    .slice(0, MOST_RULES),
);

/**
 * The least length that keeps a guest's rule ahead of the broader regexes of its namespace that it is
 * ahead of as written. Of those, each that has to be shortened too takes a place after the ones that need not.
 */
export function lengthToStayAhead(read: Reader, guest: Guest, written: string): number {
  const start = plainStart(written).toLowerCase();
  const broader = rulesOf(read, guest).filter(
    (rule) => rule.length < written.length && rule.start !== start && start.startsWith(rule.start),
  );
  const kept = broader.filter(
    (rule) => rule.length <= (rivalOf(read, guest, rule, rule.keys)?.length ?? Infinity),
  );
  return Math.max(0, ...kept.map(({ length }) => length)) + broader.length - kept.length + 1;
}
