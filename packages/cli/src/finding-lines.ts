import type { Finding } from '@holdfast/model/finding';
import { describeRef } from '@holdfast/parser/describe-ref';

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
