import { randomUUID } from 'node:crypto';
import type { RefusedEntry } from '@holdfast/config';

/** Half of what a manager reads of one answer. */
const MAX_PAGE_BYTES = 512 * 1024;
const MAX_REASON_LENGTH = 1024;

function isSame(a: RefusedEntry, b: RefusedEntry | undefined): boolean {
  return a.key === b?.key && a.table === b.table && a.reason === b.reason;
}

/** The refused entries as of the last state that was answered, for a manager to read in pages. */
export class RefusedList {
  #entries: readonly RefusedEntry[] = [];
  #revision = randomUUID();

  get length(): number {
    return this.#entries.length;
  }

  /** Changes whenever the list does, so that a manager reads a long list only once. */
  get revision(): string {
    return this.#revision;
  }

  update(refused: Iterable<RefusedEntry>): void {
    const entries = [...refused];
    const before = this.#entries;
    if (entries.length === before.length && entries.every((one, at) => isSame(one, before[at])))
      return;
    this.#entries = entries;
    this.#revision = randomUUID();
  }

  page(from: number, atMost = Infinity): RefusedEntry[] {
    const page: RefusedEntry[] = [];
    let bytes = 0;
    for (const { reason, ...rest } of this.#entries.slice(from, from + atMost)) {
      const entry = { ...rest, reason: reason.slice(0, MAX_REASON_LENGTH) };
      bytes += Buffer.byteLength(JSON.stringify(entry));
      if (bytes > MAX_PAGE_BYTES) break;
      page.push(entry);
    }
    return page;
  }
}
