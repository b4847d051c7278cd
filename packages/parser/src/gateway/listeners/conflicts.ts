// Who gets a port and a hostname. A Gateway's own listeners come first, and none of them wins over
// another; then come its ListenerSets, the oldest first; last, those of their listeners that cannot be
// served: see `standing.ts`.
import type { Refusal } from '../../core/index.ts';
import { index, memo, type Reader } from '../../engine/index.ts';
import { http3Obstacle, type ListenerPorts } from '../../fleet-config/index.ts';
import { gatewaySettings } from '../settings.ts';
import { validatesClients } from '../tls/termination.ts';
import { portKey, socketKey, socketOf, type Port, type Socket } from './addresses.ts';
import {
  FAMILIES,
  gatewayParents,
  listenerSetParents,
  type Listener,
  type Parent,
} from './parents.ts';
import { standsAside } from './standing.ts';

const portClaim = (listener: Listener): string => portKey(socketOf(listener));
const socketClaim = (socket: Socket, family = ''): string => `${socketKey(socket)} ${family}`;
const hostClaim = (listener: Listener): string => socketClaim(socketOf(listener), listener.family);
const httpsClaim = (port: Port): string => `${portKey(port)} HTTPS`;
const familyClaim = (port: Port, family = ''): string => `${portKey(port)} family ${family}`;
const claimsOf = (listener: Listener): string[] => [
  portClaim(listener),
  familyClaim(socketOf(listener), listener.family),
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

function claiming(parent: Parent | undefined, claim: string): Listener[] {
  return servable(parent?.listeners).filter((listener) => claimsOf(listener).includes(claim));
}

interface Claimants {
  readonly listeners: readonly Listener[];
  /** Sorts the winners of different claims. Undefined if nobody makes this one. */
  readonly rank?: string;
}

/** The Gateway's own listeners that make a claim, or else the first listener of any set. */
function claimants(read: Reader, gateway: string, claim: string): Claimants {
  const own = claiming(read.get(gatewayParents, gateway), claim);
  if (own.length > 0) return { listeners: own, rank: '0' };
  const oldest = read.first(setsByClaim, claim);
  if (!oldest) return { listeners: [] };
  const competing = (set: Parent): Claimants | undefined => {
    const listener = claiming(set, claim).find((one) => !standsAside(read, one));
    return listener && { listeners: [listener], rank: `1 ${set.rank}` };
  };
  // The other sets are read only if need be, since every change to them then runs this again.
  const usual = competing(oldest);
  if (usual) return usual;
  for (const set of read.list(setsByClaim, claim)) {
    const next = competing(set);
    if (next) return next;
  }
  return { listeners: claiming(oldest, claim).slice(0, 1), rank: `2 ${oldest.rank}` };
}

const familyOfPort = memo(portKey, (read, port: Port): string | undefined => {
  const claim = portKey(port);
  if (claiming(read.get(gatewayParents, port.gateway), claim).length === 0) {
    // Where all sets agree, none of them has to wait for another's Secret to be fetched.
    const asked = FAMILIES.filter((family) => read.has(setsByClaim, familyClaim(port, family)));
    if (asked.length <= 1) return asked[0];
  }
  const { listeners } = claimants(read, port.gateway, claim);
  const families = new Set(listeners.map(({ family }) => family));
  return families.size === 1 ? [...families][0] : undefined;
});

/** With HTTP/3, the number of each HTTPS port is taken for UDP too, unless an earlier parent has it. */
const isTakenByHttp3 = memo(portKey, (read, { gateway, port }: Port): boolean => {
  const overTcp = { gateway, port };
  if (familyOfPort(read, overTcp) !== 'TLS' || validatesClients(read, overTcp)) return false;
  const ofHttps = claimants(read, gateway, httpsClaim(overTcp)).rank;
  const ofUdp = claimants(read, gateway, portKey({ ...overTcp, isUdp: true })).rank;
  if (ofHttps === undefined || (ofUdp !== undefined && ofUdp < ofHttps)) return false;
  const asked = gatewaySettings.askedSettings(read, gateway);
  return asked?.http3 !== undefined && !http3Obstacle(asked);
});

/** The listener that has exactly this port and hostname, if one does without conflict. */
export const listenerAt = memo(socketKey, (read, socket: Socket): Listener | undefined => {
  if (socket.isUdp && isTakenByHttp3(read, socket)) return undefined;
  const family = familyOfPort(read, socket);
  if (!family) return undefined;
  const [only, rival] = claimants(read, socket.gateway, socketClaim(socket, family)).listeners;
  return rival ? undefined : only;
});

/** The family of a port on which some listener is free of conflicts, so that the proxies open it. */
const servedFamily = memo(portKey, (read, port: Port): string | undefined => {
  const claim = portKey(port);
  const isServed = (listener: Listener): boolean =>
    portClaim(listener) === claim && listenerAt(read, socketOf(listener)) !== undefined;
  const isOpen =
    claimants(read, port.gateway, claim).listeners.some(isServed) ||
    read.list(setsByClaim, claim).some(({ listeners }) => servable(listeners).some(isServed));
  return isOpen ? familyOfPort(read, port) : undefined;
});

export function listenerPorts(read: Reader, gateway: string): ListenerPorts {
  return {
    tcp(port) {
      const served = servedFamily(read, { gateway, port });
      return (['HTTP', 'TLS', 'TCP'] as const).find((family) => family === served);
    },
    isGuests(port) {
      const claim = portKey({ gateway, port });
      const parents = [read.get(gatewayParents, gateway), ...read.list(setsByClaim, claim)];
      return !parents
        .flatMap((parent) => claiming(parent, claim))
        .some(({ owner }) => gateway.startsWith(`${owner.namespace}/`));
    },
    hasUdp: (port) => servedFamily(read, { gateway, port, isUdp: true }) !== undefined,
    hasQuic: (port) => isTakenByHttp3(read, { gateway, port, isUdp: true }),
  };
}

/** It does not name the rival, which may be another tenant's. */
export function conflictOf(read: Reader, listener: Listener): Refusal | undefined {
  const socket = socketOf(listener);
  if (!listener.family || standsAside(read, listener)) return undefined;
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
