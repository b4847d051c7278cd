import * as env from '../src/index.ts';

env.useCleanUp();

const parameters = { apiGroup: 'holdfast.dev', kind: 'FleetConfig', name: 'edge' };
const config = env.object('FleetConfig', 'holdfast/edge', { spec: { mergeSlashes: false } });

test('a FleetConfig takes effect, and outlives its deletion and a new leader', async () => {
  const { api, proxy, manager, startManager } = await env.startStack();
  const forwards = (path) =>
    env.eventually(async () => (await proxy.request('shop.test/a//b')).echo?.path === path);
  await api.apply(
    env.serviceFor('web', await env.startBackend('web')),
    env.ingress('shop', { host: 'shop.test', service: 'web' }),
  );
  await forwards('/a/b');
  const traffic = env.startTraffic(proxy.target('shop.test'));

  // The CRD arrives after the manager has started.
  await env.installHoldfastCrds(api);
  await api.apply(config);
  await api.patch('IngressClass/holdfast', {
    spec: { parameters: { ...parameters, scope: 'Namespace', namespace: 'holdfast' } },
  });
  await forwards('/a//b');

  await api.delete(config);
  await env.eventually(async () =>
    (await api.events('holdfast')).some((event) =>
      event.includes('"holdfast/edge" does not exist'),
    ),
  );
  await api.apply(env.ingress('late', { host: 'late.test', service: 'web' }));
  await proxy.serves('late.test', 'web');
  await forwards('/a//b');

  await manager.stop();
  await (await startManager()).until('/leaderz');
  await env.consistently(
    async () => (await proxy.request('shop.test/a//b')).echo?.path === '/a//b',
  );

  await api.patch('IngressClass/holdfast', { spec: { parameters: null } });
  await forwards('/a/b');
  expect((await traffic.stop()).failures).toEqual([]);
});
