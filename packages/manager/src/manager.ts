import {
  apiVersionOf,
  childController,
  EventRecorder,
  LEASES,
  onAbort,
  systemClock,
  untilAborted,
  type ClusterAccess,
  type Term,
} from '@holdfast/kube';
import { createTranslator } from '@holdfast/parser';
import {
  createRegistry,
  economiseHeapOnceReady,
  serveHealth,
  type Logger,
} from '@holdfast/telemetry';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { Caches } from './caches/caches.ts';
import type { Context } from './context.ts';
import { CONTROLLERS } from './controllers.ts';
import { Handover } from './handover.ts';
import { Inspection } from './inspection/inspection.ts';
import { INSPECTION_PATHS } from './inspection/pages.ts';
import { settingsOf } from './inspection/settings.ts';
import { enterElection, lead, winLease } from './leader.ts';
import { Metrics } from './metrics.ts';
import { controllerNames, leaseKey, type ManagerOptions } from './options.ts';
import { PinnedClient } from './pinned-client.ts';
import { Reachability } from './reachability.ts';
import { announce } from './reporting/announce.ts';
import { Gate } from './startup/gate.ts';
import { runTogether } from './task-group.ts';
import { TranslationLoop } from './translation-loop.ts';
import { Watchdog } from './watchdog.ts';
import { Webhook } from './webhook/webhook.ts';

/** What lasts as long as the process. */
type Shared = Pick<Context, 'options' | 'logger' | 'metrics' | 'proxyOrigins'>;

function assemble(shared: Shared, access: ClusterAccess, reachability: Reachability): Context {
  const { options, logger, metrics } = shared;
  const clock = systemClock;
  const identity = `${hostname()}_${randomUUID()}`;
  const client = new PinnedClient(access, {
    clock,
    logger,
    userAgent: `holdfast/${options.version}`,
    // Polling is for networks that cut, or silently forget, any connection that lives long.
    connectionLifetimeMs: options.syncMode === 'poll' ? 2 * options.pollIntervalMs : undefined,
    onRequest: (outcome) => reachability.noteRequest(outcome),
  });
  const translator = createTranslator({ ...options, ...controllerNames(options.instance) });
  return {
    ...shared,
    identity,
    clock,
    client,
    watchdog: new Watchdog(clock),
    events: new EventRecorder(client, { component: options.instance, instance: identity }),
    translation: new TranslationLoop(translator, metrics, logger, clock),
  };
}

function announceSelf(context: Context, reason: 'Starting' | 'Started'): void {
  const { nodeName, version, election } = context.options;
  const lease = leaseKey(context.options);
  const subject = nodeName
    ? { apiVersion: 'v1', kind: 'Node', name: nodeName, uid: nodeName }
    : {
        apiVersion: apiVersionOf(LEASES),
        kind: LEASES.kind,
        ...lease,
        resource: election && LEASES,
      };
  const message = `${reason} Holdfast manager ${version} with Lease ${lease.namespace}/${lease.name}`;
  announce(context, subject, { type: 'Normal', reason, message });
}

/** The parts of a manager, all of which hold something of the one cluster that they were made for. */
class Manager {
  readonly context: Context;
  readonly inspection: Inspection;
  private readonly reachability: Reachability;
  private readonly gate: Gate;
  private readonly caches: Caches;
  private term: Term | undefined;

  constructor(shared: Shared, access: ClusterAccess) {
    const { metrics } = shared;
    metrics.startOver();
    this.reachability = new Reachability(metrics, systemClock);
    this.context = assemble(shared, access, this.reachability);
    this.gate = new Gate(this.context);
    this.caches = new Caches(this.context);
    this.inspection = new Inspection(this.context, this.caches, () => this.notReady());
    for (const { kind } of CONTROLLERS) metrics.controllerRunning.set({ controller: kind }, 0);
    metrics.onScrape(() => {
      metrics.ready.set(Number(this.notReady() === undefined));
      metrics.leader.set(Number(this.notLeading() === undefined));
    });
  }

  notReady(): string | undefined {
    return this.gate.closed() ?? this.caches.notWarm();
  }

  notLeading(): string | undefined {
    return this.term?.signal.aborted === false ? undefined : 'not the leader';
  }

  /** Ends when told to stop, or when another cluster answers at the API server's address. */
  async run(stop: AbortSignal): Promise<void> {
    const { client } = this.context;
    const end = childController(stop);
    onAbort(client.clusterReplaced, () => end.abort());
    await untilAborted(end.signal, () => this.live(end.signal));
    client.close();
  }

  /** A manager's life: pass the gate, warm the caches, win the Lease, lead. */
  private async live(stop: AbortSignal): Promise<void> {
    const { context, caches, inspection } = this;
    await this.gate.pass(stop);
    announceSelf(context, 'Starting');
    const handover = new Handover(context, caches);
    const elector = await enterElection(context, handover, stop);
    const webhook = context.options.webhook && new Webhook(context, context.options.webhook);
    await runTogether(stop, {
      reachability: (signal) => this.reachability.run(context.client, signal),
      events: (signal) => context.events.run(signal),
      translation: async (signal) => {
        // Translating while kinds are still arriving would only have to be done again.
        await caches.settled(signal);
        await context.translation.run(signal);
      },
      caches: (signal) => caches.run(signal),
      ...(webhook && { webhook: (signal) => webhook.run(signal) }),
      leadership: async (signal) => {
        await caches.settled(signal);
        announceSelf(context, 'Started');
        // The first translation is the longest, and must not run against a term's deadlines.
        await context.translation.settle(signal);
        await winLease(elector, signal, (won) => {
          this.term = won;
          return handover.takeOver(won, (office) =>
            lead(context, { caches, inspection, webhook }, office),
          );
        });
      },
    });
  }
}

/** Serves health from the first moment, and runs a manager: a new one for each cluster found. */
export async function runManager(
  options: ManagerOptions,
  access: ClusterAccess,
  logger: Logger,
  stop: AbortSignal,
): Promise<void> {
  const registry = createRegistry('manager', options.version);
  const metrics = new Metrics(registry);
  const shared: Shared = { options, logger, metrics, proxyOrigins: new Map() };
  let manager = new Manager(shared, access);

  await using _health = await serveHealth({
    listen: options.listen,
    registry,
    probes: {
      '/healthz': () => manager.context.watchdog.stuck(),
      '/readyz': () => manager.notReady(),
      '/leaderz': () => manager.notLeading(),
    },
    loopbackPages: {
      [INSPECTION_PATHS.manager]: () => manager.inspection.manager(),
      [INSPECTION_PATHS.object]: (query) => manager.inspection.object(query),
      [INSPECTION_PATHS.settings]: () => settingsOf(options),
    },
  });
  using _heap = economiseHeapOnceReady(() => manager.notReady());

  for (;;) {
    await manager.run(stop);
    if (stop.aborted) return;
    logger.warn("another cluster answers at the API server's address; starting over");
    manager = new Manager(shared, access);
  }
}
