import * as env from '@holdfast/envtest';
import { BROKEN, serve, startPlane, startPods } from './services.ts';

env.useCleanUp();

// HAProxy 2.6 cannot note such failures.
const onNewer = env.haproxyAtLeast('2.9') ? test : test.skip;

onNewer.each([
  ['answers 500', (pod) => void (pod.behaviour = BROKEN), (pod) => void (pod.behaviour = {})],
  ['refuses connections', (pod) => pod.stop(), (pod) => pod.start()],
])("while a zone's only pod %s, the distant ones get its traffic", async (_, harm, heal) => {
  const plane = await startPlane();
  await plane.plane.apply(() => {
    plane.plane.setFacts({ readyProxies: 1, zone: 'here' });
    return [];
  });
  const pods = await startPods(3);
  const topology = { nodes: [], zones: [['here', [pods[0].address]]] };
  const { traffic, untilOut } = await serve(plane, 'zoned', pods, { backend: { topology } });
  const answering = async () => [...new Set(await traffic.next(20))].sort();
  expect(await answering()).toEqual(['pod0']);

  await harm(pods[0]);
  await untilOut(1);
  await env.eventually(async () => expect(await answering()).toEqual(['pod1', 'pod2']));

  await heal(pods[0]);
  await untilOut(0);
  await env.eventually(async () => expect(await answering()).toEqual(['pod0']));
});
