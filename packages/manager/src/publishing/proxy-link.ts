import type { ProxyFacts, ProxyState, Session } from '@holdfast/config';
import { Backoff, Notifier, sleep, unlessAborted } from '@holdfast/kube';
import type { Fleet } from '@holdfast/parser';
import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../context.ts';
import type { LeaderTerm } from '../handover.ts';
import { AdminClient, hasConfig, isClosed, isRefusal, type ProxyTarget } from './admin-client.ts';
import type { Batch } from './batch.ts';
import type { ClusterGuard, Hold } from './cluster-guard.ts';
import type { Form, FormFollower, Forms } from './forms.ts';
import { Outbox } from './outbox.ts';
import { readRefusals, unserved, type Refusals, type Unserved } from './refusals.ts';

/** How soon a proxy that restarted without its state is noticed. */
const CHECK_INTERVAL_MS = 1_000;

/**
 * Small changes that were made during a large one's translation are still unread when it ends. This
 * is long enough to translate them, so that they do not also wait while it is cut into steps.
 */
const BEFORE_CUTTING_MS = 10;

/** A closed port costs nothing to try, and a new agent is about to open it. So the pauses grow slowly. */
function pauseFor(closedMs: number): number {
  return Math.min(25 + closedMs / 20, CHECK_INTERVAL_MS);
}

export type LinkState =
  | { readonly type: 'connecting' }
  | { readonly type: 'connected'; readonly proxy: ProxyState }
  | { readonly type: 'held'; readonly proxy: ProxyState; readonly hold: Hold }
  | { readonly type: 'failing'; readonly error: unknown; readonly since: number };

/** A proxy's own word that it served the fleet as that was at one moment. */
export interface Acknowledgement extends Pick<Fleet, 'owner' | 'pending'> {
  /** The proxy served every change made before this time, and answered after it. */
  readonly asOf: number;
  /** What it could not serve of that config. */
  readonly refusals: Unserved;
}

interface Answer {
  readonly proxy: ProxyState;
  readonly askedAt: number;
}

export interface LinkHost {
  readonly term: LeaderTerm;
  readonly guard: ClusterGuard;
  readonly forms: Forms;
  /** The fleet as it stands, or undefined while it must not be published. */
  publishable(): Fleet | undefined;
  /** Another leader may have published a newer Secret than the copy that a pending part keeps. */
  forgetCompleteness(): void;
  stateChanged(link: ProxyLink): void;
  /** How many proxies take the fleet's traffic now. */
  readonly readyProxies: number;
}

/** Keeps one proxy equal to the form of its fleet's config that it can read, at its own pace. */
export class ProxyLink implements FormFollower {
  private endFirstAttempt = (): void => undefined;
  /** Resolves once the proxy has been brought up to date, or that has failed. */
  readonly firstAttempt = new Promise<void>((resolve) => (this.endFirstAttempt = resolve));
  private readonly notifier: Notifier;
  private current: LinkState = { type: 'connecting' };
  private acknowledged: Acknowledgement | undefined;
  private form: Form | undefined;
  /** The proxy's own list, as it was last read. */
  private refusals: Refusals | undefined;
  private nextCheck = 0;
  /** Shared by those who wait for the next check to begin and end. */
  private checked: Promise<void> | undefined;
  private endCheck = (): void => undefined;
  private session: Session | undefined;
  private gapsAtLastClaim = 0;
  /** When, by the wall clock, the agent was last found to have lost our session by restarting. */
  restartedAt: number | undefined;
  /** Undefined while it is not known what the proxy holds. */
  private outbox: Outbox | undefined;

  constructor(
    private readonly context: Context,
    public target: ProxyTarget,
    private readonly host: LinkHost,
  ) {
    this.notifier = new Notifier(context.clock);
  }

  get state(): LinkState {
    return this.current;
  }

  get draining(): boolean {
    return 'proxy' in this.current && this.current.proxy.draining === true;
  }

  /** One that has not answered yet counts, so that a new leader begins with the shares of the last. */
  get isReady(): boolean {
    if (this.target.pod) return this.target.pod.ready;
    if (!('proxy' in this.current)) return this.current.type === 'connecting';
    return this.current.proxy.ready ?? this.current.proxy.hash !== null;
  }

  /** The latest. Undefined before the first, and while the proxy is held. */
  get acknowledgement(): Acknowledgement | undefined {
    return this.acknowledged;
  }

  /** Whether the proxy's last answer had the hash that its form has now. */
  get hasLatest(): boolean {
    return this.current.type === 'connected' && this.current.proxy.hash === this.form?.hash;
  }

  fleetChanged(): void {
    this.notifier.notify();
  }

  formChanged(batch: Batch): void {
    this.outbox?.add(batch);
  }

  /** Has the proxy asked for its state now, and resolves once it has answered or failed to. */
  check(): Promise<void> {
    this.nextCheck = 0;
    this.notifier.notify();
    return (this.checked ??= new Promise((resolve) => (this.endCheck = resolve)));
  }

  async run(signal: AbortSignal): Promise<void> {
    using client = new AdminClient(this.target);
    using _following = { [Symbol.dispose]: () => this.host.forms.leave(this) };
    const { clock, watchdog } = this.context;
    const backoff = new Backoff(50, CHECK_INTERVAL_MS);
    for (;;) {
      const { endCheck } = this;
      this.checked = undefined;
      try {
        const askedAt = clock.now();
        this.nextCheck = askedAt + CHECK_INTERVAL_MS;
        let answer: Answer = { proxy: await client.state(signal), askedAt };
        const hold = await this.host.guard.holdOn(
          this.target,
          answer.proxy,
          this.fleetFor(answer.proxy),
          signal,
        );
        if (hold) {
          this.outbox = undefined;
          this.acknowledged = undefined;
          this.enter({ type: 'held', proxy: answer.proxy, hold });
          endCheck();
          await sleep(clock, CHECK_INTERVAL_MS, signal);
          continue;
        }
        do {
          if (this.outbox?.isAboutToCut) await sleep(clock, BEFORE_CUTTING_MS, signal);
          answer = await watchdog.watch('publishing', () =>
            this.bringUpToDate(client, answer, signal),
          );
          this.enter({ type: 'connected', proxy: answer.proxy });
          endCheck();
          backoff.reset();
          await this.notifier.wait(signal, Math.max(0, this.nextCheck - clock.now()));
        } while (clock.now() < this.nextCheck);
      } catch (error) {
        signal.throwIfAborted();
        this.outbox = undefined;
        const since = this.current.type === 'failing' ? this.current.since : clock.now();
        this.enter({ type: 'failing', error, since });
        endCheck();
        await sleep(
          clock,
          isClosed(error) ? pauseFor(clock.now() - since) : backoff.next(),
          signal,
        );
      }
    }
  }

  private async bringUpToDate(
    client: AdminClient,
    { proxy, askedAt }: Answer,
    signal: AbortSignal,
  ): Promise<Answer> {
    const { guard } = this.host;
    // Claimed even with nothing to push: that is what fences off the leader before us.
    const { session, challenge } = await this.holdSession(client, proxy, signal);
    const before: Answer = { proxy: { ...proxy, challenge }, askedAt };
    const fleet = this.fleetFor(proxy);
    // An empty config would make a 0.1 proxy Ready, for a fleet that nothing asks for.
    if (!fleet || (!fleet.owner && proxy.hash === null)) return before;
    // The fleet may have become known only since the proxy's state was read.
    if (guard.forbids(this.target, proxy, fleet)) return before;

    const { config, owner, pending, shortfall } = fleet;
    const cluster = this.context.client.cluster?.id;
    const now = this.context.clock.now();
    const known = this.outbox?.base === proxy.hash ? this.outbox : undefined;
    const delta = known?.take(config.hash, now);
    const { hash } = delta ?? config;
    const { behindSince, midway } = (this.outbox = known ?? new Outbox(hash, now));
    if (behindSince !== undefined) this.notifier.notify();
    if (midway) setImmediate(() => known?.prepare());
    // Entries can be crafted to cancel out in the hash, so a delta goes even if that is unchanged.
    const differs = proxy.hash !== hash || Boolean(delta?.changes.length);
    const lacksCluster = proxy.origin !== undefined && proxy.origin.cluster !== cluster;
    const facts = this.newFacts(proxy);
    let after = before;
    if (differs || lacksCluster || facts) {
      const base = differs && !delta ? null : proxy.hash;
      const changes = base === null ? config.snapshot() : (delta?.changes ?? []);
      const sentAt = this.context.clock.now();
      const timed = this.context.metrics.pushSeconds.startTimer({
        type: base === null ? 'snapshot' : 'delta',
      });
      try {
        const push = { session, base, hash, changes, cluster, facts };
        after = { proxy: await client.push(push, signal), askedAt: sentAt };
        timed();
      } catch (error) {
        if (base === null || !differs || !isRefusal(error, 'hash-mismatch')) throw error;
        this.outbox = undefined;
        return this.bringUpToDate(client, before, signal);
      }
    }
    guard.adopt(this.target);
    // HAProxy may have been lost between taking the change and the answer.
    if (after.proxy.hash !== hash) return after;
    // Between two steps there is news only if some batch has ended. Others may overlap for ever.
    if (midway && (behindSince ?? 0) <= (this.acknowledged?.asOf ?? Infinity)) return after;
    this.refusals = await readRefusals(client, after.proxy, this.refusals, signal);
    const refusals = unserved(this.refusals, shortfall, this.acknowledged?.refusals);
    this.acknowledged =
      behindSince === undefined
        ? { asOf: after.askedAt, owner, pending, refusals }
        : this.acknowledged && { ...this.acknowledged, asOf: behindSince, refusals };
    return after;
  }

  /** Undefined if the proxy has them already, or is of a release that takes none. */
  private newFacts({ facts: known }: ProxyState): ProxyFacts | undefined {
    if (!known) return undefined;
    // A pod never moves, so a zone that cannot be read just now is still the one it was told.
    const { node = known.node, zone = known.zone } = this.target.pod ?? {};
    const facts = {
      readyProxies: this.host.readyProxies,
      ...(node && { node }),
      ...(zone && { zone }),
    };
    return isDeepStrictEqual(facts, known) ? undefined : facts;
  }

  /** The publishable fleet, in the proxy's form. Its agent may have been replaced by another release. */
  private fleetFor({ features }: ProxyState): (Fleet & Pick<Form, 'shortfall'>) | undefined {
    const fleet = this.host.publishable();
    if (!fleet) return undefined;
    const form = this.host.forms.follow(this, features);
    if (form !== this.form) this.outbox = undefined;
    this.form = form;
    const config = form.update();
    return { ...fleet, config, shortfall: form.shortfall };
  }

  private async holdSession(
    client: AdminClient,
    proxy: ProxyState,
    signal: AbortSignal,
  ): Promise<Session> {
    const { challenge } = proxy;
    if (this.session?.challenge !== challenge) {
      const { term } = this.host;
      await term.confirm();
      if (this.session) this.restartedAt = this.context.clock.date().getTime();
      this.session = await client.claim({ holder: this.context.identity, challenge }, signal);
      // Its config may be that of a leader we never saw, who is fenced off only now.
      const gaps = term.gaps();
      if (gaps > this.gapsAtLastClaim && hasConfig(proxy) !== 'no') {
        await unlessAborted(term.catchUp(), signal);
        this.host.forgetCompleteness();
      }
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
