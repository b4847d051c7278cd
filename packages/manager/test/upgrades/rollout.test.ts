import fc from 'fast-check';
import { worldOf } from './world.ts';

const HOUR = 3600;
const verify = { image: 'check' };
const window = { days: ['saturday'], startTime: '13:00', endTime: '14:00' };

test('a plan waits for its window, and then takes each fleet through every phase in turn', () => {
  const world = worldOf({ version: '2', window, verify, postCompleteDelay: '1m30s' });
  world.after(HOUR - 1);
  expect(world.summary()).toEqual(['1', '1']);
  expect(world.plan.status).toMatchObject({ nextWindow: '2026-03-07T13:00:00Z', applying: [] });

  world.after(1);
  expect(world.summary()).toEqual(['2 Rolling', '1']);
  world.rollOut('a');
  expect(world.summary()).toEqual(['2 Verifying', '1']);
  world.fleets.a.job = { type: 'complete' };
  world.after(10);
  world.after(89);
  expect(world.summary()).toEqual(['2 Soaking', '1']);
  world.after(1);
  expect(world.summary()).toEqual(['2 done', '2 Rolling']);
  expect(world.plan.status).toMatchObject({ progress: '1/2', applying: ['b'] });
  expect(world.plan.status.completedVersion).toBeUndefined();

  world.rollOut('b');
  world.fleets.b.job = { type: 'complete' };
  world.after();
  world.after(90);
  expect(world.plan.status).toMatchObject({ progress: '2/2', applying: [], completedVersion: '2' });
  const step = ['Rolling', 'SyncJob', 'JobCompleteWaiting', 'JobComplete'];
  expect(world.events).toEqual(['Validated', 'Resolved', 'Waiting', ...step, ...step, 'Complete']);
});

test('an upgrade under way outlasts its window, but one to another version waits', () => {
  const world = worldOf({ version: '2', window, postCompleteDelay: '2h' }, ['a', 'b', 'c']);
  world.after(HOUR);
  world.rollOut('a');
  world.after(2 * HOUR);
  expect(world.summary()).toEqual(['2 done', '2 Rolling', '1']);

  world.edit({ version: '3' });
  world.rollOut('b');
  world.after(2 * HOUR);
  expect(world.summary()).toEqual(['2', '2', '1']);
  expect(world.condition().reason).toBe('Waiting');
});

test('concurrency is how many fleets are in a step at once', () => {
  const world = worldOf({ version: '2', concurrency: 2 }, ['a', 'b', 'c']);
  world.after();
  expect(world.summary()).toEqual(['2 Rolling', '2 Rolling', '1']);
  world.rollOut('b');
  expect(world.summary()).toEqual(['2 Rolling', '2 done', '2 Rolling']);
});

test.each([
  ['a proxy has no config', ({ proxies }) => (proxies[0].report.acknowledged = false)],
  ['an old pod is left', ({ workload }) => (workload.status.replicas = 2)],
  ['the status is of the old template', ({ workload }) => workload.status.observedGeneration--],
])('a rollout is not over while %s', (_, spoil) => {
  const world = worldOf({ version: '2' }, ['a']);
  world.after();
  world.replacePod('a');
  spoil(world.fleets.a);
  world.after(10);
  expect(world.summary()).toEqual(['2 Rolling']);
});

test('a fleet with no Service is not verified by a Job', () => {
  const world = worldOf({ version: '2', verify }, ['a']);
  world.fleets.a.exposed = false;
  world.after();
  world.rollOut('a');
  expect([world.summary(), world.jobs]).toEqual([['2 done'], []]);
});

test("an edit of a FleetConfig makes a fleet due, but a newer manager's template does not", () => {
  const world = worldOf({ version: '2' }, ['a']);
  const { wanted } = world.fleets.a;
  world.after();
  world.rollOut('a');
  wanted.template.spec.priorityClassName = 'newer';
  world.after();
  expect(world.summary()).toEqual(['2 done']);

  wanted.inputs = 'second';
  world.after();
  expect(world.summary()).toEqual(['2 Rolling']);
  expect(world.fleets.a.workload.spec.template.spec.priorityClassName).toBe('newer');
});

test('a fleet whose FleetConfig is missing changes its tag alone', () => {
  const world = worldOf({ version: '2' }, ['a']);
  world.fleets.a.wanted = undefined;
  world.after();
  expect(world.fleets.a.workload.spec.template.spec.containers).toEqual([
    { name: 'proxy', image: 'localhost:5000/proxy:2' },
  ]);
});

test('a fleet that goes during its step makes way for the next', () => {
  const world = worldOf({ version: '2' });
  world.after();
  Reflect.deleteProperty(world.fleets, 'a');
  world.after();
  expect(world.summary()).toEqual(['2 Rolling']);
});

test('a channel that fails keeps the last version, and with none nothing starts', () => {
  const world = worldOf({ channel: 'http://127.0.0.1/stable', window }, ['a']);
  world.resolution = { failure: 'it answered 503' };
  world.after();
  expect(world.condition().reason).toBe('Unresolved');
  world.resolution = { version: '2' };
  world.after();
  world.resolution = { failure: 'it answered 503' };
  world.after(HOUR);
  expect(world.summary()).toEqual(['2 Rolling']);
  expect(world.condition('Resolved')).toMatchObject({
    status: 'False',
    message: 'spec.channel gave no version: it answered 503; keeping 2',
  });
});

test('whenever leaders die, each fleet is rolled once, verified once, and soaks in full', () => {
  const moves = fc.array(fc.record({ seconds: fc.nat(40), dies: fc.boolean() }), {
    minLength: 150,
  });
  const property = fc.property(moves, (moves) => {
    const world = worldOf({
      version: '2',
      verify,
      postCompleteDelay: '1m',
      progressDeadline: '1h',
    });
    const [verified, done] = [{}, {}];
    for (const { seconds, dies } of moves) {
      world.now += seconds * 1000;
      if (dies) world.watchingSince = world.now;
      for (const { fleet, phase } of world.plan.status?.steps ?? []) {
        if (phase === 'Rolling') world.replacePod(fleet);
        if (world.fleets[fleet].job.type !== 'running') continue;
        world.fleets[fleet].job = { type: 'complete' };
        verified[fleet] = world.now;
      }
      world.decide({ act: !dies });
      expect(world.plan.status.applying.length).toBeLessThanOrEqual(1);
      for (const { id, workload } of Object.values(world.fleets))
        if (workload.metadata.labels?.['holdfast.dev/plan-hash']) done[id] ??= world.now;
    }
    expect(world.summary()).toEqual(['2 done', '2 done']);
    expect(world.jobs).toEqual(['a', 'b']);
    for (const { id, workload } of Object.values(world.fleets)) {
      expect(workload.metadata.generation).toBe(3);
      expect(done[id] - verified[id]).toBeGreaterThanOrEqual(60_000);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a fleet that keeps falling due waits for the others, and then for the next window', () => {
  const world = worldOf({ version: '2', window, postCompleteDelay: '2h' });
  world.after(HOUR);
  world.rollOut('a');
  world.fleets.a.wanted.inputs = 'edited';
  world.after(2 * HOUR);
  expect(world.summary()).toEqual(['2 done', '2 Rolling']);
  world.rollOut('b');
  world.after(2 * HOUR);
  expect(world.summary()).toEqual(['2 done', '2 done']);
  expect(world.condition().reason).toBe('Waiting');
});
