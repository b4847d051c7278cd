// The process that Hasher starts. It ends when its parent disconnects or dies.
import type { Attempt } from './hasher.ts';
import { isPassword } from './htpasswd.ts';

process.on('message', ({ passwordHex, hash }: Attempt) => {
  process.send?.(isPassword(Buffer.from(passwordHex, 'hex'), hash));
});
