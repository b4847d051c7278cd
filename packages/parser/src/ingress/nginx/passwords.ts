import { lineText, MAX_USERS, passwordHash, type BasicAuth } from '@holdfast/config';
import {
  quote,
  refuse,
  secrets,
  secretText,
  type Resolved,
  type Secret,
  type SecretRef,
} from '../../core/index.ts';
import { memo } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';

interface UsersRef extends SecretRef {
  readonly format: 'auth-file' | 'auth-map';
}

function lines(secret: Secret, format: UsersRef['format']): string[] {
  if (format === 'auth-file') return (secretText(secret, 'auth') ?? '').split('\n');
  return Object.keys(secret.data)
    .sort()
    .map((name) => `${name}:${secretText(secret, name)?.trim() ?? ''}`);
}

/** As in nginx, a line that cannot be read admits no one and a user's first line counts. */
export const usersOf = memo(
  (ref: UsersRef) => `${objectKey(ref)} ${ref.format}`,
  (read, ref): Resolved<BasicAuth['users'], 'SecretNotFound' | 'InvalidSecret'> => {
    const subject = `Secret ${quote(objectKey(ref))}`;
    const secret = read.get(secrets, objectKey(ref));
    const fix =
      ref.format === 'auth-file'
        ? 'Put the output of htpasswd under its key auth.'
        : 'Give it a key for each user, with the hash from htpasswd.';
    if (!secret) return refuse('SecretNotFound', `${subject} does not exist`, fix);

    const hashes = new Map<string, string>();
    for (const line of lines(secret, ref.format)) {
      const [name = '', hash = ''] = line.replace(/\r$/, '').split(':');
      if (name && !name.startsWith('#') && !hashes.has(name)) hashes.set(name, hash);
    }
    if (hashes.size > MAX_USERS) {
      const message = `${subject} has more than ${MAX_USERS} users`;
      return refuse('InvalidSecret', message, 'Use auth-url for so many.');
    }
    const users = [...hashes]
      .filter(([name, hash]) => lineText.validate(name) && passwordHash.validate(hash))
      .map(([name, hash]) => ({ name, hash }));
    if (users.length > 0) return { value: users };
    return refuse('InvalidSecret', `${subject} has no user with a supported hash`, fix);
  },
);
