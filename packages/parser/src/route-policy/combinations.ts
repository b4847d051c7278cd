// What is wrong with several RoutePolicies together, though each is valid.
import { MAX_ROUTE_LIMITS } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import { closes } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { aboutSpec, readsAuthorization } from './spec.ts';

const limitCountOf = aboutSpec(({ rateLimits = [] }) => rateLimits.length);
const countsByClaim = aboutSpec(({ rateLimits = [] }) =>
  rateLimits.some(({ by }) => by.some(({ claim }) => claim)),
);
const givesClaims = aboutSpec(({ jwt, oidc }) => Boolean(jwt ?? oidc));
const wantsPassword = aboutSpec(({ basicAuth }) => basicAuth !== undefined);
const wantsBearer = aboutSpec(({ jwt }) => jwt !== undefined && readsAuthorization(jwt));

const TOO_MANY_LIMITS: Problem = {
  severity: 'error',
  reason: 'TooManyPolicies',
  field: 'spec',
  ...closes('the routes', `more than ${MAX_ROUTE_LIMITS} rate limits apply to one of them`),
  fix: 'Remove some from its RoutePolicies.',
};

const NO_CLAIMS: Problem = {
  severity: 'warning',
  reason: 'NoLogin',
  field: 'spec',
  message:
    'a rate limit counts by a claim on a route with no login, so all clients share one bucket',
  fix: 'Add jwt or oidc, or count by something else.',
};

const RIVAL_LOGINS: Problem = {
  severity: 'warning',
  reason: 'ConflictingLogins',
  field: 'spec',
  message:
    'basicAuth and jwt both read the Authorization header of one route, so nobody is admitted',
  fix: 'Set jwt.tokenFrom to a cookie or another header, or remove one of them.',
};

/** `keys` are the policies that apply to one rule in full, which has `otherLimits` besides. An error closes it. */
export function combinationProblems(
  read: Reader,
  keys: readonly string[],
  otherLimits = 0,
): Problem[] {
  const some = (has: (read: Reader, key: string) => boolean): boolean =>
    keys.some((key) => has(read, key));
  // One policy has too few to pass the limit, and is not read for it.
  const limits =
    keys.length > 1 ? keys.reduce((sum, key) => sum + limitCountOf(read, key), otherLimits) : 0;
  return [
    ...(limits > MAX_ROUTE_LIMITS ? [TOO_MANY_LIMITS] : []),
    ...(some(countsByClaim) && !some(givesClaims) ? [NO_CLAIMS] : []),
    ...(some(wantsPassword) && some(wantsBearer) ? [RIVAL_LOGINS] : []),
  ];
}
