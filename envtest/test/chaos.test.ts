import { FAULT_KINDS } from '../src/chaos/faults.ts';
import { schedule } from '../src/chaos/schedule.ts';
import { storm } from '../src/chaos/storm.ts';

test('a seed gives one schedule, which a longer storm continues', () => {
  const kinds = (seed: number, length: number) => schedule(seed, length).map(({ kind }) => kind);
  expect(kinds(7, 200).slice(0, 100)).toEqual(kinds(7, 100));
  expect(kinds(8, 100)).not.toEqual(kinds(7, 100));
});

test('traffic, fencing and convergence hold through one fault of every kind', async () => {
  const counts = await storm({ seed: 1, faults: FAULT_KINDS.length });
  expect(FAULT_KINDS.filter((kind) => counts[kind] !== 1)).toEqual([]);
  for (const effect of [
    'requests',
    'changes',
    'leader changes',
    'pushes of deposed leaders refused',
  ])
    expect(counts).toHaveProperty([effect]);
}, 360_000);
