// A CA that the leader keeps in a Secret.
import type { KubeObject, ObjectKey } from '@holdfast/kube';
import type { Context } from '../context.ts';
import { SECRETS } from './resources.ts';
import { isDue, isIssuedBy, tenureOf, type KeyPair } from './validity.ts';

const AUTHORITY_LIFETIME_MS = 10 * 365 * 24 * 3_600_000;

export type SecretData = Readonly<Record<string, string>>;

export interface Secret extends KubeObject {
  readonly type?: string;
  readonly data?: SecretData;
}

export interface AuthorityHome {
  /** What its Secret is created with. */
  readonly metadata: Required<ObjectKey> & { readonly ownerReferences?: readonly object[] };
  /** The CA's common name. */
  readonly subject: string;
  /** For logs, such as `the admin API`. */
  readonly purpose: string;
}

export function decode(data: SecretData = {}): KeyPair {
  const field = (name: string): string => Buffer.from(data[name] ?? '', 'base64').toString();
  return { cert: field('tls.crt'), key: field('tls.key') };
}

export function encode(authority: KeyPair, { cert, key }: KeyPair): SecretData {
  const field = (text: string): string => Buffer.from(text).toString('base64');
  return { 'ca.crt': field(authority.cert), 'tls.crt': field(cert), 'tls.key': field(key) };
}

/** The library is large, so a manager that needs no certificate never loads it. */
export async function certificates(): Promise<typeof import('./certificates.ts')> {
  // It needs this loaded first, and a bundle does not keep the order of static imports.
  await import('reflect-metadata');
  return import('./certificates.ts');
}

/** Reads the CA. It is made if there is none, and renewed if that is due. */
export async function keepAuthority(
  { client, clock, logger }: Context,
  { metadata, subject, purpose }: AuthorityHome,
  signal: AbortSignal,
): Promise<KeyPair> {
  const key = { namespace: metadata.namespace, name: metadata.name };
  const validity = { now: clock.date().getTime(), lifetimeMs: AUTHORITY_LIFETIME_MS };
  const secret = await client.get<Secret>(SECRETS, key, signal);
  if (!secret) {
    const pair = await (await certificates()).makeAuthority(subject, validity);
    const data = encode(pair, pair);
    await client.create<Secret>(SECRETS, { metadata, type: 'kubernetes.io/tls', data }, signal);
    logger.info(`made a CA for ${purpose}`, { secret: key.name });
    return pair;
  }

  const stored = decode(secret.data);
  if (!isIssuedBy(stored, stored)) {
    const name = `Secret ${key.namespace}/${key.name}`;
    throw new Error(
      `${name}: tls.crt and tls.key are not a CA and its key. Restore it, or delete it to have a new one made`,
    );
  }
  if (!isDue(tenureOf(stored), validity.now)) return stored;
  const renewed = await (await certificates()).makeAuthority(subject, validity, stored);
  const { resourceVersion } = secret.metadata;
  const patch = { metadata: { resourceVersion }, data: encode(renewed, renewed) };
  await client.patch(SECRETS, key, patch, signal);
  logger.info(`renewed the CA of ${purpose}`, { secret: key.name });
  return renewed;
}
