// What a data plane is made of, and how those parts reach one another. data-plane.ts drives them.
import { join, resolve } from 'node:path';
import type { Logger } from '@holdfast/telemetry';
import type { Registry } from 'prom-client';
import { registerEjectionMetrics } from '../metrics/ejection-metrics.ts';
import { registerQuicMetrics } from '../metrics/quic-metrics.ts';
import { registerSpanMetrics } from '../metrics/span-metrics.ts';
import { registerUdpMetrics } from '../metrics/udp-metrics.ts';
import { descriptorLimit, type Clock } from '../system.ts';
import { RelaySupervisor } from '../udp/supervisor.ts';
import { Ejector } from './ejection/ejector.ts';
import { Helper } from './helper/helper.ts';
import { Intake } from './intake.ts';
import type { BackendCounters } from './live/counters.ts';
import { OldWorkerCounts, type OldCountsListener } from './live/old-worker-counts.ts';
import type { Worker } from './live/worker.ts';
import { askNetwork } from './lookups/ask.ts';
import { Lookups } from './lookups/lookups.ts';
import { createMetrics, type DataPlaneMetrics } from './metrics.ts';
import { HELPER_SOCKET } from './names.ts';
import { haproxyHasQuic } from './process/quic-support.ts';
import { maxConnections, maxUdpFlows, type Resources } from './program/capacity.ts';
import { mostHandshakes } from './program/quic.ts';
import type { Queue } from './queue.ts';
import { HandshakeGuard } from './quic/handshake-guard.ts';
import { Reconciler } from './reconciler.ts';
import type { ReloadLimits } from './reload-budget.ts';
import { Supervisor } from './supervisor.ts';
import { Wanted } from './wanted/wanted.ts';

export interface PartOptions extends Omit<Resources, 'descriptors'> {
  /** The data plane keeps its files and sockets in `haproxy` and `udp` below this. */
  readonly stateDir: string;
  /** A listener's port, to the port that is bound for it. */
  readonly portMap: ReadonlyMap<number, number>;
  /** The DNS name of the fleet's own Service, by which a TCP or UDP route could loop. */
  readonly serviceHost?: string | undefined;
  readonly logger: Logger;
  readonly registry: Registry;
  /** How many Service ports get series of their own. All of them by default. */
  readonly maxMetricSeries?: number;
  /** In place of the defaults, which docs/reloads.md states. */
  readonly reloadLimits?: Partial<ReloadLimits>;
  /** Gets a last reading of counters that are about to restart, or to pass to another backend. */
  readonly onFinalCounters?: (counters: BackendCounters[]) => void;
  /** Gets the route counters of workers that have been replaced. */
  readonly oldRouteCounts?: OldCountsListener;
}

/** What the parts need of the data plane. */
interface Driver {
  readonly clock: Clock;
  readonly enqueue: Queue['enqueue'];
  /** Starts a round that nobody waits for. */
  readonly catchUp: () => void;
  readonly isDraining: () => boolean;
}

export class Parts {
  readonly metrics: DataPlaneMetrics;
  readonly wanted: Wanted;
  readonly lookups: Lookups;
  readonly helper: Helper;
  readonly intake: Intake;
  readonly supervisor: Supervisor;
  readonly reconciler: Reconciler;
  readonly oldCounts: OldWorkerCounts;
  readonly ejector: Ejector;
  readonly handshakeGuard: HandshakeGuard;
  readonly relay: RelaySupervisor;

  constructor(options: PartOptions, { clock, enqueue, catchUp, isDraining }: Driver) {
    const { logger, onFinalCounters = () => undefined } = options;
    const directory = resolve(options.stateDir, 'haproxy');
    const resources = { ...options, descriptors: descriptorLimit() };
    const wanted = new Wanted({ ...resources, hasQuic: haproxyHasQuic });
    this.metrics = createMetrics(options.registry, () => this.helper.isStoreDown);
    this.wanted = wanted;
    const ask = askNetwork(
      (backend) =>
        wanted.listeners
          .tcpPortsOf(backend)
          .concat(wanted.udp.portsOf(backend))
          .map((port) => [port, options.portMap.get(port) ?? port]),
      options.serviceHost,
    );
    this.lookups = new Lookups({
      backends: wanted.backends,
      ask,
      clock,
      logger,
      onNewAnswer: catchUp,
    });
    this.helper = new Helper({
      socketPath: join(directory, HELPER_SOCKET),
      clock,
      logger,
      onSpans: registerSpanMetrics(options.registry),
    });
    this.intake = new Intake({ directory, wanted, lookups: this.lookups, helper: this.helper });
    this.supervisor = new Supervisor({
      directory,
      logger,
      onTrouble: catchUp,
      onWorkerGone: () => this.handshakeGuard.release(),
    });
    this.oldCounts = new OldWorkerCounts(options.oldRouteCounts, logger);
    this.reconciler = new Reconciler({
      directory,
      wanted,
      supervisor: this.supervisor,
      clock,
      logger,
      metrics: this.metrics,
      limits: options.reloadLimits,
      onFinalCounters,
      onReplaced: (worker) => this.oldCounts.follow(worker),
      enqueue,
    });
    const { registry, maxMetricSeries = Infinity } = options;
    this.ejector = new Ejector({
      worker: () => (isDraining() ? undefined : this.supervisor.worker),
      targetOf: (id) => wanted.backends.targets.current.get(id),
      isEnabled: ({ ejection }) => ejection ?? wanted.settings.ejection.enabled,
      onEjected: registerEjectionMetrics(
        registry,
        maxMetricSeries,
        () => wanted.backends.sources(),
        () => this.ejector.ejected(),
      ),
      useDistant: (key, uses) => {
        wanted.backends.useDistant(key, uses);
        catchUp();
      },
      enqueue,
      clock,
      logger,
    });
    const quic = {
      worker: (): Worker | undefined => this.supervisor.worker,
      slots: (ports: number): number =>
        mostHandshakes(maxConnections(resources, wanted.settings), ports),
    };
    this.handshakeGuard = new HandshakeGuard({
      ...quic,
      clock,
      onBlocked: registerQuicMetrics({ ...quic, registry, portMap: options.portMap }),
      logger,
    });
    const countRestart = registerUdpMetrics(registry, () => this.relay.reports());
    this.relay = new RelaySupervisor({
      directory: resolve(options.stateDir, 'udp'),
      listeners: wanted.udp,
      limits: () => ({
        maxFlows: maxUdpFlows(resources, wanted.settings),
        idleMs: wanted.settings.timeouts.idle,
      }),
      quicHolders: () => this.supervisor.quicHolders(),
      clock,
      logger,
      onLost: () => {
        countRestart();
        catchUp();
      },
    });
  }
}
