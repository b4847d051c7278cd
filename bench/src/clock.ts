import { setTimeout as sleep } from 'node:timers/promises';

/** How long a contender gets to start, or to apply one change, in milliseconds. */
export const PATIENCE = 120_000;

/** A contender ran out of time. That is a result, not a failure of the benchmark. */
export class TooSlow extends Error {
  readonly limit = PATIENCE;

  constructor(what: string) {
    super(`Not within ${PATIENCE / 1000} s: ${what}`);
  }
}

/** Gives a function that tells the milliseconds since this call. */
export function startClock(): () => number {
  const start = performance.now();
  return () => performance.now() - start;
}

/**
 * Pauses after each miss for `pause` ms, or for a hundredth of the time so far if that is longer,
 * so that asking takes little from a contender that needs seconds.
 */
export async function until(
  what: string,
  holds: () => boolean | Promise<boolean>,
  pause = 1,
): Promise<void> {
  const elapsed = startClock();
  while (!(await holds())) {
    if (elapsed() > PATIENCE) throw new TooSlow(what);
    await sleep(Math.max(pause, elapsed() / 100));
  }
}
