// Which of the RoutePolicies that reach an object make a difference to it. Protections add up, but of
// the other features only one policy's is used, so a policy that has only those may do nothing.
import { memo, type Reader } from '../engine/index.ts';
import { appliedFeatures, isConvenience, isExclusive, type EntryRef } from './entries.ts';
import { routePolicies } from './spec.ts';

/** What a policy does. One that closes its routes acts whatever the others set. */
type Effect = readonly [key: string, features: readonly string[] | 'closes'];

/** `effects` are in an order in which the last one wins. */
function withoutOverridden(effects: readonly Effect[]): string[] {
  const taken = new Set<string>();
  return effects.toReversed().flatMap(([key, features]) => {
    if (features === 'closes') return key;
    const acts = features.some((feature) => !isExclusive(feature) || !taken.has(feature));
    for (const feature of features) taken.add(feature);
    return acts ? key : [];
  });
}

/** Of the policies of a rule. A memo, so that an edit reaches a route only if the answer changes. */
export const actingOnRule = memo(
  (refs: readonly EntryRef[]) =>
    refs.map(({ fleetId, policy, part = '' }) => `${fleetId} ${policy} ${part}`).join(),
  (read, refs) => withoutOverridden(refs.map((ref) => [ref.policy, appliedFeatures(read, ref)])),
);

function writtenFeatures(read: Reader, key: string): Effect[1] {
  const { spec, features = [] } = read.get(routePolicies, key) ?? {};
  if (spec) return features;
  return features.every(isConvenience) ? [] : 'closes';
}

/** Of the policies of a listener. It follows no reference, so that a Gateway's status waits for none. */
export const actingOnListener = memo(
  (keys: readonly string[]) => keys.join(),
  (read, keys) => withoutOverridden(keys.map((key) => [key, writtenFeatures(read, key)])),
);
