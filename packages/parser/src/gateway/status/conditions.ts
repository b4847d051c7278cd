import type { Problem } from '../../contract.ts';

/** A condition as translation wants it: without the time, which only the stored status knows. */
export interface Verdict {
  readonly type: string;
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message: string;
  /** A guess for want of news from the proxies. What an earlier leader knew is better. */
  readonly yieldsTo?: readonly Verdict['reason'][];
}

export interface Condition extends Omit<Verdict, 'yieldsTo'> {
  readonly observedGeneration?: number;
  readonly lastTransitionTime: string;
}

export interface Stamp {
  readonly generation: number;
  readonly now: string;
}

const MAX_LISTED_PROBLEMS = 5;
const MAX_LISTED_POLICIES = 32;

/** The types that we write. A stored one of these that is no longer wanted is removed. */
const OUR_TYPES = new Set([
  'Accepted',
  'Conflicted',
  'InsecureFrontendValidationMode',
  'OverlappingTLSConfig',
  'PartiallyInvalid',
  'Programmed',
  'ResolvedRefs',
  'holdfast.dev/BackendPolicyAffected',
  'holdfast.dev/RoutePolicyAffected',
]);

export function holds(type: string, message: string, reason = type): Verdict {
  return { type, status: 'True', reason, message };
}

export function fails(type: string, reason: string, message: string): Verdict {
  return { type, status: 'False', reason, message };
}

export function summarise(problems: readonly Problem[]): string {
  const listed = problems
    .slice(0, MAX_LISTED_PROBLEMS)
    .map(({ field, message, fix }) => `${field}: ${message}. ${fix}`);
  const others = problems.length - listed.length;
  return [...listed, ...(others > 0 ? [`And ${others} more.`] : [])].join(' ');
}

/** `verdict` if there are no problems; otherwise its opposite, for the reason of the first. */
export function unless(problems: readonly Problem[], verdict: Verdict): Verdict {
  const [first] = problems;
  return first ? fails(verdict.type, first.reason, summarise(problems)) : verdict;
}

export const ACCEPTED = holds('Accepted', 'Accepted by Holdfast.');
export const RESOLVED = holds('ResolvedRefs', 'All references are resolved.');

/** The condition of GEP-713 that names the policies which act on an object, if any do. */
export function affectedBy(
  kind: 'RoutePolicy' | 'BackendPolicy',
  keys: readonly string[],
): Verdict[] {
  const names = [...new Set(keys)].sort();
  if (names.length === 0) return [];
  const others =
    names.length > MAX_LISTED_POLICIES ? `, and ${names.length - MAX_LISTED_POLICIES} more` : '';
  const message = `Affected by ${kind} ${names.slice(0, MAX_LISTED_POLICIES).join(', ')}${others}.`;
  return [holds(`holdfast.dev/${kind}Affected`, message, 'Affected')];
}

/** The API server refuses a whole status for one long message, and each of 64 listeners may repeat it. */
const MAX_MESSAGE_LENGTH = 4096;

function stamped(verdict: Verdict, stored: Condition | undefined, stamp: Stamp): Condition {
  const { yieldsTo, ...condition } = verdict;
  if (stored?.observedGeneration === stamp.generation && yieldsTo?.includes(stored.reason)) {
    return stored;
  }
  return {
    ...condition,
    message: condition.message.slice(0, MAX_MESSAGE_LENGTH),
    observedGeneration: stamp.generation,
    lastTransitionTime: stored?.status === verdict.status ? stored.lastTransitionTime : stamp.now,
  };
}

/**
 * Brings a stored list up to date without reordering it. An entry that is not wanted stays unless
 * it is ours; a wanted one that is not stored yet goes last.
 */
export function mergeList<Stored, Wanted>(
  stored: readonly Stored[] | undefined,
  wanted: readonly Wanted[],
  rules: {
    readonly isOurs: (entry: Stored) => boolean;
    readonly isSame: (entry: Stored, wish: Wanted) => boolean;
    readonly merge: (wish: Wanted, entry?: Stored) => Stored;
  },
): Stored[] {
  const unplaced = [...wanted];
  const kept = (stored ?? []).flatMap((entry) => {
    if (!rules.isOurs(entry)) return [entry];
    const index = unplaced.findIndex((wish) => rules.isSame(entry, wish));
    return index < 0 ? [] : unplaced.splice(index, 1).map((wish) => rules.merge(wish, entry));
  });
  return [...kept, ...unplaced.map((wish) => rules.merge(wish))];
}

export function mergeConditions(
  stored: readonly Condition[] | undefined,
  wanted: readonly Verdict[],
  stamp: Stamp,
): Condition[] {
  return mergeList(stored, wanted, {
    isOurs: ({ type }) => OUR_TYPES.has(type),
    isSame: (condition, verdict) => condition.type === verdict.type,
    merge: (verdict, condition) => stamped(verdict, condition, stamp),
  });
}
