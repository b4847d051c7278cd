import type { Engine } from './engine.ts';
import { equal } from './equal.ts';
import { Tracker, type Reader } from './reader.ts';
import { Hold, type Table } from './table.ts';
import type { Watch, Watcher } from './watchers.ts';

export interface ComputedTable extends Table {
  readonly engine: Engine;
  /** The keys to compute again. */
  readonly stale: Set<string>;
}

/** Brings each stale key up to date, unless the round is paused first. */
export function refreshStale(
  { engine, stale }: ComputedTable,
  refresh: (key: string) => void,
): void {
  for (const key of stale) {
    refresh(key);
    stale.delete(key);
    if (stale.size > 0) engine.pauseIfDue();
  }
}

export function toError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

const NO_WATCHES: readonly Watch[] = [];

/** One key's value, with what was read to compute it. */
export class Computation<T> implements Watcher {
  value: T | undefined;
  /** A hold or an exception. `value` is then left from an earlier run. */
  fault: Error | undefined;
  /** `value` was computed from a copy that is being read again. */
  unconfirmed: Hold | undefined;
  #watches = NO_WATCHES;

  constructor(
    private readonly table: ComputedTable,
    private readonly key: string,
  ) {}

  /** It holds nothing, and nothing that it read can change that. */
  get idle(): boolean {
    return this.value === undefined && !this.fault && this.#watches.length === 0;
  }

  wake(): void {
    this.table.stale.add(this.key);
  }

  /** Returns whether anything changed. Only a function that `recovers` may answer despite a hold. */
  run(compute: (read: Reader) => T | undefined, recovers = false): boolean {
    const { engine } = this.table;
    const read = new Tracker(engine, this.table, this);
    let { value } = this;
    let fault: Error | undefined;
    engine.evaluations++;
    engine.depth++;
    try {
      const result = compute(read);
      if (read.hold && !recovers) fault = read.hold;
      else value = result;
    } catch (thrown) {
      fault = read.hold ?? toError(thrown);
      if (!(fault instanceof Hold)) engine.report(this.key, fault);
    }
    engine.depth--;
    const watches = read.close(this.#watches);
    this.#watches = watches.length > 0 ? watches : NO_WATCHES;
    const sameStanding = fault === this.fault && read.unconfirmed === this.unconfirmed;
    if (sameStanding && equal(value, this.value)) return false;
    this.unconfirmed = read.unconfirmed;
    this.value = value;
    this.fault = fault;
    return true;
  }

  /** Takes on the fault of its source in place of running. Returns whether that is a change. */
  inherit(fault: Error | undefined): boolean {
    const changed = fault !== this.fault;
    this.fault = fault;
    return changed;
  }

  dispose(): void {
    for (const watch of this.#watches) watch.remove(this);
  }
}
