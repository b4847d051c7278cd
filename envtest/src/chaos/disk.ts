import { execFileSync } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { requireIsolation } from '../addresses.ts';
import { onCleanUp, scratchDirectory } from '../clean-up.ts';

const BYTES = 64 * 1024 * 1024;
const BALLAST = Buffer.alloc(BYTES);

/** A small tmpfs, in the mount namespace that scripts/isolated.sh has made. */
export class Disk {
  readonly path = scratchDirectory('disk');

  constructor() {
    requireIsolation();
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${BYTES},mode=700`, 'tmpfs', this.path]);
    onCleanUp(() => execFileSync('umount', ['--lazy', this.path]));
  }

  async fullWhile(meanwhile: () => Promise<unknown>): Promise<void> {
    const ballast = join(this.path, 'ballast');
    await writeFile(ballast, BALLAST).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    });
    await meanwhile();
    await rm(ballast);
  }
}
