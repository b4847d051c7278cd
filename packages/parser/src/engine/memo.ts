import { Computation, refreshStale, type ComputedTable } from './computation.ts';
import type { Definition, Engine } from './engine.ts';
import type { Reader } from './reader.ts';
import { Table } from './table.ts';

class Call<A, T> extends Computation<T> {
  constructor(
    table: ComputedTable,
    key: string,
    readonly argument: A,
  ) {
    super(table, key);
  }
}

class MemoTable<A, T> extends Table implements ComputedTable {
  readonly stale = new Set<string>();
  readonly #calls = new Map<string, Call<A, T>>();

  constructor(
    readonly engine: Engine,
    private readonly compute: (read: Reader, argument: A, previous: T | undefined) => T,
  ) {
    super();
  }

  computation(key: string, argument: A): Computation<T> {
    let call = this.#calls.get(key);
    if (!call) {
      this.#calls.set(key, (call = new Call(this, key, argument)));
      this.#run(call);
    }
    return call;
  }

  protected override refresh(): void {
    refreshStale(this, (key) => {
      const call = this.#calls.get(key);
      if (call && this.#run(call)) this.watchers.wake(key);
    });
  }

  protected override onInterest(key: string, watched: boolean): void {
    if (watched) return;
    this.engine.defer(() => {
      if (this.watchers.has(key)) return;
      this.#calls.get(key)?.dispose();
      this.#calls.delete(key);
    });
  }

  #run(call: Call<A, T>): boolean {
    return call.run((read) => this.compute(read, call.argument, call.value));
  }
}

/**
 * A function whose callers share one result, kept for as long as any of them needs it. They run
 * again only when that result changes. Arguments with the same key must be interchangeable.
 */
export function memo<A, T>(
  keyOf: (argument: A) => string,
  compute: (read: Reader, argument: A, previous: T | undefined) => T,
): (read: Reader, argument: A) => T {
  const definition: Definition<MemoTable<A, T>> = {
    create: (engine) => new MemoTable(engine, compute),
  };
  return (read, argument) => read.recall(definition, keyOf(argument), argument);
}
