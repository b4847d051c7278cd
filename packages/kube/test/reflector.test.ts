import * as env from '@holdfast/envtest';
import { Reflector, type KubeObject, type ReflectorOptions } from '../src/index.ts';
import { clientFor, CONFIG_MAPS, inBackground, manualClock } from './fixtures.ts';

env.useCleanUp();

let plane: env.ControlPlane;
let link: env.Link;
let namespace: string;
let namespaces = 0;
beforeAll(async () => void (plane = await env.startControlPlane()));
beforeEach(async () => {
  link = await env.startLink(plane);
  namespace = await newNamespace();
});

async function newNamespace() {
  const name = `space-${namespaces++}`;
  await plane.api.apply(env.object('Namespace', name));
  return name;
}

const add = (name: string, where = namespace) =>
  plane.api.apply(env.object('ConfigMap', `${where}/${name}`));
const remove = (name: string) => plane.api.delete(`ConfigMap/${namespace}/${name}`);
const isWatch = ({ watch }: env.SeenRequest) => watch;
const lists = () => link.requests.filter((request) => !request.watch);
const watching = (count = 1) => env.eventually(() => link.watches.length === count);

function reflect(options: Partial<ReflectorOptions<KubeObject>> = {}, clientOptions = {}) {
  let names = new Set<string>();
  const replaced: number[] = [];
  const reflector = new Reflector(clientFor(link.kubeconfig(), clientOptions), {
    resource: CONFIG_MAPS,
    namespaces: [namespace],
    mode: 'watch',
    pollIntervalMs: 100,
    sink: {
      replace(objects) {
        names = new Set(objects.map(({ metadata }) => metadata.name));
        replaced.push(objects.length);
      },
      set: ({ metadata }) => names.add(metadata.name),
      remove: ({ metadata }) => names.delete(metadata.name),
    },
    ...options,
  });
  const holds = (...expected: string[]) =>
    env.eventually(() => expect([...names].sort()).toEqual(expected));
  const has = (name: string) => names.has(name);
  return { reflector, replaced, holds, has, ...inBackground((signal) => reflector.run(signal)) };
}

test('lists several namespaces as one, then follows each', async () => {
  const [other, ignored] = [await newNamespace(), await newNamespace()];
  await Promise.all([add('a'), add('b', other), add('c', ignored)]);
  const { holds, replaced, stop } = reflect({ namespaces: [namespace, other] });
  await holds('a', 'b');
  await Promise.all([remove('a'), add('d', other), add('e', ignored)]);
  await holds('b', 'd');
  expect(replaced).toEqual([2]);
  expect(await stop()).toBeUndefined();
  await watching(0);
});

test('hands over nothing until the last page has come', async () => {
  await Promise.all(Array.from({ length: 501 }, (_, index) => add(`map-${index}`)));
  const undo = link.answer(500, ({ query }) => query.has('continue'));
  const { reflector, replaced } = reflect();
  await env.eventually(() => lists().length >= 4);
  expect(replaced).toEqual([]);
  expect(reflector.status).toMatchObject({ synced: false, failure: expect.anything() });
  undo();
  await env.eventually(() => expect(replaced).toEqual([501]));
});

test('stays synced but stale through an outage, and resumes without a list', async () => {
  await add('a');
  const { reflector, holds, replaced } = reflect();
  await watching();
  await link.refuse();
  await env.eventually(() => reflector.status.failure?.error.errorClass === 'network');
  await Promise.all([remove('a'), add('b')]);
  expect(reflector.status.synced).toBe(true);
  await link.heal();
  await holds('b');
  expect(replaced).toEqual([1]);
  expect(reflector.status.failure).toBeUndefined();
});

test('notices a silent connection within 20 seconds', async () => {
  const clock = manualClock();
  const { reflector, holds } = reflect({}, { clock });
  await add('a');
  await holds('a');
  await watching();
  link.drop();
  await link.heal();
  await add('b');
  clock.advance(19_999);
  await env.eventually(() => reflector.status.failure?.error.errorClass === 'network');
  clock.advance(1000);
  await holds('a', 'b');
  expect(lists()).toHaveLength(1);
});

test.each([
  ['few objects, by a list', 1, 2],
  ['many objects, by a watch', 501, 1],
])('catches up on %s, and takes no silence for the end', async (_, objects, listings) => {
  await Promise.all(Array.from({ length: objects }, (_, index) => add(`map-${index}`)));
  const { reflector, replaced, has } = reflect();
  await watching();
  const undo = link.stall();
  await add('late');
  let hadLate: boolean | undefined;
  const catchingUp = reflector.catchUp().then(() => (hadLate = has('late')));
  await env.consistently(() => hadLate === undefined, 1500);
  undo();
  await catchingUp;
  expect(hadLate).toBe(true);
  expect(replaced).toHaveLength(listings);
});

test('a watch that ends on time is no failure, and its bookmark moves the next one on', async () => {
  const failures: unknown[] = [];
  reflect({ watchSeconds: 4, onStatus: ({ failure }) => failure && failures.push(failure) });
  await watching();
  await add('unrelated', 'default');
  const versions = () => link.requests.filter(isWatch).map((r) => r.query.get('resourceVersion'));
  await env.eventually(() => new Set(versions()).size > 1);
  expect(failures).toEqual([]);
  expect(lists()).toHaveLength(1);
});

test('backs off when every watch is closed at once', async () => {
  reflect();
  for (let closed = 0; closed < 4; closed++) {
    await env.eventually(() => link.requests.filter(isWatch).length > closed);
    await watching();
    link.closeWatches();
  }
  const [, , third, fourth] = link.requests.filter(isWatch);
  expect(fourth!.time - third!.time).toBeGreaterThanOrEqual(400);
  expect(lists()).toHaveLength(1);
});

test('poll mode never watches, and keeps what it has while lists fail', async () => {
  const { reflector, holds } = reflect({ mode: 'poll' });
  await add('a');
  await holds('a');
  link.answer(404);
  await env.eventually(() => reflector.status.failure !== undefined);
  await holds('a');
  await link.heal();
  await remove('a');
  await holds();
  expect(link.requests.filter(isWatch)).toEqual([]);
});

test('auto mode polls while watches keep dropping, and then watches again', async () => {
  const undo = link.reset(isWatch);
  const { reflector, holds, replaced } = reflect({ mode: 'auto', watchSeconds: 1 });
  await env.eventually(() => reflector.status.mode === 'poll');
  await add('a');
  await holds('a');
  undo();
  await env.eventually(() => reflector.status.mode === 'watch');
  const listed = replaced.length;
  await add('b');
  await holds('a', 'b');
  expect(replaced).toHaveLength(listed);
});

test('auto mode does not take an outage for a reason to poll', async () => {
  const { reflector } = reflect({ mode: 'auto' });
  await watching();
  link.answer(503);
  link.closeWatches();
  await env.eventually(() => lists().length === 2 && link.requests.at(-1)!.watch);
  expect(reflector.status.mode).toBe('watch');
});

test("ends with its sink's error", async () => {
  const fail = () => {
    throw new Error('a bug');
  };
  const { ended } = reflect({ sink: { replace: () => undefined, set: fail, remove: fail } });
  await watching();
  await add('a');
  expect(await ended).toEqual(new Error('a bug'));
});

test('lists again when a restarted API server no longer has its version', async () => {
  await add('a');
  const { holds, replaced } = reflect();
  await watching();
  await link.refuse();
  await Promise.all([remove('a'), add('b')]);
  await plane.restart();
  await link.heal();
  await holds('b');
  expect(replaced).toEqual([1, 1]);
});
