// Judges a bearer token. `jose` does the cryptography and checks the standard claims.
import type { Jwt, JwtProvider, Reach } from '@holdfast/config';
import * as jose from 'jose';
import { admit, meets, nowSeconds, type Admission } from './claims.ts';
import type { Issuers } from './issuers.ts';
import type { LastKnown } from './last-known.ts';
import type { Answer } from './messages.ts';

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
type Verdict = jose.JWTPayload | 'invalid' | 'unknown key';

function refusal(status: number, error: string): Answer {
  return { status, headers: [['www-authenticate', `Bearer error="${error}"`]] };
}

const INVALID = refusal(401, 'invalid_token');

function fixedKeys(jwks: string): Keys {
  const keys = Promise.resolve(jwks)
    .then((text) => JSON.parse(text) as jose.JSONWebKeySet)
    .catch(() => undefined);
  return { get: () => keys, newest: () => keys };
}

/** Each imports a key once. */
const resolvers = new WeakMap<jose.JSONWebKeySet, ReturnType<typeof jose.createLocalJWKSet>>();

async function verify(
  token: string,
  keys: jose.JSONWebKeySet,
  provider: JwtProvider,
): Promise<Verdict> {
  const resolver = resolvers.get(keys) ?? jose.createLocalJWKSet(keys);
  resolvers.set(keys, resolver);
  const options = {
    issuer: provider.issuer,
    audience: provider.audiences,
    algorithms: ALGORITHMS,
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  };
  try {
    return (await jose.jwtVerify(token, resolver, options)).payload;
  } catch (error) {
    // A token with no `kid` may fit several keys.
    if (error instanceof jose.errors.JWKSMultipleMatchingKeys) {
      for await (const key of error) {
        const verified = await jose.jwtVerify(token, key, options).catch(() => undefined);
        if (verified) return verified.payload;
      }
    }
    const { JWKSNoMatchingKey, JWKSMultipleMatchingKeys, JWSSignatureVerificationFailed } =
      jose.errors;
    const kinds = [JWKSNoMatchingKey, JWKSMultipleMatchingKeys, JWSSignatureVerificationFailed];
    return kinds.some((kind) => error instanceof kind) ? 'unknown key' : 'invalid';
  }
}

function claimedIssuer(token: string): string | undefined {
  try {
    return jose.decodeJwt(token).iss;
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
    const issuer = claimedIssuer(token);
    let answer: Answer | undefined = INVALID;
    for (const provider of this.#providers.filter((one) => one.issuer === issuer)) {
      const tryWith = async (keys: jose.JSONWebKeySet | undefined): Promise<Verdict | undefined> =>
        keys && inTurn(() => verify(token, keys, provider));
      const known = await provider.keys.get();
      let verdict = await tryWith(known);
      const newest = verdict === 'unknown key' ? await provider.keys.newest() : known;
      if (newest !== known) verdict = await tryWith(newest);
      if (verdict === undefined) answer = undefined;
      if (typeof verdict !== 'object') continue;
      if (!meets(verdict, this.jwt)) return refusal(403, 'insufficient_scope');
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
