import type { Change, Policies } from '@holdfast/config';
import { put } from '../../wanted/collections.ts';

/** Writes the number of Ready proxies into each policy that has rate limits. */
export class Shares {
  readonly #limited = new Map<string, Policies>();
  #shares = 1;

  /** The change, as this proxy is to apply it. */
  adapt(change: Change): Change {
    const [table, key, entry] = change;
    if (table !== 'policies') return change;
    put(this.#limited, key, entry?.rateLimits && entry);
    if (!entry?.rateLimits) return change;
    return [table, key, { ...entry, rateLimits: { ...entry.rateLimits, shares: this.#shares } }];
  }

  /** Returns the entries that change with it. */
  setReadyProxies(count: number): Change[] {
    if (count === this.#shares) return [];
    this.#shares = count;
    return [...this.#limited].map(([key, entry]) => this.adapt(['policies', key, entry]));
  }
}
