import { readFileSync } from 'node:fs';
import * as env from '@holdfast/envtest';
import { Cluster } from '../support/cluster.ts';
import { fleetConfig, FULL_SPEC } from './objects.ts';

env.useCleanUp();

let api;
beforeAll(async () => {
  ({ api } = await env.startControlPlane());
  await env.installHoldfastCrds(api);
});

const problemsOf = (object) => new Cluster([object]).problems(object);

const to = (port) => ({ namespace: 'git', name: 'ssh', port });
const STREAMS = {
  tcpServices: [{ port: 53, service: to(22), acceptProxyProtocol: false, sendProxyProtocol: true }],
  udpServices: [53, 443].map((port) => ({ port, service: to('dns') })),
};

test.each([
  [FULL_SPEC],
  [STREAMS],
  [{ autoscaled: true }],
  [{}],
  [{ tls: { minVersion: 'TLSv1.0', ciphers: 'TLS_AES_128_GCM_SHA256:ECDHE+AES:@SECLEVEL=0' } }],
])('the API server stores a valid spec as it is, and the parser reads it (%#)', async (spec) => {
  await api.apply(fleetConfig('default/valid', spec));
  const stored = await api.get('FleetConfig/valid');
  expect(stored.spec ?? {}).toEqual(spec);
  expect(problemsOf(stored)).toEqual([]);
});

test.each([
  ['spec.replicas', { replicas: -1 }],
  ['spec.replicas', { replicas: 2, autoscaled: true }],
  ['spec.autoscaling', { replicas: 2, autoscaling: { maxReplicas: 3 } }],
  ['spec.autoscaling.maxReplicas', { autoscaling: { maxReplicas: 1 } }],
  ['spec.workload', { workload: 'DaemonSet', replicas: 2 }],
  ['spec.threads', { threads: 0 }],
  ['spec.rollout.shutdownDelay', { rollout: { shutdownDelay: '2h' } }],
  ['spec.service.loadBalancerIP', { service: { loadBalancerIP: 'edge.test' } }],
  ['spec.service.type', { service: { type: 'ExternalName' } }],
  ['spec.service.ports[0].name', { service: { ports: [{ port: 80, name: 'tcp-22' }] } }],
  ['spec.service.nodePorts[0].nodePort', { service: { nodePorts: [{ port: 80, nodePort: 0 }] } }],
  ['spec.trustedProxies[0]', { trustedProxies: ['10.0.0.1'] }],
  ['spec.trustedProxies[0]', { trustedProxies: ['10.0.0.0/8\nbind :1'] }],
  ['spec.timeouts.idle', { timeouts: { idle: '60' } }],
  ['spec.timeouts.idle', { timeouts: { idle: '0s' } }],
  ['spec.timeouts.tunnel', { timeouts: { tunnel: '600h' } }],
  ['spec.tls.ciphers', { tls: { minVersion: 'TLSv1.1' } }],
  ['spec.headerBufferBytes', { headerBufferBytes: 1024 }],
  ['spec.tcpServices[0].service.port', { tcpServices: [{ port: 22, service: to('22') }] }],
  ['spec.udpServices[0].service.port', { udpServices: [{ port: 53, service: to(0) }] }],
  ['spec.defaultCertificate.name', { defaultCertificate: {} }],
])('the API server and the parser both refuse a bad %s', async (field, spec) => {
  const object = fleetConfig('default/invalid', spec);
  await expect(api.apply(object)).rejects.toThrow(field);
  expect(problemsOf(object)).toMatchObject([{ reason: 'InvalidFleetConfig', field }]);
});

test('a header that holds more than addresses cannot name the client', () => {
  const object = fleetConfig('default/invalid', { clientAddressHeader: 'Forwarded' });
  expect(problemsOf(object)).toMatchObject([{ field: 'spec.clientAddressHeader' }]);
});

const nodePorts = [80, 443].map((port) => ({ port, nodePort: 30_080 }));

test.each([
  ['each nodePort can be used once', { service: { nodePorts } }],
  ['need the type', { service: { type: 'ClusterIP', externalTrafficPolicy: 'Local' } }],
  ['need the type', { service: { type: 'NodePort', loadBalancerSourceRanges: ['10.0.0.0/8'] } }],
  ['spec.resources.limits.memory', { resources: { limits: { memory: '1 GB' } } }],
  ['themselves', { tcpServices: [{ port: 9901, service: to(22) }] }],
  ['duplicate', { udpServices: [1, 2].map((port) => ({ port: 53, service: to(port) })) }],
  ['externalIPs', { service: { externalIPs: ['192.0.2.1'] } }],
])(
  'the API server refuses what the Service or Deployment could not take: %s',
  async (why, spec) => {
    await expect(api.apply(fleetConfig('default/invalid', spec))).rejects.toThrow(why);
  },
);

test("the manual's example is accepted", async () => {
  const page = readFileSync(env.inRepository('docs/fleet-config.md'), 'utf8');
  const [, example] = /```yaml\n(.*?)```/s.exec(page)!;
  await api.applyText('FleetConfig/holdfast/edge', example);
  expect(problemsOf(await api.get('FleetConfig/holdfast/edge'))).toEqual([]);
});
