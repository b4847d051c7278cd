// The thread that Hasher starts.
import { constants, getPriority, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import type { Attempt, Outcome } from './hasher.ts';
import { isPassword } from './htpasswd.ts';

// Guesses must not take the CPU from HAProxy or the agent. On Linux this acts on one thread alone.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

parentPort?.on('message', ({ id, passwordHex, hash }: Attempt) => {
  const report = (outcome: Outcome): void => parentPort?.postMessage([id, outcome]);
  // One tenant's failure must not end the thread, which is running others' checks.
  isPassword(Buffer.from(passwordHex, 'hex'), hash).then(
    (right) => report({ right }),
    (error: unknown) => report({ errorName: error instanceof Error ? error.name : 'an error' }),
  );
});
