// Judges a bearer token. `jose` does the cryptography and checks the standard claims.
import type { Jwt, JwtProvider, Reach } from '@holdfast/config';
import * as jose from 'jose';
import { admit, meets, nowSeconds, type Admission } from './claims.ts';
import type { Issuers } from './issuers.ts';
import type { LastKnown } from './last-known.ts';
import { plainText, type Answer } from './messages.ts';
import { keysFor } from './matching-keys.ts';

const CLOCK_TOLERANCE_SECONDS = 5;
/** So a key that its issuer has withdrawn is not believed for long. */
const REMEMBERED_SECONDS = 30;
/** No HMAC: anyone who knows the public keys could sign with one of those. */
const ALGORITHMS = [
  ...['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`)),
  ...['EdDSA', 'Ed25519'],
];

/** Runs a signature check when it is the tenant's turn. Undefined if that never comes. */
export type InTurn = <T>(work: () => Promise<T>) => Promise<T | undefined>;

type Keys = Pick<LastKnown<jose.JSONWebKeySet>, 'get' | 'newest'>;
/** The token's claims, or else why it is refused. */
type Verdict = jose.JWTPayload | string;

const UNKNOWN_KEY = "No key of the token's issuer fits its signature.";
const NOT_A_JWT = 'The token is not a JWT that is signed with RSA, ECDSA or EdDSA.';

function refusal(status: 401 | 403, reason: string): Answer {
  const { headers = [], ...rest } = plainText(status, reason);
  const error = status === 401 ? 'invalid_token' : 'insufficient_scope';
  return { ...rest, headers: [...headers, ['www-authenticate', `Bearer error="${error}"`]] };
}

/** It quotes neither the token nor the policy. */
function reasonFor(error: unknown): string {
  const { errors } = jose;
  if (error instanceof errors.JWTExpired) return 'The token has expired.';
  if (error instanceof errors.JWTClaimValidationFailed) return notAccepted(error.claim);
  // A TypeError is about the key, such as one that is too short, and another may still fit.
  const isOfKey =
    error instanceof errors.JWSSignatureVerificationFailed || error instanceof TypeError;
  return isOfKey ? UNKNOWN_KEY : NOT_A_JWT;
}

function notAccepted(claim: string): string {
  return `The token's "${claim}" is not accepted here.`;
}

function fixedKeys(jwks: string): Keys {
  const keys = Promise.resolve(jwks)
    .then((text) => JSON.parse(text) as jose.JSONWebKeySet)
    .catch(() => undefined);
  return { get: () => keys, newest: () => keys };
}

async function verify(
  token: string,
  keys: jose.JSONWebKeySet,
  provider: JwtProvider,
): Promise<Verdict> {
  const options = {
    issuer: provider.issuer,
    audience: provider.audiences,
    algorithms: ALGORITHMS,
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  };
  for await (const key of keysFor(token, keys)) {
    const verdict = await jose
      .jwtVerify(token, key, options)
      .then(({ payload }) => payload, reasonFor);
    if (verdict !== UNKNOWN_KEY) return verdict;
  }
  return UNKNOWN_KEY;
}

/** What a token says of itself, before any check. Undefined if it cannot be a JWT of ours. */
function unverified(token: string): jose.JWTPayload | undefined {
  try {
    const { alg = '' } = jose.decodeProtectedHeader(token);
    return ALGORITHMS.includes(alg) ? jose.decodeJwt(token) : undefined;
  } catch {
    return undefined;
  }
}

export class Tokens {
  readonly #providers: readonly (JwtProvider & { readonly keys: Keys })[];

  constructor(
    private readonly jwt: Jwt,
    reach: Reach,
    issuers: Issuers,
  ) {
    this.#providers = jwt.providers.map((provider) => ({
      ...provider,
      keys: provider.jwks === undefined ? issuers.keys(provider, reach) : fixedKeys(provider.jwks),
    }));
  }

  /** Undefined if it cannot be told, as when the issuer's keys have never been had. */
  async judge(
    token: string,
    terms: Omit<Admission, 'rules'>,
    inTurn: InTurn,
  ): Promise<Answer | undefined> {
    const claimed = unverified(token);
    if (!claimed) return refusal(401, NOT_A_JWT);
    let answer: Answer | undefined = refusal(401, notAccepted('iss'));
    for (const provider of this.#providers.filter((one) => one.issuer === claimed.iss)) {
      const tryWith = async (keys: jose.JSONWebKeySet | undefined): Promise<Verdict | undefined> =>
        keys && inTurn(() => verify(token, keys, provider));
      const known = await provider.keys.get();
      let verdict = await tryWith(known);
      const newest = verdict === UNKNOWN_KEY ? await provider.keys.newest() : known;
      if (newest !== known) verdict = await tryWith(newest);
      if (verdict === undefined) answer = undefined;
      if (typeof verdict === 'string') answer &&= refusal(401, verdict);
      if (typeof verdict !== 'object') continue;
      if (!meets(verdict, this.jwt)) return refusal(403, 'The token lacks a required claim.');
      const endsAt = (verdict.exp ?? Infinity) + CLOCK_TOLERANCE_SECONDS;
      return admit(
        verdict,
        { ...terms, rules: this.jwt },
        Math.min(endsAt, nowSeconds() + REMEMBERED_SECONDS),
      );
    }
    return answer;
  }
}
