import { MAX_ROUTE_HOSTS, type Route } from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import { commonPrefix, partRank, quote } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { PolicyStore } from '../../policies/index.ts';
import {
  objectKey,
  translator,
  type FleetWriter,
  type ObjectTranslator,
  type Resource,
  type Writer,
} from '../../translation/index.ts';
import { isError, problemAt } from '../field.ts';
import { gatewayFleet } from '../listeners/parents.ts';
import { socket } from '../listeners/sockets.ts';
import {
  ACCEPTED,
  fails,
  holds,
  RESOLVED,
  summarise,
  unless,
  type Verdict,
} from '../status/conditions.ts';
import { mergeRouteStatus, type Relations } from '../status/merge.ts';
import { brokenPolicyOf, policedBackend } from '../tls/backend-policies.ts';
import { ATTACHED, isWhollyInvalid, takesPolicies, type AttachedRoute } from './attached.ts';
import { bindingKey, gatewayOfRef, type Binding, type RouteObject } from './attachment.ts';

/** With more hosts than this, the rules of a route share one list of them. */
const MAX_INLINE_HOSTS = 4;

function placeOf(
  fleet: FleetWriter,
  key: string,
  { rules }: AttachedRoute,
  bindings: readonly Binding[],
): Pick<Route, 'hosts' | 'hostList'> {
  const hosts = bindings.map(({ listener, pattern }) => ({ table: listener, pattern }));
  if (rules.length === 1 || hosts.length <= MAX_INLINE_HOSTS) return { hosts };
  fleet.set('hostLists', key, { hosts });
  return { hosts: [], hostList: key };
}

function serveRules(
  fleet: FleetWriter,
  gateway: string,
  route: AttachedRoute,
  bindings: readonly Binding[],
): void {
  const { kind, namespace, name } = route;
  // A rule already has the problems of its filters, because they go into the route's status.
  const store = new PolicyStore(fleet, () => undefined);
  // Hostnames times listeners can be more than one entry holds.
  for (let batch = 0; batch * MAX_ROUTE_HOSTS < bindings.length; batch++) {
    const key = [kind, namespace, name, ...(batch > 0 ? [batch] : [])].join('/');
    const some = bindings.slice(batch * MAX_ROUTE_HOSTS, (batch + 1) * MAX_ROUTE_HOSTS);
    const place = placeOf(fleet, key, route, some);
    for (const [position, rule] of route.rules.entries()) {
      const uses = store.use(rule.policies);
      fleet.set('routes', `${key}/${position}`, {
        source: { kind, namespace, name, section: rule.name },
        ...place,
        matches: rule.matches,
        rank: partRank(route.rank, position),
        action: uses ? rule.action : rule.failure,
        ...(uses && uses.length > 0 && { uses }),
      });
    }
  }
  for (const { ref } of route.backends) fleet.include(policedBackend, { ref, gateway });
}

/** The route as one rule that answers all its requests with an error. */
function closed(route: AttachedRoute): AttachedRoute {
  const path = commonPrefix(
    route.rules.flatMap(({ matches }) => matches.map((match) => match.path)),
  );
  const rules = route.rules.slice(0, 1).map((rule) => ({
    ...rule,
    name: undefined,
    matches: [{ path }],
    action: rule.failure,
    policies: [],
  }));
  return { ...route, rules, backends: [] };
}

/** Returns, by Gateway, why the route is too large for it. */
function serve(out: Writer<Relations>, route: AttachedRoute): Map<string, Problem> {
  const refusals = new Map<string, Problem>();
  for (const gateway of new Set(route.attachments.map((attachment) => attachment.gateway))) {
    const all = route.attachments.flatMap((each) =>
      each.gateway === gateway ? each.bindings : [],
    );
    const bindings = [...new Map(all.map((binding) => [bindingKey(binding), binding])).values()];
    const fleet = out.fleet(gatewayFleet(gateway));
    if (route.kind === 'TLSRoute') {
      for (const { port, pattern } of bindings)
        fleet.include(socket, { gateway, port, hostname: pattern });
    } else if (route.rules.length > 0 && bindings.length > 0) {
      const refusal = fleet.bounded(
        { namespace: route.namespace, rank: route.rank, closing: bindings.length },
        () => serveRules(fleet, gateway, route, bindings),
        () => serveRules(fleet, gateway, closed(route), bindings),
      );
      if (refusal) refusals.set(gateway, refusal);
    }
  }
  return refusals;
}

function brokenPolicies(read: Reader, route: AttachedRoute): Problem[] {
  if (!route.attachments.some((attachment) => takesPolicies(route, attachment))) return [];
  const found = read.all(route.backends, ({ ref, field }) => {
    const policy = brokenPolicyOf(read, ref);
    if (policy === undefined) return [];
    const message = `the Service's BackendTLSPolicy ${quote(policy)} cannot be applied`;
    return [
      problemAt(field, {
        reason: 'InvalidBackendTLSPolicy',
        message,
        fix: "See that policy's status.",
      }),
    ];
  });
  return found.flat();
}

function acceptance(
  route: AttachedRoute,
  refusal: Problem | undefined,
  faults: readonly Problem[],
): Verdict[] {
  if (refusal) return [unless([refusal], ACCEPTED)];
  if (faults.length === 0) return [ACCEPTED];
  if (isWhollyInvalid(route)) {
    const incompatible = faults.every(({ reason }) => reason === 'IncompatibleFilters');
    return [
      fails(
        'Accepted',
        incompatible ? 'IncompatibleFilters' : 'UnsupportedValue',
        summarise(faults),
      ),
    ];
  }
  // The specification prescribes the first two words.
  const message = `Dropped Rule(s), whose requests get an error. ${summarise(faults)}`;
  return [ACCEPTED, holds('PartiallyInvalid', message, 'UnsupportedValue')];
}

function translateRoute(object: RouteObject, out: Writer<Relations>, read: Reader): void {
  // Named first, so that whatever is not known yet holds these fleets back.
  read.all(object.spec.parentRefs ?? [], (ref) => {
    const gateway = gatewayOfRef(read, ref, object.namespace);
    if (gateway) out.fleet(gatewayFleet(gateway));
  });
  const route = read.get(ATTACHED[object.kind], objectKey(object));
  if (!route) return;
  const oversized = serve(out, route);

  const inRules = route.rules.flatMap(({ problems }) => problems);
  const faults = inRules.filter(isError);
  const unresolved = [...route.unresolved, ...brokenPolicies(read, route)];
  const refusals = route.attachments.flatMap(({ refusal }) => refusal ?? []);
  for (const problem of [...refusals, ...inRules, ...unresolved]) out.problem(problem);

  const unknownFilters = faults.filter(({ reason }) => reason === 'InvalidKind');
  const resolved = unless([...unresolved, ...unknownFilters], RESOLVED);
  out.status({
    generation: object.generation,
    relations: route.attachments.map((attachment) => ({
      ref: attachment.ref,
      conditions: [
        ...acceptance(route, attachment.refusal ?? oversized.get(attachment.gateway), faults),
        resolved,
      ],
    })),
  });
}

export function routeTranslator<T extends RouteObject>(routes: Resource<T>): ObjectTranslator {
  return translator(routes, translateRoute, mergeRouteStatus);
}
