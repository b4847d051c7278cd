// HAProxy's part in ejection: it tells the agent which backends have traffic, so that the agent
// never has to read the counters of the others.
import { BUSY_MAP } from '../names.ts';
import { fromVersion, section } from '../program/section.ts';

/** TCP rules cannot write to a map, so the backends of new streams are noted in this table. */
export const BUSY_TABLE = 'busy_streams';

export const BUSY_TABLE_SECTION = section(`backend ${BUSY_TABLE} from base`, [
  'stick-table type string len 32 size 16k expire 5s store conn_rate(2s)',
]);

export const NOTE_STREAM = `tcp-request content track-sc0 var(txn.backend) table ${BUSY_TABLE}`;

/**
 * Notes a failure that the rule below may not see: HAProxy's own 5xx, that of a sole endpoint, or the
 * 499 of a client that gave up. The backend may have distant endpoints to turn to.
 */
export const NOTE_FAILURE_LINES = fromVersion('2.9', [
  `http-after-response set-map(${BUSY_MAP}) %[var(txn.backend)] %[status] if { status ge 499 } { srv_name -m found } !{ var(txn.backend),map_str(${BUSY_MAP}) -m found }`,
]);

/**
 * Notes a response's backend and status. Writing takes a lock that threads share, so a backend that
 * is noted already is written again only for a 5xx. One with a single endpoint has none to eject.
 * With `sampled`, other responses are passed over.
 */
export function noteResponse(sampled?: string): string {
  const isOldNews = `{ var(txn.backend),map_str(${BUSY_MAP}) -m found } { status lt 500 }`;
  const reasons = [...(sampled ? [`!${sampled}`] : []), isOldNews, '{ be_name,nbsrv lt 2 }'];
  return `http-response set-map(${BUSY_MAP}) %[var(txn.backend)] %[status] unless ${reasons.join(' || ')}`;
}
