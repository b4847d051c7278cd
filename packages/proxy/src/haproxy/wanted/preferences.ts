// Which of a backend's servers get traffic: those that are well, and of those the nearest.
import type { Backend, ProxyFacts } from '@holdfast/config';
import { hostOfServer } from '../program/servers.ts';
import type { Servers } from './servers.ts';

function only(servers: Servers, keeps: (name: string) => boolean): Servers | undefined {
  const byName = new Map([...servers.byName].filter(([name]) => keeps(name)));
  return byName.size > 0 ? { ...servers, byName } : undefined;
}

/**
 * If all fail, the check is as likely to be wrong as they are, and it must not empty the Service.
 * Nor must it leave all traffic to the few that have yet to be checked.
 */
export function healthy(servers: Servers): Servers {
  if (!servers.failing?.length) return servers;
  const failing = new Set(servers.failing);
  const isCredible = Boolean(servers.passing) || 2 * failing.size < servers.byName.size;
  const well = isCredible ? only(servers, (name) => !failing.has(name)) : undefined;
  return well ?? { ...servers, allFail: failing.size === servers.byName.size };
}

export function nearest(
  servers: Servers,
  { topology }: Backend,
  { node, zone }: ProxyFacts,
): Servers {
  if (!topology) return servers;
  const within = (places: typeof topology.zones, own: string | undefined): Servers | undefined => {
    const hosts = new Set(places.find(([place]) => place === own)?.[1]);
    return only(servers, (name) => hosts.has(hostOfServer(name)));
  };
  return within(topology.nodes, node) ?? within(topology.zones, zone) ?? servers;
}
