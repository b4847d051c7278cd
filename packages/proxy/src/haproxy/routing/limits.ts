// Rate and connection limits: their steps, and the rules that those steps pause for.
import type { ClientLimits } from '@holdfast/config';
import type { Fields } from './documents.ts';
import { idOf } from './ids.ts';
import { rangeBounds } from './ranges.ts';

export const CLIENT_TABLE = 'clients';
const BUCKETS = [0, 1];

/** When the table is full, the clients that have rested longest make room. */
export const CLIENT_TABLE_LINES = [
  `stick-table type string len 56 size 128k expire 1h store conn_cur,gpc(${BUCKETS.length}),gpt(${BUCKETS.length})`,
];

/** Holds for a request that lua/policies/client_tracking.lua has paused. */
export const LIMITED = '{ var(txn.client) -m found }';

export const LIMIT_LINES = [
  `http-request track-sc0 var(txn.client) table ${CLIENT_TABLE}`,
  'http-request lua.resume',
  'http-request deny deny_status 500 unless { var(txn.counted) -m found }',
  ...BUCKETS.map(
    (index) =>
      `http-request sc-set-gpt(${index},0) var(txn.mark${index}) if { var(txn.mark${index}) -m found }`,
  ),
  'http-request lua.resume',
  'http-request deny deny_status 500 unless has_backend',
];

function bucket({ requests, per, burst }: ClientLimits['rates'][number]): Fields {
  const perSecond = per === 'second' ? requests : requests / 60;
  // Threads that race, or whose clocks lag, can see a bucket above its brim, but not this far.
  const ceiling = burst + 256 + perSecond;
  const unit = Math.min(1024, Math.floor(2 ** 30 / ceiling));
  return { perSecond, unit, brim: burst * unit, ceiling: Math.ceil(ceiling * unit) };
}

export function limitSteps({
  scope,
  rates,
  exempt = [],
  concurrent,
  status,
}: ClientLimits): Fields[] {
  return [
    // A bucket's counters mean nothing at another rate.
    { module: 'client_tracking', scope: idOf('scope', scope, rates), exempt: rangeBounds(exempt) },
    { module: 'client_limits', rates: rates.map(bucket), concurrent, status },
  ];
}
