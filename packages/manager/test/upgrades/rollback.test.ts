import { pinOf, repinned } from '../../src/upgrades/pin.ts';
import { worldOf } from './world.ts';

function started(fields = {}, ids?) {
  const world = worldOf({ version: '2', postCompleteDelay: '24h', ...fields }, ids);
  world.after();
  return world;
}

function expectRolledBack(world, reason, cause) {
  expect(world.summary()).toEqual(['1', '1']);
  expect(world.events.slice(-2)).toEqual([reason, 'RolledBack']);
  expect(world.condition()).toMatchObject({
    reason: 'Halted',
    message: expect.stringContaining(cause),
  });
}

function exit({ pod }, now) {
  const terminated = { exitCode: 137, finishedAt: new Date(now).toISOString() };
  pod.status.containerStatuses = [{ name: 'proxy', lastState: { terminated } }];
}

test('a failed Job rolls back with no wait for the delay, and halts until the spec changes', () => {
  const world = started({ verify: { image: 'check' } });
  world.rollOut('a');
  world.fleets.a.job = { type: 'failed', why: 'BackoffLimitExceeded' };
  world.after();
  expectRolledBack(world, 'JobFailed', 'BackoffLimitExceeded');

  world.after(1_000_000);
  expect(world.summary()).toEqual(['1', '1']);
  world.edit({ version: '3' });
  expect(world.summary()).toEqual(['3 Rolling', '1']);
  expect(world.condition('Halted')).toBeUndefined();
});

test('a Job that never ends fails at its timeout', () => {
  const world = started({ verify: { image: 'check', timeout: '30s' } });
  world.rollOut('a');
  world.after(30);
  expectRolledBack(world, 'JobFailed', 'spec.verify.timeout');
});

test.each([
  ['exited with status 137', exit],
  ['restarted', ({ report }, now) => (report.restartedAt = now)],
  ['is no longer Ready', ({ pod }) => (pod.status.conditions = [])],
])('a proxy that %s during the delay rolls back at once', (cause, crash) => {
  const world = started();
  const proxy = world.rollOut('a');
  expect(world.summary()).toEqual(['2 Soaking', '1']);
  crash(proxy, world.now);
  world.after();
  expectRolledBack(world, 'ProxyCrashed', cause);
});

test('neither a crash from before the step nor a pod that is replaced is a failure', () => {
  const world = started();
  exit(world.rollOut('a'), world.now - 60_000);
  world.after(10);
  const { pod } = world.replacePod('a');
  pod.status.conditions = [];
  world.after(86_400);
  expect(world.summary()).toEqual(['2 Soaking', '1']);
  world.rollOut('a');
  expect(world.summary()).toEqual(['2 done', '2 Rolling']);
});

test('a rollout stalls when no new proxy has come to serve within the deadline', () => {
  const world = started({ progressDeadline: '1m' });
  world.after(50);
  const first = world.replacePod('a');
  const waiting = { reason: 'ImagePullBackOff' };
  const second = {
    metadata: { ...first.pod.metadata, name: 'a-1' },
    status: { containerStatuses: [{ state: { waiting } }] },
  };
  world.fleets.a.proxies.push({ pod: second });
  world.after();
  world.after(59);
  expect(world.summary()).toEqual(['2 Rolling', '1']);
  world.after(1);
  expectRolledBack(world, 'RolloutStalled', 'a-1 is in ImagePullBackOff');
});

test('time in which no leader could see the cluster does not count as a stall', () => {
  const world = started({ progressDeadline: '1m' });
  world.watchingSince = world.now += 3_600_000;
  world.after(59);
  expect(world.summary()).toEqual(['2 Rolling', '1']);
  world.after(1);
  expectRolledBack(world, 'RolloutStalled', 'has not replaced');
});

test('a failure lets other steps finish, and starts no more', () => {
  const world = started({ concurrency: 2, postCompleteDelay: '1m' }, ['a', 'b', 'c']);
  exit(world.replacePod('a'), world.now);
  world.rollOut('b');
  world.after(60);
  expect(world.summary()).toEqual(['1', '2 done', '1']);
});

test('the failure of a version that the plan no longer wants does not halt it', () => {
  const world = started({ progressDeadline: '1m' });
  world.edit({ version: '3' });
  world.after(60);
  expect(world.events).toContain('RolledBack');
  expect(world.summary()).toEqual(['3 Rolling', '1']);
});

test('a fleet that a deleted plan left halfway goes back to what it ran before that', () => {
  const world = started({ progressDeadline: '1m' });
  world.plan.status = undefined;
  world.now += 1000;
  world.edit({ version: '3' });
  world.after(60);
  expectRolledBack(world, 'RolloutStalled', 'failed on 3');
});

test('a step does not stall while its fleet has an unknown kind, nor just after', () => {
  const world = started({ progressDeadline: '1m' });
  const { workload } = world.fleets.a;
  const conditions = [{ reason: 'ProgressDeadlineExceeded' }];
  workload.status = { conditions, observedGeneration: workload.metadata.generation };
  world.fleets.a.heldAt = world.now += 3_600_000;
  world.after(59);
  expect(world.summary()).toEqual(['2 Rolling', '1']);
  world.after(1);
  expectRolledBack(world, 'RolloutStalled', 'has not replaced');
});

test("with host ports, a rollout may wait for the old template's longer drain", () => {
  const world = worldOf({ version: '2', progressDeadline: '1m' });
  const pin = pinOf(world.fleets.a.workload);
  pin.template.spec!.terminationGracePeriodSeconds = 480;
  pin.template.spec!.containers[0]!.ports = [{ containerPort: 80, hostPort: 80 }];
  world.fleets.a.workload = repinned(world.fleets.a.workload, pin);
  world.after();
  world.after(539);
  expect(world.summary()).toEqual(['2 Rolling', '1']);
  world.after(1);
  expectRolledBack(world, 'RolloutStalled', 'has not replaced');
});

test("a pin that a tenant has spoilt gives way to the workload's own template", () => {
  const { workload } = worldOf({ version: '2' }).fleets.a;
  const template = { spec: { containers: [{ ports: [null] }] } };
  workload.metadata.annotations['holdfast.dev/pin'] = JSON.stringify({ inputs: '', template });
  expect(pinOf(workload).template).toEqual(workload.spec.template);
});

test('a step whose last write and rollback are refused gives up its place', () => {
  const world = started({ progressDeadline: '1m' });
  world.rollOut('a');
  const refuseFor = (seconds) => {
    world.now += seconds * 1000;
    world.decide({ act: false });
    return world.summary();
  };
  expect(refuseFor(86_400 + 299)).toEqual(['2 Soaking', '1']);
  expect(refuseFor(1)).toEqual(['2 RollingBack', '1']);
  expect(refuseFor(299)).toEqual(['2 RollingBack', '1']);
  expect(refuseFor(1)).toEqual(['2', '1']);
  expect(world.events.slice(-2)).toEqual(['RolloutStalled', 'RollbackFailed']);
  expect(world.condition().reason).toBe('Halted');
});

test('a rollout that Kubernetes gave up while no leader could act has time to recover', () => {
  const world = started({ progressDeadline: '1m' });
  const { workload } = world.fleets.a;
  const conditions = [{ reason: 'ProgressDeadlineExceeded' }];
  workload.status = { conditions, observedGeneration: workload.metadata.generation };
  world.watchingSince = world.now += 3_600_000;
  world.after(1);
  world.rollOut('a');
  expect(world.summary()).toEqual(['2 Soaking', '1']);
});
