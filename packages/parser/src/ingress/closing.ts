// What is served in place of an Ingress that is too large, or past its namespace's budget.
import { ANY_HOST, type HostPattern } from '@holdfast/config';
import type { FleetId } from '../contract.ts';
import { coveringPaths, usedByOthers } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import type { Room } from '../translation/index.ts';
import { isCanary } from './annotations.ts';
import { claims } from './conflicts.ts';
import type { Ingress, IngressRoute } from './ingresses.ts';
import { hostKey, wildcardOf } from './owners.ts';

const isNamedByOthers = usedByOthers(
  claims,
  ({ source }) => source.namespace,
  ({ fleet, hosts, hasCatchAll }) =>
    [...hosts, ...(hasCatchAll ? [ANY_HOST] : [])].map((host) => hostKey({ fleet, host })),
);

/** Whether a request for this host could reach a rule of another namespace. */
export function isSharedHost(
  read: Reader,
  fleet: FleetId,
  namespace: string,
  name: HostPattern,
): boolean {
  return [ANY_HOST, wildcardOf(name), name].some((host) =>
    isNamedByOthers(read, { place: hostKey({ fleet, host }), namespace }),
  );
}

function byHost(routes: readonly IngressRoute[]): Map<HostPattern, IngressRoute[]> {
  const groups = new Map<HostPattern, IngressRoute[]>();
  for (const route of routes)
    if (!groups.get(route.host)?.push(route)) groups.set(route.host, [route]);
  return groups;
}

const isFallback = ({ path }: IngressRoute): boolean => path.type === 'fallback';

/** At most `most` of one host's routes, moved to where they take the requests of all of them. */
function merged(routes: readonly IngressRoute[], most: number): IngressRoute[] {
  // A default backend stays one if there is room, since `/` would outrank others.
  const kept = most > 1 || routes.length === 1 ? routes.filter(isFallback) : [];
  const others = routes.filter((route) => !kept.includes(route));
  const paths = coveringPaths(
    others.map(({ path }) => path),
    most - kept.length,
  );
  const moved = others.flatMap(({ section, host, backend }, at) =>
    paths[at] ? { section, host, path: paths[at], backend } : [],
  );
  return [...moved, ...kept];
}

/** A canary has no routes of its own to close. */
export function closedIngress(
  ingress: Ingress,
  room: Room,
  { isShared, hasAliases }: Record<'isShared' | 'hasAliases', (host: HostPattern) => boolean>,
): { closed: Ingress; isWhole: boolean } {
  const covers = byHost(ingress.covers ?? []);
  const groups = byHost(isCanary(ingress.annotations) ? [] : ingress.routes);
  let isWhole = true;
  const routes = [...groups].flatMap(([host, own]) => {
    if (isShared(host)) {
      const rest = own.slice(room.asWritten);
      isWhole &&= rest.length === 0 || (room.keepsRest === true && !hasAliases(host));
      return [
        ...own.slice(0, room.asWritten),
        ...(room.keepsRest ? rest.map((route) => ({ ...route, skipsAliases: true })) : []),
      ];
    }
    const ofAllPaths = covers.get(host);
    return merged(ofAllPaths ? [...ofAllPaths, ...own.filter(isFallback)] : own, room.merged);
  });
  const guarded = ingress.annotations !== undefined;
  const closed = {
    ...ingress,
    annotations: undefined,
    routes: routes.map((route) => ({ ...route, backend: undefined, guarded })),
  };
  return { closed, isWhole };
}
