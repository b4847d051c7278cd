import {
  ApiClient,
  apiVersionOf,
  EventRecorder,
  LEASES,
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
import { enterElection, lead, winLease } from './leader.ts';
import { Metrics } from './metrics.ts';
import { controllerNames, leaseKey, type ManagerOptions } from './options.ts';
import { Reachability } from './reachability.ts';
import { announce } from './reporting/announce.ts';
import { Gate } from './startup/gate.ts';
import { runTogether } from './task-group.ts';
import { TranslationLoop } from './translation-loop.ts';
import { Watchdog } from './watchdog.ts';

function assemble(
  options: ManagerOptions,
  access: ClusterAccess,
  logger: Logger,
  metrics: Metrics,
  reachability: Reachability,
): Context {
  const clock = systemClock;
  const identity = `${hostname()}_${randomUUID()}`;
  const client = new ApiClient(access, {
    clock,
    logger,
    userAgent: `holdfast/${options.version}`,
    // Polling is for networks that cut, or silently forget, any connection that lives long.
    connectionLifetimeMs: options.syncMode === 'poll' ? 2 * options.pollIntervalMs : undefined,
    onRequest: (outcome) => reachability.noteRequest(outcome),
  });
  const translator = createTranslator({ ...options, ...controllerNames(options.instance) });
  return {
    options,
    identity,
    clock,
    logger,
    metrics,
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

/** A manager's life: serve health, pass the gate, warm the caches, win the Lease, lead. */
export async function runManager(
  options: ManagerOptions,
  access: ClusterAccess,
  logger: Logger,
  stop: AbortSignal,
): Promise<void> {
  const registry = createRegistry('manager', options.version);
  const metrics = new Metrics(registry);
  const reachability = new Reachability(metrics, systemClock);
  const context = assemble(options, access, logger, metrics, reachability);
  const gate = new Gate(context);
  const caches = new Caches(context);
  let term: Term | undefined;

  const notReady = (): string | undefined => gate.closed() ?? caches.notWarm();
  const notLeading = (): string | undefined =>
    term?.signal.aborted === false ? undefined : 'not the leader';
  for (const { kind } of CONTROLLERS) metrics.controllerRunning.set({ controller: kind }, 0);
  metrics.onScrape(() => {
    metrics.ready.set(Number(notReady() === undefined));
    metrics.leader.set(Number(notLeading() === undefined));
  });
  const probes = {
    '/healthz': () => context.watchdog.stuck(),
    '/readyz': notReady,
    '/leaderz': notLeading,
  };
  const inspection = new Inspection(context, caches, notReady);
  await using _health = await serveHealth({
    listen: options.listen,
    registry,
    probes,
    loopbackPages: inspection.pages,
  });
  using _heap = economiseHeapOnceReady(notReady);

  await untilAborted(stop, async () => {
    await gate.pass(stop);
    announceSelf(context, 'Starting');
    const handover = new Handover(context, caches);
    const elector = await enterElection(context, handover, stop);
    await runTogether(stop, {
      reachability: (signal) => reachability.run(context.client, signal),
      events: (signal) => context.events.run(signal),
      translation: async (signal) => {
        // Translating while kinds are still arriving would only have to be done again.
        await caches.settled(signal);
        await context.translation.run(signal);
      },
      caches: (signal) => caches.run(signal),
      leadership: async (signal) => {
        await caches.settled(signal);
        announceSelf(context, 'Started');
        // The first translation is the longest, and must not run against a term's deadlines.
        await context.translation.settle(signal);
        await winLease(elector, signal, (won) => {
          term = won;
          return handover.takeOver(won, (office) => lead(context, caches, inspection, office));
        });
      },
    });
  });
  context.client.close();
}
