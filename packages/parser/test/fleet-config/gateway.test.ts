import * as env from '@holdfast/envtest';
import { Cluster } from '../support/cluster.ts';
import { fleetConfig, FULL_SPEC, gateway, gatewayClass, settingsOf } from './objects.ts';

const FLEET = 'gateway/shop/edge';
const edge = gateway('shop/edge', 'own');
const theClass = gatewayClass('holdfast/shared');
const secrets = ['holdfast/fallback', 'shop/fallback'].map((name) =>
  env.tlsSecret(name, env.makeCertificate('fallback.test')),
);

function clusterWith(ofClass, own) {
  const configs = [fleetConfig('holdfast/shared', ofClass), fleetConfig('shop/own', own)];
  return new Cluster([theClass, edge, configs, secrets]);
}

const accepted = (cluster, object) =>
  cluster.status(object).conditions.find(({ type }) => type === 'Accepted');

test("a Gateway's FleetConfig is laid over its class's", () => {
  const cluster = clusterWith(
    {
      autoscaled: true,
      image: 'example.test/holdfast:1',
      service: { annotations: { internal: 'true' } },
      timeouts: { connect: '1s', idle: '2s' },
      trustedProxies: ['10.0.0.0/8'],
      ejection: { enabled: false },
      accessLog: true,
    },
    {
      replicas: 4,
      ejection: {},
      service: { annotations: { team: 'shop' } },
      timeouts: { idle: '3s' },
      trustedProxies: ['192.0.2.0/24'],
      defaultCertificate: { name: 'fallback' },
    },
  );
  expect(cluster.fleet(FLEET).deployment).toMatchObject({
    scale: { type: 'fixed', replicas: 4 },
    image: 'example.test/holdfast:1',
    service: { type: 'LoadBalancer', annotations: { internal: 'true', team: 'shop' } },
  });
  expect(settingsOf(cluster.fleet(FLEET))).toEqual({
    timeouts: { connect: 1000, idle: 3000 },
    trustedProxies: ['192.0.2.0/24'],
    ejection: { enabled: false },
    accessLog: true,
    defaultCertificate: 'shop/fallback',
  });
  expect(accepted(cluster, edge).status).toBe('True');
});

test.each([
  [{ autoscaling: { maxReplicas: 9 } }, { replicas: 1 }, { type: 'fixed', replicas: 1 }],
  [{ autoscaling: { maxReplicas: 9 } }, { autoscaled: true }, { type: 'external' }],
  [
    { replicas: 3 },
    { autoscaling: { maxReplicas: 9 } },
    { type: 'cpu', min: 2, max: 9, percent: 70 },
  ],
  [{ workload: 'DaemonSet' }, { replicas: 1 }, { type: 'each-node' }],
])("a class's %j under a Gateway's %j gives the scale %j", (ofClass, own, scale) => {
  expect(clusterWith(ofClass, own).fleet(FLEET).deployment?.scale).toEqual(scale);
});

test("a Gateway is warned that its class's DaemonSet ignores its scale", () => {
  expect(clusterWith({ workload: 'DaemonSet' }, { replicas: 3 }).problems(edge)).toMatchObject([
    { severity: 'warning', field: 'spec.infrastructure.parametersRef' },
  ]);
  expect(clusterWith({ workload: 'DaemonSet' }, { threads: 3 }).problems(edge)).toEqual([]);
});

test("a ClusterIP Service takes none of the class's fields for other types", () => {
  const { annotations, nodePorts } = FULL_SPEC.service;
  const service = { annotations, nodePorts, externalTrafficPolicy: 'Local' };
  const cluster = clusterWith({ service }, { service: { type: 'ClusterIP' } });
  expect(cluster.fleet(FLEET).deployment?.service).toEqual({
    type: 'ClusterIP',
    annotations,
    nodePorts: [],
  });
});

test.each([
  ['spec.image', { image: 'x' }],
  ['spec.hostPorts', { hostPorts: true }],
  ['spec.workload', { workload: 'DaemonSet' }],
  ['spec.podLabels', { podLabels: { a: 'b' } }],
  ['spec.service.ports', { service: { ports: [{ port: 443 }] } }],
  ['spec.service.loadBalancerIP', { service: { loadBalancerIP: '192.0.2.2' } }],
  ['spec.service.ipFamilyPolicy', { service: { ipFamilyPolicy: 'SingleStack' } }],
  ['spec.podAnnotations', { podAnnotations: { a: 'b' } }],
  ['spec.scheduling.nodeSelector', { scheduling: { nodeSelector: {} } }],
  ['spec.scheduling.affinity', { scheduling: { affinity: {} } }],
  ['spec.scheduling.tolerations', { scheduling: { tolerations: [{ operator: 'Exists' }] } }],
  ['spec.scheduling.priorityClassName', { scheduling: { priorityClassName: 'high' } }],
  ['spec.service.nodePorts', { service: { nodePorts: [{ port: 80, nodePort: 30_080 }] } }],
  ['spec.service.type', { service: { type: 'NodePort' } }],
  ['spec.service.loadBalancerClass', { service: { loadBalancerClass: 'public' } }],
  ['spec.service.loadBalancerSourceRanges', { service: { loadBalancerSourceRanges: [] } }],
  ['spec.service.annotations.internal', { service: { annotations: { internal: 'false' } } }],
  ['spec.defaultCertificate', { defaultCertificate: { namespace: 'holdfast', name: 'fallback' } }],
])('a Gateway cannot set %s', (field, own) => {
  const cluster = clusterWith({ service: FULL_SPEC.service }, own);
  expect(accepted(cluster, edge)).toMatchObject({
    status: 'False',
    reason: 'InvalidParameters',
    message: expect.stringContaining(`may not set ${field}`),
  });
  expect(cluster.fleet(FLEET).deployment).toBeUndefined();
  expect(cluster.referenced.size).toBe(0);
});

test("a Gateway's own FleetConfig is a tenant's in the manager's namespace too", () => {
  const inside = gateway('holdfast/edge', 'own');
  const cluster = new Cluster([
    gatewayClass(),
    inside,
    fleetConfig('holdfast/own', { image: 'x' }),
  ]);
  expect(accepted(cluster, inside).reason).toBe('InvalidParameters');
});

test("a class's default certificate never reaches another namespace's proxies", () => {
  const cluster = clusterWith({ defaultCertificate: { name: 'fallback' } }, {});
  expect(cluster.problems(edge)).toMatchObject([
    { severity: 'warning', reason: 'RefNotPermitted' },
  ]);
  expect(cluster.fleet(FLEET).config.table('certificates').size).toBe(0);
});

test("a forged record of the last settings cannot name another namespace's Secret", () => {
  const cluster = new Cluster([gatewayClass(), edge, secrets]);
  const recordedSettings = JSON.stringify({ defaultCertificate: 'holdfast/fallback' });
  cluster.translator.observe(FLEET, { recordedSettings });
  expect(cluster.fleet(FLEET).pending).toBe(false);
  expect(cluster.referenced.size).toBe(0);
});

test.each([
  ['shop/own', [edge]],
  ['holdfast/shared', [edge, theClass]],
])('deleting %s is reported, and changes nothing that is served', (name, refused) => {
  const cluster = clusterWith({ proxyProtocol: true }, { accessLog: true }).set(
    env.serviceFor('shop/web', { address: '10.0.0.1', port: 80 }),
    env.httpRoute('shop/web', { gateway: 'edge', service: 'web' }),
  );
  expect(cluster.cost((it) => it.remove(fleetConfig(name, {}))).changes).toEqual([]);
  expect(cluster.fleet(FLEET)).toMatchObject({ owner: { name: 'edge' }, pending: false });
  expect(cluster.fleet(FLEET).config.table('routes').size).toBe(1);
  for (const object of refused) {
    expect(accepted(cluster, object)).toMatchObject({
      status: 'False',
      reason: 'InvalidParameters',
    });
  }
});

test("a Gateway cannot evade its class's source ranges with a NodePort", () => {
  const service = { loadBalancerSourceRanges: ['10.0.0.0/8'] };
  const cluster = clusterWith({ service }, { service: { type: 'NodePort' } });
  expect(accepted(cluster, edge).message).toContain('may not set spec.service.type');
});

test('two IP families need no policy beside them', () => {
  const cluster = clusterWith({}, { service: { ipFamilies: ['IPv4', 'IPv6'] } });
  expect(cluster.fleet(FLEET).deployment?.service.ipFamilyPolicy).toBe('PreferDualStack');
});
