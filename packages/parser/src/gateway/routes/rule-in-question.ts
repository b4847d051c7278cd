// A route's rule, in the terms that decide which RoutePolicies apply to it.
import type { Reader } from '../../engine/index.ts';
import {
  isAcmePath,
  policiesOver,
  policyExists,
  type RuleInQuestion,
} from '../../route-policy/attachment.ts';
import { objectKey } from '../../translation/index.ts';
import type { AttachedRoute } from './attached.ts';
import type { Rule } from './rules.ts';

/** A rule that could send another path to its backend is no solver, whatever it matches. */
function isSolver({ matches, action, policies, named }: Rule): boolean {
  const changes = action.type === 'forward' && action.shares.some((share) => share.changes);
  return policies.length + named.length === 0 && !changes && isAcmePath(matches);
}

/** A mirror or an auth server would be a way to the tenant's Service, past the Gateway's login. */
function upgrades({ action, policies }: Rule): boolean {
  if (policies.some(({ entry }) => entry?.mirrors ?? entry?.externalAuth)) return false;
  return action.type === 'redirect' && action.scheme === 'https' && !action.host && !action.path;
}

/** Undefined for a kind of route to which no RoutePolicy applies. */
export function ruleInQuestion(
  read: Reader,
  { kind, namespace, name }: AttachedRoute,
  rule: Rule,
  listener: Pick<RuleInQuestion, 'fleetId' | 'inherited'>,
): RuleInQuestion | undefined {
  if (kind !== 'HTTPRoute' && kind !== 'GRPCRoute') return undefined;
  const place = { kind, namespace, name, sectionName: rule.name };
  const named = rule.named.map((one) => objectKey({ namespace, name: one.name }));
  return {
    ...listener,
    place,
    own: [...policiesOver(read, place), ...named.filter((key) => policyExists(read, key))],
    isSolver: isSolver(rule),
    upgrades: upgrades(rule),
  };
}
