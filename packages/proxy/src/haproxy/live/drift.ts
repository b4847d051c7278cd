// Compares a worker's maps and servers with what they should be, while changes go on. Whatever a
// change touched meanwhile may differ for that reason alone, so the caller discounts it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { entrySubject } from './commands.ts';
import { mapEntries, SERVERS, type Listing } from './listings.ts';
import type { Runtime } from './runtime.ts';
import { Slot } from './slot.ts';

const ENTRIES_PER_TURN = 2048;

export type Expected = Iterable<readonly [key: string, value: string]>;

/** The keys that a listing lacks, adds or gives another value. */
async function differences(
  runtime: Runtime,
  listing: Listing,
  expected: Expected,
  read: (row: string[]) => [key: string, value: string] | undefined,
): Promise<string[]> {
  const unseen = new Map<string, string>();
  for (const [key, value] of expected) {
    if (unseen.set(key, value).size % ENTRIES_PER_TURN === 0) await nextTurn();
  }
  const wrong: string[] = [];
  await runtime.scan(listing, (row) => {
    const [key, value] = read(row) ?? [];
    if (key === undefined) return;
    if (unseen.get(key) !== value) wrong.push(key);
    unseen.delete(key);
  });
  return [...wrong, ...unseen.keys()];
}

/** The subjects of the entries that differ. */
export async function driftOfMap(
  runtime: Runtime,
  path: string,
  expected: Expected,
): Promise<string[]> {
  const keys = await differences(runtime, mapEntries(path), expected, ([, key = '', ...words]) => [
    key,
    words.join(' '),
  ]);
  return keys.map((key) => entrySubject(path, key));
}

/** What a row of `SERVERS` says of its server. */
export function serverOfRow(row: readonly string[]): {
  backend: string;
  id: number;
  server: string;
  ready: boolean;
  ejected: boolean;
} {
  const [, backend = '', id, server = '', , , adminState, weight] = row;
  return { backend, id: Number(id), server, ready: adminState === '0', ejected: weight === '0' };
}

/** The servers that differ. None may be deleted meanwhile: HAProxy 2.6 would list freed memory. */
export function driftOfServers(runtime: Runtime, expected: Expected): Promise<string[]> {
  return differences(runtime, SERVERS, expected, (row) => {
    const { backend, server, ready, ejected } = serverOfRow(row);
    if (!Slot.named(backend)) return undefined;
    return [`${backend}/${server}`, ready ? (ejected ? 'ejected' : 'ready') : 'maint'];
  });
}
