// A proxy tries the longest regex first, so to rewrite a guest's regex may change its order among the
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
import { asText, regexesOf, usesRegexes, type TextPath } from './rivals.ts';

/** Each of a guest's regexes is compared with so many of its namespace's, the oldest first. */
const MOST_RULES = 256;

export interface OwnRule extends Pick<Ingress, 'source' | 'rank'> {
  /** As written. */
  readonly regex: string;
  /** In lower case. */
  readonly start: string;
  readonly text: TextPath | undefined;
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
    const text = asText(values, route);
    for (const regex of regexesOf(matching(values, route, true).matches))
      own.push({ source, rank, regex, start: plainStart(regex).toLowerCase(), text });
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

/** The rules of a guest's namespace that begin under one of its regexes, and as written are tried before it. */
export function narrowerThan(
  read: Reader,
  target: FleetHost,
  namespace: string,
  regex: string,
): OwnRule[] {
  const start = plainStart(regex).toLowerCase();
  return rulesOf(read, { ...target, namespace }).filter(
    (rule) =>
      rule.regex.length > regex.length &&
      rule.start.length > start.length &&
      rule.start.startsWith(start),
  );
}
