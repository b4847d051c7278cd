import type { Change } from '@holdfast/config';
import { sleep } from '@holdfast/kube';
import type { Fleet, FleetId, FleetObservation } from '@holdfast/parser';
import type { Context } from '../context.ts';
import type { LeaderTerm } from '../handover.ts';
import type { Standing } from '../inspection/pages.ts';
import { ProxyReporter } from '../reporting/proxy-reporter.ts';
import { runTogether, TaskGroup } from '../task-group.ts';
import { describeAddress, type ProxyTarget } from './admin-client.ts';
import type { ClusterGuard } from './cluster-guard.ts';
import type { FleetObserver } from './fleet-observer.ts';
import { Forms, type Origin } from './forms.ts';
import { ProxyLink, type LinkHost } from './proxy-link.ts';

/** A fleet whose config no proxy has served for this long is no longer `Programmed`. */
const PROGRAMMED_GRACE_MS = 15_000;
const REVIEW_INTERVAL_MS = 2_000;
/** Enough for the 64 listeners of a Gateway, and for ListenerSets besides. */
const MAX_REFUSED_LISTENERS = 1_000;

export interface ProxyReport {
  /** It answers, and has taken a config. */
  readonly acknowledged: boolean;
  readonly restartedAt: number | undefined;
}

/** Decides when one fleet's config may be published, and keeps a link to each of its proxies. */
export class FleetPublisher implements LinkHost {
  readonly forms = new Forms(() => this.context.translation.outputs.fleet(this.id).config);
  readyProxies = 1;
  private readonly links = new Map<string, ProxyLink>();
  private readonly tasks = new TaskGroup();
  private readonly reporter: ProxyReporter;
  private wasComplete = false;
  /** The newest moment of the fleet that some proxy is known to have served. */
  private servedAsOf: number;

  constructor(
    private readonly context: Context,
    private readonly id: FleetId,
    readonly term: LeaderTerm,
    readonly guard: ClusterGuard,
    private readonly observer: FleetObserver,
  ) {
    this.reporter = new ProxyReporter(context, id);
    this.servedAsOf = context.clock.now();
  }

  run(signal: AbortSignal): Promise<void> {
    return runTogether(signal, {
      links: (signal) => this.tasks.run(signal),
      review: (signal) => this.review(signal),
    });
  }

  setProxies(targets: readonly ProxyTarget[]): void {
    const wanted = new Map(
      targets.map((one) => [`${one.name}@${describeAddress(one.address)}`, one]),
    );
    for (const key of this.links.keys()) {
      if (wanted.has(key)) continue;
      this.tasks.stop(key);
      this.links.delete(key);
    }
    for (const [key, target] of wanted) {
      const known = this.links.get(key);
      if (known) {
        known.target = target;
        continue;
      }
      const link = new ProxyLink(this.context, target, this);
      this.links.set(key, link);
      this.tasks.start(key, (signal) => link.run(signal));
    }
    this.countReadyProxies();
  }

  firstAttempts(): Promise<void>[] {
    return [...this.links.values()].map((link) => link.firstAttempt);
  }

  fleetChanged(changes: readonly Change[], origin: Origin): void {
    this.forms.fleetChanged(changes, origin);
    for (const link of this.links.values()) link.fleetChanged();
  }

  /** By the proxy's name. */
  reports(): Map<string, ProxyReport> {
    return new Map(
      [...this.links.values()].map(({ target, state, restartedAt }) => [
        target.name,
        { acknowledged: state.type === 'connected' && state.proxy.hash !== null, restartedAt },
      ]),
    );
  }

  standings(): Map<ProxyLink, Standing> {
    const isPublishable = this.publishable() !== undefined;
    const standingOf = ({ state, hasLatest }: ProxyLink): Standing => {
      if (state.type === 'failing') return 'unreachable';
      return isPublishable && hasLatest ? 'in_sync' : 'out_of_sync';
    };
    return new Map([...this.links.values()].map((link) => [link, standingOf(link)]));
  }

  /**
   * Unknown is not empty. A part that waits for a Secret keeps its previous output, but until this
   * leader has seen the fleet whole, that output may be less than what the proxies already serve.
   */
  publishable(): Fleet | undefined {
    const fleet = this.context.translation.outputs.fleet(this.id);
    if (fleet.unknownKinds.length > 0) return undefined;
    this.wasComplete ||= !fleet.pending;
    return this.wasComplete ? fleet : undefined;
  }

  forgetCompleteness(): void {
    this.wasComplete = false;
  }

  stateChanged(link: ProxyLink): void {
    this.reporter.report(link);
    this.countReadyProxies();
    const acknowledgement =
      link.state.type === 'connected' && !link.draining && link.acknowledgement;
    if (!acknowledgement || acknowledgement.asOf < this.servedAsOf) return;
    const { owner, pending, asOf } = acknowledgement;
    this.servedAsOf = asOf;
    if (!owner || pending) return;
    this.observer.report(this.id, owner.uid, {
      acknowledgedGeneration: owner.generation,
      refusedListeners: this.refusedListeners(),
    });
  }

  private countReadyProxies(): void {
    const links = [...this.links.values()];
    const count = Math.max(1, links.filter(({ isReady }) => isReady).length);
    if (count === this.readyProxies) return;
    this.readyProxies = count;
    for (const link of links) link.fleetChanged();
  }

  /** A config can change while its owner's generation does not, and proxies can be lost. */
  private async review(signal: AbortSignal): Promise<never> {
    const { clock } = this.context;
    for (;;) {
      await sleep(clock, REVIEW_INTERVAL_MS, signal);
      // While nothing may be published, the proxies are not the ones that are behind.
      if (!this.publishable()) this.servedAsOf = clock.now();
      if (clock.now() - this.servedAsOf > PROGRAMMED_GRACE_MS)
        this.observer.reportUnserved(this.id);
    }
  }

  private refusedListeners(): FleetObservation['refusedListeners'] {
    const listeners = this.context.translation.outputs.fleet(this.id).config.table('listeners');
    const reasons = new Map<string, string>();
    const longAgo = this.context.clock.now() - PROGRAMMED_GRACE_MS;
    for (const { acknowledgement, state } of this.links.values()) {
      if (state.type === 'failing' && state.since < longAgo) continue;
      for (const { key, reason } of acknowledgement?.refusals.listeners ?? [])
        reasons.set(key, reason);
    }
    return [...reasons].slice(0, MAX_REFUSED_LISTENERS).flatMap(([key, message]) => {
      const source = listeners.get(key)?.source;
      return source ? [{ source, message }] : [];
    });
  }
}
