import { entryId, type Change, type ProxyState, type Session } from '@holdfast/config';
import { Backoff, Doorbell, sleep, unlessAborted } from '@holdfast/kube';
import type { Fleet } from '@holdfast/parser';
import type { Context } from '../context.ts';
import type { Office } from '../handover.ts';
import { AdminClient, isRefusal, type ProxyTarget } from './admin-client.ts';

/** How soon a proxy that restarted without its state is noticed. */
const CHECK_INTERVAL_MS = 1_000;

export type LinkState =
  | { readonly type: 'connecting' }
  | { readonly type: 'connected'; readonly proxy: ProxyState }
  | { readonly type: 'failing'; readonly error: unknown; readonly since: number };

export interface LinkHost {
  readonly office: Office;
  /** The fleet as it stands, or undefined while it must not be published. */
  publishable(): Fleet | undefined;
  /** The proxy serves the config of this moment of the fleet. */
  acknowledged(fleet: Pick<Fleet, 'owner' | 'pending'>): void;
  stateChanged(link: ProxyLink): void;
}

/** Keeps one proxy equal to its fleet's config, at that proxy's own pace. */
export class ProxyLink {
  private endFirstAttempt = (): void => undefined;
  /** Resolves once the proxy has been brought up to date, or that has failed. */
  readonly firstAttempt = new Promise<void>((resolve) => (this.endFirstAttempt = resolve));
  private readonly bell: Doorbell;
  private current: LinkState = { type: 'connecting' };
  private acknowledgedAt: number | undefined;
  private session: Session | undefined;
  private gapsAtLastClaim = 0;
  /** When, by the wall clock, the agent was last found to have lost our session by restarting. */
  restartedAt: number | undefined;
  /** What has changed since the config had the hash `base`. */
  private delta: { readonly base: string; readonly changes: Map<string, Change> } | undefined;

  constructor(
    private readonly context: Context,
    readonly target: ProxyTarget,
    private readonly host: LinkHost,
  ) {
    this.bell = new Doorbell(context.clock);
  }

  get state(): LinkState {
    return this.current;
  }

  /** When the config that the proxy last acknowledged was the fleet's newest. */
  get currentAsOf(): number | undefined {
    return this.acknowledgedAt;
  }

  /** Must be told of every change to the fleet's config, as it happens. */
  fleetChanged(changes: readonly Change[]): void {
    for (const change of changes) this.delta?.changes.set(entryId(change), change);
    this.bell.ring();
  }

  async run(signal: AbortSignal): Promise<void> {
    using client = new AdminClient(this.target);
    const { clock, watchdog } = this.context;
    const backoff = new Backoff(50, CHECK_INTERVAL_MS);
    for (;;) {
      try {
        let proxy = await client.state(signal);
        const nextCheck = clock.now() + CHECK_INTERVAL_MS;
        do {
          proxy = await watchdog.watch('publishing', () =>
            this.bringUpToDate(client, proxy, signal),
          );
          this.enter({ type: 'connected', proxy });
          backoff.reset();
          await this.bell.wait(signal, nextCheck - clock.now());
        } while (clock.now() < nextCheck);
      } catch (error) {
        signal.throwIfAborted();
        this.delta = undefined;
        const since = this.current.type === 'failing' ? this.current.since : clock.now();
        this.enter({ type: 'failing', error, since });
        await sleep(clock, backoff.next(), signal);
      }
    }
  }

  private async bringUpToDate(
    client: AdminClient,
    proxy: ProxyState,
    signal: AbortSignal,
  ): Promise<ProxyState> {
    // Claimed even with nothing to push: that is what fences off the leader before us.
    const { session, challenge } = await this.holdSession(client, proxy, signal);
    const current = { ...proxy, challenge };
    const fleet = this.host.publishable();
    // An empty config would make a new proxy Ready, for a fleet that nothing asks for.
    if (!fleet || (!fleet.owner && proxy.hash === null)) return current;

    const { config, owner, pending } = fleet;
    const takenAt = this.context.clock.now();
    const delta = this.delta?.base === proxy.hash ? this.delta : undefined;
    this.delta = { base: config.hash, changes: new Map() };
    let after = current;
    // Entries can be crafted to cancel out in the hash, so a delta goes even if that is unchanged.
    if (proxy.hash !== config.hash || delta?.changes.size) {
      const changes = delta ? [...delta.changes.values()] : config.snapshot();
      const timed = this.context.metrics.pushSeconds.startTimer({
        type: delta ? 'delta' : 'snapshot',
      });
      try {
        after = await client.push(
          { session, base: delta?.base ?? null, hash: config.hash, changes },
          signal,
        );
        timed();
      } catch (error) {
        if (!delta || !isRefusal(error, 'hash-mismatch')) throw error;
        this.delta = undefined;
        return this.bringUpToDate(client, current, signal);
      }
    }
    this.acknowledgedAt = takenAt;
    this.host.acknowledged({ owner, pending });
    return after;
  }

  private async holdSession(
    client: AdminClient,
    { challenge, hash }: ProxyState,
    signal: AbortSignal,
  ): Promise<Session> {
    if (this.session?.challenge !== challenge) {
      const { office } = this.host;
      await office.confirm();
      if (this.session) this.restartedAt = this.context.clock.date().getTime();
      this.session = await client.claim({ holder: this.context.identity, challenge }, signal);
      // Its config may be that of a leader we never saw, who is fenced off only now.
      const gaps = office.gaps();
      if (gaps > this.gapsAtLastClaim && hash !== null)
        await unlessAborted(office.catchUp(), signal);
      this.gapsAtLastClaim = gaps;
    }
    return this.session;
  }

  private enter(state: LinkState): void {
    this.current = state;
    this.endFirstAttempt();
    this.host.stateChanged(this);
  }
}
