import { firstOf, sleep, unlessAborted } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import type { Context } from '../context.ts';
import type { LeaderTerm } from '../handover.ts';
import type { Standing } from '../inspection/pages.ts';
import { runTogether, TaskGroup } from '../task-group.ts';
import type { ProxyTarget } from './admin-client.ts';
import { ClusterGuard } from './cluster-guard.ts';
import type { FleetObserver } from './fleet-observer.ts';
import { FleetPublisher, type ProxyReport } from './fleet-publisher.ts';
import type { ProxyLink } from './proxy-link.ts';

const STANDINGS: readonly Standing[] = ['in_sync', 'out_of_sync', 'unreachable'];
/** A proxy that hangs must not hold back everything else that a leader does. */
const HEAD_START_MS = 2_000;

/** Sends each fleet's config to the proxies that it is told of. */
export class Publisher {
  private readonly fleets = new Map<FleetId, FleetPublisher>();
  private readonly tasks = new TaskGroup();
  private readonly guard: ClusterGuard;

  constructor(
    private readonly context: Context,
    private readonly term: LeaderTerm,
    private readonly observer: FleetObserver,
  ) {
    this.guard = new ClusterGuard(context);
    context.metrics.onScrape(() => this.count());
  }

  setProxies(id: FleetId, targets: readonly ProxyTarget[]): void {
    if (targets.length > 0) {
      (this.fleets.get(id) ?? this.start(id)).setProxies(targets);
      return;
    }
    this.tasks.stop(id);
    this.fleets.delete(id);
  }

  /** The fleets that have a proxy. One that is run by hand may have no owner. */
  fleetIds(): Iterable<FleetId> {
    return this.fleets.keys();
  }

  reports(id: FleetId): ReadonlyMap<string, ProxyReport> {
    return this.fleets.get(id)?.reports() ?? new Map();
  }

  standings(id: FleetId): ReadonlyMap<ProxyLink, Standing> {
    return this.fleets.get(id)?.standings() ?? new Map();
  }

  run(signal: AbortSignal): Promise<void> {
    // Apart from the fleets' tasks, whose names come from objects that tenants can write.
    return runTogether(signal, {
      changes: (signal) =>
        this.context.translation.follow(signal, ({ fleets, replaced }, namespace) => {
          for (const [id, changes] of fleets)
            this.fleets.get(id)?.fleetChanged(changes, { replaced, namespace });
        }),
      fleets: (signal) => this.tasks.run(signal),
    });
  }

  /** Waits for the first push to each proxy known so far, for a moment at most. */
  headStart(signal: AbortSignal): Promise<void> {
    const attempts = [...this.fleets.values()].flatMap((fleet) => fleet.firstAttempts());
    return firstOf(signal, [
      async (signal) => {
        await unlessAborted(Promise.all(attempts), signal);
      },
      (signal) => sleep(this.context.clock, HEAD_START_MS, signal),
    ]);
  }

  private start(id: FleetId): FleetPublisher {
    const fleet = new FleetPublisher(this.context, id, this.term, this.guard, this.observer);
    this.fleets.set(id, fleet);
    this.tasks.start(id, (signal) => fleet.run(signal));
    return fleet;
  }

  private count(): void {
    const { proxies, heldProxies } = this.context.metrics;
    proxies.reset();
    heldProxies.reset();
    for (const [fleet, publisher] of this.fleets) {
      for (const state of STANDINGS) proxies.set({ fleet, state }, 0);
      heldProxies.set({ fleet }, 0);
      for (const [link, state] of publisher.standings()) {
        proxies.inc({ fleet, state });
        if (link.state.type === 'held') heldProxies.inc({ fleet });
      }
    }
  }
}
