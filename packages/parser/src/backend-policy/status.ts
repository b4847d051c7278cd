import { services } from '../core/index.ts';
import { derive, index, memo, type Reader } from '../engine/index.ts';
import { gatewayFleet, gatewayOfFleet } from '../gateway/listeners/parents.ts';
import { ATTACHED } from '../gateway/routes/attached.ts';
import { mergePolicyStatus, type Relations } from '../gateway/status/merge.ts';
import { fleetOfClass } from '../ingress/classes.ts';
import { ingresses } from '../ingress/ingresses.ts';
import type { Target } from '../policy-attachment.ts';
import {
  ancestorOf,
  conflicts,
  gatewayAncestor,
  reportOutcomes,
  targetNotFound,
  type Outcome,
} from '../policy-status.ts';
import { objectKey, translator, type Writer } from '../translation/index.ts';
import { backendPolicies, type BackendPolicy } from './spec.ts';
import { backendPoliciesAt } from './tuning.ts';

/** For the routes of each kind, the Services that they lead to and the fleets that serve them. */
const USERS = [
  derive(ingresses, ({ source: { namespace }, className, routes }, read) => {
    const fleet = fleetOfClass(read, className);
    const names = new Set(routes.flatMap(({ backend }) => backend?.name ?? []));
    return fleet
      ? { fleets: [fleet], services: [...names].map((name) => objectKey({ namespace, name })) }
      : undefined;
  }),
  ...Object.values(ATTACHED).map((routes) =>
    derive(routes, ({ attachments, backends }) => ({
      fleets: attachments.flatMap(({ gateway, refusal }) => (refusal ? [] : gatewayFleet(gateway))),
      services: [...new Set(backends.map(({ ref }) => objectKey(ref)))],
    })),
  ),
].map((users) => index(users, (user) => user.services));

const fleetsUsing = memo(String, (read, service: string) =>
  [
    ...new Set(USERS.flatMap((users) => read.list(users, service)).flatMap(({ fleets }) => fleets)),
  ].sort(),
);

function outcomesAt(read: Reader, policy: BackendPolicy, target: Target, field: string): Outcome[] {
  const { namespace } = policy;
  const { name, sectionName } = target;
  const ports = read.get(services, objectKey({ namespace, name }))?.ports;
  if (!ports) return [targetNotFound(field, namespace, target)];
  if (sectionName !== undefined && !ports.some((port) => port.name === sectionName))
    return [targetNotFound(field, namespace, target, 'port named')];
  const older = backendPoliciesAt(read, { namespace, name }, sectionName).filter(
    ({ rank }) => rank < policy.rank,
  );
  const problems = conflicts(
    field,
    'BackendPolicy',
    Object.keys(policy.tunings),
    (feature) => older.find(({ tunings }) => feature in tunings)?.name,
  );
  const fleets = fleetsUsing(read, objectKey({ namespace, name }));
  return (fleets.length > 0 ? fleets : [undefined]).map((fleet) => {
    const gateway = fleet && gatewayOfFleet(fleet);
    return {
      ancestor: gateway ? gatewayAncestor(gateway) : ancestorOf(namespace, target),
      fleet,
      problems,
    };
  });
}

export const backendPolicyStatus = translator(
  backendPolicies,
  (policy, out: Writer<Relations>, read) => {
    const outcomes = policy.targets.flatMap((target, position) =>
      target ? outcomesAt(read, policy, target, `spec.targetRefs[${position}]`) : [],
    );
    reportOutcomes(out, policy.generation, policy.problems, outcomes);
  },
  mergePolicyStatus,
);
