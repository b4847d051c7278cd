import { FAULT_KINDS } from '../src/chaos/faults.ts';
import { schedule } from '../src/chaos/schedule.ts';
import { SEEN, SLOWEST_SEEN, TIMED } from '../src/chaos/stopwatch.ts';
import { judgeChanges, storm } from '../src/chaos/storm.ts';
import { ACT_NAMES } from '../src/chaos/tenant/tenant.ts';

test('a seed gives one schedule, which a longer storm continues', () => {
  const kinds = (seed: number, length: number) => schedule(seed, length).map(({ kind }) => kind);
  expect(kinds(7, 200).slice(0, 100)).toEqual(kinds(7, 100));
  expect(kinds(8, 100)).not.toEqual(kinds(7, 100));
});

test('a storm fails for a late change, and for an act during which none was timed', () => {
  const counts = Object.fromEntries(ACT_NAMES.map((act) => [`${TIMED} during ${act}`, 1]));
  expect(() => judgeChanges(counts, [])).not.toThrow();
  expect(() => judgeChanges(counts, ['1200 ms on proxy-0'])).toThrow('1200 ms on proxy-0');
  expect(() => judgeChanges({ ...counts, [`${TIMED} during offer-h2c`]: 0 }, [])).toThrow(
    'No change was timed during offer-h2c.',
  );
});

test('traffic, fencing, convergence and memory hold through every fault and every hostile act', async () => {
  const counts = await storm({ seed: 1, faults: FAULT_KINDS.length, brief: true });
  expect(FAULT_KINDS.filter((kind) => counts[kind] !== 1)).toEqual([]);
  expect(ACT_NAMES.filter((act) => !counts[act])).toEqual([]);
  for (const effect of [
    'requests',
    'changes',
    'leader changes',
    'pushes of deposed leaders refused',
    "requests that reached the tenant's pods",
  ])
    expect(counts).toHaveProperty([effect]);
  // Only `make chaos` holds these to a second: this machine is busy with other tests.
  const times = [SEEN, SLOWEST_SEEN].map((what) => `${what}: ${counts[what] ?? 0}`);
  process.stderr.write(`In the storm, ${times.join('; ')}\n`);
}, 360_000);
