import * as env from '@holdfast/envtest';
import { BROKEN, MUTE, serve, startPlane, startPods } from './services.ts';

env.useCleanUp();

// HAProxy 2.6 cannot note such failures.
const onNewer = env.haproxyAtLeast('2.9') ? test : test.skip;

/** The first `near` of the pods are in the proxy's zone. */
async function serveZoned(count, near, options = {}) {
  const plane = await startPlane();
  await plane.plane.apply(() => {
    plane.plane.setFacts({ readyProxies: 1, zone: 'here' });
    return [];
  });
  const pods = await startPods(count);
  const zones = [['here', pods.slice(0, near).map(({ address }) => address)]];
  const backend = { topology: { nodes: [], zones } };
  return { pods, ...(await serve(plane, 'zoned', pods, { backend, ...options })) };
}

onNewer.each([
  ['is mute', (pod) => void (pod.behaviour = MUTE), (pod) => void (pod.behaviour = {})],
  ['answers 500', (pod) => void (pod.behaviour = BROKEN), (pod) => void (pod.behaviour = {})],
  ['refuses connections', (pod) => pod.stop(), (pod) => pod.start()],
])("while a zone's only pod %s, the distant ones get its traffic", async (fault, harm, heal) => {
  const request = fault === 'is mute' ? { timeout: 500 } : {};
  const { pods, traffic, untilOut } = await serveZoned(3, 1, { request });
  const answering = async () => [...new Set(await traffic.next(20))].sort();
  expect(await answering()).toEqual(['pod0']);

  await harm(pods[0]);
  await untilOut(1);
  await env.eventually(async () => expect(await answering()).toEqual(['pod1', 'pod2']));

  await heal(pods[0]);
  await untilOut(0);
  await env.eventually(async () => expect(await answering()).toEqual(['pod0']));
});

test("two bad pods of a zone's three are both ejected, since the Service has more", async () => {
  const { pods, traffic, untilOut } = await serveZoned(6, 3);
  pods[0].behaviour = pods[1].behaviour = BROKEN;
  await untilOut(2);
  await env.eventually(async () => expect(await traffic.next(40)).not.toContain(500));
});

test('a distant pod that fails its sessions is ejected', async () => {
  const policies = { sessionPersistence: { carrier: 'cookie', name: 'visit' } };
  const { pods, traffic, untilOut } = await serveZoned(3, 1, { route: { policies } });
  pods[2].behaviour = BROKEN;
  await untilOut(1);
  await env.eventually(async () => expect(await traffic.next(40)).not.toContain(500));
});
