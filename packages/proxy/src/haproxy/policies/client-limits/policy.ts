// ingress-nginx's rate and connection limits, which each proxy counts for itself.
import type { ClientLimits, Policies } from '@holdfast/config';
import { idOf } from '../../routing/ids.ts';
import { rangeBounds } from '../../routing/ranges.ts';
import { authenticates } from '../access/policy.ts';
import { bucket, BUCKET_SUPPORT, type Bucket } from '../buckets.ts';
import { every, type Policy } from '../policy.ts';

function bucketOf({ requests, per, burst }: ClientLimits['rates'][number]): Bucket {
  return bucket(per === 'second' ? requests : requests / 60, burst + 1);
}

/** How many of the entries come no later than the first that authenticates. */
function untilLogin(entries: readonly Policies[]): number {
  return entries.findIndex(({ access }) => authenticates(access)) + 1 || entries.length;
}

/** A limit that a route lists after an authentication counts only the requests that passed it. */
export const limitsAfterLogin: Policy<ClientLimits> = {
  name: 'client-limits',
  phase: 'admit',
  features: ['clientLimits', 'access'],
  select: (entries) => every(entries.slice(untilLogin(entries)), 'clientLimits'),
  step: ({ scope, rates, exempt = [], concurrent, status }) => [
    // A bucket's counters mean nothing at another rate.
    { scope: idOf('scope', scope, rates), exempt: rangeBounds(exempt) },
    { buckets: rates.map(bucketOf), concurrent, status },
  ],
  readsOriginal: () => true,
};

export const limitsBeforeLogin: Policy<ClientLimits> = {
  ...limitsAfterLogin,
  select: (entries) => every(entries.slice(0, untilLogin(entries)), 'clientLimits'),
  support: BUCKET_SUPPORT,
};
