import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { recentLogs } from './child.ts';

export interface Patience {
  /** In milliseconds. Generous by default: it only bounds a condition that will never hold. */
  readonly timeout?: number;
  readonly interval?: number;
}

export type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/** How many of jest's assertions have run in this test. Outside jest there are none. */
function assertionsSoFar(): number {
  const jest = globalThis as { expect?: { getState(): { assertionCalls: number } } };
  return jest.expect?.getState().assertionCalls ?? 0;
}

/**
 * Runs a check once, and throws unless it passes. It passes by returning something truthy, or by
 * making a jest assertion and returning nothing. So a `find` that finds nothing, a count of 0 and
 * an empty list all fail, as does a check that looked at nothing.
 */
async function attempt<T>(check: () => T | Promise<T>): Promise<Truthy<T>> {
  const assertions = assertionsSoFar();
  const result = await check();
  const found = Array.isArray(result) ? result.length > 0 : Boolean(result);
  const asserted = result === undefined && assertionsSoFar() > assertions;
  if (!found && !asserted) throw new Error(`${check.toString()} gives ${inspect(result)}`);
  return result as Truthy<T>;
}

/**
 * Repeats `check` until it passes, and gives its result.
 * On a timeout the error carries the last failure and the logs of Holdfast's processes.
 */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeout = 60_000, interval = 50 }: Patience = {},
): Promise<Truthy<T>> {
  const deadline = performance.now() + timeout;
  const failure = new Error(); // Made here, so that its stack points at the caller.
  for (;;) {
    try {
      return await attempt(check);
    } catch (error) {
      if (error instanceof Hopeless) throw error;
      if (performance.now() >= deadline) {
        failure.message = `Not true within ${timeout} ms: ${String(error)}${recentLogs()}`;
        throw failure;
      }
    }
    await sleep(interval);
  }
}

/** Thrown by a check to end `eventually` at once. */
export class Hopeless extends Error {}

/** Repeats `check` for `duration` milliseconds, and fails the first time that it does not pass. */
export async function consistently(check: () => unknown, duration = 1000): Promise<void> {
  const end = performance.now() + duration;
  do {
    await attempt(check).catch((cause: unknown) => {
      throw new Error(`${String(cause)}${recentLogs()}`, { cause });
    });
    await sleep(50);
  } while (performance.now() < end);
}
