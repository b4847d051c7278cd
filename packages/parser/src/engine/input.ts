import type { Collection } from './engine.ts';
import { equal } from './equal.ts';
import { KeyedTable } from './table.ts';

/** Values that are put in from outside. */
export class InputTable<T> extends KeyedTable<T> {
  readonly #values = new Map<string, T>();

  keys(): Iterable<string> {
    return this.#values.keys();
  }

  peek(key: string): T | undefined {
    return this.#values.get(key);
  }

  fault(_key: string): Error | undefined;
  fault(): Error | undefined {
    return undefined;
  }

  /** Undefined removes the key. */
  put(key: string, value: T | undefined): void {
    const before = this.#values.get(key);
    if (equal(before, value)) return;
    if (value === undefined) this.#values.delete(key);
    else this.#values.set(key, value);
    this.changed(key, before, value);
  }
}

export interface Input<T> extends Collection<T> {
  readonly create: () => InputTable<T>;
}

export function input<T>(): Input<T> {
  return { create: () => new InputTable() };
}
