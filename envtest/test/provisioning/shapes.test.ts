// The objects that a FleetConfig's choices lead to.
import * as env from '../../src/index.ts';
import { startProvisioning } from './fixture.ts';

env.useCleanUp();
let api, link, manager, madeFor;

beforeAll(async () => {
  ({ api, link, manager, madeFor } = await startProvisioning());
});

/** An IngressClass of this name, with a trusted FleetConfig. */
function configure(name, spec) {
  const reference = { apiGroup: 'holdfast.dev', kind: 'FleetConfig', scope: 'Namespace' };
  const parameters = { ...reference, namespace: env.NAMESPACE, name };
  return api.apply(
    env.object('FleetConfig', `${env.NAMESPACE}/${name}`, { spec }),
    env.object('IngressClass', name, { spec: { ...env.ingressClass().spec, parameters } }),
  );
}

const becomes = (name, kind, spec) =>
  env.eventually(async () => expect((await madeFor(name, kind)).spec).toMatchObject(spec));
const isGone = (object) =>
  env.eventually(() => expect(api.get(object)).rejects.toMatchObject({ status: 404 }));
const told = (name, text) =>
  env.eventually(async () => expect((await api.events(name)).join('\n')).toMatch(text));
const portsOf = async (name) =>
  (await madeFor(name, 'Service')).spec.ports.map(
    ({ name, port, targetPort }) => `${name} ${port}>${targetPort}`,
  );
const fleetsOf = (platform) => env.platformValues(platform).map((one) => one.ingressClass.fleet);

test("the AWS guide's Service leads port 443 to plain HTTP, and its pods outlast the balancer", async () => {
  const [fleet] = fleetsOf('aws');
  await configure('aws', fleet);
  expect(await portsOf('aws')).toEqual(['http 80>80', 'https 443>80']);
  expect((await madeFor('aws', 'Service')).metadata.annotations).toMatchObject(
    fleet.service.annotations,
  );
  const { spec } = (await madeFor('aws', 'Deployment')).spec.template;
  expect(spec.containers[0].lifecycle.preStop.sleep.seconds).toBe(115);
  expect(spec.containers[0].args).toContain('--shutdown-delay=5s');
  expect(spec.terminationGracePeriodSeconds).toBe(155);
});

test.each([0, 1])("the GKE and AKS guide's values %d give an autoscaled fleet", async (index) => {
  const [name, fleet] = [`cloud-${index}`, fleetsOf('gke-and-aks')[index]];
  await configure(name, fleet);
  const { annotations, ...service } = fleet.service;
  await becomes(name, 'Service', service);
  await becomes(name, 'Deployment', { replicas: 2, minReadySeconds: 30 });
  await becomes(name, 'HorizontalPodAutoscaler', {
    scaleTargetRef: { kind: 'Deployment', name: (await madeFor(name, 'Deployment')).metadata.name },
    minReplicas: 2,
    maxReplicas: 10,
  });
});

test('with host ports, Kubernetes waits for a drain before it gives a rollout up', async () => {
  await configure('draining', { hostPorts: true, rollout: { drainTimeout: '15m' } });
  const { progressDeadlineSeconds, template } = (await madeFor('draining', 'Deployment')).spec;
  expect(template.spec.terminationGracePeriodSeconds).toBeGreaterThan(900);
  expect(progressDeadlineSeconds - 600).toBe(template.spec.terminationGracePeriodSeconds);
});

test('no pod names a user or a group, and any can read its credentials', async () => {
  await configure('openshift', fleetsOf('openshift')[0]);
  const { spec } = (await madeFor('openshift', 'Deployment')).spec.template;
  expect(JSON.stringify(spec)).not.toMatch(/runAsUser|runAsGroup|fsGroup/);
  expect(spec.securityContext.runAsNonRoot).toBe(true);
  expect(spec.volumes.find(({ secret }) => secret).secret.defaultMode).toBe(0o444);
});

test('threads, labels and gates reach the pods, but no label takes them from their fleet', async () => {
  await configure('pods', {
    threads: 3,
    podLabels: { tier: 'edge', 'holdfast.dev/fleet': 'another' },
    rollout: { readinessGates: ['example.test/registered'], minReadySeconds: 900 },
    service: { ipFamilyPolicy: 'PreferDualStack' },
  });
  const { metadata, spec } = await madeFor('pods', 'Deployment');
  expect(spec.template).toMatchObject({
    metadata: { labels: { tier: 'edge', 'holdfast.dev/fleet': metadata.name } },
    spec: { readinessGates: [{ conditionType: 'example.test/registered' }] },
  });
  expect(spec.template.spec.containers[0].args).toContain('--threads=3');
  await becomes('pods', 'Service', { ipFamilyPolicy: 'PreferDualStack' });
});

test('a port that leads to no listener is left out and reported', async () => {
  const ports = [
    { port: 8443, targetPort: 443, name: 'https' },
    { port: 9000, targetPort: 9901 },
  ];
  await configure('stray', { service: { ports } });
  expect(await portsOf('stray')).toEqual(['http 80>80', 'tcp-443 443>443', 'https 8443>443']);
  await told('stray', /PortIgnored.*9000 to 9901/);
});

test("HTTP/3's UDP ports follow the TCP ports that lead to HTTPS", async () => {
  const ports = [
    { port: 443, targetPort: 80 },
    { port: 8443, targetPort: 443, name: 'tls' },
  ];
  await configure('quic', { http3: { enabled: true }, service: { ports } });
  expect(await portsOf('quic')).toEqual([
    'http 80>80',
    'https 443>80',
    'tls 8443>443',
    'udp-8443 8443>443',
  ]);
});

test('TCP and UDP services get ports on the Service and the nodes, and are recorded', async () => {
  const [ssh, smtp] = env.guideValues('expose-tcp-and-udp').map((one) => one.ingressClass.fleet);
  await configure('streams', { ...ssh, hostPorts: true });
  expect(await portsOf('streams')).toEqual([
    'tcp-22 22>22',
    'http 80>80',
    'https 443>443',
    'udp-53 53>53',
  ]);
  const { metadata, spec } = await madeFor('streams', 'Deployment');
  expect(spec.template.spec.containers[0].ports).toContainEqual({
    containerPort: 53,
    hostPort: 53,
    protocol: 'UDP',
  });
  expect(JSON.parse(metadata.annotations['holdfast.dev/streams'])).toMatchObject(ssh);

  await configure('streams', smtp);
  await env.eventually(async () =>
    expect(await portsOf('streams')).toEqual(['tcp-25 25>25', 'http 80>80', 'https 443>443']),
  );
});

test("a Service keeps release 0.1's port names until the FleetConfig lists those ports", async () => {
  await configure('old', {});
  const service = await madeFor('old', 'Service');
  const ports = service.spec.ports.map((one) => ({ ...one, name: `tcp-${one.port}` }));
  await api.patch(service, { spec: { ports } });
  await configure('old', { service: { ports: [{ port: 443 }] } });
  await env.eventually(async () =>
    expect(await portsOf('old')).toEqual(['tcp-80 80>80', 'https 443>443']),
  );
});

test("an autoscaler's count is left alone, and the autoscaler goes when it is not wanted", async () => {
  const resources = { requests: { memory: '1Gi' } };
  await configure('scaled', { autoscaling: { minReplicas: 3, maxReplicas: 9 }, resources });
  await becomes('scaled', 'Deployment', {
    replicas: 3,
    template: { spec: { containers: [{ resources: { requests: { cpu: '100m' } } }] } },
  });
  await api.patch(await madeFor('scaled', 'Deployment'), { spec: { replicas: 7 } });
  await configure('scaled', { autoscaling: { minReplicas: 3, maxReplicas: 8 } });
  await becomes('scaled', 'HorizontalPodAutoscaler', { maxReplicas: 8 });
  expect((await madeFor('scaled', 'Deployment')).spec.replicas).toBe(7);

  const autoscaler = await madeFor('scaled', 'HorizontalPodAutoscaler');
  await configure('scaled', { replicas: 4 });
  await isGone(autoscaler);
  await becomes('scaled', 'Deployment', { replicas: 4 });
});

test('a Deployment serves on until the DaemonSet that replaces it has as many pods', async () => {
  await configure('metal', {});
  await becomes('metal', 'Deployment', { replicas: 2 });
  const [deployment, budget] = [
    await madeFor('metal', 'Deployment'),
    await madeFor('metal', 'PodDisruptionBudget'),
  ];
  await api.patchStatus(deployment, { replicas: 2, readyReplicas: 2, availableReplicas: 2 });

  await configure('metal', fleetsOf('bare-metal')[0]);
  const daemonSet = await madeFor('metal', 'DaemonSet');
  expect(daemonSet.spec.updateStrategy.rollingUpdate).toEqual({ maxSurge: 0, maxUnavailable: 1 });
  const { ports } = daemonSet.spec.template.spec.containers[0];
  expect(ports.flatMap(({ hostPort }) => hostPort ?? [])).toEqual([80, 443]);
  await isGone(budget);

  const report = (desiredNumberScheduled, numberAvailable) =>
    api.patchStatus(daemonSet, { observedGeneration: 1, desiredNumberScheduled, numberAvailable });
  await report(0, 0);
  await told('metal', /ProxiesUnavailable.*DaemonSet \S+ fits no node/);
  await report(3, 1);
  await env.consistently(() => api.get(deployment));
  await report(3, 2);
  await isGone(deployment);
});

test('a manager that may not list DaemonSets runs the other fleets, and says so of this one', async () => {
  link.answer(403, /\/(daemonsets|horizontalpodautoscalers)/);
  await manager.stop();
  await configure('usual', {});
  await configure('forbidden', { workload: 'DaemonSet' });
  await manager.restart();
  await becomes('usual', 'Deployment', { replicas: 2 });
  await told('forbidden', /ProvisioningFailed.*cannot list daemonsets/);
});
