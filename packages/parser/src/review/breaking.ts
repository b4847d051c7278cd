// Which errors are grounds to refuse an object: those that close a route, and that only a change of
// this object puts right. A missing Service, port, Secret, grant or policy, or a conflict with another
// object, may be gone with the next object of the same `helm install`, which a refusal would stop.
//
// The reasons are listed, so that a new one is only a warning until it is added here.
import type { Kind, ParserOptions, Problem } from '../contract.ts';
import { isConvenience } from '../route-policy/entries.ts';
import type { RoutePolicy } from '../route-policy/spec.ts';

export interface Reviewed {
  readonly kind: Kind;
  /** The object as the parser stores its kind. */
  readonly value: unknown;
  /** Whether a fleet of ours serves it, or one of its targets. */
  readonly isServed: boolean;
  readonly options: ParserOptions;
}

function breaksIngress({ reason, subject = {} }: Problem, options: ParserOptions): boolean {
  switch (reason) {
    case 'InvalidPath':
    case 'InvalidURL':
    case 'UnsupportedAnnotation':
    case 'UnsupportedBackend':
    case 'UnsupportedDirective':
      return true;
    // The mistake may be in a ConfigMap or a Service that the Ingress names.
    case 'InvalidAnnotation':
    case 'TooLarge':
    case 'ExternalNameNotAllowed':
      return !subject.object;
    // Under `tls`, or as an alias, such a host closes no route.
    case 'InvalidHost':
    case 'HostReserved':
      return !subject.part;
    // Without this option no ReferenceGrant is read, so none can be awaited.
    case 'RefNotPermitted':
      return !options.requireReferenceGrants;
    default:
      return false;
  }
}

function breaksRoute({ reason, subject = {} }: Problem): boolean {
  if (subject.follows) return false;
  // A rule is served without a mirror that cannot be used.
  if (reason === 'InvalidKind') return subject.part !== 'mirror';
  return reason === 'UnsupportedValue' || reason === 'IncompatibleFilters' || reason === 'TooLarge';
}

function breaksRoutePolicy({ reason, subject = {} }: Problem, { features }: RoutePolicy): boolean {
  switch (reason) {
    case 'InvalidKind':
    case 'InvalidURL':
      return true;
    // A policy that protects nothing is left out, and its routes are served.
    case 'Invalid':
      return !features.every(isConvenience);
    // The mistake may be in a ConfigMap or a Service that the policy names.
    case 'InvalidKeys':
    case 'TooLarge':
    case 'ExternalNameNotAllowed':
      return !subject.object;
    default:
      return false;
  }
}

export function isBreaking(problem: Problem, reviewed: Reviewed): boolean {
  const { kind, value, isServed, options } = reviewed;
  if (problem.severity !== 'error' || kind === 'BackendPolicy') return false;
  if (kind === 'Ingress') return breaksIngress(problem, options);
  if (kind === 'RoutePolicy') return isServed && breaksRoutePolicy(problem, value as RoutePolicy);
  return kind === 'BackendTLSPolicy' ? problem.reason === 'Invalid' : breaksRoute(problem);
}

/** Only the first mistake of a RoutePolicy, or of an annotation, is told. The next shows once that is mended. */
function mayHaveHidden(earlier: Problem, { field }: Problem, kind: Kind): boolean {
  if (earlier.severity !== 'error') return false;
  if (kind === 'RoutePolicy') return !earlier.field.startsWith('spec.targetRefs');
  return field.startsWith('metadata.annotations') && field === earlier.field;
}

/** Fields are not compared, since adding a rule moves the others. */
export function newAmong(
  kind: Kind,
  problems: readonly Problem[],
  before: readonly Problem[],
): Problem[] {
  const idOf = ({ reason, message }: Problem): string => `${reason} ${message}`;
  const known = new Map<string, number>();
  for (const id of before.map(idOf)) known.set(id, (known.get(id) ?? 0) + 1);
  return problems.filter((problem) => {
    const left = known.get(idOf(problem)) ?? 0;
    known.set(idOf(problem), left - 1);
    return left <= 0 && !before.some((earlier) => mayHaveHidden(earlier, problem, kind));
  });
}
