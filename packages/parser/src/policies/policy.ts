// Builds a policy once, however many routes will use it.
import type { Policies } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import { memo, type Reader } from '../engine/index.ts';
import { compact, fleetPart, type FleetPart, type FleetWriter } from '../translation/index.ts';
import { attempt, awaited, Closed } from './closing.ts';
import { limitRefusal } from './limits.ts';
import { resolvePolicy } from './resolve.ts';
import type { PolicySpec } from './spec.ts';

interface Need {
  readonly part: FleetPart<unknown>;
  readonly argument: unknown;
}

/** Plain data, so a `derive` or a `memo` may return it. Give it to a `PolicyStore`. */
export interface Policy {
  /** Names where the policy comes from and never what it says, so that an edit changes no route. */
  readonly key: string;
  /** Whether the routes that use it must answer with an error. */
  readonly closes: boolean;
  readonly problems: readonly Problem[];
  /** Left out if it closes its routes, or if one of `needs` writes it. */
  readonly entry?: Policies;
  /** What must be in the fleet with it: backends, CAs, passwords. */
  readonly needs: readonly Need[];
}

/** How a front end words it that a policy is more than a proxy takes. */
export type OverLimit = (detail: string) => Problem;

export function closingPolicy(key: string, { why }: Closed): Policy {
  return 'problem' in why
    ? { key, closes: true, problems: [why.problem], needs: [] }
    : { key, closes: true, problems: [], needs: [{ part: awaited, argument: why.awaits }] };
}

/** For a policy of the object that is being translated. See `sharedPolicy` for any other. */
export function buildPolicy(
  read: Reader,
  key: string,
  spec: PolicySpec | Closed,
  overLimit: OverLimit,
): Policy {
  if (spec instanceof Closed) return closingPolicy(key, spec);
  const needs: Need[] = [];
  const warnings: Problem[] = [];
  const include = <A>(part: FleetPart<A>, argument: A): string => {
    needs.push({ part, argument });
    return part.keyOf(argument);
  };
  const warn = (problem: Problem): void => void warnings.push(problem);
  const entry = attempt(() => resolvePolicy({ read, include, warn }, spec));
  if (entry instanceof Closed) return closingPolicy(key, entry);
  const refusal = limitRefusal({ policies: entry });
  if (refusal) return closingPolicy(key, new Closed({ problem: overLimit(refusal) }));
  return { key, closes: false, problems: compact(warnings), entry, needs: compact(needs) };
}

export function writePolicy(fleet: FleetWriter, { key, entry, needs }: Policy): void {
  if (entry) fleet.set('policies', key, entry);
  for (const { part, argument } of needs) fleet.include(part, argument);
}

const CLOSES: Policies = { respond: { status: 503, headers: [], body: '' } };

/**
 * A policy that is gone is given to no route any more, but a held object keeps its previous routes,
 * which name it. Its last form stays for those: a missing entry would close them, and an empty one
 * would leave them open while the protection that replaces it cannot be added yet.
 */
interface Shared {
  readonly policy: Policy | undefined;
  readonly isGone: boolean;
}

/**
 * A policy that the routes of many objects use, such as a class's default. It is built once and is
 * one entry of each fleet. Its users run again only when it comes, goes, closes or has a new problem,
 * not when its values change. `describe` may throw `Closed`, and returns undefined for no policy.
 * `scopeOf` tells apart the arguments that have the same key, for a policy that differs by fleet.
 */
export function sharedPolicy<A>(
  name: string,
  keyOf: (argument: A) => string,
  describe: (read: Reader, argument: A) => PolicySpec | undefined,
  overLimit: OverLimit,
  scopeOf: (argument: A) => string = () => '',
): (read: Reader, argument: A) => Policy | undefined {
  const idOf = (argument: A): string => `${scopeOf(argument)} ${keyOf(argument)}`;
  const built = memo(idOf, (read, argument: A, previous: Shared | undefined): Shared => {
    const spec = attempt(() => describe(read, argument));
    if (!spec) return { policy: previous?.policy, isGone: true };
    return { policy: buildPolicy(read, keyOf(argument), spec, overLimit), isGone: false };
  });
  const part = fleetPart(name, keyOf, (fleet, argument, read) => {
    const { policy } = built(read, argument);
    // Only a held object still includes a policy that closes. Its routes name the entry, and are closed by it.
    if (policy) writePolicy(fleet, policy.closes ? { ...policy, entry: CLOSES } : policy);
  });
  return memo(idOf, (read, argument: A): Policy | undefined => {
    const { policy, isGone } = built(read, argument);
    if (!policy || isGone) return undefined;
    const { key, closes, problems, needs } = policy;
    return { key, closes, problems, needs: closes ? needs : [{ part, argument }] };
  });
}
