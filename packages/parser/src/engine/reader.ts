import type { Kind, ParserOptions } from '../contract.ts';
import { deadlines } from './deadlines.ts';
import type { Collection, Definition, Engine } from './engine.ts';
import type { Index } from './indexes.ts';
import { Hold, type Table } from './table.ts';
import type { Watch, Watcher, Watchers } from './watchers.ts';

/** What a reader needs of a `memo`'s table. */
interface SharedResults<A, T> extends Table {
  computation(
    key: string,
    argument: A,
  ): {
    readonly value: T | undefined;
    readonly fault: Error | undefined;
    readonly unconfirmed: Hold | undefined;
  };
}

/**
 * A function's only way to other values. Each read is recorded, and the function runs again when
 * the answer changes. A read whose answer is unknown throws a `Hold`, which catching cannot undo.
 */
export interface Reader {
  readonly options: ParserOptions;
  /** The first hold that a read has met. */
  readonly hold: Hold | undefined;
  /** Set once a read was answered from a copy that is being read again. That stops nothing. */
  readonly unconfirmed: Hold | undefined;
  /** For setting a deadline. Unlike any other read, it is not recorded. Undefined without a clock. */
  readonly now: number | undefined;
  /** Whether a deadline is still ahead. If so, the function runs again when it has passed. */
  isBefore(deadline: number): boolean;
  get<T>(collection: Collection<T>, key: string): T | undefined;
  /** In the index's order. Its cost grows with the result, unlike that of `first` and `count`. */
  list<T>(index: Index<T>, key: string): T[];
  first<T>(index: Index<T>, key: string): T | undefined;
  count<T>(index: Index<T>, key: string): number;
  has<T>(index: Index<T>, key: string): boolean;
  /** Asks for a key as `get` does, but lets the function go on while it is being fetched. */
  isPending<T>(collection: Collection<T>, key: string): boolean;
  /** `map`, but a hold is thrown only at the end, so that all Secrets are asked for at once. */
  all<T, U>(items: readonly T[], each: (item: T) => U): U[];
  /** Holds as a pending object of this kind would, until something that was read changes. */
  postpone(kind: Kind): never;
  /** What calling a `memo` does. */
  recall<A, T>(memo: Definition<SharedResults<A, T>>, key: string, argument: A): T;
}

/** The reader of one run of one function. */
export class Tracker implements Reader {
  hold: Hold | undefined;
  unconfirmed: Hold | undefined;
  readonly #watches = new Set<Watch>();
  #open = true;

  constructor(
    private readonly engine: Engine,
    private readonly owner: Table,
    private readonly watcher: Watcher,
  ) {}

  get options(): ParserOptions {
    return this.engine.options;
  }

  get now(): number | undefined {
    return this.engine.table(deadlines).now;
  }

  isBefore(deadline: number): boolean {
    const table = this.#use(deadlines);
    if (table.now === undefined || table.now >= deadline) return false;
    this.#watch(table.watchers, String(deadline), undefined);
    return true;
  }

  get<T>(collection: Collection<T>, key: string): T | undefined {
    const table = this.#use(collection);
    this.#watch(table.watchers, key, table.gap ?? table.fault(key));
    this.unconfirmed ??= table.unconfirmed?.(key);
    return table.peek(key);
  }

  list<T>(index: Index<T>, key: string): T[] {
    const table = this.#use(index);
    this.#watch(table.watchers, key, table.gap);
    return table.rows(key).map((row) => row.value);
  }

  first<T>(index: Index<T>, key: string): T | undefined {
    const table = this.#use(index);
    this.#watch(table.firstWatchers, key, table.gap);
    return table.rows(key)[0]?.value;
  }

  count<T>(index: Index<T>, key: string): number {
    const table = this.#use(index);
    this.#watch(table.watchers, key, table.gap);
    return table.rows(key).length;
  }

  has<T>(index: Index<T>, key: string): boolean {
    const table = this.#use(index);
    this.#watch(table.presenceWatchers, key, table.gap);
    return table.rows(key).length > 0;
  }

  isPending<T>(collection: Collection<T>, key: string): boolean {
    const table = this.#use(collection);
    this.#watch(table.watchers, key, table.gap);
    return table.fault(key) instanceof Hold;
  }

  all<T, U>(items: readonly T[], each: (item: T) => U): U[] {
    const results: U[] = [];
    for (const item of items) {
      try {
        results.push(each(item));
      } catch (error) {
        if (!(error instanceof Hold)) throw error;
      }
    }
    if (this.hold) throw this.hold;
    return results;
  }

  postpone(kind: Kind): never {
    throw (this.hold ??= new Hold(kind, 'pending'));
  }

  recall<A, T>(memo: Definition<SharedResults<A, T>>, key: string, argument: A): T {
    const table = this.#use(memo);
    const { value, fault, unconfirmed } = table.computation(key, argument);
    this.#watch(table.watchers, key, fault);
    this.unconfirmed ??= unconfirmed;
    return value as T;
  }

  /** Ends the run, and returns what the function depends on from now on. */
  close(previous: readonly Watch[]): Watch[] {
    this.#open = false;
    for (const watch of previous) {
      // A held run stopped short: the output that it keeps still needs what was read for it.
      if (this.hold) this.#watches.add(watch);
      else if (!this.#watches.has(watch)) watch.remove(this.watcher);
    }
    return [...this.#watches];
  }

  #use<S extends Table>(definition: Definition<S>): S {
    if (!this.#open) throw new Error('a reader was used after its function returned');
    const table = this.engine.settled(definition);
    this.owner.dependOn(table);
    return table;
  }

  #watch(watchers: Watchers, key: string, fault: Error | undefined): void {
    this.#watches.add(watchers.add(key, this.watcher));
    if (fault instanceof Hold) this.hold ??= fault;
    if (fault) throw fault;
  }
}
