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
 * The files' fingerprint, once it differs from `since` and has come to rest: a file half written
 * must not be read. It polls, as events are lost to renames, swapped links and shared folders.
 */
export async function nextEdit(
  paths: readonly string[],
  since: string,
  signal: AbortSignal,
): Promise<string> {
  for (let seen = since; ;) {
    await sleep(LOOK_EVERY_MS, undefined, { signal });
    const now = fingerprint(paths);
    if (now === seen && now !== since) return now;
    seen = now;
  }
}
