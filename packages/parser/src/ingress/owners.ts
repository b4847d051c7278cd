// Who decides for a whole host. Its owner is the namespace of the oldest Ingress that names it, in a
// rule, under `tls` or as an alias. An Ingress of any other namespace is a guest there.
import { ANY_HOST, type HostPattern } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import { index, memo, type Reader } from '../engine/index.ts';
import { isAdopted } from './classes.ts';
import { claims } from './conflicts.ts';
import { mayUseHost } from './reservations.ts';

export interface FleetHost {
  readonly fleet: FleetId;
  readonly host: HostPattern;
}

export function hostKey({ fleet, host }: FleetHost): string {
  return `${fleet} ${host}`;
}

/** Whether guests are kept to their own paths. If not, all Ingresses of a host trust each other. */
export function isStrict(read: Reader, fleet: FleetId): boolean {
  return !isAdopted(read, fleet) || read.options.adoptNginx?.strictHosts === true;
}

/** Ingresses trust each other if this is the same for their namespaces. */
export function trustGroup(read: Reader, fleet: FleetId, namespace: string): string {
  return isStrict(read, fleet) ? namespace : '';
}

const claimsByHost = index(
  claims,
  ({ fleet, hosts }) => hosts.map((host) => hostKey({ fleet, host })),
  ({ rank }) => rank,
);

export function isNamed(read: Reader, target: FleetHost): boolean {
  return read.has(claimsByHost, hostKey(target));
}

/** Only the namespace, so that nothing runs again when its oldest Ingress makes way for the next. */
export const ownerOf = memo(
  hostKey,
  (read, target: FleetHost) => read.first(claimsByHost, hostKey(target))?.source.namespace,
);

export function isOldestOn(read: Reader, target: FleetHost, rank: string): boolean {
  return read.first(claimsByHost, hostKey(target))?.rank === rank;
}

/** The `trustGroup` of the Ingresses that may decide for the whole host. */
export function decidingGroup(read: Reader, target: FleetHost): string {
  return isStrict(read, target.fleet) ? (ownerOf(read, target) ?? '') : '';
}

export function isGuest(read: Reader, target: FleetHost, namespace: string): boolean {
  return isStrict(read, target.fleet) && ownerOf(read, target) !== namespace;
}

/** For the owner of a host in a class that is not strict. */
export function sharedHostWarning(host: HostPattern, cause: string): Problem {
  return {
    severity: 'warning',
    reason: 'HostAffectedByOtherNamespace',
    field: 'spec.rules',
    message: `${cause}, of another namespace, acts on the requests for ${describeHost(host)}`,
    fix: 'If that is not wanted, have an operator set --adopt-nginx-strict-hosts or --reserve-host.',
  };
}

export function describeHost(host: HostPattern): string {
  return host === ANY_HOST ? 'rules without a host' : host;
}

export function wildcardOf(host: HostPattern): HostPattern {
  return host === ANY_HOST ? host : host.replace(/^[^.]+/, '*');
}

const mistrustsWildcard = memo(hostKey, (read, { fleet, host }: FleetHost): boolean => {
  const wildcard = read.first(claimsByHost, hostKey({ fleet, host: wildcardOf(host) }));
  if (!wildcard) return false;
  const { namespace } = wildcard.source;
  if (!mayUseHost(read.options, namespace, host)) return true;
  const own = isStrict(read, fleet) && read.first(claimsByHost, hostKey({ fleet, host }));
  return !!own && own.source.namespace !== namespace && own.rank < wildcard.rank;
});

/**
 * Whether a host is kept from the certificate and the TLS settings of its wildcard. It is if the
 * wildcard's owner is another namespace that came later, or one that the host is reserved against.
 */
export function isShielded(read: Reader, target: FleetHost): boolean {
  const wildcard = { fleet: target.fleet, host: wildcardOf(target.host) };
  return isNamed(read, wildcard) && mistrustsWildcard(read, target);
}
