// Gateways and ListenerSets as the holders of listeners. Nothing here reads a Secret or a status.
import { ANY_HOST, hostPattern, type HostPattern } from '@holdfast/config';
import type { FleetId } from '../../contract.ts';
import { derive, type Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import {
  GATEWAY_GROUP,
  type AllowedNamespaces,
  type ListenerSpec,
  type ObjectReference,
  type RouteKind,
} from '../api.ts';
import { patternOf } from '../hostnames.ts';
import { admits } from '../namespaces.ts';
import { gatewayClasses, gateways, listenerSets, type Gateway, type Stored } from '../resources.ts';
import { portBudget, type AddedPorts } from './port-budget.ts';

/** `family` is what a connection starts with, on which all listeners of a port must agree. */
const PROTOCOLS = new Map<string, { family: string; kinds: readonly RouteKind[] }>([
  ['HTTP', { family: 'HTTP', kinds: ['HTTPRoute', 'GRPCRoute'] }],
  ['HTTPS', { family: 'TLS', kinds: ['HTTPRoute', 'GRPCRoute'] }],
  ['TLS', { family: 'TLS', kinds: ['TLSRoute'] }],
  ['TCP', { family: 'TCP', kinds: ['TCPRoute'] }],
  ['UDP', { family: 'UDP', kinds: ['UDPRoute'] }],
]);

export const FAMILIES = [...new Set([...PROTOCOLS.values()].map(({ family }) => family))];

type ParentObject = Stored<'Gateway'> | Stored<'ListenerSet'>;

export interface Listener {
  /** Also names its route table, so that routes need not know whether it is being served. */
  readonly id: string;
  readonly owner: Pick<ParentObject, 'kind' | 'namespace' | 'name'>;
  /** The key of the Gateway whose fleet serves it. */
  readonly gateway: string;
  readonly spec: ListenerSpec;
  readonly hostname: HostPattern;
  /** Undefined for a listener that cannot be served, for its protocol, port or hostname. */
  readonly family: string | undefined;
  /** Its port is one more than its namespace may add to the Gateway. It then has no `family`. */
  readonly isPastBudget?: true;
  readonly terminates: boolean;
  readonly kinds: readonly RouteKind[];
  readonly namespaces: NonNullable<AllowedNamespaces>;
}

export interface Parent {
  readonly gateway: string;
  readonly rank: string;
  /** Empty for a ListenerSet that its Gateway does not allow. */
  readonly listeners: readonly Listener[];
}

/** The name that the listener with this id has in its Gateway or ListenerSet. */
export const listenerName = (id: string): string => id.slice(id.lastIndexOf('/') + 1);

export const gatewayFleet = (gateway: string): FleetId => `gateway/${gateway}`;

/** Undefined for a fleet that is not a Gateway's. */
export function gatewayOfFleet(fleet: FleetId): string | undefined {
  const prefix = gatewayFleet('');
  return fleet.startsWith(prefix) ? fleet.slice(prefix.length) : undefined;
}

export const isSupportedProtocol = (protocol: string): boolean => PROTOCOLS.has(protocol);

/** A proxy pod's own: its admin API, and its health and metrics. */
export function isReservedPort({ protocol, port }: ListenerSpec): boolean {
  return protocol !== 'UDP' && (port === 9901 || port === 9902);
}

export function isKind(ref: { group?: string; kind?: string }, kind: string): boolean {
  return (ref.group ?? GATEWAY_GROUP) === GATEWAY_GROUP && (ref.kind ?? 'Gateway') === kind;
}

export function referredKey(ref: ObjectReference, home: string): string {
  return objectKey({ namespace: ref.namespace ?? home, name: ref.name });
}

function listenersOf({ kind, namespace, name, spec }: ParentObject, gateway: string): Listener[] {
  return spec.listeners.map((listener) => {
    const { protocol, allowedRoutes, tls } = listener;
    const { family, kinds = [] } = PROTOCOLS.get(protocol) ?? {};
    const hostname =
      protocol === 'TCP' || protocol === 'UDP' ? ANY_HOST : patternOf(listener.hostname);
    const servable = hostPattern.validate(hostname) && !isReservedPort(listener);
    const asked = allowedRoutes?.kinds ?? [];
    return {
      id: [kind, namespace, name, listener.name].join('/'),
      owner: { kind, namespace, name },
      gateway,
      spec: listener,
      hostname,
      family: servable ? family : undefined,
      terminates: protocol === 'HTTPS' || (protocol === 'TLS' && tls?.mode !== 'Passthrough'),
      kinds: kinds.filter((route) => asked.length === 0 || asked.some((ref) => isKind(ref, route))),
      namespaces: { from: 'Same', ...allowedRoutes?.namespaces },
    };
  });
}

export const ourGateways = derive(gateways, (gateway, read): Gateway | undefined => {
  const controller = read.get(gatewayClasses, gateway.spec.gatewayClassName)?.spec.controllerName;
  return controller === read.options.gatewayController ? gateway : undefined;
});

export const gatewayParents = derive(ourGateways, (object): Parent => {
  const gateway = objectKey(object);
  return { gateway, rank: object.rank, listeners: listenersOf(object, gateway) };
});

export function gatewayOfSet(
  read: Reader,
  { namespace, spec }: Stored<'ListenerSet'>,
): Gateway | undefined {
  if (!isKind(spec.parentRef, 'Gateway')) return undefined;
  return read.get(ourGateways, referredKey(spec.parentRef, namespace));
}

/** UDP has port numbers of its own. */
const portOf = ({ spec }: Listener): string =>
  `${spec.protocol === 'UDP' ? 'udp/' : ''}${spec.port}`;

const portsOf = (listeners: readonly Listener[]): string[] =>
  listeners.filter(({ family }) => family).map(portOf);

/** Each set as it would be with no budget for ports. The Gateway's own namespace has none. */
const askingSets = derive(
  listenerSets,
  (set, read): { parent: Parent; added?: AddedPorts } | undefined => {
    const owner = gatewayOfSet(read, set);
    if (!owner) return undefined;
    const { namespace, rank } = set;
    const gateway = objectKey(owner);
    const namespaces = owner.spec.allowedListeners?.namespaces ?? {};
    const allowed = admits(read, namespaces, owner.namespace, namespace);
    const parent = { gateway, rank, listeners: allowed ? listenersOf(set, gateway) : [] };
    if (namespace === owner.namespace) return { parent };
    const free = new Set(portsOf(read.get(gatewayParents, gateway)?.listeners ?? []));
    const ports = portsOf(parent.listeners).filter((port) => !free.has(port));
    return ports.length > 0 ? { parent, added: { gateway, namespace, rank, ports } } : { parent };
  },
);

const portsPastBudget = portBudget(askingSets, ({ added }) => added);

export const listenerSetParents = derive(askingSets, ({ parent, added }, read): Parent => {
  const refused = added ? portsPastBudget(read, added) : [];
  if (refused.length === 0) return parent;
  const listeners = parent.listeners.map((listener): Listener =>
    listener.family && refused.includes(portOf(listener))
      ? { ...listener, family: undefined, isPastBudget: true }
      : listener,
  );
  return { ...parent, listeners };
});
