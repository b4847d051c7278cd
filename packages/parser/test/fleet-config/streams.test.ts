import { Cluster } from '../support/cluster.ts';
import { dnsEndpoints, dnsService, listenersOf } from '../support/streams.ts';
import { fleetConfig, gateway, gatewayClass, ingressClass, settingsOf } from './objects.ts';

const theClass = ingressClass('holdfast/edge');
const entry = (port, target: number | string = 53, more = {}) => ({
  port,
  service: { namespace: 'infra', name: 'dns', port: target },
  ...more,
});
const config = (spec) => fleetConfig('holdfast/edge', spec);
const both = config({ tcpServices: [entry(53)], udpServices: [entry(53, 'dns')] });
const BOTH = { 'tcp 53': 'infra/dns/53/tcp', 'udp 53': 'infra/dns/53/udp' };
const clusterWith = (...objects) => new Cluster([theClass, dnsService, dnsEndpoints(), ...objects]);

test('a change of endpoints sends the backends alone, and costs the same with many entries', () => {
  const costWith = (count) => {
    const tcpServices = Array.from({ length: count }, (_, index) => entry(2000 + index));
    const cluster = clusterWith(config({ tcpServices, udpServices: [entry(53)] }));
    return cluster.cost((it) => it.set(dnsEndpoints('10.0.0.2')));
  };
  expect(costWith(1).changes).toEqual(['backends/infra/dns/53/tcp', 'backends/infra/dns/53/udp']);
  expect(costWith(256)).toEqual(costWith(1));
});

test('a port whose Service is missing stays open with no backend, until the Service comes', () => {
  const cluster = new Cluster([theClass, both, dnsEndpoints()]);
  expect(listenersOf(cluster.fleet())).toEqual({ 'tcp 53': 'closed', 'udp 53': 'closed' });
  expect(cluster.problems(theClass)).toMatchObject([
    { reason: 'ServiceNotFound', field: 'FleetConfig holdfast/edge spec.tcpServices[0]' },
    { reason: 'ServiceNotFound', field: 'FleetConfig holdfast/edge spec.udpServices[0]' },
  ]);
  expect(cluster.fleet().deployment).toBeDefined();
  expect(listenersOf(cluster.set(dnsService).fleet())).toEqual(BOTH);
  expect(cluster.problems(theClass)).toEqual([]);
});

test.each([
  ['tcp', 80, 'for HTTP'],
  ['tcp', 443, 'for HTTPS'],
  ['tcp', 9901, 'admin'],
  ['tcp', 9902, 'health'],
  ['tcp', 53, 'taken by FleetConfig holdfast/edge spec.tcpServices[0]'],
  ['udp', 443, 'HTTP/3'],
])('a clash on %s port %d costs only that entry', (protocol, port, why) => {
  const spec = { http3: { enabled: true }, tcpServices: [entry(53)], udpServices: [entry(53)] };
  spec[`${protocol}Services`].push(entry(port));
  const cluster = clusterWith(config(spec));
  expect(listenersOf(cluster.fleet())).toEqual(BOTH);
  expect(cluster.problems(theClass)).toMatchObject([
    {
      reason: 'PortUnavailable',
      field: `FleetConfig holdfast/edge spec.${protocol}Services[1]`,
      message: expect.stringContaining(why),
    },
  ]);
});

test('UDP port 443 is free without HTTP/3', () => {
  const fleet = clusterWith(config({ udpServices: [entry(443)] })).fleet();
  expect(listenersOf(fleet)).toEqual({ 'udp 443': 'infra/dns/53/udp' });
});

test('with proxyProtocol, HTTP/3 gets a warning and takes no UDP port', () => {
  const spec = { http3: { enabled: true }, proxyProtocol: true, udpServices: [entry(443)] };
  const cluster = clusterWith(config(spec));
  expect(settingsOf(cluster.fleet())).toEqual({ proxyProtocol: true });
  expect(listenersOf(cluster.fleet())).toEqual({ 'udp 443': 'infra/dns/53/udp' });
  expect(cluster.problems(theClass)).toMatchObject([
    { severity: 'warning', reason: 'Http3NotServed', field: 'spec.parameters' },
  ]);
});

test.each([true, false])('a listener says only how it departs from proxyProtocol: %s', (own) => {
  const tcpServices = [undefined, own, !own].map((acceptProxyProtocol, index) =>
    entry(index + 1, 53, { acceptProxyProtocol }),
  );
  const fleet = clusterWith(config({ proxyProtocol: own, tcpServices })).fleet();
  expect(listenersOf(fleet)).toEqual({
    'tcp 1': 'infra/dns/53/tcp',
    'tcp 2': 'infra/dns/53/tcp',
    [`tcp 3 proxyProtocol=${String(!own)}`]: 'infra/dns/53/tcp',
  });
});

test('while the FleetConfig is unreadable the ports stay, and follow their endpoints', () => {
  const cluster = clusterWith(both);
  const broken = config({ tcpServices: [entry(0)] });
  expect(cluster.cost((it) => it.set(broken)).changes).toEqual([]);
  expect(cluster.cost((it) => it.set(dnsEndpoints('10.0.0.2'))).changes).toHaveLength(2);
  expect(listenersOf(cluster.set(config({})).fleet())).toEqual({});
});

test('a new leader that finds no FleetConfig serves the recorded ports, or waits', () => {
  const recordedStreams = JSON.stringify(clusterWith(both).fleet().streams);
  const cluster = clusterWith();
  const observe = (more) =>
    cluster.translator.observe('ingress/holdfast', { recordedSettings: '{}', ...more });
  observe({ recordedStreams: '{"tcpServices":' });
  expect(cluster.fleet().pending).toBe(true);
  observe({ recordedStreams });
  expect(cluster.fleet().pending).toBe(false);
  expect(listenersOf(cluster.fleet())).toEqual(BOTH);
});

test("a tenant's FleetConfig opens no port", () => {
  const tenantClass = ingressClass('infra/edge');
  const cluster = clusterWith(tenantClass, fleetConfig('infra/edge', both.spec));
  expect(listenersOf(cluster.fleet())).toEqual({});
  expect(cluster.problems(tenantClass)[0]?.message).toContain(
    'may not set spec.tcpServices, spec.udpServices',
  );
});

test("a Gateway is warned that its class's are ignored, and is served", () => {
  const edge = gateway('default/edge');
  const cluster = clusterWith(both, gatewayClass('holdfast/edge'), edge);
  const fleet = cluster.fleet('gateway/default/edge');
  expect(listenersOf(fleet)).toEqual({});
  expect(fleet.deployment).toBeDefined();
  expect(cluster.problems(edge).map(({ severity }) => severity)).toEqual(['warning', 'warning']);
});
