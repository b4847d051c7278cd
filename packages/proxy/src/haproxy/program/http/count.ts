// The `count` phase. HAProxy tallies requests in stick tables, where a log line for each would
// halve the throughput.
import { DURATION_BOUNDS_MS } from '@holdfast/config';
import { AWAITS_RESPONSE } from '../../policies/compile.ts';
import { linkField } from '../../routing/link-format.ts';
import { byVersion, fromVersion, section } from '../section.ts';
import { TRACKERS } from '../trackers.ts';

export const LATENCY_TABLE = 'latency';
export const SAMPLE_ONE_IN = 10;

export const ROUTE_TABLE = 'counts/routes';
/** The key of the requests that have no route. */
export const NO_ROUTE = 'none';

const from = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** nginx's status for a request whose client left. */
export const CLIENT_LEFT = 499;

/**
 * A route has a counter for each of these, in this order, and a last one for any other status. The
 * rules that see HAProxy's own 503 and 504 cannot pick a table's entry, only a counter within one.
 */
export const COUNTED_STATUSES: readonly (number | '5xx')[] = [
  ...from(200, 208),
  ...[101, 226],
  ...from(300, 308),
  ...from(400, 418),
  ...from(421, 429),
  ...[431, 451, CLIENT_LEFT],
  ...from(500, 511),
  '5xx',
];

/** After the counters of statuses come those of durations, and then the sum of their milliseconds. */
export const FIRST_DURATION = COUNTED_STATUSES.length + 1;
export const DURATION_SUM = FIRST_DURATION + DURATION_BOUNDS_MS.length + 1;

/** gRPC's statuses from 1 on, whose counters follow. An entry can have 100 counters at most. */
export const GRPC_FAILURES: readonly string[] = [
  'CANCELLED',
  'UNKNOWN',
  'INVALID_ARGUMENT',
  'DEADLINE_EXCEEDED',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'PERMISSION_DENIED',
  'RESOURCE_EXHAUSTED',
  'FAILED_PRECONDITION',
  'ABORTED',
  'OUT_OF_RANGE',
  'UNIMPLEMENTED',
  'INTERNAL',
  'UNAVAILABLE',
  'DATA_LOSS',
  'UNAUTHENTICATED',
];
export const FIRST_GRPC_FAILURE = DURATION_SUM + 1;

const ROUTE_TABLE_LINE = `table routes type string len 24 size 128k store gpc(${FIRST_GRPC_FAILURE + GRPC_FAILURES.length})`;

/**
 * Both are bounded. When one is full, the entries that have rested longest make room. A route's entry
 * never expires, so its counters only grow; the agent removes it once the route has gone.
 */
export const COUNT_SECTIONS = [
  section(`backend ${LATENCY_TABLE} from base`, [
    'stick-table type string len 64 size 16k expire 5m store conn_cnt',
  ]),
  // A stopping worker empties the tables of its backends before the agent has read them, but not this one.
  section('peers counts', [
    'disabled',
    // An HAProxy that cannot count statuses must not count requests, or none would seem answered.
    ...byVersion('2.9', [`${ROUTE_TABLE_LINE},http_req_cnt`], [ROUTE_TABLE_LINE]),
  ]),
];

export const ROUTE_OF_LINK = `var(txn.link),${linkField('route')}`;
/** Whether native rules have found the request's route. */
export const WAS_ROUTED = 'was_routed';
export const WAS_ROUTED_ACL = ['backend', 'answer'].map(
  (name) => `acl ${WAS_ROUTED} var(txn.${name}) -m found`,
);

/** Ties a request to its route's counters. Only the first such rule that it meets has an effect. */
export function trackRoute(sample = `str(${NO_ROUTE})`): string {
  return `http-request track-sc${TRACKERS.route} ${sample} table ${ROUTE_TABLE}`;
}

const STARTED = 'txn.sampled_at';

export const IS_SAMPLED = `{ var(${STARTED}) -m found }`;

export const START_SAMPLE = `http-request set-var(txn.flags) var(txn.flags,0),or(${AWAITS_RESPONSE}) if !{ rand(${SAMPLE_ONE_IN}) -m bool } { date(0,us),set-var(${STARTED}) -m found }`;
export const END_SAMPLE = `http-response track-sc${TRACKERS.latency} 'date(0,us),sub(${STARTED}),div(1000),concat(:,txn.backend)' table ${LATENCY_TABLE} if ${IS_SAMPLED}`;

const countStatus = (status: number | '5xx', index: number, condition = ''): string =>
  `http-after-response allow if { status ${status === '5xx' ? '500:599' : status} }${condition} { sc_inc_gpc(${index},${TRACKERS.route}) -m found }`;

/** Above this many requests a second on a port, only a sample of its 200s is timed. */
const BUSY_RATE = 200;

/** Ends the `http-after-response` rules for the usual request. They cannot count on HAProxy 2.6. */
export const COUNT_USUAL_LINES = fromVersion('2.9', [
  `acl is_busy fe_req_rate gt ${BUSY_RATE}`,
  countStatus(200, 0, ` is_busy { rand(${SAMPLE_ONE_IN}) -m bool }`),
]);

/** HAProxy says 400 when a client leaves while its backend has not answered. */
export const CLIENT_LEFT_LINES = fromVersion('2.9', [
  `http-after-response set-status ${CLIENT_LEFT} if { status 400 } { txn.sess_term_state -m str CH CD }`,
]);

const add = (index: number, amount: string): string =>
  `http-after-response sc-add-gpc(${index},${TRACKERS.route}) ${amount}`;

/** How many responses a timed one stands for. */
const WEIGHT = 'var(txn.weight,1)';
/** A call that fails before its first message has its status in the headers. No rule sees trailers. */
const GRPC_STATUS = 'res.fhdr(grpc-status)';

/**
 * Times a response, from the first byte of its request. A 200 is then counted, and passes no further
 * rule unless it has a gRPC status.
 */
export const TIME_LINES = fromVersion('2.9', [
  `http-after-response set-var(txn.weight) int(${SAMPLE_ONE_IN}) if { status 200 } is_busy`,
  'http-after-response set-var(txn.asked_at) request_date(ms)',
  'http-after-response set-var(txn.duration) date(0,ms),sub(txn.asked_at)',
  ...[...DURATION_BOUNDS_MS, ''].map((bound, index) => {
    const lowest = index === 0 ? '' : (DURATION_BOUNDS_MS[index - 1] ?? 0) + 1;
    return `${add(FIRST_DURATION + index, WEIGHT)} if { var(txn.duration) -m int ${lowest}:${bound} }`;
  }),
  `${add(DURATION_SUM, `${WEIGHT},mul(txn.duration)`)} if { var(txn.duration) -m int gt 0 }`,
  `${countStatus(200, 0)} !{ ${GRPC_STATUS} -m found }`,
]);

export const COUNT_OTHER_LINES = fromVersion('2.9', [
  ...COUNTED_STATUSES.flatMap((status, index) =>
    status === 200 ? [] : countStatus(status, index),
  ),
  `http-after-response sc-inc-gpc(${COUNTED_STATUSES.length},${TRACKERS.route}) unless { status 200 }`,
  ...GRPC_FAILURES.map(
    (_, index) =>
      `${add(FIRST_GRPC_FAILURE + index, WEIGHT)} if { status 200 } { ${GRPC_STATUS} -m str ${index + 1} }`,
  ),
]);
