import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { canonicalJson, clusterId, proxyFacts, type ProxyFacts } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import { atMost, hasCode } from '../system.ts';

const LONGEST_WAIT_MS = 250;

export interface SideFileFormat<T> {
  readonly name: string;
  /** Completes "Cannot tell …" in the log. */
  readonly meaning: string;
  /** Throws on a damaged text. */
  parse(text: string): T;
  print(value: T): string;
}

export const CLUSTER_FILE: SideFileFormat<string> = {
  name: 'cluster',
  meaning: 'which cluster the config came from',
  parse: (text) => clusterId.parse(text),
  print: (cluster) => cluster,
};

export const FACTS_FILE: SideFileFormat<ProxyFacts> = {
  name: 'facts',
  meaning: 'where this proxy runs, and among how many',
  parse: (text) => proxyFacts.parse(JSON.parse(text)),
  print: canonicalJson,
};

/**
 * One line that is kept beside the state file, so that the state file keeps its format. Its failures
 * are reported, and never reach the caller.
 */
export class SideFile<T> {
  readonly #path: string;
  readonly #format: SideFileFormat<T>;
  readonly #logger: Logger;
  #stored: string | undefined;
  #writing: Promise<void> = Promise.resolve();
  #failing = false;

  constructor(stateDir: string, format: SideFileFormat<T>, logger: Logger) {
    this.#path = join(stateDir, format.name);
    this.#format = format;
    this.#logger = logger;
  }

  /** True from a failed write until one succeeds. */
  get failing(): boolean {
    return this.#failing;
  }

  /** Undefined if there is no file, or a damaged one. */
  async read(): Promise<T | undefined> {
    try {
      const text = (await readFile(this.#path, 'utf8')).trim();
      const value = this.#format.parse(text);
      this.#stored = text;
      return value;
    } catch (error) {
      if (!hasCode(error, 'ENOENT'))
        this.#logger.warn(`Cannot tell ${this.#format.meaning}`, { file: this.#path });
      return undefined;
    }
  }

  /** Costs nothing if the value is the same, and waits only a moment for a slow disk. */
  async write(value: T | undefined): Promise<void> {
    const text = value === undefined ? undefined : this.#format.print(value);
    if (text === this.#stored && !this.#failing) return;
    this.#stored = text;
    this.#writing = this.#writing.then(() => this.#replace(text));
    await atMost(LONGEST_WAIT_MS, this.#writing);
  }

  async #replace(text: string | undefined): Promise<void> {
    const draft = `${this.#path}.new`;
    try {
      if (text === undefined) {
        await rm(this.#path, { force: true });
      } else {
        await writeFile(draft, `${text}\n`, { mode: 0o600, flush: true });
        await rename(draft, this.#path);
      }
      this.#failing = false;
    } catch (error) {
      const level = this.#failing ? 'debug' : 'error';
      this.#logger.log(level, `Cannot save ${this.#format.meaning}`, { error });
      this.#failing = true;
    }
  }
}
