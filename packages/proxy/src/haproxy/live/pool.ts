import type { Profile } from '../program/profile.ts';
import type { Slot } from './slot.ts';

/** A spare costs HAProxy about 9 KiB. */
const MAX_SPARES = 4096;

/** Three times what is in use, so that the number of reloads grows with its logarithm. */
export function poolSize({ minSpares }: Profile, inUse: number): number {
  return inUse + Math.min(Math.max(2 * inUse, minSpares), MAX_SPARES);
}

/** The slots of one profile. */
export class Pool {
  size = 0;
  /** The slot that has been free the longest comes first. */
  readonly free = new Set<Slot>();

  take(): Slot | undefined {
    const [slot] = this.free;
    if (slot) this.free.delete(slot);
    return slot;
  }

  /** Time to grow, while there are still spares for the changes that come meanwhile. */
  get low(): boolean {
    return this.free.size < Math.min(this.size, MAX_SPARES) / 8;
  }
}
