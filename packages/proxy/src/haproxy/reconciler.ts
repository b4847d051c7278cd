import { describeError, type Logger } from '@holdfast/telemetry';
import { CommandFailed } from './live/commands.ts';
import type { BackendCounters } from './live/counters.ts';
import { layOut, type Holdings } from './live/layout.ts';
import { Runtime } from './live/runtime.ts';
import { Worker, type Enqueue, type Outcome } from './live/worker.ts';
import type { DataPlaneMetrics } from './metrics.ts';
import { replaceFiles } from './process/files.ts';
import { LoadRefused, Master } from './process/master.ts';
import { ConnectionEnded } from './process/runtime-socket.ts';
import type { Program } from './program/program.ts';
import type { Wanted } from './wanted/wanted.ts';

export interface ReconcilerOptions {
  readonly directory: string;
  readonly wanted: Wanted;
  readonly logger: Logger;
  readonly metrics: DataPlaneMetrics;
  readonly onFinalCounters: (counters: BackendCounters[]) => void;
  readonly enqueue: Enqueue;
  /** Called when the connection to the worker ends, and it was not the agent that ended it. */
  readonly onWorkerLost: () => void;
}

/**
 * Makes HAProxy hold what is wanted, by the cheapest means that works: sending what changed, then
 * reading back and repairing, then reloading. Its methods must be called from the queue, but
 * for `sweep` and `seemsAdrift`, which join it themselves and must not overlap.
 */
export class Reconciler {
  /** Undefined until HAProxy is found or started, and from losing it until it is found again. */
  worker: Worker | undefined;
  /** Why HAProxy is known not to be serving. */
  outage: string | undefined = 'HAProxy has no config yet';
  readonly #master: Master;
  readonly #options: ReconcilerOptions;
  #hasRun = false;

  constructor(options: ReconcilerOptions) {
    this.#options = options;
    this.#master = new Master(options.directory, options.logger);
  }

  async reconcile(): Promise<void> {
    await this.#converge();
    await this.#answerProbes();
    this.outage = this.#whyNoPortIsOpen();
  }

  /** The small chores, whose cost does not grow with the config. */
  async sweep(): Promise<void> {
    const { enqueue, onFinalCounters } = this.#options;
    await enqueue(() => this.#master.log.forward());
    await this.#aside(async (worker) => {
      if (await worker.isStopping()) worker.runtime.socket.close();
      else await worker.sweep(onFinalCounters, enqueue);
    });
  }

  /** Whether a map or a server seems to differ from what is wanted. Changes go on meanwhile. */
  async seemsAdrift(): Promise<boolean> {
    const { wanted, enqueue } = this.#options;
    return (await this.#aside((worker) => worker.seemsAdrift(wanted, enqueue))) ?? false;
  }

  /** Reads back, repairs what differs, and deletes certificates that are out of use. */
  async audit(what: 'certificates' | 'everything'): Promise<void> {
    const { wanted, logger, metrics } = this.#options;
    const { worker } = this;
    if (!worker) return;
    worker.doubt(what);
    const outcome = await this.#update(worker);
    if ('reloadReason' in outcome || outcome.commands > 0) {
      metrics.driftRepairs.inc();
      logger.warn('HAProxy had drifted from its config', outcome);
    }
    if ('reloadReason' in outcome) await this.#load(outcome.reloadReason);
    else await worker.collectPems(wanted, await this.#program());
  }

  async growPools(): Promise<void> {
    if (this.worker?.sparesAreLow) await this.#load('a pool is running out of spare backends');
  }

  async stop(graceMs: number): Promise<void> {
    this.#release();
    await this.#master.stop(graceMs);
    await this.#master.log.forward();
  }

  async #converge(): Promise<void> {
    const worker = this.worker ?? (await this.#find());
    const outcome = worker && (await this.#update(worker));
    if (!outcome || 'reloadReason' in outcome) await this.#load(outcome?.reloadReason);
  }

  /** One port that is taken hurts only its listeners. With every port taken, nothing is served. */
  #whyNoPortIsOpen(): string | undefined {
    if (this.worker?.traits.ports.size !== 0) return undefined;
    const [refusal] = this.#options.wanted.listeners.ports.refusals();
    return refusal?.[1];
  }

  /** Work outside the queue may find that a reload has taken its worker away. That is no failure. */
  async #aside<T>(work: (worker: Worker) => Promise<T>): Promise<T | undefined> {
    const { worker } = this;
    try {
      return worker && (await work(worker));
    } catch (error) {
      if (this.worker !== worker) return undefined;
      await this.#options.enqueue(() => worker?.doubt('everything'));
      throw error;
    }
  }

  #program(): Promise<Program> {
    return this.#options.wanted.program(this.worker?.traits.ports ?? new Set());
  }

  async #update(worker: Worker): Promise<Outcome> {
    const { wanted, logger, metrics } = this.#options;
    for (let readBack = false; ; readBack = true) {
      try {
        return await worker.update(wanted, await this.#program());
      } catch (error) {
        if (!(error instanceof CommandFailed)) throw error;
        logger.warn('HAProxy refused a command', { error });
        // The first failure may be drift. One that survives a read-back is the entry's own fault.
        if (!readBack) metrics.driftRepairs.inc();
        else if (!wanted.blame(error.message)) return { reloadReason: 'a command keeps failing' };
      }
    }
  }

  /** Reloads for a reason, or starts HAProxy when there is none. */
  async #load(reason: string | undefined): Promise<void> {
    const { directory, wanted, logger, metrics, onFinalCounters } = this.#options;
    const previous = this.worker;
    const { files, holdings } = layOut(wanted, await this.#program(), previous?.holdings);
    try {
      await replaceFiles(directory, files);
      if (previous) onFinalCounters(await previous.counters());
      // An open connection would keep the old worker alive.
      this.#release();
      await (previous ? this.#master.reload() : this.#master.start());
    } catch (error) {
      if (previous) metrics.reloadFailures.inc();
      if (!(error instanceof LoadRefused) || !wanted.blame(error.message)) throw error;
      logger.warn('HAProxy refused a certificate, and will do without it', { error });
      await this.#attach();
      return this.#load(reason);
    }
    wanted.forgetChanges();
    if (previous) metrics.reloads.inc();
    else if (this.#hasRun) metrics.restarts.inc();
    logger.info(previous ? 'Reloaded HAProxy' : 'Started HAProxy', { reason });
    if (!(await this.#attach(holdings))) throw new Error('HAProxy ended right after it started');
  }

  async #find(): Promise<Worker | undefined> {
    const { logger } = this.#options;
    const adopting = !this.#hasRun;
    try {
      const worker = await this.#attach();
      if (worker && adopting) logger.info('Adopted a running HAProxy', { pid: worker.traits.pid });
      if (!worker && !adopting) logger.error('HAProxy has died; starting it again');
      if (!worker) this.outage = 'HAProxy is not running';
      return worker;
    } catch (error) {
      this.outage = describeError(error);
      throw error;
    }
  }

  async #attach(holdings?: Holdings): Promise<Worker | undefined> {
    const socket = await this.#master.connect();
    if (!socket) return undefined;
    try {
      this.worker = await Worker.attach(new Runtime(socket, this.#master.workerSocket), holdings);
    } catch (error) {
      socket.close();
      throw error;
    }
    this.#hasRun = true;
    void socket.closed.then(() => {
      if (this.worker?.runtime.socket !== socket) return;
      this.worker = undefined;
      this.outage = 'the connection to HAProxy ended';
      this.#options.onWorkerLost();
    });
    return this.worker;
  }

  #release(): void {
    this.worker?.runtime.socket.close();
    this.worker = undefined;
  }

  /** A route is not acknowledged as served until HAProxy has said that it takes its regexes. */
  async #answerProbes(): Promise<void> {
    const { routing } = this.#options.wanted;
    if (await this.#askProbes()) return;
    // HAProxy cannot judge a document that its map has lost.
    this.worker?.doubt('everything');
    await this.#converge();
    if (await this.#askProbes()) return;
    for (const probe of routing.probes()) probe.answer('refused');
  }

  /** Returns whether every probe got a verdict. */
  async #askProbes(): Promise<boolean> {
    const { routing } = this.#options.wanted;
    const socket = this.worker?.runtime.socket;
    if (!socket) throw new ConnectionEnded();
    const probes = routing.probes();
    await Promise.all(probes.map(async (probe) => probe.answer(await socket.ask(probe.command))));
    return routing.probes().length === 0;
  }
}
