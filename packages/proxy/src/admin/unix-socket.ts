import { once } from 'node:events';
import { chmod, lstat, mkdir, unlink } from 'node:fs/promises';
import { connect, type Server } from 'node:net';
import { dirname } from 'node:path';
import { hasCode } from '../system.ts';

/** Node would cut a longer path short, and listen somewhere else. */
const MAX_PATH_BYTES = 107;

/** Removes the socket that a killed agent left behind, and nothing else. */
async function clearStaleSocket(path: string): Promise<void> {
  const probe = connect(path);
  try {
    await once(probe, 'connect');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return;
    if (!(await lstat(path)).isSocket()) throw new Error('it is not a socket', { cause: error });
    if (!hasCode(error, 'ECONNREFUSED')) throw error;
    await unlink(path);
    return;
  } finally {
    probe.destroy();
  }
  throw new Error('another process is listening there');
}

/** Listens on a socket that only this user can connect to, from its first moment. */
export async function listenPrivately(server: Server, path: string): Promise<void> {
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) {
    throw new Error(`a socket's path may have ${MAX_PATH_BYTES} bytes at most`);
  }
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await clearStaleSocket(path);
  const mask = process.umask(0o077);
  try {
    server.listen({ path });
  } finally {
    process.umask(mask);
  }
  await once(server, 'listening');
  await chmod(path, 0o600);
}
