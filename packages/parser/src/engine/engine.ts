// Runs a function again only when something that it read has changed.
//
// Say the Ingress `shop` is translated, and reads the key `default/web` of the table of Services.
// Editing that Service marks `shop` as stale, and the next round translates it again. If the
// result is equal to the last, nothing that reads it runs. Editing another Service marks nothing.
// The package's README has a larger example.
import type { ParserOptions } from '../contract.ts';
import type { KeyedTable, Table } from './table.ts';

/** Definitions hold no state, so they are constants of their modules and any engine can use them. */
export interface Definition<S extends Table> {
  readonly create: (engine: Engine) => S;
}

/** Values by key. */
export type Collection<T> = Definition<KeyedTable<T>>;

/** Unwinds a round between two keys. What is left stays marked as stale, for the next round. */
export class Paused extends Error {}

/** Holds the table of each definition, made when it is first needed. */
export class Engine {
  /** How many times a function has been run on a key: the measure of work done. */
  evaluations = 0;
  /** How many functions are running, one within the other. */
  depth = 0;
  #shouldPause: (() => boolean) | undefined;
  readonly #tables = new Map<Definition<Table>, Table>();
  readonly #cleanups: (() => void)[] = [];
  #errors: Error[] = [];
  #round = 0;

  constructor(readonly options: ParserOptions) {}

  table<S extends Table>(definition: Definition<S>): S {
    let table = this.#tables.get(definition);
    if (!table) this.#tables.set(definition, (table = definition.create(this)));
    return table as S;
  }

  /** The tables that have been needed so far. */
  get tables(): ReadonlyMap<Definition<Table>, Table> {
    return this.#tables;
  }

  /** A definition's table, up to date with all that was put in before this round began. */
  settled<S extends Table>(definition: Definition<S>): S {
    const table = this.table(definition);
    table.settle(this.#round);
    return table;
  }

  beginRound(shouldPause?: () => boolean): void {
    this.#round++;
    this.#shouldPause = shouldPause;
  }

  /** A table calls this between two keys. A function that is running cannot be left half way. */
  pauseIfDue(): void {
    if (this.depth === 0 && this.#shouldPause?.()) throw new Paused();
  }

  /** Puts a clean-up off until `finish`, since what is unused now may be used again by then. */
  defer(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  report(key: string, cause: unknown): void {
    this.#errors.push(new Error(`translating ${key} failed`, { cause }));
  }

  /** Frees what nothing reads any more, and returns the errors reported since the last call. */
  finish(): Error[] {
    for (const cleanup of this.#cleanups) cleanup();
    this.#cleanups.length = 0;
    const errors = this.#errors;
    this.#errors = [];
    return errors;
  }
}
