import { canonicalJson } from '@holdfast/config';
import fc from 'fast-check';
import type { FleetObservation, Kind } from '../../src/index.ts';
import { REVIEWED_KINDS } from '../../src/kinds.ts';
import { Cluster, refOf, type ClusterOptions, type TestObject } from './cluster.ts';

export interface World {
  /** Few names and many variants, so that objects replace, refer to and fight one another. */
  readonly objects: fc.Arbitrary<TestObject>;
  /** There from the start, so that most runs have something to serve. */
  readonly initial: readonly TestObject[];
  readonly observations: fc.Arbitrary<readonly [fleet: string, FleetObservation]>;
  readonly options?: ClusterOptions;
}

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 150) };
const HOUR_MS = 3_600_000;

function histories(world: World, kinds: Kind[]) {
  const kind = fc.constantFrom(...kinds);
  const step = fc.oneof(
    { weight: 12, arbitrary: fc.record({ set: world.objects }) },
    { weight: 3, arbitrary: fc.record({ remove: world.objects }) },
    { weight: 6, arbitrary: fc.constant({ flush: true }) },
    { weight: 1, arbitrary: fc.record({ suspend: kind }) },
    { weight: 3, arbitrary: fc.record({ list: kind }) },
    { weight: 1, arbitrary: fc.record({ fetching: fc.boolean() }) },
    { weight: 1, arbitrary: fc.record({ observe: world.observations }) },
  );
  return fc.array(step, { maxLength: 80, size: 'max' });
}

type History = ReturnType<typeof histories> extends fc.Arbitrary<infer T> ? T : never;

/** A third of the runs have a budget that a few objects fill. Shrinking leads to the usual one. */
const budgets = fc
  .constantFrom(0, 0, 0, 0, 3, 8)
  .map((matches) => (matches > 0 ? { matches, bytes: 2 ** 20 } : undefined));

function within(world: World, namespaceBudget: ClusterOptions['namespaceBudget']): World {
  return { ...world, options: { ...world.options, namespaceBudget } };
}

function play(world: World, history: History, nowMs?: number) {
  const cluster = new Cluster(world.initial, world.options);
  cluster.nowMs = nowMs;
  const observed = new Map<string, FleetObservation>();
  const unknown = new Set<Kind>();
  for (const step of history) {
    if ('set' in step) cluster.set(step.set);
    else if ('remove' in step) cluster.remove(step.remove);
    else if ('flush' in step) cluster.flush();
    else if ('fetching' in step) cluster.fetching = step.fetching;
    else if ('suspend' in step) {
      unknown.add(step.suspend);
      cluster.translator.suspend(step.suspend);
    } else if ('list' in step) {
      unknown.delete(step.list);
      cluster.list(step.list);
    } else {
      observed.set(...step.observe);
      cluster.translator.observe(...step.observe);
    }
  }
  const fromScratch = (options: ClusterOptions = {}) => {
    const objects = [...cluster.objects.values()].reverse();
    const fresh = new Cluster(objects, { ...world.options, ...options });
    for (const observation of observed) fresh.translator.observe(...observation);
    return fresh;
  };
  return { cluster, unknown, fromScratch };
}

/** Declares the tests that every API's translators must pass. SEED and RUNS vary them. */
export function testConvergence(world: World) {
  const { kinds } = new Cluster([], world.options);

  test('any order of events ends in the same bytes as a translation from scratch', () => {
    const property = fc.property(histories(world, kinds), budgets, (history, budget) => {
      const { cluster, unknown, fromScratch } = play(within(world, budget), history, 0);
      cluster.fetching = true;
      for (const kind of unknown) cluster.list(kind);
      cluster.flush();
      // A previous certificate stands in for an hour. Its listener then keeps its place for another.
      cluster.nowMs = HOUR_MS;
      cluster.flush();
      cluster.nowMs = 2 * HOUR_MS;
      const [actual, expected] = [cluster.outcome(), fromScratch().outcome()];
      expect(actual).toEqual(expected);
      expect(canonicalJson(actual)).toBe(canonicalJson(expected));
    });
    fc.assert(property, RUNS);
  });

  test('a review changes nothing, and tells the problems that storing the object then gives', () => {
    const reviewed = world.objects.filter(({ kind }) => REVIEWED_KINDS.includes(kind as Kind));
    const stored = fc.array(world.objects, { maxLength: 40, size: 'max' });
    const property = fc.property(stored, reviewed, (objects, candidate) => {
      const cluster = new Cluster([world.initial, objects], world.options);
      const before = [cluster.outcome(), cluster.translator.evaluations];
      const { problems } = cluster.review(candidate);
      expect([cluster.outcome(), cluster.translator.evaluations]).toEqual(before);

      const foreignSecret = new RegExp(`Secret "(?!${refOf(candidate).namespace}/)`);
      const actual = cluster.set(candidate).problems(candidate);
      expect(problems.filter(({ message }) => foreignSecret.test(message))).toEqual([]);
      // Where the truth rests on such a Secret, a review tells what would hold without it.
      const hidden = actual.filter(({ message }) => foreignSecret.test(message));
      const isOpen = ({ field }) => !hidden.some((one) => one.field === field);
      expect(problems.filter(isOpen)).toEqual(actual.filter(isOpen));
    });
    fc.assert(property, RUNS);
  });

  test('whatever is not held back while inputs are unknown is already right', () => {
    const property = fc.property(histories(world, kinds), budgets, (history, budget) => {
      const { cluster, unknown, fromScratch } = play(within(world, budget), history);
      const truth = fromScratch().outcome();
      const coldStart = fromScratch({ unknown: [...unknown] });
      coldStart.fetching = cluster.fetching;
      // A Secret that changed and is not fetched again yet is stale, which is not unknown.
      for (const partial of cluster.fetching ? [cluster, coldStart] : [coldStart]) {
        const { statuses } = partial.outcome();
        for (const [id, expected] of Object.entries(truth.fleets)) {
          const { unknownKinds, pending, config } = partial.fleet(id);
          expect([...unknown]).toEqual(expect.arrayContaining([...unknownKinds]));
          if (unknownKinds.length > 0 || pending) continue;
          expect(config.snapshot()).toEqual(expected.config);
        }
        for (const [id, status] of Object.entries(statuses)) {
          if (status) expect(status).toEqual(truth.statuses[id]);
        }
      }
    });
    fc.assert(property, RUNS);
  });
}
