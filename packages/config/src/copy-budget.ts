import { canonicalJson } from './canonical-json.ts';

/** A copy of such an entry costs about as much as the route that holds it, and is not counted. */
const SMALL_ENTRY_BYTES = 4096;

/**
 * Bounds the bytes that inlining adds to a config. When the copies of large entries come to more
 * than the budget, those that take the most room are excluded until the rest fit. The verdict
 * depends only on the config, never on the order of changes, so all managers reach the same one.
 */
export class CopyBudget {
  readonly #limit: number;
  /** The size of each large entry, by `table/key`. */
  readonly #sizes = new Map<string, number>();
  /** The size of all its copies together. */
  readonly #costs = new Map<string, number>();
  #total = 0;
  #outdated = false;
  #excluded = new Set<string>();

  constructor(limitBytes: number) {
    this.#limit = limitBytes;
  }

  /** To be followed by `setCopies`. */
  setEntry(id: string, entry: object | null): void {
    const size = canonicalJson(entry).length;
    if (size > SMALL_ENTRY_BYTES) this.#sizes.set(id, size);
    else this.#sizes.delete(id);
  }

  setCopies(id: string, copies: number): void {
    const cost = copies * (this.#sizes.get(id) ?? 0);
    const growth = cost - (this.#costs.get(id) ?? 0);
    if (growth === 0) return;
    this.#total += growth;
    this.#outdated = true;
    if (cost > 0) this.#costs.set(id, cost);
    else this.#costs.delete(id);
  }

  /** Why an entry may not be copied, as of the last `settle`. */
  refusal(id: string): string | undefined {
    if (!this.#excluded.has(id)) return undefined;
    const limit = `${this.#limit / 2 ** 20} MiB`;
    return `this release needs a copy of ${id} in each route, and the fleet's copies would pass ${limit}`;
  }

  /** Returns the entries whose verdict has changed. */
  settle(): string[] {
    if (!this.#outdated) return [];
    this.#outdated = false;
    const before = this.#excluded;
    const excluded = (this.#excluded = new Set<string>());
    let excess = this.#total - this.#limit;
    const costs = excess > 0 ? [...this.#costs] : [];
    for (const [id, cost] of costs.sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1))) {
      if (excess <= 0) break;
      excluded.add(id);
      excess -= cost;
    }
    return [...before, ...excluded].filter((id) => before.has(id) !== excluded.has(id));
  }
}
