import type { ObjectRef, Problem } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';

export interface Position {
  readonly file: string;
  readonly line: number;
}

/** A problem, with its object and, if that came from a file, its place there. */
export interface Finding extends Problem, Partial<Position> {
  readonly object: ObjectRef;
}

export function isError({ severity }: Pick<Problem, 'severity'>): boolean {
  return severity === 'error';
}

/** By the `describeRef` of their object. */
export function byObject<T extends { readonly object: Parameters<typeof describeRef>[0] }>(
  items: readonly T[],
): Map<string, T[]> {
  const all = new Map<string, T[]>();
  for (const item of items) {
    const key = describeRef(item.object);
    const others = all.get(key);
    if (others) others.push(item);
    else all.set(key, [item]);
  }
  return all;
}

/** These errors of a policy are about one of its targets, and close nothing. */
export const OF_ONE_TARGET: readonly Finding['reason'][] = ['Conflicted', 'TargetNotFound'];
