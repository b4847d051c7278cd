// The steps of lua/policies/access.lua and client_certificate.lua.
import type { Access, BasicAuth, ClientCertificate, ForwardAuth } from '@holdfast/config';
import type { Fields } from './documents.ts';
import { authorityId, backendId, hashId } from './ids.ts';
import { rangeBounds } from './ranges.ts';
import { pathAndQuery } from './target.ts';
import { changeable, Unservable } from './unservable.ts';

/** Each takes about two seconds, for which every other new password has to wait. */
const MAX_BCRYPT_COST = 14;
const MAX_SHA_ROUNDS = 1_000_000;

function isTooSlow(hash: string): boolean {
  const [, cost = 0, rounds = 0] = /^\$(?:2.\$(\d+)|[56]\$rounds=(\d+))/.exec(hash) ?? [];
  return Number(cost) > MAX_BCRYPT_COST || Number(rounds) > MAX_SHA_ROUNDS;
}

function basicAuth({ realm, users }: BasicAuth): Fields {
  const slow = users.findIndex(({ hash }) => isTooSlow(hash));
  if (slow >= 0) {
    throw new Unservable(
      `access.basicAuth.users.${slow}.hash: takes too long to check; use a bcrypt cost of at most ` +
        `${MAX_BCRYPT_COST}, or at most ${MAX_SHA_ROUNDS} rounds`,
    );
  }
  return {
    challenge: `Basic realm="${realm.replace(/["\\]/g, '\\$&')}"`,
    // Of two users with one name, the first counts.
    users: Object.fromEntries(users.toReversed().map((user) => [user.name, hashId(user)])),
  };
}

function forwardAuth(check: ForwardAuth): Fields {
  return {
    ...check,
    names: changeable('access.forwardAuth.headers', check.headers),
    backend: backendId(check.backend),
    target: pathAndQuery(check.target),
    copyHeaders: changeable('access.forwardAuth.copyHeaders', check.copyHeaders),
  };
}

export function accessStep(access: Access): Fields {
  return {
    module: 'access',
    deny: access.deny && rangeBounds(access.deny),
    allow: access.allow && rangeBounds(access.allow),
    basicAuth: access.basicAuth && basicAuth(access.basicAuth),
    forwardAuth: access.forwardAuth && forwardAuth(access.forwardAuth),
    any: access.satisfy === 'any',
  };
}

export function clientCertificateStep({ authority, subject, ...rest }: ClientCertificate): Fields {
  return {
    module: 'client_certificate',
    ...rest,
    authority: authorityId(authority),
    regex: subject,
  };
}
