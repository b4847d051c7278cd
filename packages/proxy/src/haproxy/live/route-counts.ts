// Reads the counters that program/http/count.ts has HAProxy keep for each route.
import {
  CLIENT_LEFT,
  COUNTED_STATUSES,
  FIRST_DURATION,
  ROUTE_TABLE,
} from '../program/http/count.ts';

/** By their index, without those that are zero. */
export type Counters = Map<number, number>;

export interface RouteCounts {
  /** Changes when the counters restart from zero. */
  readonly worker: string;
  /** Set once a reload has replaced the worker. */
  readonly isOld?: boolean;
  /** By the route's id. */
  readonly routes: ReadonlyMap<string, Counters>;
}

export const SHOW_ROUTES = `show table ${ROUTE_TABLE}`;

export function clearRoute(id: string): string {
  return `clear table ${ROUTE_TABLE} key ${id}`;
}

/**
 * No rule runs when a client leaves while HAProxy is still connecting. Such a request has begun, has no
 * status, and no longer uses the entry. Open streams do have a status, so each hides one until it ends.
 */
function addUnanswered(counters: Counters, row: string): void {
  const [, users, begun] = /\buse=(\d+).* http_req_cnt=(\d+)/.exec(row) ?? [];
  let rest = Number(begun) - Number(users);
  for (const [index, count] of counters) if (index < FIRST_DURATION) rest -= count;
  // The counters have 32 bits, and wrap. It is 0 for an HAProxy that counts no requests.
  const unanswered = rest | 0;
  const index = COUNTED_STATUSES.indexOf(CLIENT_LEFT);
  if (unanswered > 0) counters.set(index, (counters.get(index) ?? 0) + unanswered);
}

export function readRouteCounts(worker: string, reply: string): RouteCounts {
  const routes = new Map<string, Counters>();
  for (const [, id = '', row = ''] of reply.matchAll(/ key=([-\w]+) (.*)/g)) {
    const counters: Counters = new Map();
    for (const [, index, count] of row.matchAll(/gpc(\d+)=([1-9]\d*)/g))
      counters.set(Number(index), Number(count));
    addUnanswered(counters, row);
    // A copy, since a part of the reply would keep all of it in memory.
    routes.set(Buffer.from(id).toString(), counters);
  }
  return { worker, routes };
}
