import { setMaxListeners } from 'node:events';
import type { Clock } from './environment.ts';

/** Calls back when the signal aborts, at once if it has. Returns how to stop listening. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  if (signal.aborted) callback();
  // Every request in flight listens to its caller's signal, so there is no count that means a leak.
  setMaxListeners(0, signal);
  signal.addEventListener('abort', callback, { once: true });
  return () => signal.removeEventListener('abort', callback);
}

/**
 * A controller that also aborts with its parent. Abort it when done, which lets go of the parent:
 * on Node 20, `AbortSignal.any` never does.
 */
export function childController(parent: AbortSignal): AbortController {
  const child = new AbortController();
  const unlink = onAbort(parent, () => child.abort(parent.reason));
  onAbort(child.signal, unlink);
  return child;
}

/** Settles as the promise does, or rejects with the signal's reason if that comes first. */
export async function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  let unlink = (): void => undefined;
  try {
    return await new Promise<T>((resolve, reject) => {
      promise.then(resolve, reject);
      unlink = onAbort(signal, () => reject(signal.reason as Error));
    });
  } finally {
    unlink();
  }
}

/** Rejects with the signal's reason when it aborts. */
export function sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return new Notifier(clock).wait(signal, ms);
}

/** Wakes one waiting loop. A notification while nobody waits ends the next wait at once. */
export class Notifier {
  private notified = false;
  private wake: (() => void) | undefined;

  constructor(private readonly clock: Clock) {}

  notify(): void {
    this.notified = true;
    this.wake?.();
  }

  async wait(signal: AbortSignal, atMostMs?: number): Promise<void> {
    signal.throwIfAborted();
    const cancel =
      atMostMs === undefined ? undefined : this.clock.after(atMostMs, () => this.notify());
    try {
      if (!this.notified)
        await unlessAborted(new Promise<void>((wake) => (this.wake = wake)), signal);
    } finally {
      cancel?.();
      this.notified = false;
      this.wake = undefined;
    }
  }
}

/** @public `Notifier`, as release 0.1 exports it. */
export class Doorbell extends Notifier {
  ring(): void {
    this.notify();
  }
}

/** Runs work that ends by being aborted, and treats that end as success. */
export async function untilAborted(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const aborted = error === signal.reason || (error as Error).name === 'AbortError';
    if (!signal.aborted || !aborted) throw error;
  }
}

/** Runs tasks side by side until the first one settles, stops the rest, and settles as it did. */
export async function firstOf(
  signal: AbortSignal,
  tasks: readonly ((signal: AbortSignal) => Promise<void>)[],
): Promise<void> {
  const group = childController(signal);
  const running = tasks.map((task) => task(group.signal));
  try {
    await Promise.race(running);
  } finally {
    group.abort();
    await Promise.allSettled(running);
  }
}
