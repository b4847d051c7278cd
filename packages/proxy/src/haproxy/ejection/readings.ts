// What the agent asks HAProxy about endpoints, from the cheapest query to the dearest.
import { editMap } from '../live/commands.ts';
import { mapEntries, type Listing } from '../live/listings.ts';
import type { Runtime, StatisticsRow } from '../live/runtime.ts';
import type { Slot } from '../live/slot.ts';
import { BUSY_MAP } from '../names.ts';
import { ID_LENGTH } from '../routing/ids.ts';
import { BUSY_TABLE } from './rules.ts';

/** A note that is left is read again at the next tick, which costs less than deleting it. */
const MAX_DELETED_NOTES = 256;
/** How many more requests than its least busy sibling make an endpoint worth a closer look. */
const UNEVEN_BY = 3;

const BUSY_STREAMS: Listing = {
  line: `show table ${BUSY_TABLE} data.conn_rate gt 0`,
  heading: /^# table: /,
  row: /^0x[\da-f]+: key=/,
};

/** A copy, since a part of a reply would keep all of it in memory while the backend is watched. */
function backendIn(key: string): string {
  return Buffer.from(key.slice(0, ID_LENGTH)).toString();
}

/** The backends that have had traffic lately, each with whether it was seen to answer with a 5xx. */
export async function takeBusyBackends(runtime: Runtime): Promise<Map<string, boolean>> {
  const [notes, streams] = await Promise.all([
    runtime.list(mapEntries(BUSY_MAP)),
    runtime.list(BUSY_STREAMS),
  ]);
  const busy = new Map<string, boolean>();
  for (const [, key = ''] of streams) busy.set(backendIn(key.slice('key='.length)), false);
  for (const [, id = '', status] of notes) {
    const backend = backendIn(id);
    busy.set(backend, busy.get(backend) === true || Number(status) >= 500);
  }
  // Two threads may note a backend at once, and the first deletion then takes both entries.
  const ids = new Set(notes.slice(0, MAX_DELETED_NOTES).map(([, id = '']) => id));
  await runtime.run([...ids].map((id) => editMap('del', BUSY_MAP, id)));
  return busy;
}

/**
 * Whether requests pile up on one endpoint, as they do on one that is mute or out of reach.
 * HAProxy answers this without walking its other backends.
 */
export async function isUneven(runtime: Runtime, slot: Slot): Promise<boolean> {
  const rows = await runtime.list({
    line: `show servers conn ${slot.name}`,
    heading: /^# bkname\/svname bkid\/svid addr port - purge_delay used_cur /,
    row: /^\S+\/\S+ \d+\/\d+ \S+ \d+ - \d+ \d+ /,
  });
  let [least, most] = [Infinity, 0];
  for (const [path = '', , , , , , inUse] of rows) {
    if (!slot.takesRequests(path.slice(slot.name.length + 1))) continue;
    least = Math.min(least, Number(inUse));
    most = Math.max(most, Number(inUse));
  }
  return most >= 2 * least + UNEVEN_BY;
}

/** An endpoint's counters. All but `active` count from some time in the past. */
export interface Tally {
  /** Requests or streams that it was given. A retry counts again. */
  readonly attempts: number;
  /** Responses of any status. A WebSocket or a streamed body counts as soon as its headers come. */
  readonly answered: number;
  readonly succeeded: number;
  /** The 1xx among those. A 101 is an answer, but a 100 or a 103 comes on top of another ending. */
  readonly informational: number;
  /** Failed connects, resets, timeouts and 5xx. */
  readonly failed: number;
  /** Those failures after which the request was sent again, and sent elsewhere. HAProxy may count one as both. */
  readonly retried: number;
  readonly redispatched: number;
  /** Requests whose client left. */
  readonly abandoned: number;
  readonly active: number;
}

export const NOTHING: Tally = {
  attempts: 0,
  answered: 0,
  succeeded: 0,
  informational: 0,
  failed: 0,
  retried: 0,
  redispatched: 0,
  abandoned: 0,
  active: 0,
};

function combine(a: Tally, b: Tally, operation: (a: number, b: number) => number): Tally {
  return {
    attempts: operation(a.attempts, b.attempts),
    answered: operation(a.answered, b.answered),
    succeeded: operation(a.succeeded, b.succeeded),
    informational: operation(a.informational, b.informational),
    failed: operation(a.failed, b.failed),
    retried: operation(a.retried, b.retried),
    redispatched: operation(a.redispatched, b.redispatched),
    abandoned: operation(a.abandoned, b.abandoned),
    active: operation(a.active, b.active),
  };
}

export function sum(a: Tally, b: Tally): Tally {
  return combine(a, b, (x, y) => x + y);
}

/** The tallies of one backend at one time, by server name, each summed over the backend's slots. */
export interface Reading {
  readonly at: number;
  /** Two readings can be compared only if they have the same worker and slots, which this names. */
  readonly origin: string;
  readonly tallies: ReadonlyMap<string, Tally>;
}

/** What an endpoint did between two readings. Nothing, if its counters began anew meanwhile. */
export function between(earlier: Reading, later: Reading, server: string): Tally {
  const [before, after] = [earlier.tallies.get(server), later.tallies.get(server)];
  if (!before || !after || earlier.origin !== later.origin || after.attempts < before.attempts)
    return NOTHING;
  const grown = combine(after, before, (x, y) => Math.max(0, x - y));
  const failed = grown.failed - Math.min(grown.retried, grown.redispatched);
  const final = grown.succeeded - grown.informational;
  const upgraded = Math.min(grown.informational, Math.max(0, grown.attempts - final - failed));
  return { ...grown, failed, succeeded: final + upgraded };
}

function fromRow(cell: StatisticsRow): Tally {
  const count = (...columns: string[]): number =>
    columns.reduce((total, column) => total + Number(cell(column)), 0);
  const attempts = count('stot');
  // An attempt that was made again, here or on a sibling, is in neither of the error counters.
  const [retried, redispatched] = [count('wretr'), count('wredis')];
  const failed = count('hrsp_5xx', 'econ', 'eresp') + retried + redispatched;
  // Of a stream HAProxy knows only whether it could connect.
  if (cell('mode') === 'tcp')
    return { ...NOTHING, attempts, answered: attempts, succeeded: attempts - failed, failed };
  const informational = count('hrsp_1xx');
  const succeeded = informational + count('hrsp_2xx', 'hrsp_3xx', 'hrsp_4xx', 'hrsp_other');
  const answered = succeeded + count('hrsp_5xx');
  const [abandoned, active] = [count('cli_abrt'), count('scur')];
  return {
    attempts,
    answered,
    succeeded,
    informational,
    failed,
    retried,
    redispatched,
    abandoned,
    active,
  };
}

/** HAProxy steps through all its backends for each slot, though it writes only that slot's rows. */
export async function readTallies(
  runtime: Runtime,
  slots: readonly Slot[],
): Promise<Map<string, Tally>> {
  const tallies = new Map<string, Tally>();
  for (const slot of slots) {
    await runtime.statistics(`${slot.name} 4 -1`, (cell) => {
      const server = cell('svname');
      tallies.set(server, sum(tallies.get(server) ?? NOTHING, fromRow(cell)));
    });
  }
  return tallies;
}
