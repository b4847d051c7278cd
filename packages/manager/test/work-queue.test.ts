import { ApiError } from '@holdfast/kube';
import { WorkQueue } from '../src/work-queue.ts';
import { manualTime } from './manual-time.ts';

/** A queue whose steps end, and whose clock moves, only when the test says so. */
function startQueue(concurrency: number) {
  const { context, pass } = manualTime();
  const steps: {
    item: string;
    resolve: (again?: number) => void;
    reject: (error: Error) => void;
  }[] = [];
  const queue = new WorkQueue<string>(context, {
    name: 'testing',
    concurrency,
    key: (item) => item,
    namespace: (item) => /^(.*)\//.exec(item)?.[1],
    handle: (item) => new Promise((resolve, reject) => steps.push({ item, resolve, reject })),
  });
  void queue.run(new AbortController().signal);
  const advance = async (ms = 0) => {
    await pass(ms);
    return steps.map(({ item }) => item);
  };
  return { queue, steps, advance, watchdog: context.watchdog };
}

test('an item added while it is handled is handled once more, and never twice at a time', async () => {
  const { queue, steps, advance } = startQueue(2);
  for (const item of ['a', 'b', 'c', 'c']) queue.add(item);
  expect(await advance()).toEqual(['a', 'b']);
  queue.add('a');
  queue.add('a');
  steps[1]!.resolve();
  expect(await advance()).toEqual(['a', 'b', 'c']);
  steps[2]!.resolve();
  expect(await advance()).toEqual(['a', 'b', 'c']);
  steps[0]!.resolve();
  expect(await advance()).toEqual(['a', 'b', 'c', 'a']);
});

test('a failed item is retried, no sooner than the server asked', async () => {
  const { queue, steps, advance } = startQueue(1);
  queue.add('a');
  await advance();
  steps[0]!.reject(new ApiError('throttled', 'slow down', { retryAfterMs: 3000 }));
  expect(await advance(2999)).toEqual(['a']);
  expect(await advance(1000)).toEqual(['a', 'a']);
});

test('a step that never ends is named as stuck, and an idle queue is not', async () => {
  const { queue, steps, advance, watchdog } = startQueue(1);
  queue.add('a');
  await advance(60_000);
  expect(watchdog.stuck()).toBeUndefined();
  await advance(300_000);
  expect(watchdog.stuck()).toBe('testing has been stuck for 360s');
  steps[0]!.resolve();
  await advance(600_000);
  expect(watchdog.stuck()).toBeUndefined();
});

test('namespaces take turns, and one whose steps hang keeps no other waiting', async () => {
  const { queue, steps, advance } = startQueue(1);
  for (const item of ['a/1', 'a/2', 'a/3', 'b/1', 'b/2', 'c/1']) queue.add(item);
  expect(await advance()).toEqual(['a/1', 'b/1']);
  steps[1]!.resolve();
  await advance();
  steps[2]!.resolve();
  expect((await advance()).slice(2).sort()).toEqual(['b/2', 'c/1']);
});
