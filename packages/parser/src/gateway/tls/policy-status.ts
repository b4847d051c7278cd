import type { Problem } from '../../contract.ts';
import { quote, services } from '../../core/index.ts';
import { derive, index, type Reader } from '../../engine/index.ts';
import { objectKey, translator, type Writer } from '../../translation/index.ts';
import { GATEWAY_GROUP } from '../api.ts';
import { Field } from '../field.ts';
import { ourGateways } from '../listeners/parents.ts';
import { backendTlsPolicies } from '../resources.ts';
import { reachesService } from '../routes/attached.ts';
import { ACCEPTED, RESOLVED, unless } from '../status/conditions.ts';
import { mergePolicyStatus, type Relations } from '../status/merge.ts';
import { isService, policyAt, trustOf, type Policy } from './backend-policies.ts';

const ALL = '';
const gatewayRefs = index(
  derive(ourGateways, ({ kind, namespace, name }) => ({
    group: GATEWAY_GROUP,
    kind,
    namespace,
    name,
  })),
  () => [ALL],
);

function targetProblems(read: Reader, policy: Policy, position: number): Problem[] {
  const field = new Field('spec').at('targetRefs', position);
  const { name = '', sectionName } = policy.spec.targetRefs[position] ?? {};
  const ports = read.get(services, objectKey({ namespace: policy.namespace, name }))?.ports;
  if (sectionName !== undefined && !ports?.some((port) => port.name === sectionName)) {
    field.report(
      'TargetNotFound',
      `the Service has no port named ${quote(sectionName)}`,
      'Correct sectionName, or remove it.',
    );
  }
  const winner = policyAt(read, policy.namespace, name, sectionName)?.name;
  if (winner !== policy.name) {
    field.report(
      'Conflicted',
      `the older policy ${quote(winner ?? '')} has the same target`,
      'Keep one of the two.',
    );
  }
  return field.problems;
}

/** A policy's ancestors are the Gateways of ours whose routes lead to one of its Services. */
export const policyStatus = translator(
  backendTlsPolicies,
  (policy, out: Writer<Relations>, read) => {
    const { namespace, generation, spec } = policy;
    const targets = spec.targetRefs.flatMap((target, position) =>
      isService(target)
        ? {
            service: objectKey({ namespace, name: target.name }),
            problems: targetProblems(read, policy, position),
          }
        : [],
    );
    const ancestors = read
      .list(gatewayRefs, ALL)
      .map((ref) => ({
        ref,
        reached: targets.filter(({ service }) => reachesService(read, objectKey(ref), service)),
      }))
      .filter(({ reached }) => reached.length > 0);
    if (ancestors.length === 0) return;

    const { faults, unresolved } = trustOf(read, policy);
    for (const problem of [
      ...targets.flatMap(({ problems }) => problems),
      ...faults,
      ...unresolved,
    ])
      out.problem(problem);
    out.status({
      generation,
      relations: ancestors.map(({ ref, reached }) => ({
        ref,
        conditions: [
          unless([...reached.flatMap(({ problems }) => problems), ...faults], ACCEPTED),
          unless(unresolved, RESOLVED),
        ],
      })),
    });
  },
  mergePolicyStatus,
);
