import { canonicalJson } from './canonical-json.ts';

/** Up to this size, a copy of an entry costs about as much as the route that holds it. */
const SMALL_ENTRY_BYTES = 4096;
/** A large fleet has a copy of its class's defaults in every route, so small entries get more room. */
const SMALL_ENTRIES_FACTOR = 4;

interface Cost {
  readonly bytes: number;
  /** The highest is excluded first. */
  readonly priority: number;
}

/** The copies that count against one limit. */
class Account {
  excluded: ReadonlySet<string> = new Set();
  readonly #costs = new Map<string, Cost>();
  #total = 0;

  constructor(readonly limitBytes: number) {}

  set(id: string, cost: Cost | undefined): void {
    this.#total += (cost?.bytes ?? 0) - (this.#costs.get(id)?.bytes ?? 0);
    if (cost?.bytes) this.#costs.set(id, cost);
    else this.#costs.delete(id);
  }

  /** Excludes entries until the rest fit, and returns those whose verdict has changed. */
  settle(): string[] {
    const before = this.excluded;
    const excluded = (this.excluded = new Set<string>());
    let excess = this.#total - this.limitBytes;
    const costs = excess > 0 ? [...this.#costs] : [];
    costs.sort(([a, x], [b, y]) => y.priority - x.priority || (a < b ? -1 : 1));
    for (const [id, { bytes }] of costs) {
      if (excess <= 0) break;
      excluded.add(id);
      excess -= bytes;
    }
    return [...before, ...excluded].filter((id) => before.has(id) !== excluded.has(id));
  }
}

/**
 * Bounds the bytes that inlining adds to a config. The verdict depends only on the config, never on
 * the order of changes, so all managers reach the same one.
 */
export class CopyBudget {
  /** By `table/key`. */
  readonly #sizes = new Map<string, number>();
  readonly #large: Account;
  readonly #small: Account;
  #outdated = false;

  constructor(limitBytes: number) {
    this.#large = new Account(limitBytes);
    this.#small = new Account(SMALL_ENTRIES_FACTOR * limitBytes);
  }

  /** To be followed by `setCopies`. */
  setEntry(id: string, entry: object | null): void {
    if (entry) this.#sizes.set(id, canonicalJson(entry).length);
    else this.#sizes.delete(id);
  }

  setCopies(id: string, copies: number): void {
    const size = this.#sizes.get(id) ?? 0;
    const bytes = copies * size;
    const isSmall = size <= SMALL_ENTRY_BYTES;
    this.#large.set(id, isSmall ? undefined : { bytes, priority: bytes });
    // By the size of one copy, or the first to go would be the defaults that every route uses.
    this.#small.set(id, isSmall ? { bytes, priority: size } : undefined);
    this.#outdated = true;
  }

  /** Why an entry may not be copied, as of the last `settle`. */
  refusal(id: string): string | undefined {
    const account = [this.#large, this.#small].find(({ excluded }) => excluded.has(id));
    if (!account) return undefined;
    const limit = `${account.limitBytes / 2 ** 20} MiB`;
    return `this release needs a copy of ${id} in each route, and the fleet's copies would pass ${limit}`;
  }

  /** Returns the entries whose verdict has changed. */
  settle(): string[] {
    if (!this.#outdated) return [];
    this.#outdated = false;
    return [...this.#large.settle(), ...this.#small.settle()];
  }
}
