import { Handover } from '../src/handover.ts';

test('after a gap in the Lease, catch-ups end once an unseen leader must have ended', async () => {
  let [now, gaps, catchUps] = [0, 1, 0];
  const context = {
    clock: { now: () => now },
    options: { election: { leaseDurationMs: 15_000 } },
    translation: { outputs: { fleetIds: () => [] } },
  };
  const caches = { plans: { known: false }, catchUp: () => Promise.resolve(catchUps++) };
  const term = { signal: new AbortController().signal, uncontested: true, gaps: () => gaps };
  await new Handover(context, caches).takeOver(term, async (led) => {
    const countAt = async (seconds: number) => {
      now = seconds * 1000;
      await led.catchUp();
      return catchUps;
    };
    expect([await countAt(0), await countAt(10), await countAt(16), await countAt(17)]).toEqual([
      1, 2, 3, 3,
    ]);
    gaps++;
    expect(await countAt(18)).toBe(4);
  });
  expect.assertions(2);
});
