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
export function byObject(findings: readonly Finding[]): Map<string, Finding[]> {
  const all = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = describeRef(finding.object);
    const others = all.get(key);
    if (others) others.push(finding);
    else all.set(key, [finding]);
  }
  return all;
}
