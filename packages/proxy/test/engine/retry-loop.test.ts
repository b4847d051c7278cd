import { mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { systemClock, type Clock } from '../../src/system.ts';
import { backend, http, route } from './entries.ts';
import { startDataPlane } from './fixture.ts';

env.useCleanUp();

const TICK_MS = 123_456;

/** A data plane that ticks only when told to, and that cannot reload until `mend` is called. */
async function startBroken() {
  let wake: (() => void) | undefined;
  let onAsleep: () => void = () => undefined;
  const clock: Clock = {
    ...systemClock,
    sleep(ms, signal) {
      if (ms !== TICK_MS) return systemClock.sleep(ms, signal);
      onAsleep();
      return new Promise((resolve) => {
        wake = resolve;
        signal!.onabort = () => resolve();
      });
    },
  };
  const app = await env.startBackend('app');
  const site = [http(), backend('app', [app]), route('app.test', 'app')];
  const proxy = await startDataPlane(site, { clock, tickMs: TICK_MS });
  const config = join(proxy.directory, 'haproxy.cfg');
  rmSync(config);
  mkdirSync(config);
  /** Runs this many ticks, and returns those in which a reload failed. */
  async function tick(count: number) {
    const failed: number[] = [];
    for (let number = 1; number <= count; number++) {
      const before = await proxy.count('reload_failures');
      await new Promise<void>((resolve) => {
        onAsleep = resolve;
        wake!();
      });
      if ((await proxy.count('reload_failures')) > before) failed.push(number);
    }
    return failed;
  }
  return { proxy, app, tick, mend: () => rmdirSync(config) };
}

test('a change that failed is tried at every tick, until it is live', async () => {
  const { proxy, tick, mend } = await startBroken();
  await expect(proxy.apply(http(9000))).rejects.toThrow("cannot write HAProxy's files");
  expect(await tick(5)).toEqual([1, 2, 3, 4, 5]);
  expect(proxy.plane.state).toEqual({ phase: 'failed', everLive: true });
  mend();
  await tick(1);
  expect(proxy.plane.state).toEqual({ phase: 'live' });
  expect(await proxy.answer('http://app.test:9000/')).toBe('app');
});

test('upkeep that fails backs off to every 16th tick, while the proxy stays Ready', async () => {
  const { proxy, app, tick } = await startBroken();
  await proxy.apply(...Array.from({ length: 120 }, (_, index) => backend(`b${index}`, [app])));
  expect(await tick(48)).toEqual([1, 3, 7, 15, 31, 47]);
  expect([proxy.plane.state.phase, proxy.plane.notReady()]).toEqual(['behind', undefined]);
});
