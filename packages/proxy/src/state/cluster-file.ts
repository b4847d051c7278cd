import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clusterId } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import { atMost, hasCode } from '../system.ts';

const LONGEST_WAIT_MS = 250;

/**
 * Names the cluster that the saved config came from. It is a file of its own so that the state
 * file keeps its format. Its failures are reported, and never reach the caller.
 */
export class ClusterFile {
  readonly #path: string;
  readonly #logger: Logger;
  #stored: string | undefined;
  #writing: Promise<void> = Promise.resolve();
  #failing = false;

  constructor(stateDir: string, logger: Logger) {
    this.#path = join(stateDir, 'cluster');
    this.#logger = logger;
  }

  /** True from a failed write until one succeeds. */
  get failing(): boolean {
    return this.#failing;
  }

  /** Undefined if there is no file, or a damaged one. */
  async read(): Promise<string | undefined> {
    try {
      this.#stored = clusterId.parse((await readFile(this.#path, 'utf8')).trim());
    } catch (error) {
      if (!hasCode(error, 'ENOENT'))
        this.#logger.warn('Cannot tell which cluster the config came from', { file: this.#path });
    }
    return this.#stored;
  }

  /** Costs nothing if the cluster is the same, and waits only a moment for a slow disk. */
  async write(cluster: string | undefined): Promise<void> {
    if (cluster === this.#stored && !this.#failing) return;
    this.#stored = cluster;
    this.#writing = this.#writing.then(() => this.#replace(cluster));
    await atMost(LONGEST_WAIT_MS, this.#writing);
  }

  async #replace(cluster: string | undefined): Promise<void> {
    const draft = `${this.#path}.new`;
    try {
      if (cluster === undefined) {
        await rm(this.#path, { force: true });
      } else {
        await writeFile(draft, `${cluster}\n`, { mode: 0o600, flush: true });
        await rename(draft, this.#path);
      }
      this.#failing = false;
    } catch (error) {
      const level = this.#failing ? 'debug' : 'error';
      this.#logger.log(level, 'Cannot save which cluster the config came from', { error });
      this.#failing = true;
    }
  }
}
