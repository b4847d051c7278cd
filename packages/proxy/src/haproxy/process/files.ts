import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MAP_DIRECTORY, TLS_DIRECTORY } from '../names.ts';

const WRITES_AT_ONCE = 8;

/**
 * Replaces the files that HAProxy starts from. It reads them only when told to, so a crash half
 * way harms nothing: whoever next starts or reloads it writes them all again.
 */
export async function replaceFiles(
  directory: string,
  files: ReadonlyMap<string, string>,
): Promise<void> {
  for (const name of [MAP_DIRECTORY, TLS_DIRECTORY]) {
    await rm(join(directory, name), { recursive: true, force: true });
    await mkdir(join(directory, name), { recursive: true, mode: 0o700 });
  }
  const queue = files.entries();
  const writeSome = async (): Promise<void> => {
    for (const [name, content] of queue) {
      await writeFile(join(directory, name), content, { mode: 0o600 });
    }
  };
  const results = await Promise.allSettled(Array.from({ length: WRITES_AT_ONCE }, writeSome));
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw new Error("cannot write HAProxy's files", { cause: failure.reason });
}
