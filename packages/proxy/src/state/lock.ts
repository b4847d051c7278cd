import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open } from 'node:fs/promises';
import { join } from 'node:path';

/** What `flock --nonblock` exits with when the lock is taken. */
const TAKEN = 1;

/**
 * Makes the state directory and keeps other agents out of it until disposed. Node has no flock(2),
 * so flock(1) locks a descriptor that it inherits. The lock then belongs to this process alone:
 * the kernel drops it when the agent dies, and it holds across containers that share the volume.
 */
export async function lockStateDir(stateDir: string): Promise<AsyncDisposable> {
  const file = await mkdir(stateDir, { recursive: true, mode: 0o700 })
    .then(() => open(join(stateDir, 'agent.lock'), 'a', 0o600))
    .catch((cause: unknown) => {
      throw new Error(`cannot write to the state directory ${stateDir}`, { cause });
    });
  try {
    const flock = spawn('flock', ['-n', '3'], { stdio: ['ignore', 'ignore', 'inherit', file.fd] });
    const exit: unknown[] = await once(flock, 'exit').catch((cause: unknown) => {
      throw new Error('cannot run flock; install util-linux', { cause });
    });
    if (exit[0] === TAKEN) {
      throw new Error(`another agent is using ${stateDir}; give each proxy its own --state-dir`);
    }
    if (exit[0] !== 0) throw new Error(`cannot lock ${stateDir}; put it on a local file system`);
    return { [Symbol.asyncDispose]: () => file.close() };
  } catch (error) {
    await file.close();
    throw error;
  }
}
