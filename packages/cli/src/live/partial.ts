// A policy has several targets and a route several parents. An error at one of them leaves the object
// in force at the others, so it would be wrong to call the object rejected.
import type { KubeObject } from '@holdfast/kube';
import { OF_ONE_TARGET } from '@holdfast/model/finding';
import type { Problem, Reason } from '@holdfast/parser';

interface WithReferences extends KubeObject {
  readonly spec?: {
    readonly targetRefs?: readonly unknown[];
    readonly parentRefs?: readonly unknown[];
  };
}

const OF_ONE_PARENT: readonly Reason[] = [
  'HostnameConflict',
  'NoMatchingListenerHostname',
  'NoMatchingParent',
  'NotAllowedByListeners',
];

/** How far an object with these errors has failed, in the words that go before them. */
export function extentOfFailure(
  { spec: { targetRefs = [], parentRefs = [] } = {} }: WithReferences,
  errors: readonly Problem[],
  reachesAFleet: boolean,
): string {
  const areAll = (reasons: readonly Reason[]): boolean =>
    errors.every(({ reason }) => reasons.includes(reason));
  const missed = new Set(errors.map(({ field }) => field)).size;
  if (areAll(OF_ONE_PARENT) && missed < parentRefs.length)
    return `not attached to ${missed} of its ${parentRefs.length} parents`;
  if (areAll(OF_ONE_TARGET) && missed < targetRefs.length)
    return `not applied to ${missed} of its ${targetRefs.length} targets`;
  // With no target left, only an ExtensionRef can have brought a policy into a fleet.
  if (areAll(['TargetNotFound']) && reachesAFleet) return 'applied only to the rules that name it';
  return 'rejected';
}
