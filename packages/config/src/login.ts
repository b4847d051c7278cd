// Logins by a bearer token (JWT) or by a browser's session (OIDC). A proxy's helper judges both.
import { z } from 'zod';
import { reach, type Reach } from './reach.ts';
import { redacted } from './redacted.ts';
import { lineText, token } from './values.ts';

export const MAX_JWKS_BYTES = 256 * 1024;
export const MAX_JWKS_KEYS = 64;

const url = z.url({ protocol: /^https?$/ }).max(2048);
const path = z.string().max(256).startsWith('/');

/** A claim's name, or else a path through nested objects such as `realm_access.roles`. */
export const claimName = lineText.min(1).max(256);

const claimRules = z.strictObject({
  /** The client's own headers of these names never pass, even if the claim is missing. */
  claimsToHeaders: z.array(z.strictObject({ claim: claimName, header: token })).max(32),
  /** All must hold, or the answer is 403. Without `anyOf`, the claim must be there, and not false or empty. */
  requireClaims: z
    .array(z.strictObject({ claim: claimName, anyOf: z.array(lineText).max(256).optional() }))
    .max(32),
});
export type ClaimRules = z.infer<typeof claimRules>;

const jwtProvider = z.strictObject({
  /** Compared exactly with a token's `iss`. With neither `jwks` nor `jwksUrl`, it is discovered. */
  issuer: lineText,
  /** A token must name one of them. */
  audiences: z.array(lineText).min(1).max(32).optional(),
  /** A JSON Web Key Set, as text. */
  jwks: z.string().max(MAX_JWKS_BYTES).optional(),
  jwksUrl: url.optional(),
});
export type JwtProvider = z.infer<typeof jwtProvider>;

const jwt = claimRules.extend({
  caBundle: reach.shape.caBundle,
  providers: z.array(jwtProvider).min(1).max(8),
  /** Where the token is, in place of `Authorization: Bearer`. */
  source: z.strictObject({ from: z.enum(['header', 'cookie']), name: token }).optional(),
});
export type Jwt = z.infer<typeof jwt>;

const oidc = claimRules.extend({
  caBundle: reach.shape.caBundle,
  /** Tells this login from others on the same host. Its cookies' names and each `state` have it. */
  id: z.string().regex(/^[0-9a-f]{12}$/),
  issuer: url,
  clientId: lineText,
  clientSecret: redacted(lineText),
  /** The key of the cookies is derived from this and the client's secret. */
  salt: z.string().max(128),
  scopes: z.array(lineText).max(32),
  parameters: z.array(z.strictObject({ name: lineText, value: lineText })).max(16),
  callbackPath: path,
  logoutPath: path,
  afterLogoutUrl: url.optional(),
  /** A session ends this long after its login, however often it was refreshed. */
  sessionSeconds: z.int().min(1),
  /** The backend gets the access token as `Authorization: Bearer`. */
  forwardsAccessToken: z.boolean(),
});
export type Oidc = z.infer<typeof oidc>;

/** With both, a request that has a token is judged by `jwt`, and any other by `oidc`. */
export const login = z
  .strictObject({ jwt: jwt.optional(), oidc: oidc.optional(), reach })
  .refine((one) => one.jwt ?? one.oidc, { error: 'Expected jwt or oidc' });
export type Login = z.infer<typeof login>;

/** A login's `jwt` and `oidc` share its ways to Services, but each trusts its own authorities. */
export function reachOf({ caBundle }: Pick<Reach, 'caBundle'>, shared: Reach): Reach {
  return caBundle === undefined ? shared : { ...shared, caBundle };
}

/** The request headers that only a login may set, in lower case. */
export function identityHeaders(...rules: readonly (Partial<ClaimRules> | undefined)[]): string[] {
  const names = rules.flatMap((one) => one?.claimsToHeaders ?? []).map(({ header }) => header);
  return [...new Set(names.map((name) => name.toLowerCase()))];
}
