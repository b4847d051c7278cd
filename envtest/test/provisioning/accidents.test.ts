import { X509Certificate } from 'node:crypto';
import * as env from '../../src/index.ts';
import { IMAGE, startProvisioning } from './fixture.ts';

env.useCleanUp();

const KINDS = ['Service', 'Deployment', 'PodDisruptionBudget', 'Secret'];
let api, link, manager, madeFor, runPod;

beforeAll(async () => {
  ({ api, link, manager, madeFor, runPod } = await startProvisioning('--no-leader-elect'));
  await api.apply(env.serviceFor('web', await env.startBackend('web')));
  await api.apply(env.object('ServiceAccount', 'default'));
});

const fleetOf = (owner) => Promise.all(KINDS.map((kind) => madeFor(owner, kind)));
const uids = (objects) => objects.map(({ metadata }) => metadata.uid);
const gone = (objects) =>
  env.eventually(async () => {
    for (const object of objects) await expect(api.get(object)).rejects.toThrow('NotFound');
  });

function configured(name, spec) {
  const plain = env.gateway(name);
  const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name };
  const gateway = {
    ...plain,
    spec: { ...(plain.spec as object), infrastructure: { parametersRef } },
  };
  return [env.object('FleetConfig', name, { spec }), gateway];
}

async function restart() {
  await manager.kill();
  await manager.restart();
  await manager.until('/leaderz');
}

const programmed = (name, expected) =>
  env.eventually(async () => {
    const { conditions } = (await api.get(`Gateway/${name}`)).status;
    expect(conditions.find(({ type }) => type === 'Programmed')).toMatchObject(expected);
  });

async function addPod(owner, name, status) {
  const { spec } = await madeFor(owner, 'Deployment');
  const pod = env.object('Pod', name, spec.template);
  await api.apply(pod);
  await api.patchStatus(pod, status);
  return pod;
}

const ready = (status) => ({ conditions: [{ type: 'Ready', status }] });

test('the fleets of deleted classes keep their objects and pods, until nothing refers to them', async () => {
  const site = (name) => env.ingress(name, { host: `${name}.test`, service: 'web' });
  await api.apply(env.gateway('edge'), site('shop'));
  const { agent } = await runPod('holdfast');
  await agent.serves('shop.test', 'web');
  const before = [...(await fleetOf('holdfast')), ...(await fleetOf('edge'))];
  const ownersAre = (...refs) =>
    env.eventually(async () => {
      const wanted = uids(await Promise.all(refs.map((ref) => api.get(ref))));
      for (const { metadata } of await fleetOf('holdfast'))
        expect(metadata.ownerReferences.map(({ uid }) => uid).sort()).toEqual(wanted.sort());
    });
  // The garbage collector spares what has an owner left.
  const saved = 'ConfigMap/holdfast/holdfast-classes';
  const deleteClasses = async () => {
    await api.delete('IngressClass/holdfast', 'GatewayClass/holdfast');
    await api.patch('GatewayClass/holdfast', { metadata: { finalizers: null } });
  };
  await ownersAre('IngressClass/holdfast', saved);
  await deleteClasses();
  await ownersAre(saved);

  // A manager that cannot read what was saved must not take that for nothing.
  const undo = link.answer(500, /configmaps/);
  await restart();
  await env.consistently(async () =>
    expect(uids(await fleetOf('edge'))).toEqual(uids(before.slice(4))),
  );
  undo();
  await api.apply(site('blog'));
  await agent.serves('blog.test', 'web');

  // The pod's mount is never refreshed, so it must be reached with the certificate that it has.
  await api.apply(env.ingressClass(), env.gatewayClass());
  await ownersAre('IngressClass/holdfast', saved);
  await api.apply(site('news'));
  await agent.serves('news.test', 'web');
  const after = [...(await fleetOf('holdfast')), ...(await fleetOf('edge'))];
  expect(uids(after)).toEqual(uids(before));
  expect(after[3].data).toEqual(before[3].data);
  expect(after[1].spec).toEqual(before[1].spec);

  await deleteClasses();
  await api.delete('Gateway/edge', ['shop', 'blog', 'news'].map(site));
  await gone(before);
  await env.eventually(async () => (await api.get(saved)).data['classes.json'] === '[]');
});

for (const { version, inHistory, program } of env.releases()) {
  const name = `a fleet made by ${version} gains its second owner, and nothing else changes`;
  (inHistory ? test : test.skip)(name, async () => {
    await manager.stop();
    const args = ['--no-leader-elect', '--proxy-image', IMAGE];
    const old = await env.startManager({ kubeconfig: link.kubeconfig(), args, program });
    await api.apply(env.ingressClass('released'));
    const before = await fleetOf('released');
    await old.stop();
    await restart();

    await env.eventually(async () => {
      for (const { metadata } of await fleetOf('released'))
        expect(metadata.ownerReferences.map(({ kind }) => kind)).toContain('ConfigMap');
    });
    const after = await fleetOf('released');
    expect(uids(after)).toEqual(uids(before));
    expect(after[0].spec).toEqual(before[0].spec);
    expect(after[3].data).toEqual(before[3].data);
  });
}

describe('with a GatewayClass', () => {
  beforeAll(() => api.apply(env.gatewayClass()));

  test('a NodePort fleet publishes only the nodes of its Ready pods', async () => {
    await api.apply(configured('nodes', { service: { type: 'NodePort' } }));
    await addPod('nodes', 'failed', { phase: 'Failed', hostIP: '192.0.2.1' });
    await addPod('nodes', 'pending', { phase: 'Pending', hostIP: '192.0.2.2' });
    await addPod('nodes', 'unready', { phase: 'Running', hostIP: '192.0.2.3', ...ready('False') });
    await addPod('nodes', 'ready', { phase: 'Running', hostIP: '192.0.2.4', ...ready('True') });
    const addresses = await env.eventually(async () => {
      const values = (await api.get('Gateway/nodes')).status.addresses.map(({ value }) => value);
      return values.includes('192.0.2.4') && values;
    });
    expect(addresses).toEqual(['192.0.2.4']);
  });

  test("pods that cannot be created are reported with the Deployment's reason, until they can", async () => {
    await api.apply(env.gateway('quota'));
    await programmed('quota', { reason: 'AddressNotAssigned' });
    await api.patchStatus(await madeFor('quota', 'Service'), {
      loadBalancer: { ingress: [{ ip: '192.0.2.9' }] },
    });
    const deployment = await madeFor('quota', 'Deployment');
    const message = 'pods "proxy" is forbidden: exceeded quota: small';
    await api.patchStatus(deployment, {
      conditions: [{ type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message }],
    });
    await programmed('quota', { reason: 'NoResources', message: expect.stringContaining(message) });
    await env.eventually(async () => expect(`${await api.events('quota')}`).toContain(message));

    await api.patchStatus(deployment, { conditions: null });
    await programmed('quota', { status: 'False', reason: 'Pending' });
  });

  test('a new leader withdraws Programmed from a Gateway that has lost all its pods', async () => {
    await api.apply(configured('bare', { service: { type: 'ClusterIP' } }));
    await runPod('bare');
    await programmed('bare', { status: 'True' });
    await manager.kill();
    const { spec } = await madeFor('bare', 'Deployment');
    const labelSelector = `holdfast.dev/fleet=${spec.template.metadata.labels['holdfast.dev/fleet']}`;
    await api.send('DELETE', `/api/v1/namespaces/default/pods?labelSelector=${labelSelector}`);
    await restart();
    await programmed('bare', { status: 'False', reason: 'Pending' });
  });

  const container = (status) => ({
    containerStatuses: [
      { name: 'proxy', image: 'x', imageID: '', ready: false, restartCount: 0, ...status },
    ],
  });
  const unschedulable = { type: 'PodScheduled', status: 'False', reason: 'Unschedulable' };
  test.each([
    [
      'unschedulable',
      { conditions: [{ ...unschedulable, message: 'no cpu' }] },
      /Unschedulable: no cpu/,
    ],
    [
      'unpullable',
      container({ state: { waiting: { reason: 'ImagePullBackOff' } } }),
      /ImagePullBackOff/,
    ],
    [
      'crashing',
      container({
        state: { waiting: { reason: 'CrashLoopBackOff' } },
        lastState: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
      }),
      /code 137 \(CrashLoopBackOff\): OOMKilled/,
    ],
  ])('a pod that is %s fails its Gateway, unless another is Ready', async (name, status, why) => {
    await api.apply(env.gateway(name));
    await addPod(name, name, status);
    await programmed(name, { reason: 'NoResources', message: expect.stringMatching(why) });
    await addPod(name, `${name}-well`, { phase: 'Running', ...ready('True') });
    await programmed(name, { reason: 'AddressNotAssigned' });
  });
});

test('an admin certificate is renewed while its FleetConfig is missing, or a kind is unknown', async () => {
  const { api, link, manager, madeFor } = await startProvisioning(
    '--no-leader-elect',
    '--admin-certificate-lifetime=10s',
  );
  const [config, gateway] = configured('lost', {});
  await api.apply(config, gateway);
  await madeFor('lost', 'Service');
  const certificate = async () =>
    new X509Certificate(Buffer.from((await madeFor('lost', 'Secret')).data['tls.crt'], 'base64'));
  const renewed = async () => {
    const { subject, serialNumber } = await certificate();
    await env.eventually(async () => (await certificate()).serialNumber !== serialNumber);
    expect((await certificate()).subject).toBe(subject);
  };

  await api.delete(config);
  await env.eventually(async () => expect(`${await api.events('lost')}`).toContain('InvalidParam'));
  await renewed();

  await manager.kill();
  link.answer(500, /\/gateways$/);
  await manager.restart();
  await renewed();
});
