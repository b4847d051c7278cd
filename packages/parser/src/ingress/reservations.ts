// Hosts that an operator has reserved for namespaces. Other Ingresses are read as if they lacked them.
import {
  ANY_HOST,
  patternsMatching,
  type HostPattern,
  type Route,
  type Source,
} from '@holdfast/config';
import type { ParserOptions, Problem } from '../contract.ts';
import { placed, type Place } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { fleetPart, type FleetWriter } from '../translation/index.ts';
import type { Ingress } from './ingresses.ts';
import { ROUTE_TABLE } from './listeners.ts';

/** The namespaces of the most specific reservation that covers a host. Undefined if none does. */
function reservedFor(
  { reservedHosts }: ParserOptions,
  host: HostPattern,
): readonly string[] | undefined {
  if (!reservedHosts?.size || host === ANY_HOST) return undefined;
  return patternsMatching(host)
    .map((pattern) => reservedHosts.get(pattern.replace('**.', '*.')))
    .find((namespaces) => namespaces !== undefined);
}

export function mayUseHost(options: ParserOptions, namespace: string, host: HostPattern): boolean {
  return reservedFor(options, host)?.includes(namespace) ?? true;
}

/** An Ingress without the rules and TLS hosts that are reserved for other namespaces. */
export function withoutReserved(options: ParserOptions, ingress: Ingress): Ingress {
  if (!options.reservedHosts?.size) return ingress;
  const { source, routes, bareHosts, tls } = ingress;
  const mayUse = (host: HostPattern): boolean => mayUseHost(options, source.namespace, host);
  return {
    ...ingress,
    routes: routes.filter(({ host }) => mayUse(host)),
    bareHosts: bareHosts.filter(mayUse),
    tls: tls
      .filter(({ hosts }) => hosts.length === 0 || hosts.some(mayUse))
      .map((block) => ({ ...block, hosts: block.hosts.filter(mayUse) })),
  };
}

/** One problem for each of the hosts that the namespace may not use. */
export function reservedHostProblems(
  options: ParserOptions,
  namespace: string,
  field: Place,
  hosts: readonly HostPattern[],
): Problem[] {
  return [...new Set(hosts.filter((host) => !mayUseHost(options, namespace, host)))].map(
    (host) => ({
      severity: 'error',
      reason: 'HostReserved',
      ...placed(field),
      message: `${host} is left out, because it is reserved for other namespaces`,
      fix: `Use another host, or have an operator add --reserve-host ${host}=${namespace}.`,
    }),
  );
}

function notFound(source: Source, host: string, pattern: HostPattern): Route {
  return {
    source,
    hosts: [{ table: ROUTE_TABLE, pattern }],
    matches: [{ path: { type: 'fallback' } }],
    rank: `~reserved ${host}`,
    action: { type: 'respond', status: 404 },
  };
}

/**
 * A request that no rule of its host takes goes on to wildcards and to rules without a host, which
 * anyone may write. For a reserved host, a 404 that ranks after every default backend ends that search.
 */
export function addReservedFallbacks(
  options: ParserOptions,
  fleet: FleetWriter,
  source: Source,
): void {
  for (const [host, namespaces] of options.reservedHosts ?? []) {
    const parent = host.replace(/^(?:\*\.)?[^.]+/, '*');
    // The search may go on to a wildcard that only these namespaces can write.
    if (reservedFor(options, parent)?.every((each) => namespaces.includes(each))) continue;
    const route = notFound(source, host, host.replace('*.', '**.'));
    fleet.set('routes', `${source.kind}/${source.name}/reserved/${host}`, route);
  }
}

const ownFallback = fleetPart<HostPattern>('ingress-reserved', String, (fleet, host) => {
  const name = fleet.id.slice(fleet.id.indexOf('/') + 1);
  const source = { kind: 'IngressClass', namespace: '', name };
  fleet.set('routes', `${source.kind}/${name}/served/${host}`, notFound(source, host, host));
});

/** In an adopted class the search skips the wildcards over a host that has rules, and their 404 with them. */
export function keepIfReserved(read: Reader, fleet: FleetWriter, host: HostPattern): void {
  if (reservedFor(read.options, host)) fleet.include(ownFallback, host);
}
