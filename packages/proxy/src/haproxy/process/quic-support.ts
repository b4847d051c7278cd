import { spawnSync } from 'node:child_process';
import { haproxyPath } from './master.ts';

const CONDITION = 'feature(QUIC) && version_atleast(3.0)';
const DEADLINE_MS = 5_000;

let known: boolean | undefined;

/** Whether the installed HAProxy can serve HTTP/3. Asking takes some 10 ms, and is done once. */
export function haproxyHasQuic(): boolean {
  if (known !== undefined) return known;
  const options = { env: { PATH: haproxyPath() }, stdio: 'ignore', timeout: DEADLINE_MS } as const;
  const { status } = spawnSync('haproxy', ['-cc', CONDITION], options);
  // Without a status it could not be run, which may pass.
  if (status !== null) known = status === 0;
  return known ?? false;
}
