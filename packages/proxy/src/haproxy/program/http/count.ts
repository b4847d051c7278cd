// The `count` phase. HAProxy tallies requests in stick tables, where a log line for each would
// halve the throughput.
import { AWAITS_RESPONSE } from '../../policies/compile.ts';
import { KEPT_ON_RELOAD } from '../peers.ts';
import { fromVersion, section } from '../section.ts';
import { TRACKERS } from '../trackers.ts';

export const LATENCY_TABLE = 'latency';
export const SAMPLE_ONE_IN = 10;

export const ROUTE_TABLE = 'routes';
/** The key of the requests that have no route. */
export const NO_ROUTE = 'none';

const from = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

/**
 * A route has a counter for each of these, in this order, and a last one for any other status. The
 * rules that see HAProxy's own 503 and 504 cannot pick a table's entry, only a counter within one.
 */
export const COUNTED_STATUSES = [
  ...from(200, 208),
  ...[101, 226],
  ...from(300, 308),
  ...from(400, 418),
  ...from(421, 429),
  ...[431, 451, 499],
  ...from(500, 511),
];

/** Both are bounded. When one is full, the entries that have rested longest make room. */
export const COUNT_SECTIONS = [
  section(`backend ${LATENCY_TABLE} from base`, [
    'stick-table type string len 64 size 16k expire 5m store conn_cnt',
  ]),
  section(`backend ${ROUTE_TABLE} from base`, [
    `stick-table type string len 24 size 128k expire 1h ${KEPT_ON_RELOAD} store gpc(${COUNTED_STATUSES.length + 1})`,
  ]),
];

/** Ties a request to its route's counters. Only the first such rule that it meets has an effect. */
export function trackRoute(sample = `str(${NO_ROUTE})`): string {
  return `http-request track-sc${TRACKERS.route} ${sample} table ${ROUTE_TABLE}`;
}

const STARTED = 'txn.sampled_at';

export const IS_SAMPLED = `{ var(${STARTED}) -m found }`;

export const START_SAMPLE = `http-request set-var(txn.flags) var(txn.flags,0),or(${AWAITS_RESPONSE}) if !{ rand(${SAMPLE_ONE_IN}) -m bool } { date(0,us),set-var(${STARTED}) -m found }`;
export const END_SAMPLE = `http-response track-sc${TRACKERS.latency} 'date(0,us),sub(${STARTED}),div(1000),concat(:,txn.backend)' table ${LATENCY_TABLE} if ${IS_SAMPLED}`;

/** They end the list of `http-after-response` rules, which cannot count before HAProxy 2.8. */
export const COUNT_STATUS_LINES = fromVersion('2.8', [
  ...COUNTED_STATUSES.map(
    (status, index) =>
      `http-after-response allow if { status ${status} } { sc_inc_gpc(${index},${TRACKERS.route}) -m found }`,
  ),
  `http-after-response sc-inc-gpc(${COUNTED_STATUSES.length},${TRACKERS.route})`,
]);
