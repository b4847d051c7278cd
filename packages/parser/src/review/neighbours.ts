// The objects that matter to a reviewed one, but that no index of the live engine may lead to. Indexes
// are made on first use, so the first BackendTLSPolicy of a cluster finds none of routes by Service,
// and the first guest on a host finds none of that host's paths.
import type { Kind, ObjectRef } from '../contract.ts';
import type { KeyedTable } from '../engine/table.ts';
import type { ObjectReference, RouteKind } from '../gateway/api.ts';
import { intersect, patternOf } from '../gateway/hostnames.ts';
import { isKind, referredKey } from '../gateway/listeners/parents.ts';
import {
  grpcRoutes,
  httpRoutes,
  listenerSets,
  tcpRoutes,
  tlsRoutes,
  type Stored,
} from '../gateway/resources.ts';
import { otherNames } from '../ingress/annotations.ts';
import { hostsOf, ingresses, type Ingress } from '../ingress/ingresses.ts';
import { routePolicies, type RoutePolicy } from '../route-policy/spec.ts';
import { objectKey, objectRef, type Resource } from '../translation/index.ts';
import type { LiveEngine } from './lookups.ts';

/** Of each kind. The oldest are taken, since those win every conflict. */
const MAX_NEIGHBOURS = 32;

interface ServiceRef {
  readonly namespace?: string;
  readonly name: string;
}

interface AnyRoute extends Pick<Stored<RouteKind>, 'namespace' | 'rank'> {
  readonly spec: {
    readonly parentRefs?: readonly ObjectReference[];
    readonly hostnames?: readonly string[];
    readonly rules?: readonly {
      readonly filters?: readonly {
        readonly extensionRef?: { readonly name: string };
        readonly requestMirror?: { readonly backendRef: ServiceRef };
        readonly externalAuth?: { readonly backendRef?: ServiceRef };
      }[];
      readonly backendRefs?: readonly ServiceRef[];
    }[];
  };
}

function tableOf<T>(live: LiveEngine, resource: Resource<T>): KeyedTable<T> {
  return live.tables.get(resource) as KeyedTable<T>;
}

function oldest<T extends { readonly rank: string }>(
  live: LiveEngine,
  resource: Resource<T>,
  matters: (object: T) => boolean,
): ObjectRef[] {
  const table = tableOf(live, resource);
  const found: [rank: string, key: string][] = [];
  for (const key of table.keys()) {
    const object = table.peek(key);
    if (object && matters(object)) found.push([object.rank, key]);
  }
  return found
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, MAX_NEIGHBOURS)
    .map(([, key]) => objectRef(resource.kind, key));
}

/** Whether an Ingress has a rule, a TLS block or an alias for a host that passes the test. */
function namesAny(ingress: Ingress, test: (host: string) => boolean): boolean {
  const { routes, bareHosts, tls, annotations } = ingress;
  return (
    routes.some(({ host }) => test(host)) ||
    bareHosts.some(test) ||
    tls.some(({ hosts }) => hosts.some(test)) ||
    (annotations !== undefined && otherNames(annotations, hostsOf(ingress)).some(test))
  );
}

function ofIngress(live: LiveEngine, ingress: Ingress): ObjectRef[] {
  const { source, routes, bareHosts, tls, annotations } = ingress;
  const hosts = new Set([
    ...routes.map(({ host }) => host),
    ...bareHosts,
    ...tls.flatMap((block) => block.hosts),
    ...otherNames(annotations, hostsOf(ingress)),
  ]);
  const targetsIt = ({ namespace, targets }: RoutePolicy): boolean =>
    namespace === source.namespace &&
    targets.some((target) => target?.kind === 'Ingress' && target.name === source.name);
  return [
    ...oldest(live, ingresses, (other) => namesAny(other, (host) => hosts.has(host))),
    ...oldest(live, routePolicies, targetsIt),
  ];
}

/** The HTTPRoutes that may hold its hostnames. A listener's own can make two that only overlap the same. */
function ofGrpcRoute(live: LiveEngine, { spec: { hostnames = [] } }: AnyRoute): ObjectRef[] {
  const patterns = hostnames.map(patternOf);
  const isSame = ({ spec: { hostnames: others = [] } }: AnyRoute): boolean =>
    hostnames.length === 0 ? others.length === 0 : others.some((one) => hostnames.includes(one));
  const overlaps = ({ spec: { hostnames: others = [] } }: AnyRoute): boolean =>
    hostnames.length === 0 ||
    others.length === 0 ||
    others.some((one) => intersect(patternOf(one), patterns).length > 0);
  return [...oldest(live, httpRoutes, isSame), ...oldest(live, httpRoutes, overlaps)];
}

/** The routes that name it in a filter. */
function ofRoutePolicy(live: LiveEngine, policy: RoutePolicy): ObjectRef[] {
  const namesIt = ({ namespace, spec: { rules = [] } }: AnyRoute): boolean =>
    namespace === policy.namespace &&
    rules.some(({ filters }) => filters?.some((one) => one.extensionRef?.name === policy.name));
  return [...oldest(live, httpRoutes, namesIt), ...oldest(live, grpcRoutes, namesIt)];
}

function gatewaysOf(live: LiveEngine, { namespace, spec }: AnyRoute): ObjectRef[] {
  return (spec.parentRefs ?? []).map((ref) => {
    const key = referredKey(ref, namespace);
    const set = isKind(ref, 'ListenerSet') ? tableOf(live, listenerSets).peek(key) : undefined;
    return objectRef('Gateway', set ? referredKey(set.spec.parentRef, set.namespace) : key);
  });
}

/** The routes that lead to its Services, and their Gateways. Without any, it is not ours to judge. */
function ofBackendTlsPolicy(live: LiveEngine, policy: Stored<'BackendTLSPolicy'>): ObjectRef[] {
  const services = new Set(policy.spec.targetRefs.map(({ name }) => name));
  const leadsThere = ({ namespace: home, spec: { rules = [] } }: AnyRoute): boolean =>
    rules.some(({ backendRefs = [], filters = [] }) =>
      [
        ...backendRefs,
        ...filters.flatMap((one) => (one.requestMirror ?? one.externalAuth)?.backendRef ?? []),
      ].some(({ namespace = home, name }) => namespace === policy.namespace && services.has(name)),
    );
  const withGateways = <T extends AnyRoute>(routes: Resource<T>): ObjectRef[] =>
    oldest(live, routes, leadsThere).flatMap((ref) => {
      const route = tableOf(live, routes).peek(objectKey(ref));
      return route ? [ref, ...gatewaysOf(live, route)] : [];
    });
  return [
    ...withGateways(httpRoutes),
    ...withGateways(grpcRoutes),
    ...withGateways(tlsRoutes),
    ...withGateways(tcpRoutes),
  ];
}

/** `value` is the object as the parser stores its kind. */
export function neighboursOf(live: LiveEngine, kind: Kind, value: unknown): ObjectRef[] {
  if (kind === 'Ingress') return ofIngress(live, value as Ingress);
  if (kind === 'GRPCRoute') return ofGrpcRoute(live, value as Stored<'GRPCRoute'>);
  if (kind === 'RoutePolicy') return ofRoutePolicy(live, value as RoutePolicy);
  if (kind === 'BackendTLSPolicy')
    return ofBackendTlsPolicy(live, value as Stored<'BackendTLSPolicy'>);
  return [];
}
