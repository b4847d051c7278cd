import type { Source } from '@holdfast/config';
import { REFUSED_STREAMS_TABLE } from '../program/budgets.ts';
import type { Runtime, StatisticsRow } from './runtime.ts';
import type { Slot } from './slot.ts';

/** Up to this many slots are asked for one by one. For more, one listing of all is cheaper. */
const FEW_SLOTS = 32;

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
  /** Responses that an endpoint broke off after their headers, and streams that it reset. */
  readonly incomplete: number;
  /** Requests whose client left before the end. HAProxy 3.0.11 also counts a body that stalls here. */
  readonly clientAborts: number;
  /** For being past the backend's or its namespace's budget of connections. */
  readonly refused: number;
}

function fromRow(
  cell: StatisticsRow,
  worker: string,
  source: Source,
  refusedStreams = 0,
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
    incomplete: count('srv_abrt'),
    clientAborts: count('cli_abrt'),
    refused: count('dreq') + refusedStreams,
  };
}

type Reader = Pick<Runtime, 'statistics' | 'askAside'>;

async function readRefusedStreams(runtime: Reader): Promise<Map<string | undefined, number>> {
  const reply = await runtime.askAside(`show table ${REFUSED_STREAMS_TABLE}`);
  const rows = [...reply.matchAll(/ key=(\S+) .* conn_cnt=(\d+)/g)];
  return new Map(rows.map(([, slot, count]) => [slot, Number(count)]));
}

/** Of those slots that hold a backend, or did until lately. */
export async function readCounters(
  runtime: Reader,
  worker: string,
  slots: readonly Slot[],
  { onlyUsed = false } = {},
): Promise<BackendCounters[]> {
  // Taken first, since a slot may change hands while a reply is on its way.
  const sources = new Map<string, Source>();
  for (const { name, source } of slots) if (source) sources.set(name, source);
  const counters: BackendCounters[] = [];
  const refused = await readRefusedStreams(runtime);
  for (const proxy of sources.size > FEW_SLOTS ? ['-1'] : sources.keys()) {
    await runtime.statistics(`${proxy} 2 -1`, (cell) => {
      if (onlyUsed && cell('stot') === '0' && cell('scur') === '0') return;
      const source = sources.get(cell('pxname'));
      if (source) counters.push(fromRow(cell, worker, source, refused.get(cell('pxname'))));
    });
  }
  return counters;
}
