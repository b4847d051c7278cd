import {
  HASH_COST_LIMITS,
  hashKind,
  isTooSlow,
  lineText,
  MAX_USERS,
  passwordHash,
  Redacted,
  type User,
} from '@holdfast/config';
import {
  about,
  aboutMissing,
  quote,
  refuse,
  secrets,
  secretText,
  type Refusal,
  type Resolved,
  type Secret,
  type SecretRef,
} from '../core/index.ts';
import { memo } from '../engine/index.ts';
import { fleetPart, objectKey } from '../translation/index.ts';

export interface UsersRef extends SecretRef {
  /** The first of these keys that the Secret has is an htpasswd file. With none, each key is a user. */
  readonly fileKeys: readonly string[];
}

const usersKey = (ref: UsersRef): string => `${objectKey(ref)}/${ref.fileKeys.join(',') || '*'}`;

type Refused = 'SecretNotFound' | 'InvalidSecret';

interface Users {
  readonly users: User[];
  /** Set if some of the Secret's users cannot log in. */
  readonly warning: Refusal | undefined;
}

interface Line {
  readonly text: string;
  /** How a message points to it. A damaged line may hold a password, so none is quoted. */
  readonly place: string;
}

function lines(secret: Secret, { fileKeys }: UsersRef): Line[] {
  if (fileKeys.length > 0) {
    return (fileKeys.map((key) => secretText(secret, key)).find(Boolean) ?? '')
      .split('\n')
      .map((text, index) => ({ text, place: `on line ${index + 1}` }));
  }
  return Object.keys(secret.data)
    .sort()
    .map((name) => ({
      text: `${name}:${secretText(secret, name)?.trim() ?? ''}`,
      place: `under the key ${quote(name)}`,
    }));
}

/** As in nginx, a line that cannot be read admits no one and a user's first line counts. */
const usersOf = memo(usersKey, (read, ref): Resolved<Users, Refused> => {
  const named = `Secret ${quote(objectKey(ref))}`;
  const secret = read.get(secrets, objectKey(ref));
  const fix =
    ref.fileKeys.length > 0
      ? `Put the output of htpasswd under its key ${ref.fileKeys.join(' or ')}.`
      : 'Give it a key for each user, with the hash from htpasswd.';
  if (!secret)
    return refuse('SecretNotFound', `${named} does not exist`, fix, aboutMissing('Secret', ref));

  if (ref.fileKeys.length > 0 && !ref.fileKeys.some((key) => Object.hasOwn(secret.data, key))) {
    const message = `${named} has no key ${ref.fileKeys.join(' or ')}`;
    return refuse('InvalidSecret', message, fix, about('Secret', ref));
  }

  const byName = new Map<string, { name: string; hash: string; place: string }>();
  for (const { text, place } of lines(secret, ref)) {
    const [name = '', hash = ''] = text.replace(/\r$/, '').split(':');
    if (name.trim() && !name.startsWith('#') && !byName.has(name))
      byName.set(name, { name, hash, place });
  }
  if (byName.size > MAX_USERS) {
    const message = `${named} has more than ${MAX_USERS} users`;
    return refuse(
      'InvalidSecret',
      message,
      'Use forward authentication for so many.',
      about('Secret', ref),
    );
  }
  const all = [...byName.values()];
  const slow = all.find(({ hash }) => isTooSlow(hash));
  if (slow) {
    const message = `${named}: the hash ${slow.place} takes too long to check`;
    return refuse(
      'InvalidSecret',
      message,
      `Hash that password again, with ${HASH_COST_LIMITS}.`,
      about('Secret', ref),
    );
  }
  const isReadable = ({ name, hash }: { name: string; hash: string }): boolean =>
    lineText.validate(name) && passwordHash.validate(hash);
  const users = all
    .filter(isReadable)
    .map(({ name, hash }) => ({ name, hash: new Redacted(hash) }));
  if (users.length === 0)
    return refuse(
      'InvalidSecret',
      `${named} has no user with a supported hash`,
      fix,
      about('Secret', ref),
    );
  const [first, ...others] = all.filter((user) => !isReadable(user) || !hashKind(user.hash));
  const more = others.length > 0 ? `, and neither can ${others.length} more` : '';
  const warning: Refusal | undefined = first && {
    reason: 'InvalidSecret',
    subject: about('Secret', ref),
    message: `${named}: the user ${first.place} cannot log in${more}: the hash is damaged, or of an unsupported kind`,
    fix: 'Hash the password again, with `htpasswd -B`.',
  };
  return { value: { users, warning } };
});

/** A change of a password does not reach the caller. */
export const checkUsers = memo(usersKey, (read, ref): Resolved<Pick<Users, 'warning'>, Refused> => {
  const { value, refusal } = usersOf(read, ref);
  return refusal ? { refusal } : { value: { warning: value.warning } };
});

export const usersSecret = fleetPart('users', usersKey, (fleet, ref, read) => {
  // A held object's policy may still name a Secret that can no longer be used. It then admits nobody.
  const users = usersOf(read, ref).value?.users ?? [];
  fleet.set('secrets', usersKey(ref), { users });
});
