import type { Action } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import {
  hasEndpoints,
  httpProtocol,
  partRank,
  plainBackend,
  quote,
  resolveServicePort,
  type BackendRef,
} from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { objectKey, translator } from '../translation/index.ts';
import { fleetOfClass } from './classes.ts';
import { findConflicts } from './conflicts.ts';
import { backendField, DEFAULT_BACKEND, ingresses, type IngressRoute } from './ingresses.ts';
import { ROUTE_TABLE } from './listeners.ts';
import { matchesFor } from './paths.ts';

const UNAVAILABLE: Action = { type: 'respond', status: 503 };

function resolveBackend(
  read: Reader,
  namespace: string,
  route: IngressRoute,
): { backend?: BackendRef; problem?: Problem } {
  if (!route.backend) return {};
  const { name, port: wanted } = route.backend;
  const field = (part: string): string => `${backendField(route)}.service.${part}`;
  const { value: port, refusal } = resolveServicePort(read, { namespace, name, port: wanted });
  if (refusal) {
    const part = refusal.reason === 'PortNotFound' ? 'port' : 'name';
    return { problem: { ...refusal, severity: 'error', field: field(part) } };
  }
  const backend = { namespace, name, port: port.port, protocol: httpProtocol(port) };
  if (hasEndpoints(read, backend)) return { backend };
  const problem: Problem = {
    severity: 'warning',
    reason: 'NoEndpoints',
    field: field('name'),
    message: `Service ${quote(objectKey(backend))} has no ready endpoint for port ${port.port}`,
    fix: "Check that its selector matches pods, that they are Ready, and the port's targetPort.",
  };
  return { backend, problem };
}

/** Reads no Secret, so that a host is served over HTTP while its certificate is being issued. */
export const ingressRoutes = translator(ingresses, (ingress, out, read) => {
  const fleetId = fleetOfClass(read, ingress.className);
  if (!fleetId) return;
  const fleet = out.fleet(fleetId);
  const { routes } = ingress;
  const { kind, namespace, name } = ingress.source;
  for (const flaw of ingress.flaws) out.problem(flaw);

  for (const [position, route] of routes.entries()) {
    const { section, host, path } = route;
    const { backend, problem } = resolveBackend(read, namespace, route);
    // A default backend has a route for each host, but is one field.
    if (problem && routes[position - 1]?.section !== section) out.problem(problem);
    const id = section === DEFAULT_BACKEND ? [section, host] : [section];
    fleet.set('routes', [kind, namespace, name, ...id].join('/'), {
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
    });
  }
  for (const conflict of findConflicts(read, fleetId, ingress)) out.problem(conflict);
});
