// The OpenID Connect protocol, by `openid-client`: the code flow with PKCE, refresh and logout.
import type { Oidc, Reach } from '@holdfast/config';
import * as client from 'openid-client';
import type { Revealed } from '../helper/protocol.ts';
import { fetchWithin, type Fetch } from '../helper/reaching.ts';
import { claimAt, nowSeconds, type Claims } from './claims.ts';
import { ClientCredentials } from './client-credentials.ts';
import { schemeOptions, type Issuers } from './issuers.ts';
import type { LastKnown } from './last-known.ts';

/** A token is renewed this long before it ends, so that a backend never gets one that is about to. */
const REFRESH_MARGIN_SECONDS = 5;
/** For an issuer that does not say when its tokens end. */
const DEFAULT_TOKEN_SECONDS = 300;
/** These only served to check the ID token. */
const SPENT_CLAIMS = ['nonce', 'at_hash', 'c_hash', 's_hash', 'jti', 'iat', 'nbf', 'exp'];

/** What a browser holds between leaving for the issuer and coming back. */
export interface Attempt {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

export interface Grant {
  readonly claims: Claims;
  /** Set if the claims' lists hold only the values that a policy asked for: the digest of its rules. */
  readonly narrowedFor?: string | undefined;
  /** From this second on, the issuer must be asked again. */
  readonly refreshAt: number;
  readonly refreshToken?: string | undefined;
  readonly accessToken?: string | undefined;
  readonly idToken?: string | undefined;
}

export interface Refreshed {
  readonly grant: Grant;
  /** Why the claims could not be read. `grant` is then due at once, and only saves the new refresh token. */
  readonly failure?: unknown;
}

/** Whether the issuer has answered and said no, rather than failed to answer. */
export function isDenial(error: unknown): boolean {
  if (error instanceof client.ResponseBodyError) return error.status < 500 && error.status !== 429;
  return (
    error instanceof client.AuthorizationResponseError ||
    error instanceof client.WWWAuthenticateChallengeError
  );
}

/** An answer that the library could not take for one of the protocol's. */
function oddResponse(error: unknown): Response | undefined {
  const cause = error instanceof client.ClientError ? error.cause : undefined;
  return cause instanceof Response ? cause : undefined;
}

/** The user's info is also refused with a status alone. */
function withholdsInfo(error: unknown): boolean {
  return isDenial(error) || [400, 401, 403, 404].includes(oddResponse(error)?.status ?? 0);
}

/** Dex answers 500 with `invalid_request` once its own upstream has ended the grant, and does so for good. */
async function endsGrant(error: unknown): Promise<boolean> {
  const body = await oddResponse(error)
    ?.json()
    .catch(() => undefined);
  return isDenial(error) || claimAt(body, 'error') === 'invalid_request';
}

export class RelyingParty {
  readonly #metadata: LastKnown<client.ServerMetadata>;
  readonly #fetch: Fetch;
  readonly #credentials: ClientCredentials;

  constructor(
    private readonly oidc: Revealed<Oidc>,
    reach: Reach,
    issuers: Issuers,
  ) {
    this.#metadata = issuers.metadata(oidc.issuer, reach);
    this.#fetch = fetchWithin(() => reach);
    this.#credentials = new ClientCredentials(oidc.clientSecret);
  }

  async begin(redirectUri: string): Promise<{ url: URL; attempt: Attempt }> {
    const { id, scopes, parameters } = this.oidc;
    // The callback of a host with several logins is routed by the start of `state`.
    const state = id + client.randomState();
    const [nonce, verifier] = [client.randomNonce(), client.randomPKCECodeVerifier()];
    const url = client.buildAuthorizationUrl(await this.#configuration(), {
      ...Object.fromEntries(parameters.map(({ name, value }) => [name, value])),
      redirect_uri: redirectUri,
      scope: scopes.join(' '),
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url, attempt: { state, nonce, verifier } };
  }

  /** `wanted` are the claims to look for in the user's info, if the ID token lacks them. */
  async finish(callback: URL, attempt: Attempt, wanted: readonly string[]): Promise<Grant> {
    const config = await this.#configuration();
    const checks = {
      expectedState: attempt.state,
      expectedNonce: attempt.nonce,
      pkceCodeVerifier: attempt.verifier,
    };
    const tokens = await this.#asClient(config, (own) =>
      client.authorizationCodeGrant(own, callback, checks),
    );
    return this.#grantOf(config, tokens, wanted);
  }

  /** Undefined if the issuer has ended the grant or speaks of another user, or only a new login can tell the claims. */
  async refresh(
    before: Grant,
    refreshToken: string,
    wanted: readonly string[],
  ): Promise<Refreshed | undefined> {
    const config = await this.#configuration();
    let latest = refreshToken;
    try {
      const tokens = await this.#asClient(config, (own) =>
        client.refreshTokenGrant(own, refreshToken),
      );
      latest = tokens.refresh_token ?? latest;
      const grant = await this.#grantOf(config, tokens, wanted, before);
      // With no new ID token, a claim that is gone may have been withdrawn, or only ever stated there.
      const isLost = (name: string): boolean =>
        claimAt(grant.claims, name) === undefined && claimAt(before.claims, name) !== undefined;
      if (!tokens.id_token && wanted.some(isLost)) return undefined;
      return grant.claims.sub === before.claims.sub ? { grant } : undefined;
    } catch (failure) {
      if (await endsGrant(failure)) return undefined;
      if (latest === refreshToken) throw failure;
      return { grant: { ...before, refreshToken: latest, refreshAt: 0 }, failure };
    }
  }

  /** Revokes what it can, and returns the issuer's own page for logging out, if that has one. */
  async end({ refreshToken, idToken }: Partial<Grant> = {}): Promise<URL | undefined> {
    const config = await this.#configuration();
    const { revocation_endpoint, end_session_endpoint } = config.serverMetadata();
    // The cookie goes either way. This only keeps a copy of it from being refreshed.
    if (refreshToken && revocation_endpoint)
      await this.#asClient(config, (own) => client.tokenRevocation(own, refreshToken)).catch(
        () => undefined,
      );
    if (!end_session_endpoint) return undefined;
    const { afterLogoutUrl } = this.oidc;
    return client.buildEndSessionUrl(config, {
      ...(idToken && { id_token_hint: idToken }),
      ...(afterLogoutUrl && { post_logout_redirect_uri: afterLogoutUrl }),
    });
  }

  async #grantOf(
    config: client.Configuration,
    tokens: client.TokenEndpointResponse & client.TokenEndpointResponseHelpers,
    wanted: readonly string[],
    before?: Grant,
  ): Promise<Grant> {
    const stated = tokens.claims();
    let claims: Claims = stated ?? before?.claims ?? {};
    const lacksSome = wanted.some((name) => claimAt(claims, name) === undefined);
    if ((lacksSome || !stated) && config.serverMetadata().userinfo_endpoint) {
      const info = await client
        .fetchUserInfo(config, tokens.access_token, String(claims.sub))
        .catch((error: unknown) => {
          // Some issuers keep it from a token that is meant for an API. The ID token then has to do,
          // and without one the user logs in again.
          if (withholdsInfo(error)) return {};
          throw error;
        });
      claims = stated ? { ...info, ...stated } : info;
    }
    // Some say 0 for a token that never ends. Taken at its word, each refresh would lead to another.
    const lifetimes = [tokens.expires_in ?? 0, stated ? stated.exp - nowSeconds() : 0];
    const seconds = lifetimes.find((one) => one > 0) ?? DEFAULT_TOKEN_SECONDS;
    return {
      claims: Object.fromEntries(
        Object.entries(claims).filter(([name]) => !SPENT_CLAIMS.includes(name)),
      ),
      narrowedFor: claims === before?.claims ? before.narrowedFor : undefined,
      refreshAt: nowSeconds() + Math.ceil(Math.max(seconds - REFRESH_MARGIN_SECONDS, seconds / 2)),
      refreshToken: tokens.refresh_token ?? before?.refreshToken,
      accessToken: this.oidc.forwardsAccessToken ? tokens.access_token : undefined,
      idToken: tokens.id_token ?? before?.idToken,
    };
  }

  #asClient<T>(
    config: client.Configuration,
    call: (own: client.Configuration) => Promise<T>,
  ): Promise<T> {
    const metadata = config.serverMetadata();
    return this.#credentials.present(metadata, (way) => call(this.#configure(metadata, way)));
  }

  async #configuration(): Promise<client.Configuration> {
    const metadata = await this.#metadata.get();
    if (!metadata) throw new Error('its metadata has never been fetched');
    return this.#configure(metadata, client.None());
  }

  #configure(metadata: client.ServerMetadata, way: client.ClientAuth): client.Configuration {
    const { issuer, clientId } = this.oidc;
    const config = new client.Configuration(metadata, clientId, undefined, way);
    config[client.customFetch] = this.#fetch;
    for (const apply of schemeOptions(issuer)) apply(config);
    return config;
  }
}
