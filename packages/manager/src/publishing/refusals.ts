import { MAX_REFUSED_IN_STATE, type ProxyState, type RefusedEntry } from '@holdfast/config';
import type { AdminClient } from './admin-client.ts';
import type { Shortfall } from './forms.ts';
import { isInterim } from './steps.ts';

/** Some 50,000 entries. A tenant can run code in its fleet's pods, so the list must have an end. */
const MAX_PAGES = 16;

/** The entries that one proxy holds but cannot serve. */
export interface Refusals {
  /** By `table/key`. */
  readonly entries: ReadonlyMap<string, RefusedEntry>;
  readonly listeners: readonly RefusedEntry[];
  /** Backends that it does serve, though every endpoint fails its health check. */
  readonly unhealthy: ReadonlyMap<string, RefusedEntry>;
  /** False if there may be more, so that an entry's absence proves nothing. */
  readonly complete: boolean;
  readonly revision: string | undefined;
}

function byId(list: readonly RefusedEntry[]): Map<string, RefusedEntry> {
  return new Map(list.map((entry) => [`${entry.table}/${entry.key}`, entry]));
}

function collect(all: readonly RefusedEntry[], complete: boolean, revision?: string): Refusals {
  // No object has an interim entry, and the one that it is a copy of is refused in its own name.
  const list = all.filter((entry) => !isInterim(entry));
  return {
    entries: byId(list.filter(({ unhealthy }) => !unhealthy)),
    unhealthy: byId(list.filter(({ unhealthy }) => unhealthy)),
    listeners: list.filter(({ table }) => table === 'listeners'),
    complete,
    revision,
  };
}

/** The whole of the list that a state begins. It asks the proxy only if that is long, and new. */
export async function readRefusals(
  client: AdminClient,
  { refused, refusedList }: ProxyState,
  previous: Refusals | undefined,
  signal: AbortSignal,
): Promise<Refusals> {
  // Release 0.1 cuts its list short without saying so.
  if (!refusedList) return collect(refused, refused.length < MAX_REFUSED_IN_STATE);
  const { length, revision } = refusedList;
  if (previous?.revision === revision) return previous;
  let list = refused;
  for (let pages = 0; list.length < length && pages < MAX_PAGES; pages++) {
    const page = await client.refused(list.length, signal);
    if (page.revision !== revision) throw new Error('its refusals changed while they were read');
    list = list.concat(page.refused);
  }
  return collect(list, list.length >= length, revision);
}

/** All that a proxy does not serve as the fleet's config has it, by `table/key`. */
export interface Unserved extends Omit<Refusals, 'revision'> {
  /** Entries that it serves without a convenience. */
  readonly omitted: ReadonlyMap<string, RefusedEntry>;
  /** What this was made of, so that it is made again only when one of them has changed. */
  readonly parts: readonly [Refusals, Shortfall];
}

/** Joins what a proxy refused with what its form of the config never asked of it. */
export function unserved(
  refusals: Refusals,
  shortfall: Shortfall,
  previous: Unserved | undefined,
): Unserved {
  if (previous?.parts[0] === refusals && previous.parts[1] === shortfall) return previous;
  const { entries, listeners, unhealthy, complete } = refusals;
  return {
    entries:
      shortfall.closed.length > 0 ? byId([...shortfall.closed, ...entries.values()]) : entries,
    omitted: byId(shortfall.omitted),
    listeners,
    unhealthy,
    complete,
    parts: [refusals, shortfall],
  };
}
