// HAProxy times a sample of responses and tallies them in a stick table, by backend and millisecond.
// That costs a request one rule, where a log line for each would halve the throughput.

export const SAMPLE_ONE_IN = 10;

const TABLE = 'latency';
const STARTED = 'txn.sampled_at';

/** The table is bounded. When it is full, the tallies that have rested longest make room. */
export const LATENCY_SECTION = `backend ${TABLE} from base
  stick-table type string len 64 size 16k expire 5m store conn_cnt
`;

/** For an HTTP frontend, before its routing rules. */
export const LATENCY_LINES = [
  `http-request set-var(${STARTED}) date(0,us) if { rand(${SAMPLE_ONE_IN}) eq 0 }`,
  `http-response track-sc2 'date(0,us),sub(${STARTED}),div(1000),concat(:,txn.backend)' table ${TABLE} if { var(${STARTED}) -m found }`,
];

export const SHOW_LATENCY = `show table ${TABLE}`;
export const CLEAR_LATENCY = `clear table ${TABLE}`;

export interface LatencyTally {
  readonly key: string;
  readonly backendId: string;
  /** Rounded down. */
  readonly milliseconds: number;
  /** Since the tally entered the table. */
  readonly count: number;
}

/** Reads the reply to `SHOW_LATENCY`. A negative time, from a step of the clock, is left out. */
export function readLatency(reply: string): LatencyTally[] {
  return [...reply.matchAll(/ key=((\d+):(\S+)) .* conn_cnt=(\d+)/g)].map(
    ([, key = '', milliseconds, backendId = '', count]) => ({
      key,
      backendId,
      milliseconds: Number(milliseconds),
      count: Number(count),
    }),
  );
}
