// The steps of lua/policies/access.lua and client_certificate.lua.
import {
  headerNames,
  type Access,
  type BasicAuth,
  type ClientCertificate,
  type ForwardAuth,
} from '@holdfast/config';
import type { Fields } from './documents.ts';
import { authorityId, backendId, hashId } from './ids.ts';
import { rangeBounds } from './ranges.ts';
import { pathAndQuery } from './target.ts';

function basicAuth({ realm, users = [] }: BasicAuth): Fields {
  return {
    challenge: `Basic realm="${realm.replace(/["\\]/g, '\\$&')}"`,
    // Of two users with one name, the first counts.
    users: Object.fromEntries(users.toReversed().map((user) => [user.name, hashId(user)])),
  };
}

function forwardAuth(check: ForwardAuth): Fields {
  return {
    ...check,
    names: headerNames(check.headers),
    backend: backendId(check.backend),
    target: pathAndQuery(check.target),
    copyHeaders: headerNames(check.copyHeaders),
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
