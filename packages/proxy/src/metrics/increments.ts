/** A reload's last reading of the old worker may be overtaken by the first of the new. */
const WORKERS_KEPT = 2;

/** Turns counters that start again with each HAProxy worker into increments. */
export class Increments {
  readonly #workers = new Map<string, Map<string, number>>();

  /** By how much a counter has grown since it was last read. A reading that comes late gives 0. */
  since(worker: string, counter: string, value: number): number {
    if (value === 0) return 0;
    const highest = this.#workers.get(worker) ?? this.#meet(worker);
    const increment = Math.max(0, value - (highest.get(counter) ?? 0));
    if (increment > 0) highest.set(counter, value);
    return increment;
  }

  #meet(worker: string): Map<string, number> {
    const highest = new Map<string, number>();
    this.#workers.set(worker, highest);
    for (const old of [...this.#workers.keys()].slice(0, -WORKERS_KEPT)) this.#workers.delete(old);
    return highest;
  }
}
