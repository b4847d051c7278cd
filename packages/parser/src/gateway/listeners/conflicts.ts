// Who gets a port and a hostname. A Gateway's own listeners come first, and none of them wins over
// another; then come its ListenerSets, the oldest first.
import type { HostPattern } from '@holdfast/config';
import type { Refusal } from '../../core/index.ts';
import { index, memo, type Reader } from '../../engine/index.ts';
import { http3Obstacle, type ListenerPorts } from '../../fleet-config/index.ts';
import { gatewaySettings } from '../settings.ts';
import { gatewayParents, listenerSetParents, type Listener } from './parents.ts';

export interface Port {
  readonly gateway: string;
  readonly port: number;
  /** UDP has port numbers of its own. */
  readonly isUdp?: true;
}

export interface Socket extends Port {
  readonly hostname: HostPattern;
}

export const portKey = ({ gateway, port, isUdp }: Port): string =>
  `${gateway} ${isUdp ? 'udp/' : ''}${port}`;
export const socketKey = (socket: Socket): string => `${portKey(socket)} ${socket.hostname}`;

export function socketOf({ gateway, spec, hostname }: Listener): Socket {
  return { gateway, port: spec.port, hostname, ...(spec.protocol === 'UDP' && { isUdp: true }) };
}

const portClaim = (listener: Listener): string => portKey(socketOf(listener));
const socketClaim = (socket: Socket, family = ''): string => `${socketKey(socket)} ${family}`;
const hostClaim = (listener: Listener): string => socketClaim(socketOf(listener), listener.family);
const httpsClaim = (port: Port): string => `${portKey(port)} HTTPS`;
const claimsOf = (listener: Listener): string[] => [
  portClaim(listener),
  hostClaim(listener),
  ...(listener.spec.protocol === 'HTTPS' ? [httpsClaim(socketOf(listener))] : []),
];
const servable = (listeners: readonly Listener[] = []): Listener[] =>
  listeners.filter(({ family }) => family);

const setsByClaim = index(
  listenerSetParents,
  ({ listeners }) => servable(listeners).flatMap(claimsOf),
  ({ rank }) => rank,
);

/** The Gateway's own listeners that make a claim, or else the first listener of any set. */
function claimants(read: Reader, gateway: string, claim: string): Listener[] {
  const claims = (listener: Listener): boolean => claimsOf(listener).includes(claim);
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

/** The rank of the first parent that makes a claim. The Gateway's is before every set's. */
function firstRank(read: Reader, gateway: string, claim: string): string | undefined {
  const [first] = claimants(read, gateway, claim);
  return first?.owner.kind === 'Gateway' ? '' : read.first(setsByClaim, claim)?.rank;
}

/** With HTTP/3, the number of each HTTPS port is taken for UDP too, unless an earlier parent has it. */
const isTakenByHttp3 = memo(portKey, (read, { gateway, port }: Port): boolean => {
  const overTcp = { gateway, port };
  if (familyOfPort(read, overTcp) !== 'TLS') return false;
  const ofHttps = firstRank(read, gateway, httpsClaim(overTcp));
  const ofUdp = firstRank(read, gateway, portKey({ ...overTcp, isUdp: true }));
  if (ofHttps === undefined || (ofUdp !== undefined && ofUdp < ofHttps)) return false;
  const asked = gatewaySettings.askedSettings(read, gateway);
  return asked?.http3 !== undefined && !http3Obstacle(asked);
});

/** The listener that has exactly this port and hostname, if one does without conflict. */
export const listenerAt = memo(socketKey, (read, socket: Socket): Listener | undefined => {
  if (socket.isUdp && isTakenByHttp3(read, socket)) return undefined;
  const family = familyOfPort(read, socket);
  const [only, rival] = family ? claimants(read, socket.gateway, socketClaim(socket, family)) : [];
  return rival ? undefined : only;
});

/** The family of a port on which some listener is free of conflicts, so that the proxies open it. */
const servedFamily = memo(portKey, (read, port: Port): string | undefined => {
  const claim = portKey(port);
  const isServed = (listener: Listener): boolean =>
    portClaim(listener) === claim && listenerAt(read, socketOf(listener)) !== undefined;
  const isOpen =
    claimants(read, port.gateway, claim).some(isServed) ||
    read.list(setsByClaim, claim).some(({ listeners }) => servable(listeners).some(isServed));
  return isOpen ? familyOfPort(read, port) : undefined;
});

export function listenerPorts(read: Reader, gateway: string): ListenerPorts {
  return {
    tcp(port) {
      const served = servedFamily(read, { gateway, port });
      return (['HTTP', 'TLS', 'TCP'] as const).find((family) => family === served);
    },
    hasUdp: (port) => servedFamily(read, { gateway, port, isUdp: true }) !== undefined,
    hasQuic: (port) => isTakenByHttp3(read, { gateway, port, isUdp: true }),
  };
}

/** It does not name the rival, which may be another tenant's. */
export function conflictOf(read: Reader, listener: Listener): Refusal | undefined {
  const socket = socketOf(listener);
  if (!listener.family) return undefined;
  if (socket.isUdp && isTakenByHttp3(read, socket)) {
    return {
      reason: 'ProtocolConflict',
      message: `HTTP/3 has UDP port ${socket.port}, since an HTTPS listener has that port number`,
      fix: "Choose another port, or switch off http3 in the Gateway's FleetConfig.",
    };
  }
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
