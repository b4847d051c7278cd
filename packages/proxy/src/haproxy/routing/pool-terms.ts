import {
  RETRIED_CODES,
  roundConnectTimeout,
  roundRetryAttempts,
  type Policies,
} from '@holdfast/config';
import { last } from '../policies/policy.ts';
import { backendId, idOf } from './ids.ts';

export type Retry = NonNullable<Policies['retry']>;

/** The part of a route's policies that HAProxy fixes per backend, rounded to a closed set. */
export interface PoolTerms extends Pick<Policies, 'retry' | 'connectTimeout'> {
  /** Lua may name the server, in `txn.server`. */
  readonly sticky: boolean;
}

/** What `txn.backend` holds for a backend, in the pool with these terms. */
export function pooledBackendId(key: string, terms: PoolTerms | undefined): string {
  return backendId(key) + (terms ? idOf('terms', terms) : '');
}

/** The result never retries a status or a method that `retry` does not, nor more often. */
function roundRetry(retry: Retry): Retry {
  const attempts = roundRetryAttempts(retry.attempts);
  if (attempts === 0) return { attempts, codes: [] };
  return {
    attempts,
    codes: RETRIED_CODES.filter((code) => retry.codes.includes(code)),
    ...(retry.idempotentOnly && { idempotentOnly: true }),
  };
}

/** Of a route's policy entries. Undefined if the plain pool can serve it. */
export function poolTerms(...entries: readonly Policies[]): PoolTerms | undefined {
  const [retry] = last(entries, 'retry');
  const [connectTimeout] = last(entries, 'connectTimeout');
  const sticky = entries.some((entry) => entry.affinity ?? entry.sessionPersistence);
  if (!retry && !connectTimeout && !sticky) return undefined;
  return {
    ...(retry && { retry: roundRetry(retry) }),
    ...(connectTimeout && { connectTimeout: roundConnectTimeout(connectTimeout) }),
    sticky,
  };
}
