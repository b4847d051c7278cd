import {
  MAX_REFUSED_IN_STATE,
  type ProxyConfig,
  type ProxyState,
  type RefusedEntry,
  type Source,
  type Table,
} from '@holdfast/config';
import type { AdminClient } from './admin-client.ts';

/** Some 50,000 entries. A tenant can run code in its fleet's pods, so the list must have an end. */
const MAX_PAGES = 16;

/** The entries that one proxy holds but cannot serve. */
export interface Refusals {
  /** By `table/key`. */
  readonly entries: ReadonlyMap<string, RefusedEntry>;
  readonly listeners: readonly RefusedEntry[];
  /** False if there may be more, so that an entry's absence proves nothing. */
  readonly complete: boolean;
  readonly revision: string | undefined;
}

function collect(list: readonly RefusedEntry[], complete: boolean, revision?: string): Refusals {
  return {
    entries: new Map(list.map((entry) => [`${entry.table}/${entry.key}`, entry])),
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

/** The object that an entry was made from. Some entries name none. */
export function sourceOf(config: ProxyConfig, { table, key }: RefusedEntry): Source | undefined {
  const entry = config.table(table as Table).get(key);
  return entry && 'source' in entry ? entry.source : undefined;
}
