import type { Change } from '@holdfast/config';
import type { Fleet, FleetId } from '@holdfast/parser';
import type { Context } from '../context.ts';
import type { Office } from '../handover.ts';
import { ProxyReporter } from '../reporting/proxy-reporter.ts';
import { TaskGroup } from '../task-group.ts';
import { describeAddress, type ProxyTarget } from './admin-client.ts';
import type { FleetObserver } from './fleet-observer.ts';
import { ProxyLink, type LinkHost } from './proxy-link.ts';

export type Standing = 'in_sync' | 'out_of_sync' | 'unreachable';

export interface ProxyReport {
  /** It answers, and has taken a config. */
  readonly acknowledged: boolean;
  readonly restartedAt: number | undefined;
}

/** Decides when one fleet's config may be published, and keeps a link to each of its proxies. */
export class FleetPublisher implements LinkHost {
  private readonly links = new Map<string, ProxyLink>();
  private readonly tasks = new TaskGroup();
  private readonly reporter: ProxyReporter;
  private wasComplete = false;

  constructor(
    private readonly context: Context,
    private readonly id: FleetId,
    readonly office: Office,
    private readonly observer: FleetObserver,
  ) {
    this.reporter = new ProxyReporter(context, id);
  }

  run(signal: AbortSignal): Promise<void> {
    return this.tasks.run(signal);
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
      if (this.links.has(key)) continue;
      const link = new ProxyLink(this.context, target, this);
      this.links.set(key, link);
      this.tasks.start(key, (signal) => link.run(signal));
    }
  }

  firstAttempts(): Promise<void>[] {
    return [...this.links.values()].map((link) => link.firstAttempt);
  }

  fleetChanged(changes: readonly Change[]): void {
    for (const link of this.links.values()) link.fleetChanged(changes);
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
    const hash = this.publishable()?.config.hash;
    const standingOf = ({ state }: ProxyLink): Standing => {
      if (state.type === 'failing') return 'unreachable';
      return state.type === 'connected' && state.proxy.hash === hash ? 'in_sync' : 'out_of_sync';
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

  acknowledged({ owner, pending }: Pick<Fleet, 'owner' | 'pending'>): void {
    if (owner && !pending)
      this.observer.report(this.id, owner.uid, { acknowledgedGeneration: owner.generation });
  }

  stateChanged(link: ProxyLink): void {
    this.reporter.report(link);
  }
}
