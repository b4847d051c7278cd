import { setTimeout as sleep } from 'node:timers/promises';
import { listFiles } from '../input/files.ts';
import { UnreadableInput } from '../input/unreadable.ts';

const LOOK_EVERY_MS = 200;

/** Changes whenever one of the files does, comes or goes. */
export function fingerprint(paths: readonly string[]): string {
  try {
    return listFiles(paths)
      .map(({ path, stats }) => [path, stats?.ino, stats?.size, stats?.ctimeMs].join(' '))
      .join('\n');
  } catch (error) {
    if (error instanceof UnreadableInput) return error.message;
    throw error;
  }
}

/**
 * Yields when the files differ from `since` and have come to rest, so that one half written is not
 * read. It polls: events are lost to editors that rename, swapped links and shared folders.
 */
export async function* edits(
  paths: readonly string[],
  since: string,
  signal: AbortSignal,
): AsyncGenerator<void> {
  for (let read = since, seen = since; ;) {
    await sleep(LOOK_EVERY_MS, undefined, { signal });
    const now = fingerprint(paths);
    if (now === seen && now !== read) {
      read = now;
      yield;
    }
    seen = now;
  }
}
