import { Backoff, jitter } from './backoff.ts';
import type { ApiClient } from './client.ts';
import { ApiError, isApiError } from './errors.ts';
import type { ReflectorOptions, ReflectorStatus, Sink } from './reflection.ts';
import { qualifiedName, type KubeObject } from './resource.ts';
import { Doorbell, firstOf, sleep, untilAborted } from './waiting.ts';

/** How far the sink has followed one namespace. */
interface Cursor {
  readonly namespace: string | undefined;
  resourceVersion: string;
}

/**
 * Watches are short, because the server's ending one on time is the only sign of life that crosses
 * every hop: a sidecar answers pings and TCP keep-alives by itself. The next watch resumes where
 * the last ended, on the same connection. With jitter and grace, silence shows within 19 s.
 */
const WATCH_SECONDS = 12;
const DROPS_BEFORE_POLLING = 3;
/** To catch up, so many objects are listed again. For more, a watch of the least length is quicker. */
const FEW_OBJECTS = 500;
const REPLAY_SECONDS = 1;

/** Keeps a sink equal to the API server's objects of one kind, and holds none of them itself. */
export class Reflector<T extends KubeObject = KubeObject> {
  private current: ReflectorStatus;
  /** Undefined while a list is needed. */
  private cursors: Cursor[] | undefined;
  /** Watches that broke since one last ran its full time. */
  private drops = 0;
  private objects = 0;
  private readonly backoff = new Backoff();
  private readonly name: string;
  private readonly interruption: Doorbell;
  private readonly askedToCatchUp: (() => void)[] = [];
  private readonly catchingUp: (() => void)[] = [];

  constructor(
    private readonly client: ApiClient,
    private readonly options: ReflectorOptions<T>,
  ) {
    const mode = options.mode === 'poll' ? 'poll' : 'watch';
    this.current = { synced: false, mode, failure: undefined };
    this.name = qualifiedName(options.resource);
    this.interruption = new Doorbell(client.clock);
  }

  get status(): ReflectorStatus {
    return this.current;
  }

  /** Outlasts every API error, and resolves when the signal aborts. */
  run(signal: AbortSignal): Promise<void> {
    return untilAborted(signal, async () => {
      for (;;) {
        await firstOf(signal, [(s) => this.follow(s), (s) => this.interruption.wait(s)]);
        // Only a watch that seemed well is likely to be resumable.
        const resumable = !this.current.failure && this.current.mode === 'watch';
        if (!resumable || this.objects <= FEW_OBJECTS) this.cursors = undefined;
        if (this.options.mode === 'auto') this.update({ mode: 'watch' });
        this.catchingUp.push(...this.askedToCatchUp.splice(0));
      }
    });
  }

  /**
   * Resolves once the sink has had a new list, or a new watch up to its end. Silence on an open
   * watch proves nothing: its events may be on their way.
   */
  catchUp(): Promise<void> {
    this.interruption.ring();
    return new Promise((resolve) => this.askedToCatchUp.push(resolve));
  }

  private async follow(signal: AbortSignal): Promise<void> {
    if (this.options.mode === 'poll') return this.poll(signal);
    for (;;) await this.attempt(signal, () => this.step(signal));
  }

  private async attempt(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!isApiError(error)) throw error;
      this.failed(error);
      await sleep(this.client.clock, this.backoff.next(error), signal);
    }
  }

  private async step(signal: AbortSignal): Promise<void> {
    const cursors = this.cursors ?? (await this.list(signal));
    try {
      await this.watch(cursors, signal);
    } catch (error) {
      if (!isApiError(error)) throw error;
      if (error.errorClass === 'expired') this.cursors = undefined;
      if (this.options.mode === 'watch' || ++this.drops < DROPS_BEFORE_POLLING) throw error;
      this.drops = 0;
      // If lists fail too, this is an outage, after which the watch can resume where it was.
      await this.list(signal);
      await this.pollUntilWatchesHold(error, signal);
    }
  }

  private async list(signal: AbortSignal): Promise<Cursor[]> {
    const { resource, namespaces = [], sink } = this.options;
    const cursors: Cursor[] = [];
    const objects: T[][] = [];
    for (const namespace of namespaces.length > 0 ? new Set(namespaces) : [undefined]) {
      const list = await this.client.list(resource, { ...this.options, namespace }, signal);
      cursors.push({ namespace, resourceVersion: list.resourceVersion });
      objects.push(list.items);
    }
    signal.throwIfAborted();
    const all = objects.flat();
    sink.replace(all);
    this.objects = all.length;
    this.cursors = cursors;
    this.following();
    this.caughtUp();
    return cursors;
  }

  /** Follows every namespace, until one of them fails. */
  private watch(cursors: readonly Cursor[], signal: AbortSignal): Promise<void> {
    const unopened = new Set(cursors);
    const behind = new Set(this.catchingUp.length > 0 ? cursors : []);
    const keepWatching = async (cursor: Cursor, signal: AbortSignal): Promise<void> => {
      const onOpen = (): void => {
        if (unopened.delete(cursor) && unopened.size === 0) this.following();
      };
      for (;;) {
        const seconds = behind.has(cursor) ? REPLAY_SECONDS : undefined;
        await this.watchOnce(cursor, signal, { sink: this.options.sink, seconds, onOpen });
        if (behind.delete(cursor) && behind.size === 0) this.caughtUp();
        this.drops = 0;
        this.backoff.reset();
      }
    };
    return firstOf(
      signal,
      cursors.map((cursor) => (signal) => keepWatching(cursor, signal)),
    );
  }

  /** Resolves only if the watch lasts as long as was asked. */
  private async watchOnce(
    cursor: Cursor,
    signal: AbortSignal,
    { sink, seconds, onOpen }: { sink?: Sink<T>; seconds?: number; onOpen?: () => void } = {},
  ): Promise<void> {
    const { clock } = this.client;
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
      cursor.resourceVersion = event.object.metadata.resourceVersion ?? cursor.resourceVersion;
    }
    if (clock.now() - startedAt < timeoutSeconds * 900)
      throw new ApiError('unavailable', `watch ${this.name}: closed before its time`);
  }

  private async poll(signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.attempt(signal, async () => {
        await this.list(signal);
        this.backoff.reset();
        await this.pause(signal);
      });
    }
  }

  private pause(signal: AbortSignal): Promise<void> {
    return sleep(this.client.clock, jitter(this.options.pollIntervalMs, 0.1), signal);
  }

  private async pollUntilWatchesHold(error: ApiError, signal: AbortSignal): Promise<void> {
    const { logger } = this.client;
    logger.warn('watches keep dropping; polling instead', { resource: this.name, error });
    this.update({ mode: 'poll' });
    await firstOf(signal, [
      (signal) => this.pause(signal).then(() => this.poll(signal)),
      (signal) => this.probe(signal),
    ]);
    logger.info('watches hold again; no longer polling', { resource: this.name });
    this.update({ mode: 'watch' });
  }

  /** Resolves once a trial watch has held. Its events go nowhere: they would race the lists. */
  private async probe(signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.pause(signal);
      try {
        const [cursor] = this.cursors ?? [];
        if (!cursor) continue;
        await this.watchOnce({ ...cursor }, signal);
        return;
      } catch (error) {
        if (!isApiError(error)) throw error;
        this.client.logger.debug('a trial watch failed', { resource: this.name, error });
      }
    }
  }

  private failed(error: ApiError): void {
    const { clock, logger } = this.client;
    const { failure } = this.current;
    const news = error.errorClass !== 'expired' && error.errorClass !== failure?.error.errorClass;
    const fields = { resource: this.name, errorClass: error.errorClass, error };
    logger[news ? 'warn' : 'debug']('cannot follow changes; retrying', fields);
    this.update({ failure: { error, since: failure?.since ?? clock.now() } });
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
