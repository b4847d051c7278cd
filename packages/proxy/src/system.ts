import { setTimeout as sleep } from 'node:timers/promises';

/** Whether a system call failed with this code. */
export function hasCode(error: unknown, code: string): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && error.code === code;
}

/** Waits for `work`, but no longer than `ms`. The work goes on either way. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}

/** Runs `step` after each pause of `ms`, and resolves when `signal` aborts. */
export async function everyInterval(
  ms: number,
  signal: AbortSignal,
  step: () => Promise<void>,
): Promise<void> {
  while (await sleep(ms, true, { signal }).catch(() => false)) await step();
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
  sleep: (ms, signal) => sleep(ms, undefined, { signal }).catch(() => undefined),
};
