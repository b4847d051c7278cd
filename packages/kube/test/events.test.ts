import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as env from '@holdfast/envtest';
import { EventRecorder, LEASES } from '../src/index.ts';
import { clientFor, inBackground, manualClock } from './fixtures.ts';

env.useCleanUp();

const PROBLEM = { type: 'Warning', reason: 'Broken', message: 'it broke' } as const;

let plane: env.ControlPlane;
let link: env.Link;
let token: string;
beforeAll(async () => {
  plane = await env.startControlPlane();
  const rules = [{ apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] }];
  token = await plane.user('recorder', rules);
  const asRecorder = new env.Api({ ...plane.access, token });
  const probe = env.object('Event', 'probe', { involvedObject: { namespace: 'default' } });
  await env.eventually(() => asRecorder.create(probe));
});
beforeEach(async () => void (link = await env.startLink(plane)));

function startRecorder(options = {}, kubeconfig = link.kubeconfig(token)) {
  const client = clientFor(kubeconfig, options);
  const recorder = new EventRecorder(client, { component: 'holdfast', instance: 'test' });
  inBackground((signal) => recorder.run(signal));
  return recorder;
}

function service(name: string, namespace = 'default') {
  return { apiVersion: 'v1', kind: 'Service', namespace, name };
}

async function kubectl(...args: string[]) {
  const cache = `--cache-dir=${env.scratchDirectory('kubectl')}`;
  const all = ['--kubeconfig', plane.kubeconfig(), cache, ...args];
  return (await promisify(execFile)('kubectl', all)).stdout;
}

async function counts(name: string) {
  const query = { fieldSelector: `involvedObject.name=${name}` };
  return (await plane.api.list('Event', undefined, query)).map(({ count }) => count);
}

const counted = (name: string, ...expected: number[]) =>
  env.eventually(async () => expect(await counts(name)).toEqual(expected));

test('repeats, even by another process, raise the count that kubectl shows', async () => {
  const node = { apiVersion: 'v1', kind: 'Node', name: 'worker' };
  startRecorder().record(node, PROBLEM);
  await counted('worker', 1);
  const restarted = startRecorder();
  restarted.record(node, PROBLEM);
  restarted.record(node, PROBLEM);
  await counted('worker', 3);
  expect(await kubectl('events', '--for', 'node/worker')).toMatch(
    /\(x3 over \w+\) +Warning +Broken +Node\/worker +it broke/,
  );
});

test('`kubectl describe` shows the Events of an object whose uid has to be looked up', async () => {
  const lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', namespace: 'default' };
  const subject = { ...lease, name: 'late', resource: LEASES };
  startRecorder().record(subject, PROBLEM);
  await counted('late', 1);

  await plane.api.apply(env.object('Lease', 'late'));
  startRecorder({}, link.kubeconfig()).record(subject, PROBLEM);
  await counted('late', 2);
  expect(await kubectl('describe', 'lease/late')).toContain('it broke');
});

test('Events wait out an outage', async () => {
  link.answer(503);
  startRecorder().record(service('patient'), PROBLEM);
  await env.eventually(() => link.requests.length >= 2);
  await link.heal();
  await counted('patient', 1);
});

test.each([401, 403])(
  'Events wait out the %d of an API server that is starting',
  async (status) => {
    link.answer(503);
    startRecorder().record(service(`early-${status}`), PROBLEM);
    await env.eventually(() => link.requests.some((one) => one.status === 503));
    await link.heal();
    link.answer(status);
    await env.eventually(() => link.requests.filter((one) => one.status === status).length >= 3);
    await link.heal();
    await counted(`early-${status}`, 1);
  },
);

test('an Event that is refused holds no other back', async () => {
  const recorder = startRecorder();
  recorder.record(service('lost', 'no-such-namespace'), PROBLEM);
  const name = `${'a'.repeat(199)}-${'b'.repeat(53)}`;
  recorder.record(service(name), { ...PROBLEM, message: 'x'.repeat(5000) });
  await counted(name, 1);
  expect(link.requests).toHaveLength(2);
});

test('an object that flaps is slowed down, alone, and loses no count', async () => {
  const clock = manualClock();
  const recorder = startRecorder({ clock });
  for (let n = 0; n < 25; n++)
    recorder.record(service('flapping'), { ...PROBLEM, message: `${n}` });
  for (let n = 0; n < 1000; n++) recorder.record(service('flapping'), PROBLEM);
  recorder.record(service('calm'), PROBLEM);
  await counted('calm', 1);
  expect(await counts('flapping')).toHaveLength(25);
  await env.eventually(async () => {
    clock.advance(5000);
    expect(await counts('flapping')).toContain(1000);
  });
});

test("an object with endless things to say keeps its latest, and takes no other's room", async () => {
  const recorder = startRecorder({ clock: manualClock() });
  for (let n = 0; n < 5000; n++) recorder.record(service('noisy'), { ...PROBLEM, message: `${n}` });
  recorder.record(service('quiet'), PROBLEM);
  await counted('quiet', 1);
  expect(await plane.api.events('noisy')).toContain('Broken: 4950');
});

test("a reason that is repeated does not hold back its object's other news", async () => {
  const recorder = startRecorder({ clock: manualClock() });
  for (let n = 0; n < 30; n++) recorder.record(service('busy'), { ...PROBLEM, message: `${n}` });
  recorder.record(service('busy'), { type: 'Normal', reason: 'Recovered', message: 'all is well' });
  await env.eventually(async () =>
    expect(await plane.api.events('busy')).toContain('Recovered: all is well'),
  );
});

test("a namespace with more Events than there is room for holds back no other's", async () => {
  await plane.api.apply(env.object('Namespace', 'hostile'));
  // With the clock stopped, only the first 100 are written.
  const recorder = startRecorder({ clock: manualClock() });
  for (let n = 0; n < 90 * 50; n++)
    recorder.record(service(`broken-${n % 90}`, 'hostile'), { ...PROBLEM, message: `${n}` });
  recorder.record(service('bystander'), PROBLEM);
  await counted('bystander', 1);
});
