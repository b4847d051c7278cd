import { ANY_HOST } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import { derive, index, type Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { fleetOfClass } from './classes.ts';
import { ingresses, type Ingress, type IngressRoute } from './ingresses.ts';

function placeKey(fleet: FleetId, { host, path }: IngressRoute): string {
  return [fleet, host, path.type, path.type === 'fallback' ? '' : path.value].join(' ');
}

const claims = derive(ingresses, ({ source, rank, className, routes }, read) => {
  const fleet = fleetOfClass(read, className);
  if (!fleet) return undefined;
  return { source, rank, places: routes.map((route) => placeKey(fleet, route)) };
});

const claimsByPlace = index(
  claims,
  ({ places }) => places,
  ({ rank }) => rank,
);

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
    if (hasHosts && route.host === ANY_HOST && route.path.type === 'fallback') return [];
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
