import type { Definition } from './engine.ts';
import { Table } from './table.ts';

/** The time, as an input. Its keys are deadlines, so that time passing wakes nobody before theirs. */
export class DeadlineTable extends Table {
  /** Undefined until the caller gives a time. */
  now: number | undefined;
  readonly #awaited = new Set<number>();

  /** The earliest deadline that anything waits for. */
  get next(): number | undefined {
    let earliest: number | undefined;
    for (const deadline of this.#awaited) earliest = Math.min(earliest ?? deadline, deadline);
    return earliest;
  }

  advance(now: number): void {
    this.now = now;
    for (const deadline of this.#awaited) {
      if (deadline > now) continue;
      this.#awaited.delete(deadline);
      this.watchers.wake(String(deadline));
    }
  }

  protected override onInterest(key: string, watched: boolean): void {
    if (watched) this.#awaited.add(Number(key));
    else this.#awaited.delete(Number(key));
  }
}

export const deadlines: Definition<DeadlineTable> = { create: () => new DeadlineTable() };
