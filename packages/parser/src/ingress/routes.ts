import type { HostPattern } from '@holdfast/config';
import { partRank, plainBackend } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { policiesWithin } from '../route-policy/attachment.ts';
import {
  MOST_ROOM,
  translator,
  type FleetWriter,
  type ObjectTranslator,
  type Room,
  type Writer,
} from '../translation/index.ts';
import { isCanary } from './annotations.ts';
import { fleetOfClass } from './classes.ts';
import { closedIngress, isSharedHost } from './closing.ts';
import { findConflicts } from './conflicts.ts';
import type { Dialect } from './dialect.ts';
import { hostsOf, ingresses, type Ingress } from './ingresses.ts';
import { ROUTE_TABLE } from './listeners.ts';
import { matchesFor } from './paths.ts';
import { reservedHostProblems, withoutReserved } from './reservations.ts';
import { resolveBackend, routeKey, UNAVAILABLE } from './rules.ts';

function addPlainRoutes(read: Reader, out: Writer, fleet: FleetWriter, ingress: Ingress): void {
  const { routes } = ingress;
  const { kind, namespace, name } = ingress.source;
  for (const [position, route] of routes.entries()) {
    const { section, host, path, flaw } = route;
    if (flaw) out.problem(flaw);
    const { backend, problem } =
      flaw?.severity === 'error' ? {} : resolveBackend(read, namespace, route);
    // A default backend has a route for each host, but is one field.
    if (problem && routes[position - 1]?.section !== section) out.problem(problem);
    fleet.set('routes', routeKey(ingress.source, route), {
      // Not `{ ...source, section }`: Node 20 gives each such copy a hidden class of its own.
      source: { kind, namespace, name, section },
      hosts: [{ table: ROUTE_TABLE, pattern: host }],
      matches: matchesFor(path),
      rank: partRank(ingress.rank, position),
      action: backend
        ? {
            type: 'forward',
            shares: [{ weight: 1, backend: fleet.include(plainBackend, backend) }],
          }
        : UNAVAILABLE,
      ...(route.guarded && { guarded: 'decoded' }),
    });
  }
}

/** Waits for no Secret, so that a host is served over HTTP while its certificate is being issued. */
export function ingressRoutes(dialect: Dialect): ObjectTranslator {
  return translator(ingresses, (written, out, read) => {
    const fleetId = fleetOfClass(read, written.className);
    if (!fleetId) return;
    const fleet = out.fleet(fleetId);
    const ingress = withoutReserved(read.options, written);
    for (const flaw of ingress.flaws) out.problem(flaw);
    const hosts = [...hostsOf(written), ...written.bareHosts];
    const { namespace } = written.source;
    for (const problem of reservedHostProblems(read.options, namespace, 'spec.rules', hosts))
      out.problem(problem);
    const addRoutes = (served: Ingress): void => {
      const isTargeted = policiesWithin(read, served.source).length > 0;
      if (isTargeted || dialect.affects(read, fleetId, served))
        dialect.addRoutes(read, out, fleet, served);
      else addPlainRoutes(read, out, fleet, served);
    };
    const aliasesOf = (host: HostPattern): readonly HostPattern[] =>
      dialect.aliases(read, { fleet: fleetId, host }, namespace);
    const isShared = (host: HostPattern): boolean =>
      [host, ...aliasesOf(host)].some((name) => isSharedHost(read, fleetId, namespace, name));
    const hasAliases = (host: HostPattern): boolean => aliasesOf(host).length > 0;
    const close = (room: Room): boolean => {
      const { closed, isWhole } = closedIngress(ingress, room, { isShared, hasAliases });
      addRoutes(closed);
      return isWhole;
    };
    const refusal = fleet.bounded(
      { namespace, rank: ingress.rank },
      () => (ingress.covers ? close(MOST_ROOM) : addRoutes(ingress)),
      close,
    );
    if (refusal ?? isCanary(ingress.annotations)) return;
    for (const conflict of findConflicts(read, fleetId, ingress)) out.problem(conflict);
  });
}
