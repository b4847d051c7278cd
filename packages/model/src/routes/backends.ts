import {
  withLists,
  type Backend,
  type EndpointList,
  type ProxyConfig,
  type Share,
} from '@holdfast/config';

/** A fleet's backends by key, each with the endpoints of its lists as well as its own. */
export function backendsOf(config: ProxyConfig): Map<string, Backend> {
  const lists = new Map<string, EndpointList[]>();
  for (const list of config.table('endpointLists').values())
    lists.set(list.backend, [...(lists.get(list.backend) ?? []), list]);
  return new Map(
    [...config.table('backends')].map(([key, own]) => [key, withLists(own, lists.get(key) ?? [])]),
  );
}

export function percentOf({ weight }: Share, all: readonly Share[]): number {
  const total = all.reduce((sum, one) => sum + one.weight, 0);
  return Number(((100 * weight) / total).toPrecision(4));
}

/** Those that a request without a session can go to. */
export function weighted(shares: readonly Share[]): Share[] {
  return shares.filter(({ weight }) => weight > 0);
}
