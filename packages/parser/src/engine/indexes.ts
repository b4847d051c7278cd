import type { Collection, Definition, Engine } from './engine.ts';
import { Table, type KeyedTable } from './table.ts';
import { Watchers } from './watchers.ts';

interface Row<T> {
  readonly order: string;
  readonly value: T;
}

interface Indexing<T> {
  readonly source: Collection<T>;
  readonly keysOf: (value: T) => Iterable<string>;
  readonly orderOf: ((value: T) => string) | undefined;
}

/** Where `order` is, or would go, in sorted rows. */
function position(rows: readonly Row<unknown>[], order: string): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rows[middle]?.order ?? order) < order) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class IndexTable<T> extends Table {
  /** Those who read only the first row are spared the changes behind it. */
  readonly firstWatchers = new Watchers();
  /** Those who ask only whether there is a row are spared all other changes. */
  readonly presenceWatchers = new Watchers();
  readonly source: KeyedTable<T>;
  readonly #rows = new Map<string, Row<T>[]>();

  constructor(
    private readonly engine: Engine,
    readonly indexing: Indexing<T>,
  ) {
    super();
    this.source = engine.table(indexing.source);
    this.source.follow((key, before, after) => {
      if (before === after) return;
      const emptied = before === undefined ? [] : this.#place(key, before, 'remove');
      const filled = after === undefined ? [] : this.#place(key, after, 'insert');
      const flipped = new Set(emptied);
      for (const each of filled) if (!flipped.delete(each)) flipped.add(each);
      for (const each of flipped) this.presenceWatchers.wake(each);
    });
    this.dependOn(this.source);
  }

  rows(key: string): readonly Row<T>[] {
    return this.#rows.get(key) ?? [];
  }

  /** The keys that the first `limit` rows have in the source. */
  sourceKeys(key: string, limit: number): string[] {
    return this.rows(key)
      .slice(0, limit)
      .map(({ order }) => order.slice(order.lastIndexOf('\0') + 1));
  }

  protected override refresh(): void {
    const gap = this.source.incomplete;
    if (gap !== this.gap) {
      this.firstWatchers.wakeAll();
      this.presenceWatchers.wakeAll();
    }
    this.setGap(gap);
  }

  /** Returns the keys that got their first row, or lost their last. */
  #place(sourceKey: string, value: T, edit: 'insert' | 'remove'): string[] {
    const flipped: string[] = [];
    const { keysOf, orderOf } = this.indexing;
    try {
      const row = { order: orderOf ? `${orderOf(value)}\0${sourceKey}` : sourceKey, value };
      for (const key of new Set(keysOf(value))) {
        const rows = this.#rows.get(key) ?? [];
        const at = position(rows, row.order);
        if (rows.length === (edit === 'insert' ? 0 : 1)) flipped.push(key);
        if (rows.length === 0) this.#rows.set(key, [row]);
        else if (edit === 'insert') rows.splice(at, 0, row);
        else if (rows.length > 1) rows.splice(at, 1);
        else this.#rows.delete(key);
        this.watchers.wake(key);
        if (at === 0) this.firstWatchers.wake(key);
      }
    } catch (error) {
      this.engine.report(sourceKey, error);
    }
    return flipped;
  }
}

export type Index<T> = Definition<IndexTable<T>>;

/**
 * Finds a collection's values by other keys, sorted by `orderOf` and then by their own key. It
 * cannot be read while an unknown kind holds any of the values; a pending one counts as it was.
 */
export function index<T>(
  source: Collection<T>,
  keysOf: (value: T) => Iterable<string>,
  orderOf?: (value: T) => string,
): Index<T> {
  return { create: (engine) => new IndexTable(engine, { source, keysOf, orderOf }) };
}
