// The thread that Hasher starts.
import { parentPort } from 'node:worker_threads';
import type { Attempt, Outcome } from './hasher.ts';
import { isPassword } from './htpasswd.ts';

parentPort?.on('message', ({ id, passwordHex, hash }: Attempt) => {
  const report = (outcome: Outcome): void => parentPort?.postMessage([id, outcome]);
  // One tenant's failure must not end the thread, which is running others' checks.
  isPassword(Buffer.from(passwordHex, 'hex'), hash).then(
    (right) => report({ right }),
    (error: unknown) => report({ errorName: error instanceof Error ? error.name : 'an error' }),
  );
});
