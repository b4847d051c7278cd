// Which stored objects could answer what a review's functions have read so far. The engine records
// every read, so this needs to know nothing of what refers to what.
import type { Engine } from '../engine/engine.ts';
import { IndexTable } from '../engine/indexes.ts';
import { KeyedTable, type Table } from '../engine/table.ts';
import { ResourceTable } from '../translation/resource.ts';

/** The engine that feeds the proxies, without the means to make a table or to run a function. */
export type LiveEngine = Pick<Engine, 'options' | 'tables'>;

type Objects = ResourceTable<unknown>;

/** The first row may be the stored version of the reviewed object, which the review replaces. */
const FIRST_ROWS = 2;
/** Each row of a derived collection has to be computed again, with all that it reads. */
const MAX_DERIVED_ROWS = 64;

function objectsBehind({ origin }: KeyedTable<unknown>): Objects | undefined {
  return origin instanceof ResourceTable ? origin : undefined;
}

function foundBy(index: IndexTable<unknown>, live: Table | undefined, stored: Objects): string[] {
  const isDerived = index.source.origin !== index.source;
  const listed = [...index.watchers.keys()];
  const probed = [...index.firstWatchers.keys(), ...index.presenceWatchers.keys()];
  if (live instanceof IndexTable) {
    return [
      ...listed.flatMap((key) => live.sourceKeys(key, isDerived ? MAX_DERIVED_ROWS : Infinity)),
      ...probed.flatMap((key) => live.sourceKeys(key, FIRST_ROWS)),
    ];
  }
  // The live engine makes an index only once it needs it. `neighbours.ts` stands in for derived ones.
  if (isDerived) return [];
  const wanted = new Set([...listed, ...probed]);
  return [...stored.keys()].filter((key) =>
    [...index.indexing.keysOf(stored.peek(key))].some((one) => wanted.has(one)),
  );
}

/** `liveTableOf` gives the live counterpart of one of the scratch engine's tables of objects. */
export function* keysSought(
  scratch: Engine,
  live: LiveEngine,
  liveTableOf: (objects: Objects) => Objects,
): Generator<[objects: Objects, key: string]> {
  for (const [definition, table] of scratch.tables) {
    if (table instanceof KeyedTable) {
      const objects = objectsBehind(table);
      if (objects) for (const key of table.watchers.keys()) yield [objects, key];
    } else if (table instanceof IndexTable) {
      const objects = objectsBehind(table.source);
      if (!objects) continue;
      for (const key of foundBy(table, live.tables.get(definition), liveTableOf(objects)))
        yield [objects, key];
    }
  }
}
