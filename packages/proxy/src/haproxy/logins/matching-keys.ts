// Which keys of a set may have signed a token. `jose` picks by `kid`, algorithm and use, and imports each key once.
import * as jose from 'jose';

type Resolver = ReturnType<typeof jose.createLocalJWKSet>;

const resolvers = new WeakMap<jose.JSONWebKeySet, { all: Resolver; unnamed: Resolver }>();

async function* matches(
  resolver: Resolver,
  header: jose.JWSHeaderParameters,
): AsyncIterable<jose.CryptoKey> {
  try {
    yield await resolver(header);
  } catch (error) {
    if (error instanceof jose.errors.JWKSMultipleMatchingKeys) yield* error;
  }
}

/** A token with no `kid` may fit any key, and a key with none any token. */
export async function* keysFor(
  token: string,
  set: jose.JSONWebKeySet,
): AsyncIterable<jose.CryptoKey> {
  const known = resolvers.get(set) ?? {
    all: jose.createLocalJWKSet(set),
    unnamed: jose.createLocalJWKSet({ keys: set.keys.filter(({ kid }) => kid === undefined) }),
  };
  resolvers.set(set, known);
  const { alg, kid } = jose.decodeProtectedHeader(token);
  yield* matches(known.all, { alg, kid });
  if (kid !== undefined) yield* matches(known.unnamed, { alg });
}
