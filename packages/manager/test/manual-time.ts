import { setImmediate as turn } from 'node:timers/promises';
import { Registry } from 'prom-client';
import { Metrics } from '../src/metrics.ts';
import { Watchdog } from '../src/watchdog.ts';

/** What a work queue needs, with a clock that moves only when the test says so. */
export function manualTime() {
  let now = 0;
  const timers = new Set<{ at: number; callback: () => void }>();
  const clock = {
    now: () => now,
    date: () => new Date(now),
    after(ms: number, callback: () => void) {
      const timer = { at: now + ms, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
  };
  const context = {
    clock,
    watchdog: new Watchdog(clock),
    metrics: new Metrics(new Registry()),
    logger: { log: () => undefined },
  };
  const pass = async (ms = 0) => {
    await turn();
    now += ms;
    for (const timer of timers) if (timer.at <= now && timers.delete(timer)) timer.callback();
    await turn();
  };
  return { context, pass };
}
