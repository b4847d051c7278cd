import type { Kind } from '../contract.ts';
import { Watchers } from './watchers.ts';

/** Thrown by a read whose answer is not known yet. The reader keeps its previous output. */
export class Hold extends Error {
  constructor(
    readonly kind: Kind,
    /** `unknown`: the kind is not listed. `pending`: one object is not fetched. */
    readonly state: 'unknown' | 'pending',
  ) {
    super(`${kind} is ${state}`);
  }
}

export type ChangeListener<T> = (key: string, before: T | undefined, after: T | undefined) => void;

/** The state of one collection in one engine. */
export abstract class Table {
  readonly watchers: Watchers = new Watchers((key, watched) => this.onInterest?.(key, watched));
  readonly #upstream = new Set<Table>();
  #round = -1;
  #settling = false;
  #gap: Hold | undefined;

  /** Set while an unknown kind leaves no key of this table to be trusted. */
  get gap(): Hold | undefined {
    return this.#gap;
  }

  /** Brings all that this table reads up to date, then itself, so nothing sees a stale input. */
  settle(round: number): void {
    if (this.#settling) throw new Error('a collection depends on itself');
    if (this.#round === round) return;
    this.#settling = true;
    try {
      for (const table of this.#upstream) table.settle(round);
      this.refresh?.();
      this.#round = round;
    } finally {
      this.#settling = false;
    }
  }

  dependOn(table: Table): void {
    this.#upstream.add(table);
  }

  protected setGap(gap: Hold | undefined): void {
    if (gap === this.#gap) return;
    this.#gap = gap;
    this.watchers.wakeAll();
  }

  protected refresh?(): void;
  protected onInterest?(key: string, watched: boolean): void;
}

/** A table whose keys can be listed and followed, so that others can be derived from it. */
export abstract class KeyedTable<T> extends Table {
  readonly #listeners: ChangeListener<T>[] = [];

  abstract keys(): Iterable<string>;
  /** The latest value, which for a held key is its previous one. */
  abstract peek(key: string): T | undefined;
  /** Why a key's value must not be used. */
  abstract fault(key: string): Error | undefined;

  /** Set if a key's value may be used, but comes from a copy that is being read again. */
  unconfirmed?(key: string): Hold | undefined;

  /** The input that this table is derived from, in any number of steps, and whose keys it has. */
  get origin(): KeyedTable<unknown> {
    return this as KeyedTable<unknown>;
  }

  /** Set while an unknown kind may hide some values, so that no search of them can be trusted. */
  get incomplete(): Hold | undefined {
    return this.gap;
  }

  /** The listener first hears of every key that is already there. */
  follow(listener: ChangeListener<T>): void {
    this.#listeners.push(listener);
    for (const key of this.keys()) listener(key, undefined, this.peek(key));
  }

  protected changed(key: string, before: T | undefined, after: T | undefined): void {
    this.watchers.wake(key);
    for (const listener of this.#listeners) listener(key, before, after);
  }
}
