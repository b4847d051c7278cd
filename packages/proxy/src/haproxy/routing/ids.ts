// Tenant text reaches HAProxy only as a digest or in hex, so it can never be syntax. Ids depend on
// nothing but what they name, so a restarted agent finds the same ones in a running HAProxy.
import { hash } from 'node:crypto';
import { canonicalJson, type Login, type RateStore, type Reach, type User } from '@holdfast/config';
import { rememberingLast } from '../names.ts';

/** 132 bits of SHA-256. */
export const ID_LENGTH = 22;

export function idOf(...parts: readonly unknown[]): string {
  const flat = parts.every((part) => typeof part === 'string');
  const text = flat ? JSON.stringify(parts) : canonicalJson(parts);
  return hash('sha256', text, 'base64url').slice(0, ID_LENGTH);
}

/** In upper case, as HAProxy's `hex` converter writes it. */
export function hex(text: string): string {
  return Buffer.from(text).toString('hex').toUpperCase();
}

/** What `txn.backend` holds for a backend in its plain pool. */
export const backendId = rememberingLast((key) => idOf('backend', key));

export function authorityId(key: string): string {
  return idOf('authority', key);
}

export function hashId({ name, hash }: User): string {
  return idOf('hash', name, hash);
}

export const namespaceId = rememberingLast((namespace) => idOf('namespace', namespace));

export const tableId = rememberingLast((table) => idOf('table', table));

/** Shorter than other ids, since every link with policies holds it. */
export const tenantId = rememberingLast((namespace) => idOf('tenant', namespace).slice(0, 12));

/** `name/stars/scope`: the name comes first, since a rule can only append to what is left of Host. */
export function hostKey(pattern: string, scope: string | number): string {
  const [, stars = '', name = ''] = /^(\**)\.?(.*)$/.exec(pattern) ?? [];
  return `${name}/${stars}/${scope}`;
}

/** These two leave out the endpoints, so that a rollout of an issuer or a store forgets nothing. */
export function loginId(login: Login): string {
  return idOf('login', { ...login, reach: reachId(login.reach) });
}

export function storeId(store: RateStore): string {
  return idOf('store', { ...store, reach: reachId(store.reach) });
}

export function reachId({ services, ...rest }: Reach): string {
  return idOf(
    'reach',
    rest,
    services.map(({ address }) => address),
  );
}
