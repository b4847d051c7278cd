import { isApiError, Notifier, RestoreDetector, type KubeObject } from '@holdfast/kube';
import type { Kind, ObjectRef } from '@holdfast/parser';
import type { Context } from '../context.ts';
import { aborted, TaskGroup } from '../task-group.ts';
import { Plans } from '../upgrades/plans.ts';
import { CrdWatch } from './crd-watch.ts';
import { KindCache, type KindSink, type KindState } from './kind-cache.ts';
import { KINDS, WATCHED_KINDS, type WatchedKind } from './kinds.ts';
import { ReferencedObjects } from './referenced-objects.ts';

/** After this, a slow kind holds back only the fleets that depend on it. */
const CATCH_UP_MS = 2_000;

function parserSink({ translation }: Context, kind: Kind): KindSink {
  const refOf = ({ metadata: { namespace, name } }: KubeObject): ObjectRef => ({
    kind,
    namespace,
    name,
  });
  return {
    replace: (objects) => translation.replace(kind, objects),
    set: (object) => translation.changeInTurn({ ref: refOf(object), object }),
    remove: (object) => translation.changeInTurn({ ref: refOf(object), object: undefined }),
    suspend: () => translation.change((inputs) => inputs.suspend(kind)),
  };
}

function isExcused({ kind, failure }: KindCache): boolean {
  return 'mayBeForbidden' in KINDS[kind] && isApiError(failure?.error, 'forbidden');
}

/** Follows the UpgradePlans and every kind that the parser reads, on the leader and on standbys alike. */
export class Caches {
  readonly plans: Plans;
  private readonly caches: readonly KindCache[];
  private readonly crds: CrdWatch;
  private readonly referenced: ReferencedObjects;
  private readonly followers = new Set<() => void>();
  /** Kinds that have been neither synced nor absent since the start. */
  private readonly cold = new Set<KindCache>();

  constructor(private readonly context: Context) {
    this.crds = new CrdWatch(context);
    this.referenced = new ReferencedObjects(context);
    this.plans = new Plans(context.options.instance);
    this.caches = WATCHED_KINDS.map((kind) => {
      const cache: KindCache = new KindCache(context, kind, this.sinkFor(kind), this.crds, () =>
        this.changed(cache),
      );
      this.cold.add(cache);
      return cache;
    });
    context.metrics.onScrape(() => this.measure());
  }

  run(signal: AbortSignal): Promise<void> {
    const tasks = new TaskGroup();
    tasks.start('referenced', (signal) => this.referenced.run(signal));
    for (const cache of this.caches) tasks.start(cache.kind, (signal) => cache.run(signal));
    tasks.start('crds', (signal) => this.crds.run(signal));
    tasks.start('restores', (signal) => new RestoreDetector(this.context.client).run(signal));
    return tasks.run(signal);
  }

  state(kind: WatchedKind): KindState {
    return this.caches.find((cache) => cache.kind === kind)?.state ?? { type: 'unknown' };
  }

  get kinds(): readonly Pick<KindCache, 'kind' | 'state' | 'mode' | 'failure' | 'staleSince'>[] {
    return this.caches;
  }

  /** Why the caches are not warm yet. Once warm they stay so, through outages too. */
  notWarm(): string | undefined {
    const kinds = [...this.cold]
      .filter((cache) => !isExcused(cache))
      .map(({ kind, failure }) => (failure ? `${kind} (${failure.error.message})` : kind));
    return kinds.length > 0 ? `waiting for the first list of ${kinds.join(', ')}` : undefined;
  }

  /** Resolves once each kind is known or has failed: one that fails must not hold back the rest. */
  async settled(signal: AbortSignal): Promise<void> {
    const notifier = new Notifier(this.context.clock);
    const notify = (): void => notifier.notify();
    this.followers.add(notify);
    try {
      while ([...this.cold].some(({ failure }) => !failure)) await notifier.wait(signal);
    } finally {
      this.followers.delete(notify);
    }
  }

  /**
   * A standby's caches may be behind what the last leader published: it polls, or a watch has
   * broken. Leading on them would take live routes away.
   */
  async catchUp(signal: AbortSignal): Promise<void> {
    await Promise.all(this.caches.map((cache) => cache.catchUp(CATCH_UP_MS, signal)));
    await this.referenced.catchUp(CATCH_UP_MS, signal);
    await this.context.translation.settle(signal);
  }

  /** Calls `follower` now, and whenever a kind's state may have changed, until the signal aborts. */
  async follow(signal: AbortSignal, follower: () => void): Promise<void> {
    this.followers.add(follower);
    follower();
    await aborted(signal);
    this.followers.delete(follower);
  }

  private sinkFor(kind: WatchedKind): KindSink {
    if (kind === 'UpgradePlan') return this.plans;
    if (KINDS[kind].source === 'referenced') return this.referenced.sink(kind);
    return parserSink(this.context, kind);
  }

  private changed(cache: KindCache): void {
    if (cache.state.type !== 'unknown') this.cold.delete(cache);
    for (const follower of this.followers) follower();
  }

  private measure(): void {
    const { metrics, clock } = this.context;
    for (const { kind, state: current, mode: currentMode, staleSince } of this.caches) {
      for (const state of ['synced', 'absent', 'unknown'])
        metrics.kindState.set({ kind, state }, Number(state === current.type));
      for (const mode of ['watch', 'poll'])
        metrics.kindMode.set({ kind, mode }, Number(mode === currentMode));
      const staleMs = staleSince === undefined ? 0 : clock.now() - staleSince;
      metrics.kindStaleSeconds.set({ kind }, staleMs / 1000);
    }
  }
}
