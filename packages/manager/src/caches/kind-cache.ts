import {
  Backoff,
  Notifier,
  firstOf,
  isApiError,
  jitter,
  qualifiedName,
  Reflector,
  sleep,
  unlessAborted,
  versionOnly,
  withoutBookkeeping,
  ApiError,
  type KubeObject,
  type ReflectorStatus,
  type Resource,
  type Sink,
} from '@holdfast/kube';
import type { CacheContext } from '../context.ts';
import { TaskGroup } from '../task-group.ts';
import type { CrdWatch } from './crd-watch.ts';
import { KINDS, namespacesFor, resourceOf, type WatchedKind } from './kinds.ts';

export type KindState =
  | { readonly type: 'unknown' }
  | { readonly type: 'absent' }
  | { readonly type: 'synced'; readonly resource: Resource };

/** Where a kind's objects go. */
export interface KindSink extends Sink<KubeObject> {
  /** What the sink holds of this kind is not to be relied on until the next `replace`. */
  suspend?(): void;
}

/** Follows one kind through outages and, if it is custom, through the life of its CRD. */
export class KindCache {
  private current: KindState = { type: 'unknown' };
  private reflector: { readonly version: string; readonly running: Reflector } | undefined;
  private lookUpFailure: ReflectorStatus['failure'];
  private readonly tasks = new TaskGroup();
  private readonly crdMayHaveChanged: Notifier;
  private readonly awaitingLookUp: (() => void)[] = [];

  constructor(
    private readonly context: CacheContext,
    readonly kind: WatchedKind,
    private readonly sink: KindSink,
    private readonly crds: CrdWatch,
    private readonly onChange: () => void,
  ) {
    this.crdMayHaveChanged = new Notifier(context.clock);
  }

  get state(): KindState {
    return this.current;
  }

  get mode(): ReflectorStatus['mode'] | undefined {
    return this.reflector?.running.status.mode;
  }

  /** Set while changes may be going unseen. The state stays what it was. */
  get failure(): ReflectorStatus['failure'] {
    return this.reflector?.running.status.failure ?? this.lookUpFailure;
  }

  /** Since when changes may have gone unseen, by the clock: for a failure, or for a restore. */
  get staleSince(): number | undefined {
    const times = [
      this.failure?.since,
      this.reflector?.running.status.unverifiedSince,
      this.context.client.history.watchCacheOutdatedSince,
    ].filter((time) => time !== undefined);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  run(signal: AbortSignal): Promise<void> {
    if (KINDS[this.kind].source === 'custom') {
      this.crds.onChange(KINDS[this.kind], () => this.crdMayHaveChanged.notify());
      this.tasks.start('crd', (signal) => this.followCrd(signal));
    } else this.reflect(resourceOf(this.kind));
    return this.tasks.run(signal);
  }

  /** Asks the API server anew. Unless it answers in time, the kind is unknown until it does. */
  async catchUp(withinMs: number, signal: AbortSignal): Promise<void> {
    // Asked of an unknown kind too, whose first list may have been under way for long.
    const answer = this.reflector?.running.catchUp() ?? this.nextLookUp();
    if (this.current.type === 'unknown') return;
    await firstOf(signal, [
      (signal) => unlessAborted(answer, signal),
      async (signal) => {
        await sleep(this.context.clock, withinMs, signal);
        this.becomeUnknown();
        if (this.reflector) this.reflect(resourceOf(this.kind, this.reflector.version));
        else this.crdMayHaveChanged.notify();
      },
    ]);
  }

  private nextLookUp(): Promise<void> {
    this.crdMayHaveChanged.notify();
    return new Promise((resolve) => this.awaitingLookUp.push(resolve));
  }

  private async followCrd(signal: AbortSignal): Promise<never> {
    const { clock, logger, options } = this.context;
    const backoff = new Backoff();
    for (;;) {
      let againInMs: number | undefined;
      try {
        const asked = this.awaitingLookUp.length;
        await this.lookUp(signal);
        for (const resolve of this.awaitingLookUp.splice(0, asked)) resolve();
        this.lookUpFailure = undefined;
        backoff.reset();
        if (!this.crds.watching) againInMs = jitter(options.pollIntervalMs, 0.1);
      } catch (error) {
        if (!isApiError(error)) throw error;
        const level = this.lookUpFailure ? 'debug' : 'warn';
        logger.log(level, 'cannot tell whether a kind is installed; retrying', {
          kind: this.kind,
          error,
        });
        this.lookUpFailure = { error, since: this.lookUpFailure?.since ?? clock.now() };
        this.onChange();
        againInMs = backoff.next(error);
      }
      await this.crdMayHaveChanged.wait(signal, againInMs);
    }
  }

  private async lookUp(signal: AbortSignal): Promise<void> {
    const info = KINDS[this.kind];
    const availability = await this.crds.lookUp(info, signal);
    if (availability.state === 'absent') {
      this.becomeAbsent();
      return;
    }

    if (this.current.type === 'absent') this.becomeUnknown();
    const version = info.versions.find((ours) => availability.versions.includes(ours));
    if (version === undefined) {
      const served = availability.versions.join(', ');
      const message = `${qualifiedName(info)} serves ${served}; install a CRD that serves ${info.versions.join(' or ')}`;
      throw new ApiError('unavailable', message);
    }
    if (version !== this.reflector?.version) this.reflect(resourceOf(this.kind, version));
  }

  private becomeUnknown(): void {
    this.sink.suspend?.();
    this.enter({ type: 'unknown' });
  }

  private becomeAbsent(): void {
    if (this.current.type === 'absent') return;
    this.tasks.stop('reflector');
    this.reflector = undefined;
    this.sink.replace([]);
    this.enter({ type: 'absent' });
  }

  /** The sink keeps what it has until this version's first list replaces it. */
  private reflect(resource: Resource): void {
    const { client, options } = this.context;
    const { scope, source } = KINDS[this.kind];
    const running = new Reflector(client, {
      resource,
      namespaces: namespacesFor(scope, options),
      metadataOnly: source === 'referenced',
      transform: source === 'referenced' ? versionOnly : withoutBookkeeping,
      mode: options.syncMode,
      pollIntervalMs: options.pollIntervalMs,
      sink: this.sink,
      onStatus: ({ synced, failure }) => {
        if (failure) this.crdMayHaveChanged.notify();
        const entered = this.current.type === 'synced' && this.current.resource === resource;
        if (synced && !entered) this.enter({ type: 'synced', resource });
        else this.onChange();
      },
    });
    this.reflector = { version: resource.version, running };
    this.tasks.start('reflector', (signal) => running.run(signal));
  }

  private enter(state: KindState): void {
    this.current = state;
    const version = state.type === 'synced' ? state.resource.version : undefined;
    this.context.logger.info(`${this.kind} is ${state.type}`, { kind: this.kind, version });
    this.onChange();
  }
}
