import { readFile, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProxyConfig, RawChange } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import { Counter, Gauge, type Registry } from 'prom-client';
import { atMost, everyInterval, hasCode } from '../system.ts';
import { decodeState, type Commit, type DecodedState } from './format.ts';
import { Journal } from './journal.ts';

const STATE_FILE = 'config.state';
const UPKEEP_INTERVAL_MS = 1_000;
/** A failed write is mended by rewriting the whole file, which is too dear to try every time. */
const RETRY_INTERVAL_MS = 5_000;
const LONGEST_WAIT_MS = 250;

const OPERATIONS = ['read', 'write', 'compact'] as const;

export interface SavedConfigOptions {
  readonly stateDir: string;
  readonly logger: Logger;
  readonly registry: Registry;
  /** The whole of the live config, or undefined while a change is on its way into HAProxy. */
  readonly snapshot: () => Commit | undefined;
}

/** The last good config on disk. Its failures are reported, and never reach the caller. */
export class SavedConfig {
  readonly #options: SavedConfigOptions;
  readonly #path: string;
  readonly #errors: Counter<'operation'>;
  /** Undefined when the file cannot be continued, so that the next write must be a whole one. */
  #journal: Journal | undefined;
  #backlog: Commit[] = [];
  #writing: Promise<void> | undefined;
  #saved = false;
  #unsynced = false;
  #retryAt: number | undefined;

  constructor(options: SavedConfigOptions) {
    this.#options = options;
    this.#path = join(options.stateDir, STATE_FILE);
    const registers = [options.registry];
    this.#errors = new Counter({
      name: 'holdfast_proxy_state_errors_total',
      help: 'Failures to read, write or compact the state file.',
      labelNames: ['operation'],
      registers,
    });
    for (const operation of OPERATIONS) this.#errors.inc({ operation }, 0);
    const saved: Gauge = new Gauge({
      name: 'holdfast_proxy_state_saved',
      help: '1 when the state file holds the config that went live last.',
      registers,
      collect: () => saved.set(Number(this.#saved)),
    });
  }

  /** True from a failed write until the file is current again. */
  get failing(): boolean {
    return this.#retryAt !== undefined;
  }

  /** By the wall clock. Undefined if there is no file. */
  async lastWrittenMs(): Promise<number | undefined> {
    return (await stat(this.#path).catch(() => undefined))?.mtimeMs;
  }

  /** Undefined when there is no file, or a damaged one, which is then set aside. */
  async load(): Promise<ProxyConfig<RawChange> | undefined> {
    const state = await this.#read();
    if (!state) return undefined;
    try {
      this.#journal = await Journal.resume(this.#path, state);
      this.#saved = true;
    } catch (error) {
      this.#writeFailed(error);
    }
    return state.config;
  }

  /**
   * Records changes that are live. Resolves once a killed agent would find them again, unless the
   * disk is busy, slow or failing: the next change is never kept waiting for it.
   */
  async save(commit: Commit): Promise<void> {
    if (this.#journal && commit.changes.length === 0) return;
    this.#saved = false;
    if (this.#journal || this.#writing) this.#backlog.push(commit);
    if (this.#writing || this.#retryAt !== undefined) return;
    const compacting = this.#journal?.overgrown;
    const written = this.#write();
    if (!compacting) await atMost(LONGEST_WAIT_MS, written);
  }

  /** Syncs and compacts the file, and retries a failed write, all away from the path of a change. */
  async run(signal: AbortSignal): Promise<void> {
    await everyInterval(UPKEEP_INTERVAL_MS, signal, async () => {
      await this.#sync();
      const retryDue = !this.#saved && performance.now() >= (this.#retryAt ?? 0);
      if (retryDue || this.#journal?.overgrown) await this.#write();
    });
    await this.#writing;
    if (!this.#saved) await this.#write();
    await this.#sync();
    await this.#journal?.close();
  }

  async #read(): Promise<DecodedState | undefined> {
    const { logger } = this.#options;
    try {
      const bytes = await readFile(this.#path);
      const state = decodeState(bytes);
      if (state.committedBytes < bytes.length) {
        logger.warn('Dropped a change that was only partly saved', { file: this.#path });
      }
      return state;
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return undefined;
      this.#errors.inc({ operation: 'read' });
      const keptAs = `${this.#path}.damaged`;
      logger.error('The state file is unusable; waiting for a new config', { error, keptAs });
      await rename(this.#path, keptAs).catch((failure: unknown) => this.#writeFailed(failure));
      return undefined;
    }
  }

  #write(): Promise<void> {
    this.#writing ??= this.#catchUp();
    return this.#writing;
  }

  async #catchUp(): Promise<void> {
    try {
      await this.#rewriteIfDue();
      while (this.#journal && this.#backlog.length > 0) {
        await this.#journal.append(this.#backlog.splice(0));
        this.#unsynced = true;
      }
      this.#saved = this.#journal !== undefined;
    } catch (error) {
      this.#writeFailed(error);
    } finally {
      this.#writing = undefined;
    }
  }

  async #rewriteIfDue(): Promise<void> {
    const previous = this.#journal;
    const snapshot = previous?.overgrown === false ? undefined : this.#options.snapshot();
    if (!snapshot) return;
    const included = this.#backlog.length;
    try {
      this.#journal = await Journal.create(this.#path, snapshot);
    } catch (error) {
      if (!previous) throw error;
      // There may be no room for a second copy, and still be room to append.
      previous.postponeCompaction();
      this.#errors.inc({ operation: 'compact' });
      this.#options.logger.warn('Could not compact the state file', { error, file: this.#path });
      return;
    }
    this.#backlog.splice(0, included);
    this.#unsynced = true;
    if (this.#retryAt !== undefined) this.#options.logger.info('The state file is current again');
    this.#retryAt = undefined;
    await previous?.close();
  }

  async #sync(): Promise<void> {
    const journal = this.#journal;
    if (!journal || !this.#unsynced) return;
    this.#unsynced = false;
    await journal.sync().catch(async (error: unknown) => {
      // A compaction that is under way needs the backlog, and replaces the file that failed.
      await this.#writing;
      if (this.#journal === journal) this.#writeFailed(error);
    });
  }

  #writeFailed(error: unknown): void {
    const { logger } = this.#options;
    const level = this.#retryAt === undefined ? 'error' : 'debug';
    logger.log(level, 'Cannot save the config; changes go live, but a restart would lose them', {
      error,
      file: this.#path,
    });
    this.#errors.inc({ operation: 'write' });
    this.#journal?.close().catch((failure: unknown) => {
      logger.debug('Could not close the state file', { error: failure });
    });
    this.#journal = undefined;
    this.#backlog = [];
    this.#saved = false;
    this.#retryAt = performance.now() + RETRY_INTERVAL_MS;
  }
}
