import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  entryId,
  Inliner,
  routeRefusal,
  type Change,
  type RefusedEntry,
  type Source,
} from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import type { Registry } from 'prom-client';
import { systemClock } from '../system.ts';
import type { BackendCounters } from './live/counters.ts';
import { Lookups } from './lookups/lookups.ts';
import { createMetrics, type DataPlaneMetrics } from './metrics.ts';
import { PASSWORD_SOCKET, SELF_SIGNED_FILE } from './names.ts';
import { Passwords } from './passwords/passwords.ts';
import { terminationOf } from './program/entrance.ts';
import { Reconciler } from './reconciler.ts';
import { selfSignedCertificate } from './self-signed.ts';
import { Wanted } from './wanted/wanted.ts';

export type { BackendCounters };

export interface DataPlaneOptions {
  /** The data plane keeps its files and sockets in `haproxy` below this. */
  readonly stateDir: string;
  readonly threads: number;
  /** A listener's port, to the port that is bound for it. */
  readonly portMap: ReadonlyMap<number, number>;
  readonly logger: Logger;
  readonly registry: Registry;
  /** How long open connections get to finish once `run` is aborted. 30 s by default. */
  readonly drainTimeoutMs?: number;
  /** The pace of all periodic work, which is counted in ticks. One second by default. */
  readonly tickMs?: number;
  /** Gets a last reading of counters that are about to restart, or to pass to another backend. */
  readonly onFinalCounters?: (counters: BackendCounters[]) => void;
}

const LOOKUP_TICKS = 5;
const AUDIT_TICKS = 30;
const MAX_BACKOFF_TICKS = 16;

/** Keeps a live HAProxy equal to a config. docs/data-plane.md explains how. */
export class DataPlane {
  readonly #options: DataPlaneOptions;
  readonly #metrics: DataPlaneMetrics;
  readonly #inliner = new Inliner();
  readonly #wanted: Wanted;
  readonly #reconciler: Reconciler;
  readonly #lookups: Lookups;
  readonly #passwords: Passwords;
  readonly #directory: string;
  #phase: 'unconfigured' | 'serving' | 'stopping' = 'unconfigured';
  /** Ends when the last task that was queued does. */
  #queue: Promise<unknown> = Promise.resolve();
  /** The round that has been queued and not begun. Changes that arrive meanwhile join it. */
  #nextRound: Promise<void> | undefined;
  /** The latest change of each entry that no round has taken in yet. */
  readonly #pending = new Map<string, Change>();
  /** Whether the last round failed. */
  #behind = false;

  constructor(options: DataPlaneOptions) {
    const { threads, portMap, logger, onFinalCounters = () => undefined } = options;
    const directory = resolve(options.stateDir, 'haproxy');
    const catchUp = (): void => void this.#attempt(() => this.#round());
    this.#options = options;
    this.#metrics = createMetrics(options.registry);
    this.#wanted = new Wanted({ threads, portMap });
    const { backends } = this.#wanted;
    this.#lookups = new Lookups({ backends, clock: systemClock, logger, onNewAnswer: catchUp });
    this.#passwords = new Passwords(join(directory, PASSWORD_SOCKET), logger);
    this.#directory = directory;
    this.#reconciler = new Reconciler({
      directory,
      wanted: this.#wanted,
      logger,
      metrics: this.#metrics,
      onFinalCounters,
      enqueue: (task) => this.#enqueue(task),
      onTrouble: catchUp,
    });
  }

  /** Supervises HAProxy and repairs drift. On abort, drains HAProxy and stops it. */
  async run(signal: AbortSignal): Promise<void> {
    const { tickMs = 1000, drainTimeoutMs = 30_000 } = this.#options;
    const stopped = new AbortController();
    const watching = this.#reconciler.watch(stopped.signal);
    // At once, so that an HAProxy which is lost during the last tick is not started again.
    signal.addEventListener('abort', () => (this.#phase = 'stopping'));
    let backoff = 1;
    for (let tick = 1; !signal.aborted; tick++) {
      await sleep(tickMs * backoff, undefined, { signal }).catch(() => undefined);
      const done = await this.#attempt(() => this.#tick(tick));
      backoff = done ? 1 : Math.min(2 * backoff, MAX_BACKOFF_TICKS);
    }
    this.#phase = 'stopping';
    try {
      await this.#enqueue(() => this.#reconciler.stop(drainTimeoutMs));
    } finally {
      this.#passwords.close();
      stopped.abort();
      await watching;
    }
  }

  /**
   * Resolves once the changes are live. The first call carries the whole config, and starts or
   * adopts HAProxy. After a rejection the changes are kept and retried, as `apply([])` does at once.
   */
  async apply(changes: readonly Change[]): Promise<void> {
    if (this.#phase === 'stopping') throw new Error('the proxy is shutting down');
    this.#phase = 'serving';
    for (const change of this.#inliner.apply(changes)) this.#pending.set(entryId(change), change);
    const stopTimer = this.#metrics.applySeconds.startTimer();
    await this.#round();
    stopTimer();
  }

  /** Does now what the first `apply` may have to. If it fails, that tries again and says why. */
  async prepare(): Promise<void> {
    await this.#enqueue(() => this.#prepareSelfSigned()).catch(() => undefined);
  }

  /** Entries that HAProxy cannot serve. Each hurts only itself. */
  *refused(): Iterable<RefusedEntry> {
    yield* this.#inliner.refused();
    yield* this.#wanted.refused();
  }

  /** Why traffic should not be sent here, or undefined if it may be. */
  notReady(): string | undefined {
    return this.#phase === 'stopping' ? 'HAProxy is draining' : this.#reconciler.outage;
  }

  /** Empty while there is no worker to ask. */
  async counters(): Promise<BackendCounters[]> {
    return (await this.#reconciler.worker?.counters()) ?? [];
  }

  /** Runs one command of HAProxy's runtime API, outside the queue. It must change no routing. */
  async command(line: string): Promise<string> {
    const { worker } = this.#reconciler;
    if (!worker) throw new Error('HAProxy is not running');
    return worker.runtime.askAside(line);
  }

  sourceOf(backendId: string): Source | undefined {
    return this.#wanted.backends.targets.current.get(backendId)?.source;
  }

  #round(): Promise<void> {
    return (this.#nextRound ??= this.#enqueue(async () => {
      this.#nextRound = undefined;
      this.#behind = true;
      const taken = [...this.#pending];
      const changes = taken.map(([, change]) => change);
      if (
        changes.some(([table, , entry]) => table === 'listeners' && entry && terminationOf(entry))
      )
        await this.#prepareSelfSigned();
      this.#wanted.update(changes);
      await this.#lookups.askNew();
      this.#wanted.updateRouting(changes);
      for (const [table, key, entry] of changes) {
        if (table === 'routes')
          this.#passwords.setRoute(key, entry && routeRefusal(entry) ? null : entry);
      }
      for (const [id, change] of taken)
        if (this.#pending.get(id) === change) this.#pending.delete(id);
      await this.#passwords.listen();
      await this.#reconciler.reconcile();
      this.#behind = false;
    }));
  }

  async #prepareSelfSigned(): Promise<void> {
    if (this.#wanted.hasSelfSigned) return;
    this.#wanted.setSelfSigned(
      await selfSignedCertificate(join(this.#directory, SELF_SIGNED_FILE)),
    );
  }

  async #tick(tick: number): Promise<void> {
    const reconciler = this.#reconciler;
    const { listeners } = this.#wanted;
    if (tick % LOOKUP_TICKS === 0) this.#lookups.refresh();
    await reconciler.sweep();
    const released = await this.#enqueue(() => reconciler.forgetEndedWorkers());
    const portsWait = await this.#enqueue(() => listeners.ports.retryRefused());
    if (portsWait || released || this.#behind || !reconciler.worker) await this.#round();
    if (tick % AUDIT_TICKS === 0) {
      const what = (await reconciler.seemsAdrift()) ? 'everything' : 'certificates';
      await this.#enqueue(() => this.#whenLevel(() => reconciler.audit(what)));
    }
    await this.#enqueue(() => this.#whenLevel(() => reconciler.growPools()));
  }

  /** A round that failed since the tick began has left differences that are not drift. */
  async #whenLevel(task: () => Promise<void>): Promise<void> {
    if (!this.#behind) await task();
  }

  /** Runs work that nobody waits for. A failure is logged, and a later tick makes up for it. */
  async #attempt(work: () => Promise<void>): Promise<boolean> {
    try {
      if (this.#phase === 'serving') await work();
      return true;
    } catch (error) {
      this.#behind = true;
      this.#options.logger.error('Cannot bring HAProxy up to date; trying again', { error });
      return false;
    }
  }

  #enqueue<T>(task: () => T | Promise<T>): Promise<T> {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => undefined);
    return done;
  }
}
