import type { Source } from '@holdfast/config';

/** HAProxy's own counters for one slot. They carry on from the slot's last backend, if it had one. */
export interface BackendCounters {
  readonly slot: string;
  /** Changes when the counters restart from zero. */
  readonly worker: string;
  /** A backend has a slot for each retry policy that it is used with, and one for none. */
  readonly source: Source;
  /** Requests, or connections for a stream backend. */
  readonly requests: number;
  readonly responses: Readonly<Record<'1xx' | '2xx' | '3xx' | '4xx' | '5xx' | 'other', number>>;
  readonly active: number;
  readonly bytesIn: number;
  readonly bytesOut: number;
  readonly connectErrors: number;
  readonly retries: number;
  /** HAProxy's mean over the last 1,024 requests, until the response's headers. */
  readonly responseTimeMs: number;
  readonly endpoints: number;
}

/** Reads one row of `show stat`. */
export function readCounters(
  cell: (column: string) => string,
  worker: string,
  source: Source,
): BackendCounters {
  const count = (column: string): number => Number(cell(column));
  return {
    slot: cell('pxname'),
    worker,
    source,
    requests: count('stot'),
    responses: {
      '1xx': count('hrsp_1xx'),
      '2xx': count('hrsp_2xx'),
      '3xx': count('hrsp_3xx'),
      '4xx': count('hrsp_4xx'),
      '5xx': count('hrsp_5xx'),
      other: count('hrsp_other'),
    },
    active: count('scur'),
    bytesIn: count('bin'),
    bytesOut: count('bout'),
    connectErrors: count('econ'),
    retries: count('wretr') + count('wredis'),
    responseTimeMs: count('rtime'),
    endpoints: count('act'),
  };
}
