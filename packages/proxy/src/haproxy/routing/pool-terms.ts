import type { Policies } from '@holdfast/config';

/** The part of a route's policies that HAProxy fixes per backend, and so per pool. */
export interface PoolTerms extends Pick<Policies, 'retry' | 'connectTimeout'> {
  /** Lua may name the server, in `txn.server`. */
  readonly sticky: boolean;
}

/** Undefined for a route that the plain pool can serve. */
export function poolTerms({ retry, connectTimeout, affinity }: Policies = {}):
  PoolTerms | undefined {
  if (!retry && !connectTimeout && !affinity) return undefined;
  return { ...(retry && { retry }), ...(connectTimeout && { connectTimeout }), sticky: !!affinity };
}
