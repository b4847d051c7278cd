import { Computation, refreshStale, type ComputedTable } from './computation.ts';
import type { Collection, Engine } from './engine.ts';
import type { Reader } from './reader.ts';
import { Hold, KeyedTable } from './table.ts';

interface Derivation<S, T> {
  readonly source: Collection<S>;
  readonly compute: (value: S, read: Reader, previous: T | undefined) => T | undefined;
  /** `compute` deals with holds itself, and its answer stands. */
  readonly recovers: boolean;
}

export class DerivedTable<S, T> extends KeyedTable<T> implements ComputedTable {
  readonly stale = new Set<string>();
  readonly #source: KeyedTable<S>;
  readonly #computations = new Map<string, Computation<T>>();
  /** How many keys each unknown kind holds. */
  readonly #held = new Map<Hold, number>();

  constructor(
    readonly engine: Engine,
    private readonly derivation: Derivation<S, T>,
  ) {
    super();
    this.#source = engine.table(derivation.source);
    this.#source.follow((key) => this.stale.add(key));
    this.dependOn(this.#source);
  }

  keys(): Iterable<string> {
    return this.#computations.keys();
  }

  peek(key: string): T | undefined {
    return this.#computations.get(key)?.value;
  }

  fault(key: string): Error | undefined {
    return this.#computations.get(key)?.fault;
  }

  override unconfirmed(key: string): Hold | undefined {
    return this.#computations.get(key)?.unconfirmed;
  }

  override get origin(): KeyedTable<unknown> {
    return this.#source.origin;
  }

  override get incomplete(): Hold | undefined {
    return this.gap ?? this.#held.keys().next().value;
  }

  protected override refresh(): void {
    this.setGap(this.#source.gap);
    if (this.gap) return;
    refreshStale(this, (key) => {
      const { value, fault } = this.#computations.get(key) ?? {};
      if (!this.#update(key)) return;
      this.#countHeld(fault, -1);
      this.#countHeld(this.fault(key), 1);
      this.changed(key, value, this.peek(key));
    });
  }

  #update(key: string): boolean {
    const source = this.#source.peek(key);
    const sourceFault = this.#source.fault(key);
    if (source === undefined && !sourceFault) {
      this.#computations.get(key)?.dispose();
      return this.#computations.delete(key);
    }
    const computation = this.#computations.get(key) ?? new Computation<T>(this, key);
    const { compute, recovers } = this.derivation;
    const changed =
      source === undefined || sourceFault
        ? computation.inherit(sourceFault)
        : computation.run((read) => compute(source, read, computation.value), recovers);
    if (computation.idle) this.#computations.delete(key);
    else this.#computations.set(key, computation);
    return changed;
  }

  #countHeld(fault: Error | undefined, step: number): void {
    if (!(fault instanceof Hold) || fault.state !== 'unknown') return;
    const count = (this.#held.get(fault) ?? 0) + step;
    if (count > 0) this.#held.set(fault, count);
    else this.#held.delete(fault);
  }
}

/**
 * A value for each key of `source`, or none where the function returns undefined. Values are
 * plain data, never modified: one that equals the last stops the change from spreading further.
 * `previous` is the key's last value, for the few things that depend on what was there before.
 */
export function derive<S, T>(
  source: Collection<S>,
  compute: (value: S, read: Reader, previous: T | undefined) => T | undefined,
): Collection<T> {
  return { create: (engine) => new DerivedTable(engine, { source, compute, recovers: false }) };
}
