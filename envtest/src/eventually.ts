import { setTimeout as sleep } from 'node:timers/promises';
import { recentLogs } from './child.ts';

export interface Patience {
  /** In milliseconds. Generous by default: it only bounds a condition that will never hold. */
  readonly timeout?: number;
  readonly interval?: number;
}

/**
 * Repeats `check` until it neither throws nor returns `false`, and gives its result.
 * On a timeout the error carries the last failure and the logs of Holdfast's processes.
 */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeout = 60_000, interval = 50 }: Patience = {},
): Promise<Exclude<T, false>> {
  const deadline = performance.now() + timeout;
  const failure = new Error(); // Made here, so that its stack points at the caller.
  for (;;) {
    let reason = `${check.toString()} is false`;
    try {
      const result = await check();
      if (result !== false) return result as Exclude<T, false>;
    } catch (error) {
      if (error instanceof Hopeless) throw error;
      reason = String(error);
    }
    if (performance.now() >= deadline) {
      failure.message = `Not true within ${timeout} ms: ${reason}${recentLogs()}`;
      throw failure;
    }
    await sleep(interval);
  }
}

/** Thrown by a check to end `eventually` at once. */
export class Hopeless extends Error {}

/** Repeats `check` for `duration` milliseconds, and fails the first time that it does. */
export async function consistently(check: () => unknown, duration = 1000): Promise<void> {
  const end = performance.now() + duration;
  do {
    if ((await check()) === false) throw new Error(`${check.toString()} is false${recentLogs()}`);
    await sleep(50);
  } while (performance.now() < end);
}
