import * as env from '@holdfast/envtest';
import { clusterOf, dated, edge, HTTP, https } from '../gateway/objects.ts';
import { Cluster, type TestObject } from '../support/cluster.ts';
import { dnsEndpoints, dnsService } from '../support/streams.ts';
import { fleetConfig, gatewayClass, ingressClass } from './objects.ts';

const told = (cluster: Cluster, owner: TestObject): string[] =>
  cluster.problems(owner).map(({ severity, reason, field }) => `${severity} ${reason} ${field}`);
const lead = (port: number, targetPort?: number): object => ({ port, targetPort });
const fixed = (port: number): object => ({ port, nodePort: 30_000 + (port % 1000) });

test.each([
  [{ ports: [lead(443, 80), lead(2222, 22), lead(22)] }, []],
  [{ ports: [lead(80), lead(9000, 9901)] }, ['PortIgnored ports[1]']],
  [{ ports: [lead(53)] }, ['PortIgnored ports[0]']],
  [{ ports: [lead(22, 9000)] }, ['PortIgnored ports[0]']],
  [{ ports: [lead(22, 80)] }, ['PortShadowed ports[0]']],
  [{ ports: [lead(443, 22)] }, ['PortShadowed ports[0]']],
  [{ ports: [lead(22, 80), lead(2222, 22)] }, []],
  [{ ports: [lead(8080, 80)], nodePorts: [80, 443, 22, 53, 8080].map(fixed) }, []],
  [{ nodePorts: [{ port: 80, nodePort: 80 }] }, ['NodePortOutOfRange nodePorts[0]']],
  [{ nodePorts: [{ port: 80, nodePort: 32_768 }] }, ['NodePortOutOfRange nodePorts[0]']],
  [{ nodePorts: [{ port: 80, nodePort: 32_767 }] }, []],
  [{ nodePorts: [fixed(80), fixed(8080)] }, ['PortIgnored nodePorts[1]']],
  [
    { ports: [lead(8080)], nodePorts: [fixed(8080)] },
    ['PortIgnored ports[0]', 'PortIgnored nodePorts[0]'],
  ],
])('an IngressClass with TCP port 22, UDP port 53 and the service %j: %j', (service, expected) => {
  const theClass = ingressClass('holdfast/edge');
  const to = { namespace: 'infra', name: 'dns', port: 53 };
  const config = fleetConfig('holdfast/edge', {
    service,
    tcpServices: [{ port: 22, service: to }],
    udpServices: [{ port: 53, service: to }],
  });
  expect(told(new Cluster([theClass, config, dnsService, dnsEndpoints()]), theClass)).toEqual(
    expected.map(
      (one) => `warning ${one.replace(' ', ' FleetConfig holdfast/edge spec.service.')}`,
    ),
  );
});

test.each([
  [[lead(443, 80)], 'Http3NotServed', 'no UDP port of the Service'],
  [[lead(443, 8443)], 'PortIgnored', 'port 443 still leads to the listener on 443'],
  [[lead(444, 8443)], 'PortIgnored', 'the Service has no TCP port 444'],
])('with http3, the ports %j give %s: %s', (ports, reason, text) => {
  const spec = { http3: { enabled: true }, service: { ports } };
  const expected = [{ severity: 'warning', reason, message: expect.stringContaining(text) }];
  const config = fleetConfig('holdfast/edge', spec);
  const theClass = ingressClass('holdfast/edge');
  expect(new Cluster([theClass, config]).problems(theClass)).toMatchObject(expected);
  const gateway = edge([HTTP, https('site')]);
  const cluster = clusterOf([gateway, config]).set(gatewayClass('holdfast/edge'));
  expect(cluster.problems(gateway)).toMatchObject(expected);
});

describe('a Gateway', () => {
  const infrastructure = {
    parametersRef: { group: 'holdfast.dev', kind: 'FleetConfig', name: 'own' },
  };
  const allowedListeners = { namespaces: { from: 'All' } };

  test("is told which FleetConfig has the entry, until a ListenerSet's listener takes it", () => {
    const gateway = edge([HTTP], { infrastructure, allowedListeners });
    const cluster = clusterOf([
      gateway,
      fleetConfig('holdfast/shared', { service: { nodePorts: [fixed(443)] } }),
      fleetConfig('own', { service: { ports: [lead(8443, 443)] } }),
    ]).set(gatewayClass('holdfast/shared'));
    expect(told(cluster, gateway)).toEqual([
      'warning PortIgnored FleetConfig default/own spec.service.ports[0]',
      'warning PortIgnored FleetConfig holdfast/shared spec.service.nodePorts[0]',
    ]);
    const listeners = [https('site')];
    cluster.set(dated('ListenerSet', 'site', { parentRef: { name: 'edge' }, listeners }));
    expect(told(cluster, gateway)).toEqual([]);
  });

  test('has no port where its listeners all conflict', () => {
    const gateway = edge([HTTP, https('a'), https('b')], { infrastructure });
    const config = env.object('FleetConfig', 'own', { spec: { service: { ports: [lead(443)] } } });
    expect(told(clusterOf([gateway, config]), gateway)).toContain(
      'warning PortIgnored FleetConfig default/own spec.service.ports[0]',
    );
  });
});
