import { ANY_HOST } from '@holdfast/config';
import type { FleetId, Problem, Reason } from '../contract.ts';
import { aboutMissing, quote } from '../core/index.ts';
import { index, memo, type Reader } from '../engine/index.ts';
import { gatewayFleet, gatewayParents, listenerSetParents } from '../gateway/listeners/parents.ts';
import { gateways, grpcRoutes, httpRoutes, listenerSets } from '../gateway/resources.ts';
import { ATTACHED, type AttachedRoute } from '../gateway/routes/attached.ts';
import { mergePolicyStatus, type Relations } from '../gateway/status/merge.ts';
import { isCanary } from '../ingress/annotations.ts';
import { fleetOfClass, isAdopted } from '../ingress/classes.ts';
import type { Dialect } from '../ingress/dialect.ts';
import { wildcardOf } from '../ingress/owners.ts';
import { hostsOf, ingresses, type Ingress } from '../ingress/ingresses.ts';
import type { Target } from '../policy-attachment.ts';
import {
  ancestorOf,
  conflicts,
  gatewayAncestor,
  reportOutcomes,
  targetNotFound,
  type Outcome,
} from '../policy-status.ts';
import { objectKey, translator, type ObjectTranslator, type Writer } from '../translation/index.ts';
import { guards, policiesAt, policiesOver } from './attachment.ts';
import { combinationProblems } from './combinations.ts';
import { appliedFeatures, isExclusive, routePolicyEntry } from './entries.ts';
import { fleetStore } from './rate-limits.ts';
import { brokenTls, calleeAt } from './references.ts';
import { routePolicies, type RoutePolicy, type TargetKind } from './spec.ts';
import { problemsOnListener, problemsOnRules } from './together.ts';

/** One of a policy's `targetRefs`. */
interface Aim extends Target<TargetKind> {
  readonly namespace: string;
  readonly field: string;
}

function warning(field: string, reason: Reason, message: string, fix: string): Problem {
  return { severity: 'warning', reason, field, message, fix };
}

function viaGateway(key: string, problems: readonly Problem[] = []): Outcome {
  return { ancestor: gatewayAncestor(key), fleet: gatewayFleet(key), problems };
}

function gatewaysOf(routes: readonly AttachedRoute[]): string[] {
  return [
    ...new Set(routes.flatMap(({ attachments }) => attachments.map(({ gateway }) => gateway))),
  ].sort();
}

/** Each of these three gives nothing for a target that is another controller's. */
function onParent(read: Reader, aim: Aim): Outcome[] {
  const [key, isGateway] = [objectKey(aim), aim.kind === 'Gateway'];
  if (!(isGateway ? read.get(gateways, key) : read.get(listenerSets, key)))
    return [targetNotFound(aim.field, aim.namespace, aim)];
  const parent = read.get(isGateway ? gatewayParents : listenerSetParents, key);
  if (!parent) return [];
  const listeners = parent.listeners.filter(
    ({ spec }) => spec.name === (aim.sectionName ?? spec.name),
  );
  const streams = listeners
    .filter(({ spec }) => !spec.protocol.startsWith('HTTP'))
    .map(({ spec }) => spec.name);
  if (aim.sectionName !== undefined && streams.length === listeners.length)
    return [targetNotFound(aim.field, aim.namespace, aim, 'HTTP or HTTPS listener')];
  const message = `it does not act on ${streams.map(quote).join(', ')}, whose streams the proxies do not read`;
  const fix =
    'Protect those by other means, and name each HTTP or HTTPS listener in a sectionName.';
  const problems = listeners.flatMap(({ id, gateway, spec }) =>
    spec.protocol.startsWith('HTTP') ? problemsOnListener(read, { id, gateway }) : [],
  );
  if (streams.length > 0) problems.push(warning(aim.field, 'UnsupportedListener', message, fix));
  return [viaGateway(parent.gateway, problems)];
}

function onRoute(read: Reader, aim: Aim, kind: 'HTTPRoute' | 'GRPCRoute'): Outcome[] {
  const key = objectKey(aim);
  if (!(kind === 'HTTPRoute' ? read.get(httpRoutes, key) : read.get(grpcRoutes, key)))
    return [targetNotFound(aim.field, aim.namespace, aim)];
  const route = read.get(ATTACHED[kind], key);
  if (
    route &&
    aim.sectionName !== undefined &&
    !route.rules.some(({ name }) => name === aim.sectionName)
  )
    return [targetNotFound(aim.field, aim.namespace, aim, 'rule named')];
  if (!route) return [];
  return gatewaysOf([route]).map((gateway) =>
    viaGateway(
      gateway,
      problemsOnRules(read, { kind, key, gateway }).flatMap(({ rule, problem }) =>
        rule === (aim.sectionName ?? rule) ? problem : [],
      ),
    ),
  );
}

function onIngress(read: Reader, policy: RoutePolicy, aim: Aim, dialect: Dialect): Outcome[] {
  const ingress = read.get(ingresses, objectKey(aim));
  if (!ingress) return [targetNotFound(aim.field, aim.namespace, aim)];
  const fleet = fleetOfClass(read, ingress.className);
  if (!fleet) return [];
  if (aim.sectionName !== undefined && !hostsOf(ingress).includes(aim.sectionName))
    return [targetNotFound(aim.field, aim.namespace, aim, 'rule for the host')];
  const problems = [
    ...combinationProblems(read, policiesOver(read, aim)),
    ...unprotectedPaths(read, policy, aim, ingress),
  ];
  if (isCanary(ingress.annotations)) {
    const message =
      'it is a canary, whose requests get the policies of its main Ingress; it gets none unless this is among those';
    problems.push(warning(aim.field, 'CanaryTarget', message, 'Target the main Ingress.'));
  }
  if (dialect.passesTlsThrough(ingress)) {
    const message = 'its TLS connections are closed, because the proxies would pass them on unread';
    problems.push({
      severity: 'error',
      reason: 'ProtectionNotApplied',
      field: aim.field,
      message,
      fix: 'Remove ssl-passthrough, or this target.',
    });
  } else {
    const hosts = aim.sectionName === undefined ? hostsOf(ingress) : [aim.sectionName];
    const unread = hosts.find((host) => dialect.isPassedThrough(read, { fleet, host }));
    if (unread !== undefined) {
      const message = `it does not act on HTTPS requests for ${unread}, whose TLS another Ingress passes on unread`;
      problems.push(
        warning(aim.field, 'PartlyProtected', message, 'Remove ssl-passthrough from that Ingress.'),
      );
    }
  }
  return [{ ancestor: ancestorOf(aim.namespace, aim), fleet, problems }];
}

const routesByNamedPolicy = [ATTACHED.HTTPRoute, ATTACHED.GRPCRoute].map((routes) =>
  index(
    routes,
    ({ namespace, rules }) =>
      new Set(
        rules.flatMap(({ named }) => named.map(({ name }) => objectKey({ namespace, name }))),
      ),
  ),
);

/** The Gateways of the routes that name a policy in a filter. */
const gatewaysNaming = memo(String, (read, key: string) =>
  gatewaysOf(routesByNamedPolicy.flatMap((routes) => read.list(routes, key))),
);

function conflictsAt(read: Reader, policy: RoutePolicy, aim: Aim, fleetId: FleetId): Problem[] {
  if (!policy.features.some(isExclusive)) return [];
  const keys = policiesAt(read, aim);
  const older = keys.slice(0, keys.indexOf(objectKey(policy)));
  const winnerOf = (feature: string): RoutePolicy | undefined => {
    if (!isExclusive(feature)) return undefined;
    for (const key of older) {
      const rival = read.get(routePolicies, key);
      if (!rival?.spec || !rival.features.includes(feature)) continue;
      const applied = appliedFeatures(read, { fleetId, policy: key });
      if (applied === 'closes' || applied.includes(feature)) return rival;
    }
    return undefined;
  };
  const found = conflicts(aim.field, 'RoutePolicy', policy.features, (one) => winnerOf(one)?.name);
  // It still acts on the routes that a winner exempts.
  const hasRoutesLeft = policy.features.some((one) => winnerOf(one)?.spec?.exempt?.length);
  return hasRoutesLeft ? found.map((problem) => ({ ...problem, severity: 'warning' })) : found;
}

/** What a host's own paths miss goes on to those of its wildcard, those with no host, and the default backend. */
function unprotectedPaths(
  read: Reader,
  policy: RoutePolicy,
  aim: Aim,
  ingress: Ingress,
): Problem[] {
  const key = objectKey(policy);
  if (!guards(read, key) || aim.sectionName === undefined) return [];
  const isOpen = (name: string): boolean =>
    ingress.routes.some(({ host }) => host === name) &&
    !policiesOver(read, { ...aim, sectionName: name }).includes(key);
  const fleet = fleetOfClass(read, ingress.className);
  const skipsWildcard = fleet !== undefined && isAdopted(read, fleet);
  const open = [ANY_HOST, ...(skipsWildcard ? [] : [wildcardOf(aim.sectionName)])].find(isOpen);
  if (open === undefined) return [];
  const message =
    open === ANY_HOST
      ? `it does not protect the Ingress's default backend or its paths without a host, which any host reaches`
      : `it does not protect the Ingress's paths for ${open}, which may take requests for ${aim.sectionName}`;
  const fix = 'Remove sectionName, or give those paths the host.';
  return [warning(`${aim.field}.sectionName`, 'PartlyProtected', message, fix)];
}

/** What is wrong with its references, as one fleet follows them. */
function problemsIn(read: Reader, policy: RoutePolicy, fleetId: FleetId): Problem[] {
  const { namespace, spec: { errorPages, forwardAuth, rateLimits = [] } = {} } = policy;
  const { closes, problems = [] } =
    routePolicyEntry(read, { fleetId, policy: objectKey(policy) }) ?? {};
  // It awaits a Secret or a ConfigMap, and cannot be judged yet.
  if (closes && problems.length === 0) read.postpone('Secret');
  const noPages =
    errorPages && calleeAt({ read, fleetId, namespace }, errorPages.backendRef).refusal;
  const noStore = rateLimits.length > 0 ? fleetStore(read, fleetId).warning : undefined;
  return [
    ...problems,
    ...(noPages
      ? [
          warning(
            'spec.errorPages.backendRef',
            noPages.reason,
            `errors have no page: ${noPages.message}`,
            noPages.fix,
          ),
        ]
      : []),
    ...brokenTls(
      { read, fleetId, namespace },
      'spec.forwardAuth.backendRef',
      forwardAuth?.backendRef,
    ),
    ...brokenTls(
      { read, fleetId, namespace },
      'spec.errorPages.backendRef',
      errorPages?.backendRef,
    ),
    ...(noStore ? [noStore] : []),
  ];
}

function oddities(read: Reader, policy: RoutePolicy): Problem[] {
  const { namespace, spec, features, targets } = policy;
  const found = (spec?.exempt ?? []).flatMap((one, position): Problem | [] => {
    const route = { namespace: one.namespace ?? namespace, name: one.name };
    const key = objectKey(route);
    if (one.kind === 'HTTPRoute' ? read.get(httpRoutes, key) : read.get(grpcRoutes, key)) return [];
    const problem = warning(
      `spec.exempt[${position}]`,
      'ExemptionNotFound',
      `${one.kind} ${quote(key)} does not exist`,
      'Correct its name or its namespace.',
    );
    return { ...problem, subject: aboutMissing(one.kind, route) };
  });
  if (targets.length === 0 && gatewaysNaming(read, objectKey(policy)).length === 0)
    found.push(
      warning(
        'spec.targetRefs',
        'NoTargets',
        'it has no target, and no route names it',
        'Add a target, or an ExtensionRef filter to a rule.',
      ),
    );
  if (spec && features.length === 0)
    found.push(
      warning(
        'spec',
        'EmptyPolicy',
        'it sets nothing',
        'Check the spelling of its fields: the API server drops those that it does not know.',
      ),
    );
  if (spec?.addresses?.allow?.length === 0)
    found.push(
      warning(
        'spec.addresses.allow',
        'EmptyAllowList',
        'it is empty, and so admits nobody',
        'Add addresses, or remove the field.',
      ),
    );
  return found;
}

export function routePolicyStatus(dialect: Dialect): ObjectTranslator {
  function outcomesAt(read: Reader, policy: RoutePolicy, aim: Aim): Outcome[] {
    if (aim.kind === 'Ingress') return onIngress(read, policy, aim, dialect);
    return aim.kind === 'HTTPRoute' || aim.kind === 'GRPCRoute'
      ? onRoute(read, aim, aim.kind)
      : onParent(read, aim);
  }

  return translator(
    routePolicies,
    (policy, out: Writer<Relations>, read) => {
      const { namespace, generation, targets } = policy;
      const targeted = targets.flatMap((target, position) => {
        if (!target) return [];
        const aim = { ...target, namespace, field: `spec.targetRefs[${position}]` };
        return outcomesAt(read, policy, aim).map((one) =>
          one.fleet
            ? { ...one, problems: [...one.problems, ...conflictsAt(read, policy, aim, one.fleet)] }
            : one,
        );
      });
      const named = gatewaysNaming(read, objectKey(policy)).map((gateway) => viaGateway(gateway));
      const outcomes = [...targeted, ...named].map((one) =>
        one.fleet
          ? { ...one, problems: [...one.problems, ...problemsIn(read, policy, one.fleet)] }
          : one,
      );
      reportOutcomes(out, generation, [...policy.problems, ...oddities(read, policy)], outcomes);
    },
    mergePolicyStatus,
  );
}
