// The decisions that take minutes or many requests, on made-up counters and a clock that skips.
import fc from 'fast-check';
import { NOTHING, sum, type Tally } from '../../src/haproxy/ejection/readings.ts';
import { Rota } from '../../src/haproxy/ejection/rota.ts';
import { Watch } from '../../src/haproxy/ejection/watch.ts';

const ok = (count: number) => ({ attempts: count, answered: count, succeeded: count });
const errors = (count: number) => ({ attempts: count, answered: count, failed: count });

/** Each `second` adds to the endpoints' counters, and ejects those that the watch blames. */
function watching(names: string[]) {
  const watch = new Watch();
  watch.setServers(new Map(names.map((name) => [name, ''])));
  let reading = { at: 0, origin: '', tallies: new Map(names.map((name) => [name, NOTHING])) };
  watch.observe(reading);
  return {
    watch,
    reading: () => reading,
    second: (activity: (name: string) => Partial<Tally>) => {
      const grown = [...reading.tallies].map(
        ([name, tally]) => [name, sum(tally, { ...NOTHING, ...activity(name) })] as const,
      );
      reading = { at: reading.at + 1000, origin: '', tallies: new Map(grown) };
      return watch.observe(reading).filter((name) => watch.eject(name, reading.at));
    },
  };
}

test.each([0.05, 0.2, 0.5, 0.8])(
  'endpoints that each fail %d of their requests at random are not ejected in an hour',
  (share) => {
    const draws = fc.sample(fc.noBias(fc.nat(999)), { seed: 1, numRuns: 3600 * 3 * 4 });
    const { second } = watching(['a', 'b', 'c']);
    const four = () => {
      const failed = draws.splice(-4).filter((draw) => draw < share * 1000).length;
      return { attempts: 4, answered: 4, succeeded: 4 - failed, failed };
    };
    expect(Array.from({ length: 3600 }, () => second(four)).flat()).toEqual([]);
  },
);

test.each([
  [20, 2, 0.1, false],
  [10, 4, 0.05, true],
])(
  'nor are %d quiet endpoints with %d requests a second that fail %d of them (retried: %s)',
  (size, rate, share, isRetried) => {
    const draws = fc.sample(fc.noBias(fc.nat(999)), { seed: 1, numRuns: 3600 * size * rate });
    const { second } = watching(Array.from({ length: size }, (_, n) => String(n)));
    const activity = () => {
      const bad = draws.splice(-rate).filter((draw) => draw < share * 1000).length;
      const retries = { failed: 2 * bad, retried: bad, redispatched: bad };
      return { ...ok(rate), succeeded: rate - bad, failed: bad, ...(isRetried && retries) };
    };
    expect(Array.from({ length: 3600 }, () => second(activity)).flat()).toEqual([]);
  },
);

test('one burst of failures ejects nothing, and a second one in a row does', () => {
  const { second } = watching(['a', 'b']);
  const burst = () => second((name) => (name === 'a' ? errors(50) : ok(50)));
  expect([burst(), second(() => ok(60)), burst(), burst()]).toEqual([[], [], [], ['a']]);
});

test('an endpoint that still fails after an outage of all has ended is ejected', () => {
  const { second } = watching(['a', 'b']);
  for (let n = 0; n < 600; n++) expect(second(() => errors(50))).toEqual([]);
  const after = Array.from({ length: 4 }, () =>
    second((name) => (name === 'a' ? errors(50) : ok(50))),
  );
  expect(after.flat()).toEqual(['a']);
});

test.each([
  ['busy', 1000, [5, 10, 20, 40, 60, 60]],
  ['quiet', 10, [30, 10, 20, 40, 60, 60]],
  ['idle', 0, [60, 60, 60, 60, 60, 60]],
])(
  'the trials of a backend that is %s are spaced by time and by its traffic',
  (_, rate, expected) => {
    const { watch, second, reading } = watching(['a', 'b']);
    watch.eject('a', 0);
    const waits = expected.map(() => {
      let seconds = 0;
      for (; !watch.dueForTrial(reading().at); seconds++)
        second((name) => ok(name === 'b' ? rate : 0));
      watch.recordFailedTrial('a', 1, reading().at);
      return seconds;
    });
    expect(waits).toEqual(expected);
  },
);

test('while no endpoint that is in is sound, a trial waits for neither traffic nor earlier setbacks', () => {
  const { watch, second, reading } = watching(['a', 'b']);
  watch.eject('a', 0);
  for (let n = 0; n < 4; n++) watch.recordFailedTrial('a', 1, 0);
  const due = Array.from({ length: 5 }, () => {
    second((name) => errors(Number(name === 'b')));
    return watch.dueForTrial(reading().at);
  });
  expect(due).toEqual([undefined, undefined, undefined, undefined, 'a']);
});

test('an endpoint that failed while there was no room to eject it is not ejected once it has healed', () => {
  const { watch, second } = watching(['a', 'b', 'c']);
  const failing = Array.from({ length: 24 }, () =>
    second((name) => (name === 'c' ? ok(3) : errors(3))),
  );
  expect(failing.flat()).toEqual(['a']);
  second((name) => ok(name === 'a' ? 0 : 5));
  watch.restore('a', false);
  expect(Array.from({ length: 10 }, () => second(() => ok(3))).flat()).toEqual([]);
});

test('on probation one failure ejects an endpoint, until it has succeeded', () => {
  const afterProbation = (first: Partial<Tally>) => {
    const { watch, second } = watching(['a', 'b']);
    watch.eject('a', 0);
    watch.restore('a', true);
    return [{}, first, errors(1)].flatMap((own) => second((name) => (name === 'a' ? own : ok(1))));
  };
  expect([afterProbation({}), afterProbation(ok(1))]).toEqual([['a'], []]);
});

test("a namespace with many or huge Services does not hold back another's reading", () => {
  const rota = new Rota<string>(100);
  const take = () =>
    rota.take((item) => ({ namespace: item[0]!, cost: item === 'huge' ? 500 : 50 }));
  for (let n = 0; n < 100; n++) rota.push('m', `many${n}`);
  rota.push('b', 'bystander');
  expect(take()).toEqual(['many0', 'bystander']);

  const taken = Array.from({ length: 10 }, () => {
    rota.push('h', 'huge');
    return take();
  });
  expect(taken.flat().filter((item) => item === 'huge')).toHaveLength(2);
});
