import { Backoff, jitter } from './backoff.ts';
import type { ApiClient, ObjectList } from './client.ts';
import { ApiError, isApiError } from './errors.ts';
import { isNamespaceDeleted } from './namespaces.ts';
import type { ReflectorOptions, ReflectorStatus, Sink } from './reflection.ts';
import { qualifiedName, type KubeObject } from './resource.ts';
import { Notifier, firstOf, sleep, untilAborted } from './waiting.ts';

/** How far the sink has followed one namespace. */
interface Cursor {
  readonly namespace: string | undefined;
  resourceVersion: string;
}

type Cursors = readonly Cursor[];

type State =
  /** There is nowhere to resume from, so only a list will do. */
  | { readonly type: 'listing' }
  | { readonly type: 'watching'; readonly cursors: Cursors }
  /** One list after a broken watch. If it fails, the watch goes on, and it is tried again later. */
  | { readonly type: 'verifying'; readonly cursors: Cursors }
  /** Watches keep dropping. One list tells an outage from a network that only cuts watches. */
  | { readonly type: 'diagnosing'; readonly cursors: Cursors; readonly error: ApiError }
  /** Polling for as long as trial watches fail. */
  | { readonly type: 'falling-back'; readonly cursors: Cursors }
  /** Polling by choice, or because watches would replay what a restore has undone. */
  | { readonly type: 'polling' };

/**
 * Watches are short, because the server's ending one on time is the only sign of life that crosses
 * every hop: a sidecar answers pings and TCP keep-alives by itself. The next watch resumes where
 * the last ended, on the same connection. With jitter and grace, silence shows within 19 s.
 */
const WATCH_SECONDS = 12;
/** A watch that ends this long after its time was not being read: the process was frozen. */
const OVERDUE_MS = 4_000;
const DROPS_BEFORE_POLLING = 3;
/** Lets a burst of breaks share one list, and spares an API server that has only just come back. */
const VERIFY_AFTER_MS = 8_000;
/** To catch up, so many objects are listed again. For more, a watch of the least length is quicker. */
const FEW_OBJECTS = 500;
const REPLAY_SECONDS = 1;

/**
 * Keeps a sink equal to the API server's objects of one kind, and holds none of them itself.
 *
 * A broken watch is resumed at once, which is right after any ordinary outage. But etcd may have
 * been restored meanwhile, and the API server does not say so: it accepts our version, and sends
 * only what comes after that number in the new history. So every break is followed by one list.
 */
export class Reflector<T extends KubeObject = KubeObject> {
  private state: State = { type: 'listing' };
  private current: ReflectorStatus;
  /** When the list after a break is due. Set once a watch has opened again. */
  private verifyAt: number | undefined;
  /** Watches that broke since one last ran its full time. */
  private drops = 0;
  private objects = 0;
  /** The deleted namespaces that it has told of. */
  private readonly told = new Set<string>();
  private readonly backoff = new Backoff();
  private readonly name: string;
  private readonly interruption: Notifier;
  private readonly askedToCatchUp: (() => void)[] = [];
  private readonly catchingUp: (() => void)[] = [];

  constructor(
    private readonly client: ApiClient,
    private readonly options: ReflectorOptions<T>,
  ) {
    const mode = options.mode === 'poll' ? 'poll' : 'watch';
    this.current = { synced: false, mode, failure: undefined, unverifiedSince: undefined };
    this.name = qualifiedName(options.resource);
    this.interruption = new Notifier(client.clock);
  }

  get status(): ReflectorStatus {
    return this.current;
  }

  /** Outlasts every API error, and resolves when the signal aborts. */
  async run(signal: AbortSignal): Promise<void> {
    let restores = 0;
    const unfollow = this.client.history.follow(() => {
      restores++;
      this.interruption.notify();
    });
    this.startOver();
    await untilAborted(signal, async () => {
      for (;;) {
        const before = restores;
        await firstOf(signal, [(s) => this.follow(s), (s) => this.interruption.wait(s)]);
        const replay = restores === before && this.isQuickerToReplay();
        // The watch that was cut short may have been dead, and not noticed yet.
        this.doubt();
        if (!replay) this.startOver();
        this.catchingUp.push(...this.askedToCatchUp.splice(0));
      }
    }).finally(unfollow);
  }

  /**
   * Resolves once the sink has had a new list, or a new watch up to its end. Silence on an open
   * watch proves nothing: its events may be on their way.
   */
  catchUp(): Promise<void> {
    this.interruption.notify();
    return new Promise((resolve) => this.askedToCatchUp.push(resolve));
  }

  private isQuickerToReplay(): boolean {
    const { failure, unverifiedSince } = this.current;
    const seemsWell = this.state.type === 'watching' && !failure && unverifiedSince === undefined;
    return seemsWell && this.objects > FEW_OBJECTS;
  }

  private startOver(): void {
    const outdated = this.client.history.watchCacheOutdatedSince !== undefined;
    this.enter({ type: this.options.mode === 'poll' || outdated ? 'polling' : 'listing' });
  }

  private async follow(signal: AbortSignal): Promise<void> {
    for (;;) {
      try {
        this.enter(await this.step(this.state, signal));
      } catch (error) {
        if (!isApiError(error)) throw error;
        this.enter(this.afterFailure(this.state, error));
        if (this.state.type !== 'diagnosing') await this.backOff(error, signal);
      }
    }
  }

  /** Does the work of one state, and gives the next. */
  private async step(state: State, signal: AbortSignal): Promise<State> {
    const { logger } = this.client;
    const resource = this.name;
    switch (state.type) {
      case 'listing':
      case 'verifying':
        return { type: 'watching', cursors: await this.list(signal) };
      case 'watching':
        // With every namespace deleted, there is nothing to watch.
        if (state.cursors.length === 0) await this.pause(signal);
        else await this.watchUntilListIsDue(state.cursors, signal);
        return { type: 'verifying', cursors: state.cursors };
      case 'diagnosing': {
        const cursors = await this.list(signal);
        logger.warn('watches keep dropping; polling instead', { resource, error: state.error });
        return { type: 'falling-back', cursors };
      }
      case 'falling-back': {
        const cursors = await this.pollUntilWatchesHold(state.cursors, signal);
        logger.info('watches hold again; no longer polling', { resource });
        return { type: 'watching', cursors };
      }
      case 'polling':
        await this.list(signal);
        this.backoff.reset();
        await this.pause(signal);
        return state;
    }
  }

  private afterFailure(state: State, error: ApiError): State {
    if (state.type === 'verifying' || state.type === 'diagnosing') {
      this.verifyAt = undefined;
      return { type: 'watching', cursors: state.cursors };
    }
    if (state.type !== 'watching') return state;
    this.doubt();
    if (this.options.mode === 'auto' && ++this.drops >= DROPS_BEFORE_POLLING) {
      this.drops = 0;
      return { type: 'diagnosing', cursors: state.cursors, error };
    }
    // Only a list finds out that a namespace was deleted.
    const mayBeDeleted =
      error.errorClass === 'forbidden' && Boolean(this.options.namespaces?.length);
    return error.errorClass === 'expired' || mayBeDeleted ? { type: 'listing' } : state;
  }

  private enter(state: State): void {
    this.state = state;
    const mode = state.type === 'polling' || state.type === 'falling-back' ? 'poll' : 'watch';
    if (mode !== this.current.mode) this.update({ mode });
  }

  private async list(signal: AbortSignal): Promise<Cursors> {
    const { resource, namespaces = [], sink } = this.options;
    const cursors: Cursor[] = [];
    const objects: T[][] = [];
    for (const namespace of namespaces.length > 0 ? new Set(namespaces) : [undefined]) {
      const list = await this.listIn(namespace, signal);
      if (!list) continue;
      cursors.push({ namespace, resourceVersion: list.resourceVersion });
      objects.push(list.items);
      const listable = namespace ?? list.items[0]?.metadata.namespace;
      this.client.history.saw(resource, listable, list.resourceVersion);
    }
    signal.throwIfAborted();
    const all = objects.flat();
    sink.replace(all);
    this.objects = all.length;
    this.verifyAt = undefined;
    if (this.current.unverifiedSince !== undefined) this.update({ unverifiedSince: undefined });
    this.following();
    this.caughtUp();
    return cursors;
  }

  /** Undefined for a namespace that counts as empty. */
  private async listIn(
    namespace: string | undefined,
    signal: AbortSignal,
  ): Promise<ObjectList<T> | undefined> {
    const { client, options, told } = this;
    try {
      const list = await client.list(options.resource, { ...options, namespace }, signal);
      for (const set of [client.deletedNamespaces, told]) set.delete(namespace ?? '');
      return list;
    } catch (error) {
      if (namespace === undefined || !isApiError(error, 'forbidden')) throw error;
      if (!(await isNamespaceDeleted(client, namespace, signal))) throw error;
      if (told.has(namespace)) return undefined;
      const fields = { resource: this.name, namespace };
      client.logger.warn('a watched namespace is deleted; going on without it', fields);
      told.add(namespace);
      return undefined;
    }
  }

  /** Resolves once one of the namespaces that have no cursor can be listed again. */
  private async untilOneReturns(missing: readonly string[], signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.pause(signal);
      for (const namespace of missing) if (await this.listIn(namespace, signal)) return;
    }
  }

  /** Follows every namespace. Rejects when one of them fails. */
  private watchUntilListIsDue(cursors: Cursors, signal: AbortSignal): Promise<void> {
    const { clock } = this.client;
    const unopened = new Set(cursors);
    const behind = new Set(this.catchingUp.length > 0 ? cursors : []);
    const resumedInDoubt = new Notifier(clock);
    const keepWatching = async (cursor: Cursor, signal: AbortSignal): Promise<void> => {
      const onOpen = (): void => {
        if (unopened.delete(cursor) && unopened.size === 0) this.following();
        if (unopened.size === 0 && this.current.unverifiedSince !== undefined)
          resumedInDoubt.notify();
      };
      for (;;) {
        const seconds = behind.has(cursor) ? REPLAY_SECONDS : undefined;
        await this.watchOnce(cursor, signal, { sink: this.options.sink, seconds, onOpen });
        if (behind.delete(cursor) && behind.size === 0) this.caughtUp();
        this.drops = 0;
        this.backoff.reset();
      }
    };
    const untilDue = async (signal: AbortSignal): Promise<void> => {
      await resumedInDoubt.wait(signal);
      this.verifyAt ??= clock.now() + jitter(VERIFY_AFTER_MS, 0.25);
      await sleep(clock, this.verifyAt - clock.now(), signal);
    };
    const missing = (this.options.namespaces ?? []).filter((one) =>
      cursors.every(({ namespace }) => namespace !== one),
    );
    return firstOf(signal, [
      untilDue,
      ...(missing.length > 0 ? [(s: AbortSignal) => this.untilOneReturns(missing, s)] : []),
      ...cursors.map((cursor) => (signal: AbortSignal) => keepWatching(cursor, signal)),
    ]);
  }

  /** Resolves only if the watch lasts as long as was asked. */
  private async watchOnce(
    cursor: Cursor,
    signal: AbortSignal,
    { sink, seconds, onOpen }: { sink?: Sink<T>; seconds?: number; onOpen?: () => void } = {},
  ): Promise<void> {
    const { clock, history } = this.client;
    const { resource, watchSeconds = WATCH_SECONDS } = this.options;
    const timeoutSeconds = seconds ?? Math.max(1, Math.round(jitter(watchSeconds, 0.25)));
    const startedAt = clock.now();
    const watch = { ...this.options, ...cursor, timeoutSeconds };
    const events = await this.client.watch(resource, watch, signal);
    onOpen?.();
    for await (const event of events) {
      signal.throwIfAborted();
      if (event.type === 'DELETED') sink?.remove(event.object);
      else if (event.type !== 'BOOKMARK') sink?.set(event.object);
      if (sink) this.objects += Number(event.type === 'ADDED') - Number(event.type === 'DELETED');
      const { namespace, resourceVersion = cursor.resourceVersion } = event.object.metadata;
      cursor.resourceVersion = resourceVersion;
      history.saw(resource, namespace, resourceVersion);
    }
    const lastedMs = clock.now() - startedAt;
    if (lastedMs < timeoutSeconds * 900)
      throw new ApiError('unavailable', `watch ${this.name}: closed before its time`);
    // Too close to its time to count as a failure, yet it may be a stopping server that ended it.
    if (lastedMs < timeoutSeconds * 990 || lastedMs > timeoutSeconds * 1000 + OVERDUE_MS)
      this.doubt();
  }

  /** Gives the cursors of the last list, once a trial watch has held. */
  private async pollUntilWatchesHold(first: Cursors, signal: AbortSignal): Promise<Cursors> {
    let cursors = first;
    const poll = async (signal: AbortSignal): Promise<void> => {
      await this.pause(signal);
      for (;;) {
        try {
          cursors = await this.list(signal);
          this.backoff.reset();
          await this.pause(signal);
        } catch (error) {
          if (!isApiError(error)) throw error;
          await this.backOff(error, signal);
        }
      }
    };
    // A trial's events go nowhere: they would race the lists.
    const tryWatching = async (signal: AbortSignal): Promise<void> => {
      for (;;) {
        await this.pause(signal);
        try {
          for (const cursor of cursors.slice(0, 1)) await this.watchOnce({ ...cursor }, signal);
          return;
        } catch (error) {
          if (!isApiError(error)) throw error;
          this.client.logger.debug('a trial watch failed', { resource: this.name, error });
        }
      }
    };
    await firstOf(signal, [poll, tryWatching]);
    // The last list may be from before an outage that the trial came just too late to see.
    if (this.current.failure) this.doubt();
    return cursors;
  }

  private pause(signal: AbortSignal): Promise<void> {
    return sleep(this.client.clock, jitter(this.options.pollIntervalMs, 0.1), signal);
  }

  private backOff(error: ApiError, signal: AbortSignal): Promise<void> {
    const { clock, logger } = this.client;
    const { failure } = this.current;
    const news = error.errorClass !== 'expired' && error.errorClass !== failure?.error.errorClass;
    const fields = { resource: this.name, errorClass: error.errorClass, error };
    logger[news ? 'warn' : 'debug']('cannot follow changes; retrying', fields);
    this.update({ failure: { error, since: failure?.since ?? clock.now() } });
    return sleep(clock, this.backoff.next(error), signal);
  }

  /** From now until the next list, the sink may hold a history that a restore has replaced. */
  private doubt(): void {
    if (this.current.unverifiedSince === undefined)
      this.update({ unverifiedSince: this.client.clock.now() });
  }

  private following(): void {
    const { synced, failure } = this.current;
    if (failure) this.client.logger.info('following changes again', { resource: this.name });
    if (failure || !synced) this.update({ synced: true, failure: undefined });
  }

  private caughtUp(): void {
    for (const resolve of this.catchingUp.splice(0)) resolve();
  }

  private update(change: Partial<ReflectorStatus>): void {
    this.current = { ...this.current, ...change };
    this.options.onStatus?.(this.current);
  }
}
