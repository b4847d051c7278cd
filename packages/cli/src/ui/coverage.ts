// Which fleets' requests are counted. For any other, a route with no count may well have traffic.
import type { FleetId } from '@holdfast/parser';

export interface ProxyCounts {
  /** Not known for an address from a flag. */
  readonly fleet?: FleetId | undefined;
  /** The `trafficKey` of each object that it has had a request for. Left out if it cannot be read. */
  readonly keys?: readonly string[] | undefined;
}

/**
 * The fleets of which no proxy is read. A proxy does not say which fleet it is in, so one that a
 * flag names is placed by the objects that it has counted. Until it has counted any, it may be in
 * any fleet, but so may another such proxy that cannot be read.
 */
export function uncountedFleets(
  fleetsByKey: ReadonlyMap<string, ReadonlySet<FleetId>>,
  proxies: readonly ProxyCounts[],
): FleetId[] {
  const fleetOf = ({ fleet, keys = [] }: ProxyCounts): FleetId | undefined =>
    fleet ??
    keys.map((key) => [...(fleetsByKey.get(key) ?? [])]).find(({ length }) => length === 1)?.[0];
  const placed = proxies.map((proxy) => ({ fleet: fleetOf(proxy), isRead: !!proxy.keys }));
  const unplaced = placed.filter(({ fleet }) => fleet === undefined);
  if (unplaced.length > 0 && unplaced.every(({ isRead }) => isRead)) return [];
  const all = new Set([...fleetsByKey.values()].flatMap((fleets) => [...fleets]));
  return [...all].filter((fleet) => !placed.some((one) => one.isRead && one.fleet === fleet));
}
