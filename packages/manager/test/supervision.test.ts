import { sleep, systemClock } from '@holdfast/kube';
import { aborted, runTogether } from '../src/task-group.ts';
import { Watchdog } from '../src/watchdog.ts';

const hang = () => new Promise<void>(() => undefined);

test('a failure stops the other tasks, and does not wait for one that hangs', async () => {
  let other: AbortSignal | undefined;
  const running = runTogether(new AbortController().signal, {
    hanging: (signal) => ((other = signal), hang()),
    failing: () => Promise.reject(new Error('a bug')),
  });
  await expect(running).rejects.toThrow('a bug');
  expect(other?.aborted).toBe(true);
});

test('a stop is no failure, but a failure to stop is', async () => {
  const sleeping = (signal: AbortSignal) => sleep(systemClock, 60_000, signal);
  const failing = async (signal: AbortSignal) => {
    await aborted(signal);
    throw new Error('cannot stop');
  };
  const stop = new AbortController();
  const clean = runTogether(stop.signal, { sleeping });
  const unclean = runTogether(stop.signal, { sleeping, failing });
  stop.abort();
  await expect(unclean).rejects.toThrow('cannot stop');
  await expect(clean).resolves.toBeUndefined();
});

test('the watchdog names a step of work that never ends, and forgets one that does', async () => {
  let now = 0;
  const watchdog = new Watchdog({ ...systemClock, now: () => now });
  await watchdog.watch('publishing', () => Promise.resolve());
  now += 600_000;
  void watchdog.watch('writing status', hang);
  now += 60_000;
  expect(watchdog.stuck()).toBeUndefined();
  now += 600_000;
  expect(watchdog.stuck()).toBe('writing status has been stuck for 660s');
});
