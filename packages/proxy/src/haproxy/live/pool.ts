import type { Profile } from '../program/profile.ts';
import type { Slot } from './slot.ts';

/** A spare costs HAProxy about 9 KiB, so a large pool gets a quarter of its use, within bounds. */
function mostSpares(inUse: number): number {
  return Math.min(Math.max(Math.ceil(inUse / 4), 1024), 4096);
}

/** A small pool triples, so that growing from nothing takes few reloads. */
export function poolSize({ minSpares }: Profile, inUse: number): number {
  return inUse + Math.min(Math.max(2 * inUse, minSpares), mostSpares(inUse));
}

/** The slots of one profile. */
export class Pool {
  size = 0;
  /** The slot that has been free the longest comes first. */
  readonly free = new Set<Slot>();

  /** By namespace, how many slots it has taken since the worker started, and not given back. */
  readonly #taken = new Map<string, number>();

  take(namespace: string): Slot | undefined {
    const [slot] = this.free;
    if (!slot) return undefined;
    this.free.delete(slot);
    this.#taken.set(namespace, (this.#taken.get(namespace) ?? 0) + 1);
    return slot;
  }

  giveBack(slot: Slot, namespace = ''): void {
    this.free.add(slot);
    const taken = this.#taken.get(namespace) ?? 0;
    if (taken > 1) this.#taken.set(namespace, taken - 1);
    else this.#taken.delete(namespace);
  }

  /** The namespace that has taken the most, and so pays for the reload when the pool runs low. */
  get busiest(): string {
    const [first] = [...this.#taken].sort(([, a], [, b]) => b - a);
    return first?.[0] ?? '';
  }

  /** Whether this many more spares would make a difference. */
  misses(slots: number): boolean {
    return slots >= this.free.size / 4;
  }

  /** Time to grow, while there are still spares for the changes that come meanwhile. */
  get low(): boolean {
    const spare = this.free.size;
    return spare < Math.min(this.size, mostSpares(this.size - spare)) / 8;
  }
}
