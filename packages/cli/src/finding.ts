import type { ObjectRef, Problem } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';

/** A problem, with its object and, if that came from a file, its place there. */
export interface Finding extends Problem {
  readonly object: ObjectRef;
  readonly file?: string;
  readonly line?: number;
}

export function isError({ severity }: Problem): boolean {
  return severity === 'error';
}

/** The first line starts as a compiler's does, for editors and CI to pick up. */
export function findingLines({
  file,
  line,
  severity,
  object,
  reason,
  field,
  message,
  fix,
}: Finding): string[] {
  const position = file === undefined ? '' : `${file}:${line ?? 1}: `;
  return [
    `${position}${severity}: ${describeRef(object)} (${reason})`,
    `    ${field ? `${field}: ` : ''}${message}`,
    `    ${fix}`,
  ];
}
