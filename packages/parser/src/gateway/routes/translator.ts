import { policiesTuning } from '../../backend-policy/tuning.ts';
import type { Problem } from '../../contract.ts';
import { hasEndpoints, noEndpoints, quote } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import {
  objectKey,
  objectRef,
  translator,
  type ObjectTranslator,
  type Resource,
  type Writer,
} from '../../translation/index.ts';
import { isError, problemAt } from '../field.ts';
import { gatewayFleet } from '../listeners/parents.ts';
import {
  ACCEPTED,
  affectedBy,
  fails,
  holds,
  RESOLVED,
  summarise,
  unless,
  type Verdict,
} from '../status/conditions.ts';
import { mergeRouteStatus, type Relations } from '../status/merge.ts';
import { strayAnnotations } from '../stray-annotations.ts';
import { brokenPolicyOf } from '../tls/backend-policies.ts';
import {
  ATTACHED,
  isOutranked,
  isWhollyInvalid,
  takesPolicies,
  type AttachedRoute,
} from './attached.ts';
import { gatewayOfRef, type Attachment, type RouteObject } from './attachment.ts';
import { expectedSize } from './expected-size.ts';
import { missingPolicies, serve } from './serving.ts';

const OUTRANKED: Problem = {
  severity: 'warning',
  reason: 'RuleShadowed',
  field: 'spec.parentRefs',
  message: 'it gets no traffic, since an older route has each listener and host that it asks for',
  fix: 'Delete or edit the older route, or attach this one to another listener.',
};

function brokenPolicies(read: Reader, route: AttachedRoute): Problem[] {
  if (!route.attachments.some((attachment) => takesPolicies(route, attachment))) return [];
  const found = read.all(route.backends, ({ ref, field }) => {
    const policy = brokenPolicyOf(read, ref);
    if (policy === undefined) return [];
    const message = `the Service's BackendTLSPolicy ${quote(policy)} cannot be applied`;
    return [
      problemAt(field, {
        reason: 'InvalidBackendTLSPolicy',
        subject: { object: objectRef('BackendTLSPolicy', policy) },
        message,
        fix: "See that policy's status.",
      }),
    ];
  });
  return found.flat();
}

/** These change no condition: the specification has a reference to such a Service count as resolved. */
function emptyServices(read: Reader, { attachments, backends }: AttachedRoute): Problem[] {
  if (attachments.every(({ refusal }) => refusal)) return [];
  const found = read.all(backends, ({ ref, field, idle }) =>
    idle || hasEndpoints(read, ref) ? [] : [noEndpoints(field, ref)],
  );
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
  const served = serve(read, out, route);

  const inRules = route.rules.flatMap(({ problems }) => problems);
  const faults = inRules.filter(isError);
  const refusals = route.attachments.flatMap(({ refusal, warning }) => refusal ?? warning ?? []);
  // Before a BackendTLSPolicy's CA is read, which a review may have to do without.
  for (const problem of [...refusals, ...inRules, ...route.unresolved]) out.problem(problem);
  const unusablePolicies = [
    ...brokenPolicies(read, route),
    ...route.rules.flatMap((rule) => missingPolicies(read, route, rule)),
  ];
  const ofPolicies = new Map(
    [...served.values()].flatMap(({ problems }) => problems).map((one) => [one.message, one]),
  );
  for (const problem of [...unusablePolicies, ...ofPolicies.values()]) out.problem(problem);
  for (const problem of [...emptyServices(read, route), ...strayAnnotations(object)])
    out.problem(problem);

  if (isOutranked(read, route)) out.problem(OUTRANKED);

  const unknownFilters = faults.filter(({ reason }) => reason === 'InvalidKind');
  const tuned = affectedBy(
    'BackendPolicy',
    route.backends.flatMap(({ ref }) => policiesTuning(read, ref)),
  );
  const conditionsOf = ({ gateway, refusal }: Attachment): Verdict[] => {
    const onGateway = refusal ? undefined : served.get(gateway);
    const closing = onGateway?.problems.filter(isError) ?? [];
    return [
      ...acceptance(route, refusal ?? onGateway?.refusal, faults),
      unless([...route.unresolved, ...unusablePolicies, ...unknownFilters, ...closing], RESOLVED),
      ...affectedBy('RoutePolicy', onGateway?.policies ?? []),
      ...(refusal ? [] : tuned),
    ];
  };
  out.status({
    generation: object.generation,
    relations: route.attachments.map((one) => ({ ref: one.ref, conditions: conditionsOf(one) })),
  });
}

function translateWithinBudget(object: RouteObject, out: Writer<Relations>, read: Reader): void {
  try {
    translateRoute(object, out, read);
  } finally {
    const isBudgeted = object.kind === 'HTTPRoute' || object.kind === 'GRPCRoute';
    if (isBudgeted && (read.hold ?? read.unconfirmed)) out.expect(expectedSize(read, object));
  }
}

export function routeTranslator<T extends RouteObject>(routes: Resource<T>): ObjectTranslator {
  return translator(routes, translateWithinBudget, mergeRouteStatus);
}
