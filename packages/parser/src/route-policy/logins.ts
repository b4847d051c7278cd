// A RoutePolicy's `jwt` and `oidc`, as the one `login` of its entry.
import { createPublicKey, hash, type JsonWebKey } from 'node:crypto';
import {
  lineText,
  MAX_JWKS_BYTES,
  MAX_JWKS_KEYS,
  MIN_RSA_BITS,
  Redacted,
  serverOf,
  type Jwt,
  type JwtProvider,
  type Login,
  type Oidc,
  type Reach,
} from '@holdfast/config';
import { z } from 'zod';
import { about, type Place } from '../core/index.ts';
import { follow } from '../gateway/references.ts';
import { closedAt, orClosed, serviceNamed, servicesFor } from '../policies/index.ts';
import type { KeyRef } from '../spec-fields.ts';
import { objectKey } from '../translation/index.ts';
import { caBundleAt, referrerOf, textAt, type Context } from './references.ts';
import type { RoutePolicy, RoutePolicySpec } from './spec.ts';

type JwtSpec = NonNullable<RoutePolicySpec['jwt']>;
type OidcSpec = NonNullable<RoutePolicySpec['oidc']>;

/** Notes a URL that the helper will ask, and returns it. */
type Reaches = (field: string, url: string) => string;

const keySet = z.object({ keys: z.array(z.looseObject({ kty: z.string() })) });

function canVerify(key: JsonWebKey): boolean {
  try {
    const { asymmetricKeyDetails } = createPublicKey({ key, format: 'jwk' });
    return (
      key.use !== 'enc' && (asymmetricKeyDetails?.modulusLength ?? MIN_RSA_BITS) >= MIN_RSA_BITS
    );
  } catch {
    return false;
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The keys that can verify a token. No message quotes the text, which may hold a private key by mistake. */
function publicKeys(field: Place, text: string): string {
  const unusable = (message: string, fix: string): Error =>
    closedAt(field, { reason: 'InvalidKeys', message, fix });
  if (text.length > MAX_JWKS_BYTES)
    throw unusable(
      `the keys take more than ${MAX_JWKS_BYTES / 1024} KiB`,
      'Keep only those in use.',
    );
  const keys = keySet.safeParse(parsed(text)).data?.keys;
  if (!keys)
    throw unusable(
      'the text is not a JSON Web Key Set',
      'Write it as JSON, in the form {"keys": [{"kty": …}]}.',
    );
  if (keys.length > MAX_JWKS_KEYS)
    throw unusable(`there are more than ${MAX_JWKS_KEYS} keys`, 'Keep only those in use.');
  if (keys.some((key) => 'd' in key || 'k' in key))
    throw unusable(
      'the set has a private or a shared key',
      'Publish only the public halves, and replace that key.',
    );
  const usable = keys.filter(canVerify);
  if (usable.length > 0) return JSON.stringify({ keys: usable });
  throw unusable(
    'no key can verify a signature',
    `Use RSA of ${MIN_RSA_BITS} bits or more, ECDSA or EdDSA.`,
  );
}

function providerOf(
  context: Context,
  reaches: Reaches,
  { issuer, audiences, jwks = {} }: JwtSpec['providers'][number],
  position: number,
): JwtProvider {
  const field = (name: string): string => `spec.jwt.providers[${position}].${name}`;
  const { configMapRef, inline, url } = jwks;
  const named = { issuer, ...(audiences && { audiences }) };
  if (url) return { ...named, jwksUrl: reaches(field('jwks.url'), url) };
  if (inline) return { ...named, jwks: publicKeys(field('jwks.inline'), inline.trim()) };
  if (configMapRef) {
    const at = field('jwks.configMapRef');
    const subject = about('ConfigMap', { namespace: context.namespace, name: configMapRef.name });
    return {
      ...named,
      jwks: publicKeys(
        { field: at, subject },
        textAt(context, 'ConfigMap', at, configMapRef, ['jwks.json']),
      ),
    };
  }
  if (!/^https?:\/\//.test(issuer) || !URL.canParse(issuer))
    throw closedAt(field('issuer'), {
      reason: 'InvalidURL',
      message: 'its keys cannot be discovered, since it is not a URL',
      fix: 'Set jwks.',
    });
  reaches(field('issuer'), issuer);
  return named;
}

function jwtOf(
  context: Context,
  reaches: Reaches,
  { providers, tokenFrom = {}, claimsToHeaders, requireClaims }: JwtSpec,
): Jwt {
  const name = tokenFrom.header ?? tokenFrom.cookie;
  return {
    providers: providers.map((one, position) => providerOf(context, reaches, one, position)),
    ...(name && { source: { from: tokenFrom.header ? 'header' : 'cookie', name } }),
    claimsToHeaders,
    requireClaims,
  };
}

/** The same on every fleet, and after the policy is made anew. */
export function loginIdOf(policyKey: string): string {
  return hash('sha256', policyKey).slice(0, 12);
}

function oidcOf(context: Context, reaches: Reaches, policy: RoutePolicy, spec: OidcSpec): Oidc {
  const field = 'spec.oidc.clientSecretRef';
  const secret = textAt(context, 'Secret', field, spec.clientSecretRef, [
    'client-secret',
    'clientSecret',
    'client_secret',
  ]);
  if (!lineText.validate(secret))
    throw closedAt(field, {
      reason: 'InvalidSecret',
      message: "the client's secret is not one line of text",
      fix: 'Save it as UTF-8, with nothing else in the file.',
    });
  const { callbackPath, logoutPath, claimsToHeaders, requireClaims, afterLogoutURL } = spec;
  return {
    id: loginIdOf(objectKey(policy)),
    issuer: reaches('spec.oidc.issuer', spec.issuer),
    clientId: spec.clientID,
    clientSecret: new Redacted(secret),
    // Nobody outside the cluster knows it, so even a weak secret gives a key that cannot be guessed.
    salt: policy.uid,
    scopes: [...new Set(['openid', ...spec.scopes])],
    parameters: Object.entries(spec.authorizationParameters ?? {})
      .sort()
      .map(([name, value]) => ({ name, value })),
    callbackPath,
    logoutPath,
    ...(afterLogoutURL && { afterLogoutUrl: afterLogoutURL }),
    sessionSeconds: Math.ceil(spec.sessionLifetime / 1000),
    forwardsAccessToken: spec.forwardAccessToken,
    claimsToHeaders,
    requireClaims,
  };
}

export function loginOf(
  context: Context,
  policy: RoutePolicy,
  { jwt, oidc }: RoutePolicySpec,
): Login | undefined {
  if (!jwt && !oidc) return undefined;
  const { read } = context;
  const services = new Map<string, Reach['services'][number]>();
  const reaches: Reaches = (field, text) => {
    const url = new URL(text);
    const service = serviceNamed(serverOf(url).host);
    if (service && read.options.requireReferenceGrants)
      orClosed(
        field,
        follow(read, referrerOf(context), service, {
          kinds: ['Service'],
          otherwise: 'InvalidKind',
        }),
      );
    for (const found of orClosed(field, servicesFor(read, url))) services.set(found.address, found);
    return text;
  };
  const trustOf = (name: string, ref: KeyRef | undefined): Pick<Reach, 'caBundle'> =>
    ref ? { caBundle: caBundleAt(context, `spec.${name}.caConfigMapRef`, ref) } : {};
  const judges = {
    ...(jwt && { jwt: { ...jwtOf(context, reaches, jwt), ...trustOf('jwt', jwt.caConfigMapRef) } }),
    ...(oidc && {
      oidc: { ...oidcOf(context, reaches, policy, oidc), ...trustOf('oidc', oidc.caConfigMapRef) },
    }),
  };
  const reach = { services: [...services.values()], outside: read.options.allowExternalName };
  return { ...judges, reach };
}
