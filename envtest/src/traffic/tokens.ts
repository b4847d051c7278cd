import { exportJWK, generateKeyPair, SignJWT, type JWK, type JWTPayload } from 'jose';

export const TOKEN_ISSUER = 'https://id.example';

export interface Signer {
  /** The public key. */
  readonly jwk: JWK;
  /** By default the token is Ann's, from `TOKEN_ISSUER` for `shop`, and lasts an hour. */
  readonly sign: (claims?: JWTPayload) => Promise<string>;
}

export async function makeSigner(alg = 'ES256', kid = alg): Promise<Signer> {
  const { privateKey, publicKey } = await generateKeyPair(alg);
  const exp = Math.floor(Date.now() / 1000) + 3600;
  return {
    jwk: { ...(await exportJWK(publicKey)), kid },
    sign: (claims) =>
      new SignJWT({ iss: TOKEN_ISSUER, aud: 'shop', sub: 'ann', exp, ...claims })
        .setProtectedHeader({ alg, kid })
        .sign(privateKey),
  };
}

export function keySet(...signers: readonly Signer[]): string {
  return JSON.stringify({ keys: signers.map(({ jwk }) => jwk) });
}
