import { open, rename, rm, writeFile, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { encodeCommits, HEADER, type Commit, type DecodedState } from './format.ts';
import { RollbackGuards } from './rollback-guards.ts';

/** A small config is not worth rewriting every few changes. */
const LEAST_GROWTH_BYTES = 1024 * 1024;

async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path, 'r');
  await directory.sync().finally(() => directory.close());
}

/** A state file that is open for appending: a snapshot, and the commits made since. */
export class Journal {
  readonly #path: string;
  readonly #file: FileHandle;
  readonly #guards: RollbackGuards;
  #bytes: number;
  #limit = 0;

  private constructor(path: string, file: FileHandle, state: Omit<DecodedState, 'config'>) {
    this.#path = path;
    this.#file = file;
    this.#guards = state.guards;
    this.#bytes = state.committedBytes;
    this.#allowGrowthFrom(state.snapshotBytes);
  }

  /** Replaces the file at `path` in one step: a crash leaves either the old file or the new. */
  static async create(path: string, snapshot: Commit): Promise<Journal> {
    const draft = `${path}.new`;
    await rm(draft, { force: true });
    const file = await open(draft, 'ax', 0o600);
    try {
      const guards = new RollbackGuards();
      await writeFile(file, HEADER);
      await writeFile(file, encodeCommits([snapshot], guards));
      await file.datasync();
      const { size } = await file.stat();
      await rename(draft, path);
      return new Journal(path, file, { guards, snapshotBytes: size, committedBytes: size });
    } catch (error) {
      await file.close();
      await rm(draft, { force: true });
      throw error;
    }
  }

  /** Continues the file that `state` was read from, after its last whole commit. */
  static async resume(path: string, state: DecodedState): Promise<Journal> {
    const file = await open(path, 'a');
    try {
      // A volume's fsGroup widens the modes of the files that it finds.
      await file.chmod(0o600);
      // Truncating always sets the file's time, which should say when the config last changed.
      if ((await file.stat()).size > state.committedBytes)
        await file.truncate(state.committedBytes);
      return new Journal(path, file, state);
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  /** True once the file has doubled, which spreads a rewrite's cost evenly over the changes. */
  get overgrown(): boolean {
    return this.#bytes > this.#limit;
  }

  postponeCompaction(): void {
    this.#allowGrowthFrom(this.#bytes);
  }

  /** After a rejection the file may end in part of a commit, and must not be appended to. */
  async append(commits: readonly Commit[]): Promise<void> {
    for (const chunk of encodeCommits(commits, this.#guards)) {
      await this.#file.appendFile(chunk);
      this.#bytes += Buffer.byteLength(chunk);
    }
  }

  /** Makes the appends, and the rename that put the file in place, survive a loss of power. */
  async sync(): Promise<void> {
    await this.#file.datasync();
    await syncDirectory(dirname(this.#path));
  }

  close(): Promise<void> {
    return this.#file.close();
  }

  #allowGrowthFrom(bytes: number): void {
    this.#limit = bytes + Math.max(bytes, LEAST_GROWTH_BYTES);
  }
}
