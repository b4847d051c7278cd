// The script of the chart's uninstall hook, run on what a real manager leaves behind.
import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { Child } from '../../src/child.ts';
import * as env from '../../src/index.ts';
import { startProvisioning } from './fixture.ts';

env.useCleanUp();

const FOREIGN_PARENT = {
  parentRef: { name: 'theirs' },
  controllerName: 'example.test/other',
  conditions: [
    {
      type: 'Accepted',
      status: 'True',
      reason: 'Accepted',
      message: '',
      lastTransitionTime: '2020-01-01T00:00:00Z',
    },
  ],
};

function gatewayOf(name, gatewayClassName) {
  const plain = env.gateway(name);
  return { ...plain, spec: { ...(plain.spec as object), gatewayClassName } };
}

async function runHook({ port, ca, token }) {
  const directory = env.scratchDirectory('hook');
  writeFileSync(`${directory}/ca.crt`, ca);
  writeFileSync(`${directory}/token`, token);
  const script = env.inRepository('charts/holdfast/files/remove-fleets.js');
  const kinds = readFileSync(
    env.inRepository('charts/holdfast/files/generated/kinds.yaml'),
    'utf8',
  );
  const hook = new Child('hook', [process.execPath, script], {
    env: {
      API_SERVER: `https://127.0.0.1:${port}`,
      TOKEN_FILE: `${directory}/token`,
      NODE_EXTRA_CA_CERTS: `${directory}/ca.crt`,
      INSTANCE: 'holdfast',
      NAMESPACE: env.NAMESPACE,
      NAMESPACES: '',
      GATEWAY_CONTROLLER: 'holdfast.dev/gateway-controller',
      GATEWAY_CLASS: 'holdfast',
      INGRESS_CLASS: 'holdfast',
      ADOPTED_CLASS: 'nginx',
      SHARED_STATUSES: JSON.stringify(parse(kinds).sharedStatuses),
    },
  });
  expect({ exit: await hook.exited, output: hook.lines }).toMatchObject({ exit: 0 });
}

test('an uninstall leaves no finalizer, no fleet of a deleted class, and no status that is untrue', async () => {
  const { api, access, manager, madeFor, runPod } = await startProvisioning();
  const site = (name, className) =>
    env.ingress(name, { host: 'shop.test', service: 'web' }, { className });
  await api.apply(env.ingressClass('users'));
  await api.apply(site('named', 'holdfast'), site('users', 'users'));
  await api.apply(env.gatewayClass('users'), env.gateway('edge'), gatewayOf('own', 'users'));
  await api.apply(env.httpRoute('shop', { gateway: 'edge', service: 'web' }));
  for (const owner of ['holdfast', 'users', 'edge', 'own']) {
    const loadBalancer = { ingress: [{ ip: '192.0.2.1' }] };
    await api.patchStatus(await madeFor(owner, 'Service'), { loadBalancer });
  }
  await runPod('edge');
  const statusOf = async (ref) => (await api.get(ref)).status;
  const programmed = ({ conditions }) =>
    conditions.find(({ type }) => type === 'Programmed').status;
  await env.eventually(async () => {
    expect(programmed((await statusOf('Gateway/edge')).listeners[0])).toBe('True');
    expect((await statusOf('Gateway/own')).addresses).toHaveLength(1);
    expect((await statusOf('HTTPRoute/shop')).parents).toHaveLength(1);
    for (const name of ['named', 'users'])
      expect((await statusOf(`Ingress/${name}`)).loadBalancer.ingress).toHaveLength(1);
    for (const { metadata } of await api.list('GatewayClass'))
      expect(metadata.finalizers).toHaveLength(1);
  });

  await api.delete('IngressClass/holdfast', 'GatewayClass/holdfast');
  await manager.stop();
  const { parents } = await statusOf('HTTPRoute/shop');
  await api.patchStatus('HTTPRoute/shop', { parents: [...parents, FOREIGN_PARENT] });
  const annotations = { 'kubernetes.io/ingress.class': 'nginx' };
  await api.patch('Ingress/named', { metadata: { annotations } });
  await runHook(access);

  const classes = await api.list('GatewayClass');
  expect(classes.map(({ metadata }) => [metadata.name, metadata.finalizers])).toEqual([
    ['users', undefined],
  ]);
  for (const kind of ['Service', 'Deployment', 'PodDisruptionBudget', 'Secret']) {
    const left = await api.list(kind, undefined, { labelSelector: 'holdfast.dev/fleet' });
    const fleets = left.map(({ metadata }) => metadata.annotations['holdfast.dev/fleet-id']);
    expect(fleets.sort()).toEqual(['gateway/default/own', 'ingress/users']);
  }
  await expect(api.get('ConfigMap/holdfast/holdfast-classes')).rejects.toThrow('NotFound');

  const [removed, unmanaged] = [await statusOf('Gateway/edge'), await statusOf('Gateway/own')];
  expect([removed, ...removed.listeners].map(programmed)).toEqual(['False', 'False']);
  expect(removed.addresses).toBeUndefined();
  expect([unmanaged, ...unmanaged.listeners].map(programmed)).toEqual(['Unknown', 'Unknown']);
  expect(unmanaged.addresses).toHaveLength(1);
  expect((await statusOf('HTTPRoute/shop')).parents).toMatchObject([FOREIGN_PARENT]);
  expect((await statusOf('Ingress/named')).loadBalancer).toEqual({});
  expect((await statusOf('Ingress/users')).loadBalancer.ingress).toHaveLength(1);
});
