import { readFileSync } from 'node:fs';

/** The most files that this process and its children can ever be allowed to open. */
export function descriptorLimit(): number {
  const limits = readFileSync('/proc/self/limits', 'utf8');
  return Number(/^Max open files +\S+ +(\d+)/m.exec(limits)?.[1] ?? Infinity);
}

/** Whether a system call failed with this code. */
export function hasCode(error: unknown, code: string): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && error.code === code;
}

/** Passed in, so that a test can see and skip every wait. */
export interface Clock {
  /** Monotonic milliseconds. */
  now(): number;
  /** Resolves early, and does not reject, when `signal` aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  sleep: (ms, signal) =>
    new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      if (signal?.aborted) wake();
      else signal?.addEventListener('abort', wake);
    }),
};

/** Waits for `work`, but no longer than `ms`. The work goes on either way. */
export async function atMost(
  ms: number,
  work: Promise<unknown>,
  clock = systemClock,
): Promise<void> {
  const done = new AbortController();
  // With a reason of its own, aborting builds no error; every change comes through here.
  await Promise.race([work, clock.sleep(ms, done.signal)]).finally(() => done.abort('done'));
}

/** Runs `step` after each pause of `ms`, and resolves when `signal` aborts. */
export async function everyInterval(
  ms: number,
  signal: AbortSignal,
  step: () => Promise<void>,
  clock = systemClock,
): Promise<void> {
  for (;;) {
    await clock.sleep(ms, signal);
    if (signal.aborted) return;
    await step();
  }
}
