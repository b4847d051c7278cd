// The leaky buckets of client-limits and rate-limits. They are in a stick table, which all threads
// share. A bucket is a count of its requests, which grows atomically, and a mark that is moved only
// when the bucket is found empty. In units, of which a request is many and one leaks at each tick:
//
//   level = count * unit + mark - the ticks since the epoch
//
// Only rules can track an entry or write a mark. So in lua/buckets.lua each limit is two steps, and
// Lua pauses after each for the rules below.
import { AWAITS_TABLES, KEPT_ON_RELOAD, TABLES_WAIT_MS } from '../program/peers.ts';
import { fromVersion, section } from '../program/section.ts';
import { LIMIT_TRACKERS } from '../program/trackers.ts';
import type { LuaSupport } from './policy.ts';

export const BUCKET_TABLE = 'clients';
/** An entry of the table has this many buckets. */
const BUCKETS = [0, 1];
/** Counts and marks have 32 bits, and wrap. */
export const WORD = 2 ** 32 - 1;

export type Bucket = Readonly<Record<'tickMicroseconds' | 'unit' | 'brim' | 'ceiling', number>>;

/** It admits `capacity` requests at once. */
export function bucket(perSecond: number, capacity: number): Bucket {
  // Threads that race, or whose clocks lag, can see a bucket above its brim, but not this far.
  const ceiling = capacity + 256 + perSecond;
  const interval = 1e6 / perSecond;
  const tickMicroseconds = Math.ceil(interval / Math.min(1024, 2 ** 30 / ceiling));
  const unit = Math.max(1, Math.round(interval / tickMicroseconds));
  return {
    tickMicroseconds,
    unit,
    brim: (capacity - 1) * unit,
    ceiling: Math.ceil(ceiling * unit),
  };
}

function trackerLines(tracker: number): string[] {
  const variable = (name: string): string => `var(txn.limit${tracker}_${name})`;
  const isSet = (name: string): string => `if { ${variable(name)} -m found }`;
  return [
    `http-request track-sc${tracker} ${variable('key')} table ${BUCKET_TABLE} ${isSet('key')}`,
    `http-request lua.resume ${isSet('key')}`,
    ...BUCKETS.map(
      (index) =>
        `http-request sc-set-gpt(${index},${tracker}) ${variable(`mark${index}`)} ${isSet(`mark${index}`)}`,
    ),
    `http-request lua.resume ${isSet('counted')}`,
  ];
}

const [FIRST_TRACKER, ...MORE_TRACKERS] = LIMIT_TRACKERS;

export const BUCKET_SUPPORT: LuaSupport = {
  constants: { LIMIT_TRACKERS: LIMIT_TRACKERS.join(), AWAITS_TABLES, TABLES_WAIT_MS },
  sections: [
    // An entry outlasts the longest period. In a full table, those that have rested longest make room.
    section(`backend ${BUCKET_TABLE} from base`, [
      `stick-table type string len 56 size 128k expire 25h ${KEPT_ON_RELOAD} store conn_cur,gpc(${BUCKETS.length}),gpt(${BUCKETS.length})`,
    ]),
  ],
  resume: [
    ...trackerLines(FIRST_TRACKER),
    ...fromVersion('2.8', MORE_TRACKERS.flatMap(trackerLines)),
  ],
};
