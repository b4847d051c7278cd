import { join, resolve } from 'node:path';
import type { Change, ProxyFacts, RefusedEntry, Source, UnwellEndpoint } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import type { Registry } from 'prom-client';
import { registerEjectionMetrics } from '../metrics/ejection-metrics.ts';
import { registerQuicMetrics } from '../metrics/quic-metrics.ts';
import { registerSpanMetrics } from '../metrics/span-metrics.ts';
import { registerUdpMetrics } from '../metrics/udp-metrics.ts';
import { descriptorLimit, everyInterval, systemClock, type Clock } from '../system.ts';
import { RelaySupervisor } from '../udp/supervisor.ts';
import { Ejector } from './ejection/ejector.ts';
import { Helper } from './helper/helper.ts';
import { Intake } from './intake.ts';
import type { BackendCounters } from './live/counters.ts';
import { OldWorkerCounts, type OldCountsListener } from './live/old-worker-counts.ts';
import type { RouteCounts } from './live/route-counts.ts';
import type { Worker } from './live/worker.ts';
import { askNetwork } from './lookups/ask.ts';
import { Lookups } from './lookups/lookups.ts';
import { createMetrics, type DataPlaneMetrics } from './metrics.ts';
import { HELPER_SOCKET } from './names.ts';
import { haproxyHasQuic } from './process/quic-support.ts';
import { CHECK_INTERVAL_MS } from './process/stalls.ts';
import { maxConnections, maxUdpFlows, type Resources } from './program/capacity.ts';
import { mostHandshakes } from './program/quic.ts';
import { addressOfServer } from './program/servers.ts';
import { Queue } from './queue.ts';
import { HandshakeGuard } from './quic/handshake-guard.ts';
import { Reconciler } from './reconciler.ts';
import type { ReloadLimits } from './reload-budget.ts';
import type { Routing } from './routing/index.ts';
import { isLive, step, wasEverLive, type Event, type State } from './state.ts';
import { Supervisor } from './supervisor.ts';
import { Wanted } from './wanted/wanted.ts';

export type { BackendCounters };

export interface DataPlaneOptions extends Omit<Resources, 'descriptors'> {
  /** The data plane keeps its files and sockets in `haproxy` and `udp` below this. */
  readonly stateDir: string;
  /** A listener's port, to the port that is bound for it. */
  readonly portMap: ReadonlyMap<number, number>;
  /** The DNS name of the fleet's own Service, by which a TCP or UDP route could loop. */
  readonly serviceHost?: string | undefined;
  readonly logger: Logger;
  readonly registry: Registry;
  readonly clock?: Clock;
  /** How many Service ports get series of their own. All of them by default. */
  readonly maxMetricSeries?: number;
  /** How long open connections get to finish once `run` is aborted. 30 s by default. */
  readonly drainTimeoutMs?: number;
  /** In place of the defaults, which docs/reloads.md states. */
  readonly reloadLimits?: Partial<ReloadLimits>;
  /** The pace of all periodic work, which is counted in ticks. One second by default. */
  readonly tickMs?: number;
  /** Gets a last reading of counters that are about to restart, or to pass to another backend. */
  readonly onFinalCounters?: (counters: BackendCounters[]) => void;
  /** Gets the route counters of workers that have been replaced. */
  readonly oldRouteCounts?: OldCountsListener;
  /** Awaited once HAProxy has been started or adopted, before the state says so. */
  readonly onFirstLive?: () => Promise<void>;
  /** Awaited in the queue whenever changes have gone live, at the first try or a later one. */
  readonly onLive?: (before: State) => Promise<void>;
  readonly onTick?: () => void;
}

/** Runs when its turn in the queue comes. It throws to refuse, or returns undefined to do nothing. */
export type ChangesInTurn = () => readonly Change[] | undefined;

const TICK_MS = 1000;
const LOOKUP_TICKS = 5;
const AUDIT_TICKS = 30;
/** A header name gets a reload of its own at 100 requests a second, and at most every 5 minutes. */
const BUSY_NAME_TICKS = 300;
const BUSY_NAME_REQUESTS = 100 * BUSY_NAME_TICKS;
const MAX_BACKOFF_TICKS = 16;

/**
 * Keeps a live HAProxy equal to a config; docs/internals/data-plane.md explains how. It has the agent's one
 * queue, its one retry loop and its one state. A round is a task that brings HAProxy up to date.
 */
export class DataPlane {
  readonly #options: DataPlaneOptions;
  readonly #clock: Clock;
  readonly #metrics: DataPlaneMetrics;
  readonly #wanted: Wanted;
  readonly #lookups: Lookups;
  readonly #helper: Helper;
  readonly #intake: Intake;
  readonly #supervisor: Supervisor;
  readonly #reconciler: Reconciler;
  readonly #oldCounts: OldWorkerCounts;
  readonly #ejector: Ejector;
  readonly #handshakeGuard: HandshakeGuard;
  readonly #relay: RelaySupervisor;
  readonly #queue = new Queue();
  #state: State = { phase: 'empty' };
  /** The round that has been queued and not begun. Changes that arrive meanwhile share it. */
  #nextRound: Promise<void> | undefined;

  constructor(options: DataPlaneOptions) {
    const { logger, clock = systemClock, onFinalCounters = () => undefined } = options;
    const directory = resolve(options.stateDir, 'haproxy');
    const catchUp = (): void => void this.#attempt(() => this.#round());
    const resources = { ...options, descriptors: descriptorLimit() };
    const wanted = new Wanted({ ...resources, hasQuic: haproxyHasQuic });
    this.#options = options;
    this.#clock = clock;
    this.#metrics = createMetrics(options.registry, () => this.#helper.isStoreDown);
    this.#wanted = wanted;
    const ask = askNetwork(
      (backend) =>
        wanted.listeners
          .tcpPortsOf(backend)
          .concat(wanted.udp.portsOf(backend))
          .map((port) => [port, options.portMap.get(port) ?? port]),
      options.serviceHost,
    );
    this.#lookups = new Lookups({
      backends: wanted.backends,
      ask,
      clock,
      logger,
      onNewAnswer: catchUp,
    });
    this.#helper = new Helper({
      socketPath: join(directory, HELPER_SOCKET),
      clock,
      logger,
      onSpans: registerSpanMetrics(options.registry),
    });
    this.#intake = new Intake({ directory, wanted, lookups: this.#lookups, helper: this.#helper });
    this.#supervisor = new Supervisor({
      directory,
      logger,
      onTrouble: catchUp,
      onWorkerGone: () => this.#handshakeGuard.release(),
    });
    this.#oldCounts = new OldWorkerCounts(options.oldRouteCounts, logger);
    this.#reconciler = new Reconciler({
      directory,
      wanted,
      supervisor: this.#supervisor,
      clock,
      logger,
      metrics: this.#metrics,
      limits: options.reloadLimits,
      onFinalCounters,
      onReplaced: (worker) => this.#oldCounts.follow(worker),
      enqueue: this.#queue.enqueue,
    });
    const { registry, maxMetricSeries = Infinity } = options;
    this.#ejector = new Ejector({
      worker: () => (this.#state.phase === 'draining' ? undefined : this.#supervisor.worker),
      targetOf: (id) => wanted.backends.targets.current.get(id),
      isEnabled: ({ ejection }) => ejection ?? wanted.settings.ejection.enabled,
      onEjected: registerEjectionMetrics(registry, maxMetricSeries, () => this.#ejector.ejected()),
      useDistant: (key, uses) => {
        wanted.backends.useDistant(key, uses);
        catchUp();
      },
      enqueue: this.#queue.enqueue,
      clock,
      logger,
    });
    const quic = {
      worker: (): Worker | undefined => this.#supervisor.worker,
      slots: (ports: number): number =>
        mostHandshakes(maxConnections(resources, wanted.settings), ports),
    };
    this.#handshakeGuard = new HandshakeGuard({
      ...quic,
      clock,
      onBlocked: registerQuicMetrics({ ...quic, registry, portMap: options.portMap }),
      logger,
    });
    const countRestart = registerUdpMetrics(registry, () => this.#relay.reports());
    this.#relay = new RelaySupervisor({
      directory: resolve(options.stateDir, 'udp'),
      listeners: wanted.udp,
      limits: () => ({
        maxFlows: maxUdpFlows(resources, wanted.settings),
        idleMs: wanted.settings.timeouts.idle,
      }),
      quicHolders: () => this.#supervisor.quicHolders(),
      clock,
      logger,
      onLost: () => {
        countRestart();
        catchUp();
      },
    });
  }

  get state(): State {
    return this.#state;
  }

  /** A data plane's life: keep HAProxy up to date until the abort, finish the changes, drain. */
  async run(signal: AbortSignal): Promise<void> {
    const { drainTimeoutMs = 30_000 } = this.#options;
    // At once, so that an HAProxy which is lost during the last tick is not started again.
    if (signal.aborted) this.#step('stopped');
    signal.addEventListener('abort', () => this.#step('stopped'));
    const drained = new AbortController();
    const watching = this.#watchProcesses(drained.signal);
    try {
      await this.#keepUpToDate(signal);
      await this.#queue.idle();
      await Promise.all([this.#reconciler.stop(drainTimeoutMs), this.#relay.stop(drainTimeoutMs)]);
    } finally {
      drained.abort();
      await watching;
      await this.#helper.stop();
    }
  }

  /**
   * Resolves once the changes are live. The first call carries the whole config, and starts or
   * adopts HAProxy. After a rejection the changes are kept and retried, as `apply([])` does at once.
   */
  async apply(changes: readonly Change[] | ChangesInTurn): Promise<void> {
    if (this.#state.phase === 'draining') throw new Error('the proxy is shutting down');
    const stopTimer = this.#metrics.applySeconds.startTimer();
    // In an object, since a task that waited for a round behind it would wait for ever.
    const { round } = await this.#queue.enqueue(() => {
      const taken = typeof changes === 'function' ? changes() : changes;
      if (!taken) return {};
      this.#step('changed');
      this.#intake.add(taken);
      return { round: this.#round() };
    });
    await round?.then(() => stopTimer());
  }

  /** For a `ChangesInTurn` to call, which must then return changes, if only an empty list. */
  setFacts(facts: ProxyFacts): void {
    this.#intake.setFacts(facts);
  }

  /** Resolves once no change or upkeep is under way or waiting. */
  idle(): Promise<void> {
    return this.#queue.idle();
  }

  /** Does now what the first `apply` may have to. If it fails, that tries again and says why. */
  async prepare(): Promise<void> {
    await this.#queue.enqueue(() => this.#intake.prepareSelfSigned()).catch(() => undefined);
  }

  /** Entries that cannot be served. Each hurts only itself. */
  *refused(): Iterable<RefusedEntry> {
    yield* this.#reconciler.waiting();
    yield* this.#intake.refused();
    yield* this.#relay.refused();
  }

  /** Why traffic should not be sent here, or undefined if it may be. */
  notReady(): string | undefined {
    return this.#state.phase === 'draining' ? 'HAProxy is draining' : this.#supervisor.outage;
  }

  /** Empty while there is no worker to ask. */
  async counters(): Promise<BackendCounters[]> {
    return (await this.#supervisor.worker?.counters()) ?? [];
  }

  /** The current worker's. A reading that a reload overtakes is dropped, since either worker may have given it. */
  async routeCounts(): Promise<RouteCounts | undefined> {
    const { worker } = this.#supervisor;
    const counts = await worker?.routeCounts();
    return this.#supervisor.worker === worker ? counts : undefined;
  }

  /** Resolves once `oldRouteCounts` has had a reading of each old worker. */
  readOldRouteCounts(): Promise<void> {
    return this.#oldCounts.readAll();
  }

  get routes(): Pick<Routing, 'sourceOf' | 'rules'> {
    return this.#wanted.routing;
  }

  *unwellEndpoints(): Iterable<UnwellEndpoint> {
    for (const { source: backend, servers } of this.#wanted.backends.targets.current.values())
      for (const name of servers.failing ?? [])
        yield { backend, endpoint: addressOfServer(name), why: 'unhealthy' };
    for (const [backend, names] of this.#ejector.ejected())
      for (const name of names) yield { backend, endpoint: addressOfServer(name), why: 'ejected' };
  }

  /** Runs one command of HAProxy's runtime API, outside the queue. It must change no routing. */
  async command(line: string): Promise<string> {
    const { worker } = this.#supervisor;
    if (!worker) throw new Error('HAProxy is not running');
    return worker.runtime.askAside(line);
  }

  sourceOf(backendId: string): Source | undefined {
    return this.#wanted.backends.targets.current.get(backendId)?.source;
  }

  /** The retry loop. Upkeep backs off while it fails, but a waiting change is tried at every tick. */
  async #keepUpToDate(signal: AbortSignal): Promise<void> {
    const { tickMs = TICK_MS, onTick } = this.#options;
    let backoff = 1;
    for (let tick = 1, due = 1; ; tick++) {
      await this.#clock.sleep(tickMs, signal);
      if (signal.aborted) return;
      onTick?.();
      this.#ejector.tick();
      this.#handshakeGuard.tick();
      this.#lookups.checkHealth();
      if (tick % LOOKUP_TICKS === 0) this.#lookups.refresh();
      if (tick >= due) {
        const done = await this.#attempt(() => this.#upkeep(tick));
        backoff = done ? 1 : Math.min(2 * backoff, MAX_BACKOFF_TICKS);
        due = tick + backoff;
      } else if (this.#state.phase === 'failed') {
        await this.#attempt(() => this.#round(), 'debug');
      }
    }
  }

  async #upkeep(tick: number): Promise<void> {
    const reconciler = this.#reconciler;
    await reconciler.sweep();
    if (await this.#queue.enqueue(() => this.#needsRound())) await this.#round();
    if (tick % AUDIT_TICKS === 0) {
      const what = (await reconciler.detectsDrift()) ? 'everything' : 'certificates';
      await this.#whenLive(() => reconciler.audit(what));
    }
    await this.#whenLive(() => reconciler.growPools());
    if (tick % BUSY_NAME_TICKS === 0)
      await this.#whenLive(() => reconciler.listBusyNames(BUSY_NAME_REQUESTS));
  }

  #needsRound(): boolean {
    const { phase } = this.#state;
    if (phase === 'draining') return false;
    const released = this.#reconciler.forgetEndedWorkers();
    const portsWait = this.#wanted.listeners.ports.retryRefused();
    const waits = portsWait || this.#reconciler.hasNeeds;
    return released || waits || phase !== 'live' || !this.#supervisor.worker;
  }

  /** In any other phase HAProxy differs from what is wanted, and that is not drift. */
  #whenLive(task: () => Promise<void>): Promise<void> {
    return this.#queue.enqueue(() => (this.#state.phase === 'live' ? task() : undefined));
  }

  /** Stays out of the queue, which may be waiting for a frozen process, and goes on in the drain. */
  #watchProcesses(signal: AbortSignal): Promise<void> {
    const check = async (): Promise<void> => {
      try {
        this.#supervisor.checkForStalls();
        await this.#helper.check();
        await this.#relay.check();
      } catch (error) {
        this.#options.logger.error("Cannot check the proxy's processes", { error });
      }
    };
    return everyInterval(CHECK_INTERVAL_MS, signal, check, this.#clock);
  }

  #round(): Promise<void> {
    return (this.#nextRound ??= this.#queue.enqueue(async () => {
      const { onFirstLive, onLive } = this.#options;
      const before = this.#state;
      this.#nextRound = undefined;
      try {
        await this.#intake.flush();
        await this.#updateProcesses();
      } catch (error) {
        this.#step('failed');
        throw error;
      }
      this.#helper.removeUnused();
      if (!wasEverLive(before)) await onFirstLive?.();
      this.#step('converged');
      if (!isLive(before)) await onLive?.(before);
    }));
  }

  /**
   * If the relay fails, so does this, but only after HAProxy has had its changes. A UDP listener that
   * HTTP/3 displaces is served until HAProxy has taken those, since it may refuse them for any length
   * of time. A second reload then opens QUIC.
   */
  async #updateProcesses(): Promise<void> {
    const { ports } = this.#wanted.listeners;
    await this.#relay
      .sync((port) => ports.isNewToQuic(port))
      .finally(() => this.#reconciler.reconcile());
    ports.settleQuic();
    if (this.#relay.keepsPorts) {
      await this.#relay.sync();
      ports.retryRefused();
      await this.#reconciler.reconcile();
    }
    await this.#relay.retryPorts();
  }

  /** Runs work that nobody waits for. A failure is logged, and a later tick makes up for it. */
  async #attempt(work: () => Promise<void>, level: 'error' | 'debug' = 'error'): Promise<boolean> {
    const { phase } = this.#state;
    try {
      if (phase !== 'empty' && phase !== 'draining') await work();
      return true;
    } catch (error) {
      // A change that is on its way has its own round, which says how that went.
      if (isLive(this.#state)) this.#step('failed');
      this.#options.logger.log(level, 'Cannot bring HAProxy up to date; trying again', { error });
      return false;
    }
  }

  #step(event: Event): void {
    this.#state = step(this.#state, event);
  }
}
