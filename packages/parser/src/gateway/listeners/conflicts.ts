// Who gets a port and a hostname. A Gateway's own listeners come first, and none of them wins over
// another; then come its ListenerSets, the oldest first.
import type { HostPattern } from '@holdfast/config';
import type { Refusal } from '../../core/index.ts';
import { index, memo, type Reader } from '../../engine/index.ts';
import { gatewayParents, listenerSetParents, type Listener } from './parents.ts';

export interface Port {
  readonly gateway: string;
  readonly port: number;
}

export interface Socket extends Port {
  readonly hostname: HostPattern;
}

export const portKey = ({ gateway, port }: Port): string => `${gateway} ${port}`;
export const socketKey = (socket: Socket): string => `${portKey(socket)} ${socket.hostname}`;

export function socketOf({ gateway, spec, hostname }: Listener): Socket {
  return { gateway, port: spec.port, hostname };
}

const portClaim = (listener: Listener): string => portKey(socketOf(listener));
const socketClaim = (socket: Socket, family = ''): string => `${socketKey(socket)} ${family}`;
const hostClaim = (listener: Listener): string => socketClaim(socketOf(listener), listener.family);
const servable = (listeners: readonly Listener[] = []): Listener[] =>
  listeners.filter(({ family }) => family);

const setsByClaim = index(
  listenerSetParents,
  ({ listeners }) =>
    servable(listeners).flatMap((listener) => [portClaim(listener), hostClaim(listener)]),
  ({ rank }) => rank,
);

/** The Gateway's own listeners that make a claim, or else the first listener of any set. */
function claimants(read: Reader, gateway: string, claim: string): Listener[] {
  const claims = (listener: Listener): boolean =>
    portClaim(listener) === claim || hostClaim(listener) === claim;
  const own = servable(read.get(gatewayParents, gateway)?.listeners).filter(claims);
  if (own.length > 0) return own;
  return servable(read.first(setsByClaim, claim)?.listeners).filter(claims).slice(0, 1);
}

const familyOfPort = memo(portKey, (read, port: Port): string | undefined => {
  const families = new Set(
    claimants(read, port.gateway, portKey(port)).map(({ family }) => family),
  );
  return families.size === 1 ? [...families][0] : undefined;
});

/** The listener that has exactly this port and hostname, if one does without conflict. */
export const listenerAt = memo(socketKey, (read, socket: Socket): Listener | undefined => {
  const family = familyOfPort(read, socket);
  const [only, rival] = family ? claimants(read, socket.gateway, socketClaim(socket, family)) : [];
  return rival ? undefined : only;
});

/** It does not name the rival, which may be another tenant's. */
export function conflictOf(read: Reader, listener: Listener): Refusal | undefined {
  const socket = socketOf(listener);
  if (!listener.family) return undefined;
  if (familyOfPort(read, socket) !== listener.family) {
    return {
      reason: 'ProtocolConflict',
      message: `another listener has port ${socket.port} with a protocol that cannot share it`,
      fix: 'Move one to another port: only HTTPS and TLS can be mixed.',
    };
  }
  if (listenerAt(read, socket)?.id === listener.id) return undefined;
  return {
    reason: 'HostnameConflict',
    message: `another listener has port ${socket.port} and the same hostname`,
    fix: 'Give each a hostname or a port of its own.',
  };
}
