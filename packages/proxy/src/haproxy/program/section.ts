export function section(heading: string, lines: readonly string[]): string {
  return `${heading}\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

/** Lines that an older HAProxy skips. */
export function fromVersion(version: string, lines: readonly string[]): string[] {
  return [`.if version_atleast(${version})`, ...lines, '.endif'];
}

/** `lines` from this version on, and `older` before it. */
export function byVersion(
  version: string,
  lines: readonly string[],
  older: readonly string[],
): string[] {
  return fromVersion(version, [...lines, '.else', ...older]);
}
