// The thread that Hasher starts.
import { parentPort } from 'node:worker_threads';
import type { Attempt } from './hasher.ts';
import { isPassword } from './htpasswd.ts';

parentPort?.on('message', ({ passwordHex, hash }: Attempt) => {
  parentPort?.postMessage(isPassword(Buffer.from(passwordHex, 'hex'), hash));
});
