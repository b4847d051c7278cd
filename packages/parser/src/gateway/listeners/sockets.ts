import { listenerKey, type Listener as ListenerEntry } from '@holdfast/config';
import { certificate, plainBackend } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { fleetPart, type FleetWriter } from '../../translation/index.ts';
import { patternsCovering } from '../hostnames.ts';
import { oldestRoute, payloadOf, type AttachedRoute } from '../routes/attached.ts';
import { authority } from '../tls/authorities.ts';
import { policedBackend } from '../tls/backend-policies.ts';
import { clientValidation, serverCertificates } from '../tls/termination.ts';
import { socketKey, type Socket } from './addresses.ts';
import { listenerAt } from './conflicts.ts';
import type { Listener } from './parents.ts';
import { standsAside } from './standing.ts';

type Termination = Extract<ListenerEntry, { protocol: 'https' }>['termination'];
type Streams = Extract<ListenerEntry, { protocol: 'tcp' }>['streams'];

/** Undefined when there is no certificate to present, or no authority to check clients with. */
function terminationOf(
  read: Reader,
  fleet: FleetWriter,
  listener: Listener,
): Termination | undefined {
  const secrets = serverCertificates(read, listener);
  const validation = clientValidation(read, listener);
  if (secrets.length === 0 || validation?.authorities.length === 0) return undefined;
  return {
    certificates: [...new Set(secrets.map((secret) => fleet.include(certificate, secret)))],
    clientValidation: validation && {
      authority: fleet.include(authority, validation.authorities),
      mode: validation.mode,
    },
  };
}

function streamsOf(
  fleet: FleetWriter,
  { terminates, gateway }: Listener,
  route: AttachedRoute | undefined,
): Streams {
  return (route?.streams ?? []).map(({ weight, backends }) => {
    const ref = backends[payloadOf({ terminates })];
    return {
      weight,
      backend:
        ref &&
        (terminates
          ? fleet.include(policedBackend, { ref, gateway })
          : fleet.include(plainBackend, ref)),
    };
  });
}

function entryOf(
  read: Reader,
  fleet: FleetWriter,
  listener: Listener,
  { port, hostname }: Socket,
): ListenerEntry | undefined {
  const { protocol, name: section } = listener.spec;
  const route = protocol.startsWith('HTTP') ? undefined : oldestRoute(read, listener, hostname);
  if (!route && hostname !== listener.hostname) return undefined;
  const address = { source: { ...listener.owner, section }, port, hostname };
  if (protocol === 'HTTP') return { ...address, protocol: 'http', table: listener.id };
  if (protocol === 'TCP')
    return { ...address, protocol: 'tcp', streams: streamsOf(fleet, listener, route) };
  if (protocol === 'UDP')
    return { ...address, protocol: 'udp', streams: streamsOf(fleet, listener, route) };

  const termination = listener.terminates ? terminationOf(read, fleet, listener) : undefined;
  // A broken listener keeps its hostname, so that its clients do not reach a broader one.
  if (listener.terminates && !termination) return { ...address, protocol: 'tls', streams: [] };
  return protocol === 'HTTPS' && termination
    ? { ...address, protocol: 'https', table: listener.id, termination }
    : { ...address, protocol: 'tls', termination, streams: streamsOf(fleet, listener, route) };
}

/**
 * The most specific listener that covers a pattern. One that stands aside may keep its clients from
 * a broader listener of its own namespace, but not from another's.
 */
function deciding(read: Reader, wanted: Socket): Listener | undefined {
  const aside: Listener[] = [];
  for (const hostname of patternsCovering(wanted.hostname)) {
    const listener = listenerAt(read, { ...wanted, hostname });
    if (!listener) continue;
    if (!standsAside(read, listener))
      return aside.find(({ owner }) => owner.namespace === listener.owner.namespace) ?? listener;
    aside.push(listener);
  }
  return aside[0];
}

/**
 * What one port does for one host pattern. Each listener asks for its own, and each TLSRoute for
 * those of its hostnames.
 */
export const socket = fleetPart('gateway-socket', socketKey, (fleet, wanted: Socket, read) => {
  const listener = deciding(read, wanted);
  const entry = listener && entryOf(read, fleet, listener, wanted);
  if (entry) fleet.set('listeners', listenerKey(entry), entry);
});
