import { ANY_HOST } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import { derive, index, type Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { isCanary, otherNames } from './annotations.ts';
import { fleetOfClass, isAdopted } from './classes.ts';
import {
  hostsOf,
  ingresses,
  isCatchAll,
  routesWhenAdopted,
  type Ingress,
  type IngressRoute,
} from './ingresses.ts';
import { mayUseHost, withoutReserved } from './reservations.ts';

type Place = Pick<IngressRoute, 'host' | 'path' | 'written' | 'flaw'>;

export function placeKey(fleet: FleetId, { host, path, written, flaw }: Place): string {
  const value = path.type === 'fallback' ? '' : path.value;
  // What is no valid path may be a regex, of which `value` is only the start.
  return [fleet, host, path.type, flaw?.severity === 'error' ? written : value].join(' ');
}

/** The hosts that each Ingress names, and the places that it has rules for. */
export const claims = derive(ingresses, (written, read) => {
  const fleet = fleetOfClass(read, written.className);
  if (!fleet) return undefined;
  const ingress = withoutReserved(read.options, written);
  const { source, rank, routes, bareHosts, tls, annotations } = ingress;
  const routed = hostsOf(ingress);
  const others = otherNames(annotations, routed).filter((name) =>
    mayUseHost(read.options, source.namespace, name),
  );
  const hosts = [...routed, ...bareHosts, ...tls.flatMap((block) => block.hosts), ...others];
  const served = isAdopted(read, fleet) ? routesWhenAdopted(ingress) : routes;
  const places = isCanary(annotations) ? [] : served.map((route) => placeKey(fleet, route));
  return { source, rank, fleet, hosts, places, hasCatchAll: routes.some(isCatchAll) };
});

const claimsByPlace = index(
  claims,
  ({ places }) => places,
  ({ rank }) => rank,
);

/** The oldest Ingress that has this host and path. */
export function holderOf(
  read: Reader,
  fleet: FleetId,
  place: Place,
): Pick<Ingress, 'source' | 'rank'> | undefined {
  return read.first(claimsByPlace, placeKey(fleet, place));
}

function conflict(route: IngressRoute, winner: string): Problem {
  const hosts = route.host === ANY_HOST ? 'all hosts' : route.host;
  const what = route.path.type === 'fallback' ? 'a default backend' : 'the same path';
  return {
    severity: 'error',
    reason: 'PathConflict',
    field: `spec.${route.section}`,
    message: `${winner} has ${what} for ${hosts}, and takes its requests`,
    fix: 'Remove or change one of the two.',
  };
}

/**
 * Tells an Ingress which of its routes never get a request. Such routes stay in the config, behind
 * the winner by rank, so that they take over in the same instant as it goes.
 */
export function findConflicts(read: Reader, fleet: FleetId, ingress: Ingress): Problem[] {
  const hasHosts = ingress.routes.some(({ host }) => host !== ANY_HOST);
  const own = new Map<string, IngressRoute>();
  return ingress.routes.flatMap((route) => {
    // Any number of Ingresses with hosts may each have a default backend.
    if (hasHosts && isCatchAll(route)) return [];
    const place = placeKey(fleet, route);
    const winner = read.first(claimsByPlace, place);
    if (winner && winner.rank !== ingress.rank) {
      return conflict(route, `the older Ingress ${objectKey(winner.source)}`);
    }
    const earlier = own.get(place);
    if (earlier) return conflict(route, `spec.${earlier.section}`);
    own.set(place, route);
    return [];
  });
}
