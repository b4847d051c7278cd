// Lists the oldest rules that share a key. The limit bounds the work of comparing a regex with them.
import { derive, index, memo, type Reader } from '../../engine/index.ts';
import { isCanary } from '../annotations.ts';
import { fleetOfClass } from '../classes.ts';
import { ingresses, type Ingress, type IngressRoute } from '../ingresses.ts';
import type { FleetHost } from '../owners.ts';
import { withoutReserved } from '../reservations.ts';

const MOST_RULES = 256;

/** `keyOf` says where a route is listed, and `describe` what is listed for it, if anything. */
export function oldestRules<T>(
  keyOf: (target: FleetHost, ingress: Ingress) => string,
  describe: (read: Reader, target: FleetHost, ingress: Ingress, route: IngressRoute) => T[],
): (read: Reader, key: string) => T[] {
  const described = derive(ingresses, (ingress, read) => {
    const { rank, className, routes, annotations } = withoutReserved(read.options, ingress);
    const fleet = !isCanary(annotations) && fleetOfClass(read, className);
    if (!fleet) return undefined;
    const byKey = new Map<string, T[]>();
    for (const route of routes) {
      const target = { fleet, host: route.host };
      const key = keyOf(target, ingress);
      const own = byKey.get(key) ?? [];
      if (own.length < MOST_RULES) own.push(...describe(read, target, ingress, route));
      if (own.length > 0) byKey.set(key, own);
    }
    return byKey.size > 0 ? { rank, byKey } : undefined;
  });
  const listed = index(
    described,
    ({ byKey }) => byKey.keys(),
    ({ rank }) => rank,
  );
  return memo(String, (read, key: string): T[] =>
    read
      .list(listed, key)
      .slice(0, MOST_RULES)
      .flatMap(({ byKey }) => byKey.get(key) ?? [])
      .slice(0, MOST_RULES),
  );
}
