import type { HostPattern } from '@holdfast/config';
import { certificate, plainBackend, resolveServicePort, type SecretRef } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { authority, resolveAuthority } from '../../policies/index.ts';
import { fleetPart, type FleetWriter } from '../../translation/index.ts';
import { addHttpsListener, addPassthroughListener, ROUTE_TABLE } from '../listeners.ts';
import { addCertifiedListener, servedSecret } from '../tls.ts';
import { effectsOn, type HostEffects } from './hosts.ts';

function streamBackend(
  read: Reader,
  fleet: FleetWriter,
  { source: { namespace }, service }: NonNullable<HostEffects['passthrough']>,
): string | undefined {
  const port = service && resolveServicePort(read, { namespace, ...service }).value?.port;
  if (!service || port === undefined) return undefined;
  return fleet.include(plainBackend, { namespace, name: service.name, port, protocol: 'tcp' });
}

/** Adds the TLS listener of a name, if annotations have a say in it. Returns whether they do. */
function addAnnotatedListener(read: Reader, fleet: FleetWriter, hostname: HostPattern): boolean {
  const own = effectsOn(read, fleet.id, hostname);
  const { standsFor } = own;
  const { passthrough, client, closedBy } =
    standsFor && !standsFor.redirectedBy ? effectsOn(read, fleet.id, standsFor.host) : own;
  if (passthrough) {
    const backend = closedBy ? undefined : streamBackend(read, fleet, passthrough);
    addPassthroughListener(fleet, { source: passthrough.source, hostname, backend });
    return true;
  }
  const asked = client && client.demand.mode !== 'off' ? client.demand.secret : undefined;
  const ca = asked && resolveAuthority(read, asked).value;
  if (!ca && !standsFor) return false;

  const secretOf = (host: HostPattern): SecretRef | undefined =>
    servedSecret(read, { fleet: fleet.id, host });
  // A listener of its own takes the name from a wildcard's, and so must bring that certificate.
  const secret =
    secretOf(hostname) ??
    secretOf(hostname.replace(/^[^.]+/, '*')) ??
    (standsFor && secretOf(standsFor.host));
  const named = secret ?? ca;
  if (!named) return false;
  addHttpsListener(fleet, {
    source: { kind: 'Secret', ...named },
    hostname,
    certificates: secret ? [fleet.include(certificate, secret)] : [],
    // The handshake lets all in, so that each route can refuse in HTTP, as nginx does.
    ...(ca && { clientValidation: { authority: fleet.include(authority, ca), mode: 'optional' } }),
  });
  return true;
}

export const tlsListener = fleetPart<HostPattern>(
  'ingress-tls',
  String,
  (fleet, hostname, read) => {
    if (!addAnnotatedListener(read, fleet, hostname)) addCertifiedListener(read, fleet, hostname);
  },
);

const aliasesKey = (host: HostPattern): string => `aliases/${host}`;

/** The aliases of a host, as one list for all its routes, and their listeners. */
export const aliasList = fleetPart('ingress-aliases', aliasesKey, (fleet, host, read) => {
  const { aliases = [] } = effectsOn(read, fleet.id, host);
  const hosts = aliases.map((pattern) => ({ table: ROUTE_TABLE, pattern }));
  fleet.set('hostLists', aliasesKey(host), { hosts });
  for (const alias of aliases) fleet.include(tlsListener, alias);
});
