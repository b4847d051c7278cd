// What ends a request once its route's policies have let it through.
import type { Action, Share } from '@holdfast/config';
import { shareSteps } from '../policies/compile.ts';
import { plainChange } from '../policies/path/change.ts';
import type { Fields } from './documents.ts';
import { MAX_NATIVE_SHARES, splitValue } from './link-format.ts';
import { pooledBackendId, type PoolTerms } from './pool-terms.ts';

/** What a session's token ends in, where that of an earlier share would name the same endpoint. */
function markOf(backend: string | undefined, earlier: readonly Share[]): string | undefined {
  const { length } = earlier.filter((share) => share.backend === backend);
  return length > 0 ? `~${length}` : undefined;
}

/** For lua/actions.lua. */
export function actionFields(action: Action, terms: PoolTerms | undefined): Fields {
  switch (action.type) {
    case 'respond':
      return action;
    case 'redirect':
      return { ...action, path: action.path && plainChange(action.path), readsOriginal: true };
    case 'forward':
      return {
        type: 'forward',
        totalWeight: action.shares.reduce((sum, { weight }) => sum + weight, 0),
        shares: action.shares.map(({ weight, backend, changes }, at) => ({
          weight,
          mark: markOf(backend, action.shares.slice(0, at)),
          backend: backend === undefined ? undefined : pooledBackendId(backend, terms),
          steps: shareSteps(changes),
        })),
      };
  }
}

/** For native rules: one backend, or a split among a few. Undefined for any other action. */
export function nativeBackends(
  action: Action,
  terms: PoolTerms | undefined,
): { sole: string } | { split: string } | undefined {
  if (action.type !== 'forward' || action.shares.length > MAX_NATIVE_SHARES) return undefined;
  const shares = [];
  for (const { weight, backend, changes } of action.shares) {
    if (backend === undefined || (changes && shareSteps(changes).length > 0)) return undefined;
    shares.push({ weight, id: pooledBackendId(backend, terms) });
  }
  return shares.length === 1 && shares[0] ? { sole: shares[0].id } : { split: splitValue(shares) };
}
