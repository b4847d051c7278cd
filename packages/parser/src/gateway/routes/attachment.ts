import { ANY_HOST, hostPattern, type HostPattern } from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import { quote, type Refusal } from '../../core/index.ts';
import { memo, type Reader } from '../../engine/index.ts';
import type { ParentReference, RouteKind } from '../api.ts';
import { problemAt } from '../field.ts';
import { hostnameOf, intersect, patternOf } from '../hostnames.ts';
import {
  gatewayParents,
  isKind,
  listenerName,
  listenerSetParents,
  referredKey,
  type Listener,
} from '../listeners/parents.ts';
import { admits } from '../namespaces.ts';
import type { Stored } from '../resources.ts';

export type RouteObject = { [K in RouteKind]: Stored<K> }[RouteKind];

/** One host pattern of one listener. */
export interface Binding {
  readonly listener: string;
  readonly port: number;
  readonly terminates: boolean;
  readonly pattern: HostPattern;
}

export const bindingKey = ({ listener, pattern }: Pick<Binding, 'listener' | 'pattern'>): string =>
  `${listener} ${pattern}`;

/** What became of one of a route's parentRefs that leads to a Gateway of ours. */
export interface Attachment {
  readonly ref: ParentReference;
  readonly gateway: string;
  readonly bindings: readonly Binding[];
  /** Set when there are no bindings. */
  readonly refusal?: Problem;
  /** Set when the other kind of route has some of its listeners, but not all. */
  readonly warning?: Problem;
}

type Candidate = Pick<Listener, 'id' | 'hostname' | 'kinds' | 'namespaces' | 'terminates'> & {
  readonly port: number;
};

interface Target extends Pick<ParentReference, 'sectionName' | 'port'> {
  readonly kind: 'Gateway' | 'ListenerSet';
  readonly key: string;
}

/** Only what attachment needs, so that routes are spared every other change to their parent. */
const candidatesOf = memo(
  ({ kind, key, sectionName, port }: Target) => [kind, key, sectionName, port].join(' '),
  (read, { kind, key, sectionName, port }: Target) => {
    const parent = read.get(kind === 'Gateway' ? gatewayParents : listenerSetParents, key);
    if (!parent) return undefined;
    const candidates = parent.listeners
      .filter(
        ({ spec }) => spec.name === (sectionName ?? spec.name) && spec.port === (port ?? spec.port),
      )
      .map(({ id, hostname, kinds, namespaces, terminates, spec }): Candidate => ({
        id,
        hostname,
        kinds,
        namespaces,
        terminates,
        port: spec.port,
      }));
    return { gateway: parent.gateway, candidates };
  },
);

function lookUp(read: Reader, ref: ParentReference, home: string): ReturnType<typeof candidatesOf> {
  const kind = (['Gateway', 'ListenerSet'] as const).find((parent) => isKind(ref, parent));
  const { sectionName, port } = ref;
  return kind && candidatesOf(read, { kind, key: referredKey(ref, home), sectionName, port });
}

/** The key of the Gateway of ours that a parentRef leads to, directly or through a ListenerSet. */
export function gatewayOfRef(read: Reader, ref: ParentReference, home: string): string | undefined {
  return lookUp(read, ref, home)?.gateway;
}

function patternsOf({ spec }: RouteObject): HostPattern[] {
  const hostnames = 'hostnames' in spec ? (spec.hostnames ?? []) : [];
  if (hostnames.length === 0) return [ANY_HOST];
  // The CRDs let in labels longer than any host has.
  return hostnames.map(patternOf).filter((pattern) => hostPattern.validate(pattern));
}

/** Why a route did not attach, by how far it came. */
const REFUSALS = {
  NoMatchingParent: {
    message: 'the parent has no such listener, or is a ListenerSet that its Gateway does not allow',
    fix: "Correct sectionName and port, or the Gateway's allowedListeners.",
  },
  NotAllowedByListeners: {
    message: 'no listener takes routes of this kind from this namespace',
    fix: "Check the listener's protocol and allowedRoutes.",
  },
  NoMatchingListenerHostname: {
    message: "none of the route's hostnames falls under a listener's",
    fix: "Change spec.hostnames, or the listener's hostname.",
  },
} satisfies Record<string, Omit<Refusal, 'reason'>>;

/** It does not name the rival, which may be another tenant's. */
function hostnameConflict({ kind }: RouteObject, { listener, pattern }: Binding): Refusal {
  const rival = kind === 'HTTPRoute' ? 'GRPCRoute' : 'HTTPRoute';
  const host =
    pattern === ANY_HOST ? 'all hostnames' : `the hostname ${quote(hostnameOf(pattern))}`;
  return {
    reason: 'HostnameConflict',
    message: `an older ${rival} has ${host} on listener ${quote(listenerName(listener))}, and the two kinds cannot share one`,
    fix: 'Give each its own hostname, or make both HTTPRoutes.',
  };
}

/** `isTaken` tells whether a route of another kind has the better claim to a binding. */
export function attach(
  read: Reader,
  route: RouteObject,
  isTaken?: (binding: Binding) => boolean,
): Attachment[] {
  const patterns = patternsOf(route);
  return (route.spec.parentRefs ?? []).flatMap((ref, position): Attachment | [] => {
    const parent = lookUp(read, ref, route.namespace);
    if (!parent) return [];
    const { gateway, candidates } = parent;
    const refusedWith = (why: Refusal): Attachment => {
      const refusal = problemAt(`spec.parentRefs[${position}]`, why);
      return { ref, gateway, bindings: [], refusal };
    };
    const refused = (reason: keyof typeof REFUSALS): Attachment =>
      refusedWith({ reason, ...REFUSALS[reason] });
    if (candidates.length === 0) return refused('NoMatchingParent');

    const home = ref.namespace ?? route.namespace;
    const allowing = candidates.filter(
      ({ kinds, namespaces }) =>
        kinds.includes(route.kind) && admits(read, namespaces, home, route.namespace),
    );
    if (allowing.length === 0) return refused('NotAllowedByListeners');

    const byListener = allowing
      .map(({ id: listener, hostname, port, terminates }) =>
        intersect(hostname, patterns).map((pattern) => ({ listener, port, terminates, pattern })),
      )
      .filter((bindings) => bindings.length > 0);
    if (byListener.length === 0) return refused('NoMatchingListenerHostname');

    const taken = byListener.map((all) => isTaken && all.find(isTaken));
    const bindings = byListener.filter((_, at) => !taken[at]).flat();
    const lost = taken.find((binding) => binding !== undefined);
    if (!lost) return { ref, gateway, bindings };
    const conflict = hostnameConflict(route, lost);
    if (bindings.length === 0) return refusedWith(conflict);
    const problem = problemAt(`spec.parentRefs[${position}]`, conflict);
    return { ref, gateway, bindings, warning: { ...problem, severity: 'warning' } };
  });
}
