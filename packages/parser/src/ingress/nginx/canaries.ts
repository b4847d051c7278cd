// A canary has no routes of its own. Its backend joins the main Ingress's, under their protections.
import type { Match } from '@holdfast/config';
import type { FleetId, Problem, Reason } from '../../contract.ts';
import { hasEndpoints, type BackendRef } from '../../core/index.ts';
import { derive, index, type Reader } from '../../engine/index.ts';
import { policiesOver } from '../../route-policy/attachment.ts';
import { objectKey } from '../../translation/index.ts';
import { isCanary } from '../annotations.ts';
import { fleetOfClass, isAdopted } from '../classes.ts';
import { holderOf, placeKey } from '../conflicts.ts';
import { ingresses, isCatchAll, type Ingress, type IngressRoute } from '../ingresses.ts';
import { isStrict, trustGroup } from '../owners.ts';
import { withoutReserved } from '../reservations.ts';
import { resolveBackend } from '../rules.ts';
import { admit } from './admission.ts';
import { escapeRegex } from './matches.ts';
import { isSolver } from './solvers.ts';
import type { Values } from './table/index.ts';

type Condition = NonNullable<Match['headers']>[number];

/** Where the requests go that meet a condition, or the rest. */
export interface Branch {
  readonly condition?: Condition;
  readonly shares: readonly { readonly weight: number; readonly service: BackendRef }[];
}

/** In a strict class, no tenant takes a part of another's requests. */
function canaryKey(read: Reader, fleet: FleetId, namespace: string, route: IngressRoute): string {
  return `${trustGroup(read, fleet, namespace)} ${placeKey(fleet, route)}`;
}

const canaries = derive(ingresses, (ingress, read) => {
  const { source, rank, className, routes, annotations } = withoutReserved(read.options, ingress);
  const fleet = isCanary(annotations) && fleetOfClass(read, className);
  if (!fleet) return undefined;
  const { values, closedBy } = admit(read, fleet, ingress);
  if (closedBy.length > 0) return undefined;
  const places = routes
    .filter((route) => !isSolver(route))
    .map((route) => [canaryKey(read, fleet, source.namespace, route), route] as const);
  return { source, rank, values, places: new Map(places.reverse()) };
});

const canariesByPlace = index(
  canaries,
  ({ places }) => places.keys(),
  ({ rank }) => rank,
);

/** In the order in which they are tried, each with whether it picks the canary. */
function conditions(values: Values): [Condition, boolean][] {
  const { 'canary-by-header': name, 'canary-by-cookie': cookie } = values;
  const { 'canary-by-header-value': value, 'canary-by-header-pattern': pattern } = values;
  const words = (condition: (word: string) => Condition): [Condition, boolean][] => [
    [condition('always'), true],
    [condition('never'), false],
  ];
  const found: [Condition, boolean][] = [];
  if (name && value) found.push([{ name, type: 'exact', value }, true]);
  else if (name && pattern) found.push([{ name, type: 'regex', value: pattern }, true]);
  else if (name) found.push(...words((word) => ({ name, type: 'exact', value: word })));
  if (!cookie) return found;
  const pair = (word: string): string => `(?:^|[;,]) *${escapeRegex(cookie)}=${word} *(?:[;,]|$)`;
  return [...found, ...words((word) => ({ name: 'cookie', type: 'regex', value: pair(word) }))];
}

/** The canary that takes a part of a rule's requests, if it is of another namespace. */
export function foreignCanary(
  read: Reader,
  fleet: FleetId,
  namespace: string,
  route: IngressRoute,
): string | undefined {
  const source = read.first(canariesByPlace, canaryKey(read, fleet, namespace, route))?.source;
  return source && source.namespace !== namespace ? objectKey(source) : undefined;
}

/** The branch with no condition comes last. */
export function branches(
  read: Reader,
  fleet: FleetId,
  ingress: Ingress,
  route: IngressRoute,
  main: BackendRef,
): Branch[] {
  const only = (service: BackendRef): Branch['shares'] => [{ weight: 1, service }];
  const key = canaryKey(read, fleet, ingress.source.namespace, route);
  const canary = read.first(canariesByPlace, key);
  const rule = canary?.places.get(key);
  // A condition would lift a rule that has lost its place above the one that holds it.
  const holds = rule && holderOf(read, fleet, route)?.rank === ingress.rank;
  const service =
    canary &&
    holds &&
    resolveBackend(read, canary.source.namespace, rule, { isAdopted: isAdopted(read, fleet) })
      .backend;
  if (!service || !hasEndpoints(read, service)) return [{ shares: only(main) }];
  // Its requests get the main Ingress's policies, so one that targets the canary alone would not hold.
  const policiesOf = ({ namespace, name }: Ingress['source']): string[] =>
    policiesOver(read, { kind: 'Ingress', namespace, name, sectionName: route.host });
  const inForce = policiesOf(ingress.source);
  if (!policiesOf(canary.source).every((policy) => inForce.includes(policy)))
    return [{ shares: only(main) }];

  const total = Math.max(100, canary.values['canary-weight-total'] ?? 0);
  const weight = Math.min(total, canary.values['canary-weight'] ?? 0);
  const shares = [
    { weight: total - weight, service: main },
    { weight, service },
  ];
  return [
    ...conditions(canary.values).map(([condition, picked]) => ({
      condition,
      shares: only(picked ? service : main),
    })),
    { shares: shares.filter((share) => share.weight > 0) },
  ];
}

/** Why rules of a canary get no requests. */
export function canaryProblems(read: Reader, fleet: FleetId, ingress: Ingress): Problem[] {
  const { source, routes, rank } = ingress;
  return routes.flatMap((route): Problem[] => {
    if ((isCatchAll(route) && routes.length > 1) || isSolver(route)) return [];
    const idle = (reason: Reason, why: string, fix: string): Problem[] => [
      {
        severity: 'error',
        reason,
        field: `spec.${route.section}`,
        message: `the canary gets no requests: ${why}`,
        fix,
      },
    ];
    const main = holderOf(read, fleet, route)?.source;
    if (!main || (main.namespace !== source.namespace && isStrict(read, fleet))) {
      const why = `no Ingress ${main ? 'of its namespace holds' : 'has'} the same host, path and type`;
      return idle('CanaryWithoutMain', why, 'Give it those of the main Ingress.');
    }
    const first = read.first(canariesByPlace, canaryKey(read, fleet, source.namespace, route));
    if (first && first.rank < rank) {
      const why = `the older canary ${objectKey(first.source)} has the same place`;
      return idle('PathConflict', why, 'Remove one of the two.');
    }
    const { problem } = resolveBackend(read, source.namespace, route, {
      isAdopted: isAdopted(read, fleet),
    });
    return problem ? [problem] : [];
  });
}
