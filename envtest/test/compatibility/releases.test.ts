import { readFileSync } from 'node:fs';
import { FEATURE_NAMES, missingFeatures } from '@holdfast/config';
import * as env from '../../src/index.ts';
import { inSync } from '../manager/fixture.ts';
import { ADOPT, createSite, GATEWAY_FLEET, GATEWAY_PORTS, INGRESS_FLEET, site } from './site.ts';

env.useCleanUp();

let controlPlane, api, expectServed;
beforeAll(async () => {
  ({ api } = controlPlane = await env.startControlPlane());
  await env.installGatewayApi(api, {
    channel: 'experimental',
    kinds: ['GatewayClass', 'Gateway', 'HTTPRoute', 'TCPRoute'],
  });
  await env.installHoldfastCrds(api);
  await api.apply(env.ingressClass(), env.gatewayClass());
  expectServed = await createSite(api);
});

function startManager(program, [ingresses, edge]: env.Proxy[], args = ADOPT) {
  const proxies = ingresses && { [INGRESS_FLEET]: ingresses, [GATEWAY_FLEET]: edge };
  return env.startManager({ kubeconfig: controlPlane.kubeconfig(), program, proxies, args });
}

/** The features of release 0.1 that none of these proxies has been sent. */
function unusedFeatures(proxies: env.Proxy[]) {
  const saved = proxies.map(({ stateDir }) => readFileSync(`${stateDir}/config.state`, 'utf8'));
  return FEATURE_NAMES.filter((name) => !missingFeatures().includes(name)).filter(
    (name) => !saved.join().includes(`"${name.split('.').at(-1)}":`),
  );
}

for (const { version, inHistory, program: released } of env.releases()) {
  const suite = inHistory ? describe : describe.skip;
  const unless = inHistory ? '' : ' (skipped: this clone does not have its commit)';
  const today = undefined;

  suite.each([
    [`an upgrade from ${version}${unless}`, released, today],
    [`a rollback to ${version}${unless}`, today, released],
  ])('%s', (_, before, after) => {
    test('managers, then proxies: every route is served at each step', async () => {
      let proxies = await Promise.all([
        env.startProxy({ program: before }),
        env.startProxy({ program: before, ports: GATEWAY_PORTS }),
      ]);
      const first = await startManager(before, proxies);
      await expectServed(proxies);
      expect(unusedFeatures(proxies)).toEqual([]);

      const traffic = env.startTraffic(proxies[0].target('plain.test'));
      const second = await startManager(after, proxies);
      await second.until('/readyz');
      expect(await first.stop()).toBe(0);
      await api.apply(site('late'));
      // The command line is the last thing that people upgrade.
      const cluster = `--kubeconfig=${controlPlane.kubeconfig()}`;
      const wait = ['wait', 'ingress/late', cluster, `--manager=127.0.0.1:${second.healthPort}`];
      expect(await env.runHoldfast(wait, {}, before)).toMatchObject({ code: 0 });
      expect((await proxies[0].request('late.test')).backend).toBe('web');
      await api.delete('Ingress/late');
      await proxies[0].serves('late.test', 404);
      await inSync(second, GATEWAY_FLEET);
      await expectServed(proxies);
      expect(await second.stop()).toBe(0);

      // With no manager, all comes from the state directory. One agent finds the last one's
      // HAProxy still running, and the other starts its own.
      await proxies[0].kill();
      await proxies[1].stop();
      proxies = await Promise.all(proxies.map((one) => env.replaceProxy(one, { program: after })));
      await expectServed(proxies);
      expect((await traffic.stop()).failures).toEqual([]);
    });

    test('the CA Secret, a FleetConfig and an UpgradePlan open as they were stored', async () => {
      const fleetConfig = env.object('FleetConfig', 'holdfast/kept', { spec: { replicas: 3 } });
      const plan = env.object('UpgradePlan', 'kept', { spec: { version: '1' } });
      const reference = { apiGroup: 'holdfast.dev', kind: 'FleetConfig', scope: 'Namespace' };
      const parameters = { ...reference, ...fleetConfig.metadata };
      await api.apply(fleetConfig, plan);
      await api.patch('IngressClass/holdfast', { spec: { parameters } });
      env.onCleanUp(() => api.patch('IngressClass/holdfast', { spec: { parameters: null } }));

      const stored = async (kind) =>
        (await api.list(kind, env.NAMESPACE)).map(({ metadata: { uid }, data }) => ({ uid, data }));
      const provision = async (program, replicas) => {
        await api.patch(fleetConfig, { spec: { replicas } });
        const { metadata } = await api.patch(plan, { spec: { postCompleteDelay: `${replicas}s` } });
        const manager = await startManager(program, [], ['--proxy-image=example.test/holdfast:1']);
        await env.eventually(async () => {
          expect(await api.list('Deployment', env.NAMESPACE)).toMatchObject([
            { spec: { replicas } },
          ]);
          expect(await stored('Service')).toHaveLength(1);
          expect((await api.get(plan)).status.conditions).toContainEqual(
            expect.objectContaining({
              type: 'Validated',
              status: 'True',
              observedGeneration: metadata.generation,
            }),
          );
        });
        await manager.stop();
        return { secrets: await stored('Secret'), services: await stored('Service') };
      };

      const first = await provision(before, 4);
      expect(first.secrets).toHaveLength(2);
      expect(await provision(after, 5)).toEqual(first);
    });
  });
}
