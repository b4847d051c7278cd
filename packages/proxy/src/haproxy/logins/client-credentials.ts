// How the client proves itself to the issuer. Metadata lists the ways that an issuer knows, but not
// the one that this client was registered with, so each is tried.
import * as client from 'openid-client';

/** With a 401, Keycloak's and Auth0's words for a wrong secret. With another status they are about the grant. */
const OTHER_WORDS = ['unauthorized_client', 'access_denied'];

/** The library's own also escapes `-`, `.`, `_` and `~`, which fails where an issuer does not decode. */
function basic(secret: string): client.ClientAuth {
  return (_server, { client_id }, _body, headers) => {
    const pair = [client_id, secret].map(encodeURIComponent).join(':');
    headers.set('authorization', `Basic ${btoa(pair)}`);
  };
}

function refusesClient(error: unknown): boolean {
  if (!(error instanceof client.ResponseBodyError))
    return error instanceof client.WWWAuthenticateChallengeError;
  return (
    error.error === 'invalid_client' || (error.status === 401 && OTHER_WORDS.includes(error.error))
  );
}

export class ClientCredentials {
  readonly #basic: client.ClientAuth;
  readonly #post: client.ClientAuth;
  #accepted: client.ClientAuth | undefined;

  constructor(secret: string) {
    this.#basic = basic(secret);
    this.#post = client.ClientSecretPost(secret);
  }

  /** A refusal of every way is the policy's fault. It is thrown as a plain error, since it says nothing of the user. */
  async present<T>(
    metadata: client.ServerMetadata,
    call: (way: client.ClientAuth) => Promise<T>,
  ): Promise<T> {
    const hasBasic =
      metadata.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
    const ways = hasBasic ? [this.#accepted ?? this.#basic, this.#basic, this.#post] : [this.#post];
    for (const way of new Set(ways)) {
      try {
        const result = await call(way);
        this.#accepted = way;
        return result;
      } catch (error) {
        if (!refusesClient(error)) throw error;
      }
    }
    throw new Error("invalid_client: check the clientID and the client's secret");
  }
}
