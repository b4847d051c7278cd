// What a proxy learns from its pod: how many of its fleet are Ready, and where it runs.
import * as env from '../../src/index.ts';
import { tally } from '../gateway/edge.ts';
import { startProvisioning } from './fixture.ts';

env.useCleanUp();

let api, pods;
beforeAll(async () => {
  const cluster = await startProvisioning();
  api = cluster.api;
  const node = (name, zone) =>
    env.object('Node', name, { metadata: { labels: { 'topology.kubernetes.io/zone': zone } } });
  await api.apply(node('one', 'east'), node('two', 'west'), env.gateway('edge'));
  await api.apply(env.httpRoute('shop', { gateway: 'edge', host: 'shop.test', service: 'web' }));
  pods = [
    await cluster.runPod('edge', { nodeName: 'one' }),
    await cluster.runPod('edge', { nodeName: 'two' }),
  ];
});

test("each proxy follows a Service's trafficDistribution, and uses all endpoints if none is near", async () => {
  const slice = env.endpointSlice(
    'web',
    await Promise.all(['a', 'b', 'c'].map((name) => env.startBackend(name))),
  );
  const hint = (...places) => ({
    ...slice,
    endpoints: slice.endpoints.map((endpoint, index) => {
      const [zone, node] = places[index].split(' ');
      return {
        ...endpoint,
        hints: { forZones: [{ name: zone }], forNodes: node && [{ name: node }] },
      };
    }),
  });
  const used = async ({ agent }) =>
    Object.keys(await tally(12, async () => (await agent.request('shop.test')).backend))
      .sort()
      .join('');
  const use = (...expected) =>
    env.eventually(async () => expect(await Promise.all(pods.map(used))).toEqual(expected));

  await api.apply(
    env.service('web', { spec: { trafficDistribution: 'PreferClose' } }),
    hint('east', 'east', 'west'),
  );
  await use('ab', 'c');
  await api.apply(hint('east one', 'east three', 'north four'));
  await use('a', 'abc');
  await api.apply(env.service('web'));
  await use('abc', 'abc');
});

test('a rate limit is shared among the pods that are Ready', async () => {
  const rateLimits = [{ requests: 10, per: '24h', by: [{ header: 'x-key' }] }];
  const spec = { targetRefs: [{ kind: 'HTTPRoute', name: 'shop' }], rateLimits };
  await api.apply(env.object('RoutePolicy', 'shop', { spec }));
  const setReady = ({ pod }, status) =>
    api.patchStatus(pod, { conditions: [{ type: 'Ready', status }] });
  let key = 0;
  const refuses = (count) =>
    env.eventually(async () => {
      const headers = { 'x-key': key++ };
      const statuses = await tally(
        12,
        async () => (await pods[0].agent.request('shop.test', { headers })).status,
      );
      expect(statuses[429]).toBe(count);
    });
  for (const pod of pods) await setReady(pod, 'True');
  await refuses(7);
  await setReady(pods[1], 'False');
  await refuses(2);
});
