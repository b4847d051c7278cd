// Rate and connection limits. Their counters are in a stick table, which all threads share but only
// rules can write. So each limit is two steps, and Lua pauses after each for the rules below.
import type { ClientLimits, Policies } from '@holdfast/config';
import { AWAITS_TABLES, KEPT_ON_RELOAD, TABLES_WAIT_MS } from '../../program/peers.ts';
import { fromVersion, section } from '../../program/section.ts';
import type { Fields } from '../../routing/documents.ts';
import { idOf } from '../../routing/ids.ts';
import { rangeBounds } from '../../routing/ranges.ts';
import { authenticates } from '../access/policy.ts';
import { every, type Policy } from '../policy.ts';

const TABLE = 'clients';
const BUCKETS = [0, 1];

/** Each limit of a request takes a tracker. 1 and 2 are the `count` phase's, and 2.6 has no more. */
const FIRST_TRACKER = 0;
const MORE_TRACKERS = [3, 4];
export const MAX_LIMITS = 1 + MORE_TRACKERS.length;

/** When the table is full, the clients that have rested longest make room. */
const TABLE_SECTION = section(`backend ${TABLE} from base`, [
  `stick-table type string len 56 size 128k expire 1h ${KEPT_ON_RELOAD} store conn_cur,gpc(${BUCKETS.length}),gpt(${BUCKETS.length})`,
]);

function trackerLines(tracker: number): string[] {
  const variable = (name: string): string => `var(txn.limit${tracker}_${name})`;
  const isSet = (name: string): string => `if { ${variable(name)} -m found }`;
  return [
    `http-request track-sc${tracker} ${variable('key')} table ${TABLE} ${isSet('key')}`,
    `http-request lua.resume ${isSet('key')}`,
    ...BUCKETS.map(
      (index) =>
        `http-request sc-set-gpt(${index},${tracker}) ${variable(`mark${index}`)} ${isSet(`mark${index}`)}`,
    ),
    `http-request lua.resume ${isSet('counted')}`,
  ];
}

function bucket({ requests, per, burst }: ClientLimits['rates'][number]): Fields {
  const perSecond = per === 'second' ? requests : requests / 60;
  // Threads that race, or whose clocks lag, can see a bucket above its brim, but not this far.
  const ceiling = burst + 256 + perSecond;
  const unit = Math.min(1024, Math.floor(2 ** 30 / ceiling));
  return { perSecond, unit, brim: burst * unit, ceiling: Math.ceil(ceiling * unit) };
}

/** How many of the entries come no later than the first that authenticates. */
function untilLogin(entries: readonly Policies[]): number {
  return entries.findIndex(({ access }) => authenticates(access)) + 1 || entries.length;
}

/** A limit that a route lists after an authentication counts only the requests that passed it. */
export const limitsAfterLogin: Policy<ClientLimits> = {
  name: 'client-limits',
  phase: 'admit',
  features: ['clientLimits', 'access'],
  select: (entries) => every(entries.slice(untilLogin(entries)), 'clientLimits'),
  step: ({ scope, rates, exempt = [], concurrent, status }) => [
    // A bucket's counters mean nothing at another rate.
    { scope: idOf('scope', scope, rates), exempt: rangeBounds(exempt) },
    { rates: rates.map(bucket), concurrent, status },
  ],
  readsOriginal: () => true,
};

export const limitsBeforeLogin: Policy<ClientLimits> = {
  ...limitsAfterLogin,
  select: (entries) => every(entries.slice(0, untilLogin(entries)), 'clientLimits'),
  support: {
    constants: {
      LIMIT_TRACKERS: [FIRST_TRACKER, ...MORE_TRACKERS].join(),
      AWAITS_TABLES,
      TABLES_WAIT_MS,
    },
    global: fromVersion('2.8', [`tune.stick-counters ${Math.max(...MORE_TRACKERS) + 1}`]),
    sections: [TABLE_SECTION],
    resume: [
      ...trackerLines(FIRST_TRACKER),
      ...fromVersion('2.8', MORE_TRACKERS.flatMap(trackerLines)),
    ],
  },
};
