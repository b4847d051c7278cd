import { Turns } from '@holdfast/config';
import { Backoff, isApiError } from '@holdfast/kube';
import type { Context } from './context.ts';
import { aborted } from './task-group.ts';

export interface Work<T> {
  /** For logs and metrics, such as `writing status`. */
  readonly name: string;
  readonly concurrency: number;
  key(item: T): string;
  /** Whose turn an item takes. Items without a namespace share one turn. */
  namespace?(item: T): string | undefined;
  /** May resolve with the milliseconds after which the item is to be handled again. */
  handle(item: T, signal: AbortSignal): Promise<number | undefined>;
}

/**
 * Handles each item soon, once however often it was added, and again after a failure. Namespaces
 * take turns. One whose items are slow may fill the `concurrency`, so as many workers again are
 * kept for namespaces that have none.
 */
export class WorkQueue<T> {
  private readonly waiting = new Map<string, { readonly item: T; readonly namespace: string }>();
  private readonly turns = new Turns<string>();
  /** The namespace of each item that is being handled. */
  private readonly served: string[] = [];
  /** The items being handled, and whether each was added again meanwhile. */
  private readonly active = new Map<string, boolean>();
  private readonly timers = new Map<string, () => void>();
  private readonly backoffs = new Map<string, Backoff>();
  private signal: AbortSignal | undefined;

  constructor(
    private readonly context: Pick<Context, 'clock' | 'logger' | 'metrics' | 'watchdog'>,
    private readonly work: Work<T>,
  ) {}

  add(item: T): void {
    const key = this.work.key(item);
    if (this.active.has(key)) this.active.set(key, true);
    else this.enqueue(key, item);
    this.dispatch();
  }

  async run(signal: AbortSignal): Promise<void> {
    this.signal = signal;
    this.dispatch();
    await aborted(signal);
    for (const cancel of this.timers.values()) cancel();
  }

  private enqueue(key: string, item: T): void {
    const namespace = this.waiting.get(key)?.namespace ?? this.work.namespace?.(item) ?? '';
    this.waiting.set(key, { item, namespace });
    this.turns.push(namespace, key);
  }

  private dispatch(): void {
    const { signal } = this;
    if (!signal || signal.aborted) return;
    const { concurrency } = this.work;
    while (this.active.size < 2 * concurrency) {
      const key = this.turns.take(
        (namespace) => this.active.size < concurrency || !this.served.includes(namespace),
      );
      const next = key === undefined ? undefined : this.waiting.get(key);
      if (key === undefined || !next) return;
      this.waiting.delete(key);
      this.active.set(key, false);
      this.served.push(next.namespace);
      // Not on the caller's stack: whoever adds an item is on the way to a proxy.
      setImmediate(() => void this.handle(key, next.item, next.namespace, signal));
    }
  }

  private async handle(
    key: string,
    item: T,
    namespace: string,
    signal: AbortSignal,
  ): Promise<void> {
    this.timers.get(key)?.();
    this.timers.delete(key);
    const againInMs = await this.attempt(key, item, signal);
    if (this.active.get(key)) this.enqueue(key, item);
    else if (againInMs !== undefined && !signal.aborted)
      this.timers.set(
        key,
        this.context.clock.after(againInMs, () => this.add(item)),
      );
    this.active.delete(key);
    this.served.splice(this.served.indexOf(namespace), 1);
    this.dispatch();
  }

  private async attempt(key: string, item: T, signal: AbortSignal): Promise<number | undefined> {
    const { logger, metrics, watchdog } = this.context;
    const { name } = this.work;
    try {
      signal.throwIfAborted();
      const againInMs = await watchdog.watch(name, () => this.work.handle(item, signal));
      this.backoffs.delete(key);
      return againInMs;
    } catch (error) {
      if (signal.aborted) return undefined;
      const raced = isApiError(error, 'conflict');
      if (!raced) metrics.workFailures.inc({ work: name });
      const repeated = this.backoffs.has(key);
      logger.log(raced || repeated ? 'debug' : 'warn', `${name} failed; retrying`, { key, error });
      const transient = raced || (isApiError(error) && error.transient);
      const backoff = this.backoffs.get(key) ?? new Backoff(200, transient ? 4_000 : 60_000);
      this.backoffs.set(key, backoff);
      return backoff.next(error);
    }
  }
}
