// Reads the sample of response times that program/http/count.ts has HAProxy take.
import { LATENCY_TABLE } from './program/http/count.ts';

export const SHOW_LATENCY = `show table ${LATENCY_TABLE}`;
export const CLEAR_LATENCY = `clear table ${LATENCY_TABLE}`;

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
