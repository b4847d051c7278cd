import { execFileSync } from 'node:child_process';

/** Whether the HAProxy on PATH is of this line, such as `2.9`, or a later one. */
export function haproxyAtLeast(line: string): boolean {
  const [, found = ''] = /version (\S+)/.exec(String(execFileSync('haproxy', ['-v']))) ?? [];
  return found.localeCompare(line, 'en', { numeric: true }) >= 0;
}
