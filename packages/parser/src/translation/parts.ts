import type { Engine } from '../engine/engine.ts';
import { input } from '../engine/input.ts';
import { inclusionKey, type Inclusion } from './output.ts';
import { outputsOf, type Outputs } from './translator.ts';

const inclusions = input<Inclusion>();

/** The output of every fleet part that is included somewhere. */
export const partOutputs: Outputs = outputsOf(
  inclusions,
  'a backend, certificate, listener or policy',
  ({ fleet, part, argument }, out, read) => part.build(out.fleet(fleet), argument, read),
);

/** Counts who includes each part, and keeps `partOutputs` to those that anyone does. */
export class PartCounts {
  readonly #counts = new Map<string, number>();
  readonly #touched = new Map<string, Inclusion>();

  constructor(private readonly engine: Engine) {}

  count(inclusion: Inclusion, step: 1 | -1): void {
    const key = inclusionKey(inclusion);
    const count = (this.#counts.get(key) ?? 0) + step;
    if (count > 0) this.#counts.set(key, count);
    else this.#counts.delete(key);
    this.#touched.set(key, inclusion);
  }

  /** Returns whether any part came or went, which takes another round to translate. */
  commit(): boolean {
    const table = this.engine.table(inclusions);
    let changed = false;
    for (const [key, inclusion] of this.#touched) {
      const wanted = this.#counts.has(key);
      if (wanted === (table.peek(key) !== undefined)) continue;
      table.put(key, wanted ? inclusion : undefined);
      changed = true;
    }
    this.#touched.clear();
    return changed;
  }
}
