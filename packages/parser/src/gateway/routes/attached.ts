// Each route of ours with its references resolved, and the ways to find and count them.
import type { Problem } from '../../contract.ts';
import type { BackendRef as ServiceBackend } from '../../core/index.ts';
import { derive, index, type Collection, type Index, type Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import { ROUTE_KINDS, type RouteKind } from '../api.ts';
import { Field, isError } from '../field.ts';
import type { Listener } from '../listeners/parents.ts';
import {
  grpcRoutes,
  httpRoutes,
  tcpRoutes,
  tlsRoutes,
  udpRoutes,
  type Stored,
} from '../resources.ts';
import { policedBackendKey } from '../tls/backend-policies.ts';
import {
  attach,
  bindingKey,
  type Attachment,
  type Binding,
  type RouteObject,
} from './attachment.ts';
import { BackendRefs, type Payload, type UsedBackend } from './backend-refs.ts';
import { isTaken } from './kind-conflicts.ts';
import { grpcRule, httpRule, type RouteContext, type Rule } from './rules.ts';

export interface Stream {
  readonly weight: number;
  /** A port may suit the listeners that terminate TLS and not the others, or the reverse. */
  readonly backends: Partial<Record<Payload, ServiceBackend>>;
}

export interface AttachedRoute extends Pick<RouteObject, 'kind' | 'namespace' | 'name' | 'rank'> {
  readonly attachments: readonly Attachment[];
  readonly backends: readonly UsedBackend[];
  readonly unresolved: readonly Problem[];
  /** Of an HTTPRoute or a GRPCRoute. */
  readonly rules: readonly Rule[];
  /** Of a TLSRoute, a TCPRoute or a UDPRoute. */
  readonly streams: readonly Stream[];
}

type Body = Pick<AttachedRoute, 'rules' | 'streams'>;

const NONE: readonly never[] = [];

const bindingsOf = ({ attachments }: Pick<AttachedRoute, 'attachments'>): Binding[] =>
  attachments.flatMap(({ bindings }) => bindings);

function byBinding(routes: Collection<AttachedRoute>): Index<AttachedRoute> {
  return index(
    routes,
    (route) => bindingsOf(route).map(bindingKey),
    ({ rank }) => rank,
  );
}

function attached<T extends RouteObject>(
  routes: Collection<T>,
  readBody: (route: T, refs: BackendRefs, attachments: readonly Attachment[], read: Reader) => Body,
): Collection<AttachedRoute> {
  return derive(routes, (route, read): AttachedRoute | undefined => {
    const { kind, namespace, name, rank } = route;
    const attachments = attach(read, route, (binding) => isTaken(read, route, binding));
    if (attachments.length === 0) return undefined;
    const refs = new BackendRefs(read, route);
    const body = readBody(route, refs, attachments, read);
    return {
      kind,
      namespace,
      name,
      rank,
      attachments,
      ...body,
      backends: refs.used,
      unresolved: refs.unresolved,
    };
  });
}

function rulesOf<Spec>(
  read: Reader,
  { kind, namespace, name }: RouteObject,
  refs: BackendRefs,
  specs: readonly Spec[],
  readRule: (spec: Spec, position: number, route: RouteContext) => Rule,
): Body {
  const route: RouteContext = {
    read,
    key: [kind, namespace, name].join('/'),
    backend(ref, field, subject) {
      const resolved = refs.resolve(ref, field, 'decrypted', subject);
      return resolved && policedBackendKey(resolved);
    },
  };
  return { rules: specs.map((spec, position) => readRule(spec, position, route)), streams: NONE };
}

export function payloadOf({ terminates }: Pick<Binding, 'terminates'>): Payload {
  return terminates ? 'decrypted' : 'passed-through';
}

function streamsOf(
  { spec }: Stored<'TLSRoute'> | Stored<'TCPRoute'> | Stored<'UDPRoute'>,
  refs: BackendRefs,
  attachments: readonly Attachment[],
): Body {
  const payloads = new Set(bindingsOf({ attachments }).map(payloadOf));
  // The references of a route that no listener takes are still judged, as if passed through.
  if (payloads.size === 0) payloads.add('passed-through');
  const streams = spec.rules.flatMap(({ backendRefs }, rule) =>
    backendRefs.map((ref, position): Stream => {
      const field = new Field('spec').at('rules', rule, 'backendRefs', position);
      const backends: Stream['backends'] = {};
      for (const payload of payloads) backends[payload] = refs.resolve(ref, field, payload);
      return { weight: ref.weight ?? 1, backends };
    }),
  );
  return { rules: NONE, streams: streams.filter(({ weight }) => weight > 0) };
}

export const ATTACHED: Record<RouteKind, Collection<AttachedRoute>> = {
  HTTPRoute: attached(httpRoutes, (route, refs, _attachments, read) =>
    rulesOf(read, route, refs, route.spec.rules ?? [{}], httpRule),
  ),
  GRPCRoute: attached(grpcRoutes, (route, refs, _attachments, read) =>
    rulesOf(read, route, refs, route.spec.rules ?? [], grpcRule),
  ),
  TLSRoute: attached(tlsRoutes, streamsOf),
  TCPRoute: attached(tcpRoutes, streamsOf),
  UDPRoute: attached(udpRoutes, streamsOf),
};

function perKind(
  make: (routes: Collection<AttachedRoute>) => Index<AttachedRoute>,
): Record<RouteKind, Index<AttachedRoute>> {
  const entries = ROUTE_KINDS.map((kind) => [kind, make(ATTACHED[kind])]);
  return Object.fromEntries(entries) as Record<RouteKind, Index<AttachedRoute>>;
}

export function isWhollyInvalid({ rules }: AttachedRoute): boolean {
  return rules.length > 0 && rules.every(({ problems }) => problems.some(isError));
}

const acceptedByListener = perKind((routes) =>
  index(routes, (route) =>
    isWhollyInvalid(route) ? [] : bindingsOf(route).map(({ listener }) => listener),
  ),
);

export function countRoutes(read: Reader, { id, kinds }: Listener): number {
  return kinds.reduce((sum, kind) => sum + read.count(acceptedByListener[kind], id), 0);
}

const routesByBinding = perKind(byBinding);

/** Streams cannot be merged, so the oldest route takes all that come for a host. */
export function oldestRoute(
  read: Reader,
  { id, kinds: [kind] }: Listener,
  pattern: string,
): AttachedRoute | undefined {
  return kind && read.first(routesByBinding[kind], bindingKey({ listener: id, pattern }));
}

/** Whether older routes have all that a TLS, TCP or UDP route is attached to. */
export function isOutranked(read: Reader, route: AttachedRoute): boolean {
  if (route.kind === 'HTTPRoute' || route.kind === 'GRPCRoute') return false;
  const bindings = bindingsOf(route);
  const isTaken = (binding: Binding): boolean =>
    (read.first(routesByBinding[route.kind], bindingKey(binding)) ?? route).rank !== route.rank;
  return bindings.length > 0 && bindings.every(isTaken);
}

/** Whether the proxy opens this attachment's traffic, and so can put TLS of its own around it. */
export function takesPolicies({ kind }: AttachedRoute, { bindings }: Attachment): boolean {
  return bindings.some(
    ({ terminates }) => terminates || kind === 'HTTPRoute' || kind === 'GRPCRoute',
  );
}

const routesByService = perKind((routes) =>
  index(routes, (route) =>
    route.attachments
      .filter((attachment) => takesPolicies(route, attachment))
      .flatMap(({ gateway }) => route.backends.map(({ ref }) => `${gateway} ${objectKey(ref)}`)),
  ),
);

export function reachesService(read: Reader, gateway: string, service: string): boolean {
  return ROUTE_KINDS.some((kind) => read.first(routesByService[kind], `${gateway} ${service}`));
}
