import { setFlagsFromString } from 'node:v8';
import type { Probe } from './health-server.ts';

const CHECK_INTERVAL_MS = 1_000;
/** What follows readiness, such as the first push, is still part of the start. */
const CHECKS_BEFORE_ECONOMY = 5;

/** How long after heavy work the heap keeps its room, in case there is more. */
const HEAVY_WORK_MS = 3_000;

let economising = false;
let backToEconomy: NodeJS.Timeout | undefined;

/** Left to itself, V8 would allow a tenth of growth, and so collect the whole heap at every scrape. */
function economise(): void {
  economising = true;
  backToEconomy = undefined;
  setFlagsFromString('--optimize-for-size --semi-space-growth-factor=1 --heap-growing-percent=30');
}

/**
 * Gives V8 room again for a while. A large change takes nearly twice as long without it. Left to
 * itself, V8 would let the heap grow to four times what is in use.
 */
export function expectHeavyWork(): void {
  if (!economising) return;
  if (backToEconomy) return void backToEconomy.refresh();
  setFlagsFromString(
    '--no-optimize-for-size --semi-space-growth-factor=2 --heap-growing-percent=60',
  );
  backToEconomy = setTimeout(economise, HEAVY_WORK_MS).unref();
}

/**
 * A start builds everything at once, which V8 does fastest with room to spare. It would keep that
 * room for good, about as much again as is in use, so once the start is over it is told to give the
 * room back and to keep the young generation small.
 */
export function economiseHeapOnceReady(notReady: Probe): Disposable {
  let passed = 0;
  const timer = setInterval(() => {
    if (notReady() !== undefined || ++passed !== CHECKS_BEFORE_ECONOMY) return;
    clearInterval(timer);
    economise();
  }, CHECK_INTERVAL_MS).unref();
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
