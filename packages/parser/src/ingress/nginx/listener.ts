import { isDeepStrictEqual } from 'node:util';
import type { HostPattern } from '@holdfast/config';
import { certificate, plainBackend, resolveServicePort, type SecretRef } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { authority, resolveAuthority } from '../../policies/index.ts';
import { policiesWithin } from '../../route-policy/attachment.ts';
import { fleetPart, type FleetWriter } from '../../translation/index.ts';
import { FLEET_PREFIX } from '../classes.ts';
import { addHttpsListener, addPassthroughListener, ROUTE_TABLE } from '../listeners.ts';
import { decidingGroup, isShielded, wildcardOf, type FleetHost } from '../owners.ts';
import { keepIfReserved } from '../reservations.ts';
import { secretOfGroup, servedSecret } from '../tls.ts';
import { adoptionOf } from './adoption.ts';
import { aliasesFor, effectsOn, type HostEffects } from './hosts.ts';

function streamBackend(
  read: Reader,
  fleet: FleetWriter,
  { source: { namespace }, service }: NonNullable<HostEffects['passthrough']>,
): string | undefined {
  const port = service && resolveServicePort(read, { namespace, ...service }).value?.port;
  if (!service || port === undefined) return undefined;
  return fleet.include(plainBackend, { namespace, name: service.name, port, protocol: 'tcp' });
}

/** The certificate of a host: its own, its wildcard's, or one that its owner has for that wildcard. */
function secretFor(read: Reader, target: FleetHost): SecretRef | undefined {
  const wildcard = { fleet: target.fleet, host: wildcardOf(target.host) };
  return (
    servedSecret(read, target) ??
    (isShielded(read, target) ? undefined : servedSecret(read, wildcard)) ??
    secretOfGroup(read, { ...wildcard, group: decidingGroup(read, target) })
  );
}

/** Whether the listener of a host's wildcard would serve it otherwise than it must be served. */
function differsFromWildcard(read: Reader, target: FleetHost, secret?: SecretRef): boolean {
  const { fleet } = target;
  const host = wildcardOf(target.host);
  const { passthrough, client, standsFor } = effectsOn(read, fleet, host);
  if (passthrough ?? client ?? standsFor) return isShielded(read, target);
  return !isDeepStrictEqual(secret, servedSecret(read, { fleet, host }));
}

export const tlsListener = fleetPart<HostPattern>(
  'ingress-tls',
  String,
  (fleet, hostname, read) => {
    const target = { fleet: fleet.id, host: hostname };
    const own = effectsOn(read, fleet.id, hostname);
    const { standsFor } = own;
    const { passthrough, client, closedBy } =
      standsFor && !standsFor.redirectedBy ? effectsOn(read, fleet.id, standsFor.host) : own;
    if (passthrough && !standsFor?.guest) {
      // No RoutePolicy can act on a stream that is passed on unread.
      const isTargeted = policiesWithin(read, passthrough.source).length > 0;
      const backend =
        closedBy !== undefined || isTargeted ? undefined : streamBackend(read, fleet, passthrough);
      addPassthroughListener(fleet, { source: passthrough.source, hostname, backend });
      return;
    }
    const asked = client && client.demand.mode !== 'off' ? client.demand.secret : undefined;
    const ca = asked && resolveAuthority(read, asked).value;
    // A listener of its own takes the name from a wildcard's, and so must bring that certificate.
    const secret =
      secretFor(read, target) ??
      (standsFor &&
        secretOfGroup(read, {
          ...target,
          host: standsFor.host,
          group: decidingGroup(read, target),
        }));
    const needed = ca ?? servedSecret(read, target) ?? (standsFor && secret);
    if (!needed && !differsFromWildcard(read, target, secret)) return;
    const named = secret ?? ca;
    addHttpsListener(fleet, {
      source: named
        ? { kind: 'Secret', ...named }
        : { kind: 'IngressClass', namespace: '', name: fleet.id.slice(FLEET_PREFIX.length) },
      hostname,
      certificates: secret ? [fleet.include(certificate, secret)] : [],
      // The handshake lets all in, so that each route can refuse in HTTP, as nginx does.
      ...(ca && {
        clientValidation: { authority: fleet.include(authority, ca), mode: 'optional' },
      }),
    });
  },
);

interface Aliased {
  readonly host: HostPattern;
  /** Set if this namespace has aliases of its own, or may not use all of the host's. */
  readonly namespace: string | undefined;
}

const aliasesKey = ({ host, namespace }: Aliased): string =>
  namespace ? `aliases/${host}/${namespace}` : `aliases/${host}`;

/** The aliases of a host, as one list for all its routes, and their listeners. */
export const aliasList = fleetPart('ingress-aliases', aliasesKey, (fleet, aliased, read) => {
  const { host, namespace } = aliased;
  const all = namespace
    ? aliasesFor(read, { fleet: fleet.id, host }, namespace)
    : (effectsOn(read, fleet.id, host).aliases ?? []);
  const hosts = all.map((pattern) => ({ table: ROUTE_TABLE, pattern }));
  fleet.set('hostLists', aliasesKey(aliased), { hosts });
  for (const alias of all) {
    fleet.include(tlsListener, alias);
    if (adoptionOf(read, fleet.id)) keepIfReserved(read, fleet, alias);
  }
});
