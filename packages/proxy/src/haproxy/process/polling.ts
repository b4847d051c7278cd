import { setTimeout as sleep } from 'node:timers/promises';

export const LOAD_DEADLINE_MS = 120_000;
const MIN_PAUSE_MS = 3;
const MAX_PAUSE_MS = 100;

/** Returns whether `holds` came true in time. The longer it takes, the less often it is asked. */
export async function waitUntil(
  holds: () => boolean | Promise<boolean>,
  limitMs: number,
): Promise<boolean> {
  const start = performance.now();
  while (!(await holds())) {
    const waited = performance.now() - start;
    if (waited >= limitMs) return false;
    await sleep(Math.min(MIN_PAUSE_MS + waited / 100, MAX_PAUSE_MS));
  }
  return true;
}

/** Repeats `attempt` until it gives a value, for as long as HAProxy may take to load its files. */
export async function poll<T>(what: string, attempt: () => Promise<T | undefined>): Promise<T> {
  let result: T | undefined;
  await waitUntil(async () => (result = await attempt()) !== undefined, LOAD_DEADLINE_MS);
  if (result === undefined)
    throw new Error(`${what} took longer than ${LOAD_DEADLINE_MS / 1000} s`);
  return result;
}
