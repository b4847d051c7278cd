import * as env from '@holdfast/envtest';
import { fleetConfig, settingsOf } from '../fleet-config/objects.ts';
import { Cluster } from '../support/cluster.ts';
import { dnsEndpoints, dnsService, listenersOf } from '../support/streams.ts';
import { ADOPTED, nginxClass, nginxConfig, waiving } from './objects.ts';

const [configMap, tcpServices, udpServices] = ['nginx', 'tcp', 'udp'].map((name) => ({
  namespace: 'edge',
  name,
}));
const adoptNginx = { className: 'nginx', configMap, tcpServices, udpServices, writeStatus: false };
const tcp = (data) => env.object('ConfigMap', 'edge/tcp', { data });
const udp = (data) => env.object('ConfigMap', 'edge/udp', { data });
const BASE = [nginxClass, nginxConfig({}), tcp({}), udp({}), dnsService, dnsEndpoints()];
const DNS = 'infra/dns/53/tcp';

const adopting = (...objects) =>
  new Cluster([...BASE, ...objects], { adoptNginx, allowExternalName: true });
const served = (cluster) => listenersOf(cluster.fleet(ADOPTED));
const verdicts = (cluster) =>
  cluster
    .fleet(ADOPTED)
    .adoptedStreams.flatMap(({ findings }) => findings.map((one) => one.verdict));
const reasons = (cluster) => cluster.problems(nginxClass).map(({ reason }) => reason);

function configured(spec) {
  const parameters = { apiGroup: 'holdfast.dev', kind: 'FleetConfig', name: 'edge' };
  return [
    { ...nginxClass, spec: { ...nginxClass.spec, parameters } },
    fleetConfig('holdfast/edge', spec),
  ];
}

test.each([
  ['53', { 'tcp 22': DNS }, []],
  ['dns-tcp', { 'tcp 22': DNS }, []],
  ['+053', { 'tcp 22': DNS }, []],
  ['53:proxy', { 'tcp 22 proxyProtocol=true': DNS }, []],
  ['53::PROXY', { 'tcp 22': `${DNS}/proxy` }, []],
  ['53:PROXY:PROXY', { 'tcp 22 proxyProtocol=true': `${DNS}/proxy` }, []],
  ['53:PROXY:PROXY:', { 'tcp 22 proxyProtocol=true': DNS }, ['InvalidStream']],
  ['53:PROXY\n', { 'tcp 22': DNS }, ['InvalidStream']],
  ['dns', { 'tcp 22': 'closed' }, ['PortNotFound']],
  ['5353', { 'tcp 22': 'closed' }, ['PortNotFound']],
])('infra/dns:%j is read as ingress-nginx reads it', (rest, listeners, problems) => {
  const cluster = adopting(tcp({ 22: `infra/dns:${rest}` }));
  expect(served(cluster)).toEqual(listeners);
  expect(reasons(cluster)).toEqual(problems);
});

test.each([
  ['ssh', 'infra/dns:53', 'InvalidStream'],
  ['0', 'infra/dns:53', 'InvalidStream'],
  ['65536', 'infra/dns:53', 'InvalidStream'],
  ['1e3', 'infra/dns:53', 'InvalidStream'],
  ['23', 'dns:53', 'InvalidStream'],
  ['23', 'infra/dns', 'InvalidStream'],
  ['23', 'infra/dns:53\n', 'InvalidStream'],
  ['23', ' infra/dns:53', 'InvalidStream'],
  ['8181', 'infra/dns:53', 'PortUnavailable'],
  ['9901', 'infra/dns:53', 'PortUnavailable'],
  ['022', 'infra/dns:53:PROXY', 'PortUnavailable'],
])('the entry %s: %j opens no port, and harms no other', (key, value, reason) => {
  const cluster = adopting(tcp({ [key]: value, 22: 'infra/dns:53' }));
  expect(served(cluster)).toEqual({ 'tcp 22': DNS });
  expect(cluster.problems(nginxClass)).toMatchObject([
    { severity: 'error', reason, field: `ConfigMap edge/tcp data[${key}]` },
  ]);
  expect(verdicts(cluster).sort()).toEqual(['closed', 'same']);
});

test('past the limit, the highest ports are left out', () => {
  const entries = Array.from({ length: 258 }, (_, index) => [1157 - index, 'infra/dns:53']);
  const cluster = adopting(tcp(Object.fromEntries(entries)));
  expect(Object.keys(served(cluster))).toHaveLength(256);
  expect(cluster.problems(nginxClass)).toMatchObject([
    { reason: 'TooLarge', field: 'ConfigMap edge/tcp data[1156]' },
  ]);
});

test.each([
  ['db.example', [{ port: 5432, targetPort: 6432 }], 'infra/db/6432/tcp'],
  ['db.example', [{ port: 5432 }], 'infra/db/5432/tcp'],
  ['db.example', [{ port: 5432, targetPort: 'sql' }], 'closed'],
  ['db.example', [], 'closed'],
  ['localhost', [{ port: 5432 }], 'closed'],
])('the ExternalName %s with the ports %j gives %s', (externalName, ports, backend) => {
  const spec = { type: 'ExternalName', externalName, ports };
  const service = env.object('Service', 'infra/db', { spec });
  expect(served(adopting(service, tcp({ 22: 'infra/db:5432' })))).toEqual({ 'tcp 22': backend });
});

test("a FleetConfig's entry takes the port from the ConfigMap's", () => {
  const service = { namespace: 'infra', name: 'dns', port: 53 };
  const cluster = adopting(
    configured({ tcpServices: [{ port: 22, service }] }),
    tcp({ 22: 'infra/dns:53::PROXY' }),
  );
  expect(served(cluster)).toEqual({ 'tcp 22': DNS });
  expect(verdicts(cluster)).toEqual(['closed']);
});

test('use-proxy-protocol does not apply to these ports', () => {
  const cluster = adopting(
    nginxConfig({ 'use-proxy-protocol': 'true' }),
    tcp({ 22: 'infra/dns:53' }),
  );
  expect(served(cluster)).toEqual({ 'tcp 22 proxyProtocol=false': DNS });
});

test.each([
  ['', 600_000],
  ['90', 90_000],
  ['1h 30m', 5_400_000],
  ['500ms', 500],
  ['52w', 596 * 3_600_000],
  ['soon', 600_000],
])('proxy-stream-timeout %j is the default of timeouts.tunnel', (time, tunnel) => {
  const config = nginxConfig({ 'proxy-stream-timeout': time });
  const cluster = adopting(config, configured({ timeouts: { idle: '5s' } }));
  expect(settingsOf(cluster.fleet(ADOPTED)).timeouts).toEqual({ tunnel, idle: 5000 });
});

test.each([
  ['', {}, {}, 'same'],
  ['', {}, { timeouts: { tunnel: '1h' } }, 'differs'],
  ['', { 'proxy-stream-next-upstream': 'false' }, {}, 'differs'],
  ['', { 'bind-address': '10.0.0.1' }, {}, 'differs'],
  [':PROXY', {}, {}, 'same'],
  [':PROXY', {}, { trustedProxies: ['10.0.0.0/8'] }, 'differs'],
  [':PROXY:PROXY', {}, {}, 'differs'],
  [':PROXY:PROXY', { 'enable-real-ip': 'true' }, {}, 'same'],
  [':PROXY', { 'proxy-real-ip-cidr': '10.0.0.0/8' }, {}, 'same'],
  [':PROXY:PROXY', { 'proxy-real-ip-cidr': '10.0.0.0/8' }, {}, 'closed'],
  [':PROXY:PROXY', { 'proxy-real-ip-cidr': '10.0.0.0/33' }, {}, 'closed'],
  [':PROXY:PROXY', { 'proxy-real-ip-cidr': '0.0.0.0/0' }, {}, 'differs'],
])('an entry that ends in %j, with %j and %j: %s', (options, data, spec, verdict) => {
  const entry = tcp({ 22: `infra/dns:53${options}` });
  expect(verdicts(adopting(entry, nginxConfig(data), configured(spec)))).toEqual([verdict]);
});

test('no other class gets the ports', () => {
  const cluster = adopting(env.ingressClass(), tcp({ 22: 'infra/dns:53' }));
  expect(listenersOf(cluster.fleet())).toEqual({});
  expect(settingsOf(cluster.fleet())).toEqual({});
});

test('a ConfigMap that is not fetched yet holds the fleet back, and a missing one closes its ports alone', () => {
  const cluster = adopting(tcp({ 22: 'infra/dns:53' }), udp({ 53: 'infra/dns:53' }));
  cluster.fetching = false;
  cluster.flush();
  cluster.translator.set('ConfigMap', nginxConfig({}));
  expect(cluster.fleet(ADOPTED).pending).toBe(true);
  expect(reasons(cluster)).toEqual([]);

  cluster.fetching = true;
  expect(served(cluster)).toEqual({ 'tcp 22': DNS, 'udp 53': 'infra/dns/53/udp' });
  expect(served(cluster.remove(udp({})))).toEqual({ 'tcp 22': DNS });
  expect(cluster.problems(nginxClass)).toMatchObject([
    { reason: 'ConfigMapNotFound', field: '--adopt-nginx-udp-services' },
  ]);
});

describe('a port that takes a PROXY header', () => {
  const TRUSTING = { 'use-proxy-protocol': 'true', 'proxy-real-ip-cidr': '10.0.0.0/24' };
  const TYPO = { 'proxy-real-ip-cidr': '10.0.0.0/33' };
  const service = { namespace: 'infra', name: 'dns', port: 53 };
  const tcpServices = [
    { port: 24, service },
    { port: 25, service, acceptProxyProtocol: false },
  ];
  const trusting = (spec = {}) =>
    adopting(
      nginxConfig(TRUSTING),
      tcp({ 22: 'infra/dns:53:PROXY', 23: 'infra/dns:53' }),
      configured({ tcpServices, ...spec }),
    );
  const closedPorts = (cluster) =>
    Object.entries(served(cluster))
      .flatMap(([key, backend]) => (backend === 'closed' ? Number(key.split(' ')[1]) : []))
      .sort();

  test.each([
    [undefined, [22, 24]],
    [TYPO, [22, 24]],
    [{ 'proxy-real-ip-cidr': '' }, [22, 24]],
    [{ ...TYPO, 'use-forwarded-headers': 'true' }, [22, 24]],
    [{ ...TYPO, 'use-proxy-protocol': 'false', 'enable-real-ip': 'true' }, [22]],
    [{ 'use-proxy-protocol': 'ture' }, [22, 24]],
    [{ 'whitelist-source-range': 'nobody' }, []],
  ])('with the main ConfigMap missing or given %j, %j close', (data, ports) => {
    const cluster = trusting();
    expect(closedPorts(cluster)).toEqual([]);
    if (data) cluster.set(nginxConfig({ ...TRUSTING, ...data }));
    else cluster.remove(nginxConfig({}));
    expect(closedPorts(cluster)).toEqual(ports);
    expect(reasons(cluster).filter((one) => one === 'TrustedProxiesUnknown')).toHaveLength(
      ports.length,
    );
    expect(closedPorts(cluster.set(nginxConfig(TRUSTING)))).toEqual([]);
  });

  test.each([
    [{ 'proxy-real-ip-cidr': '10.0.0.0/24' }, { proxyProtocol: true }],
    [TRUSTING, { trustedProxies: [] }],
  ])('passes on no header, and 80 and 443 warn, when %j is undone by %j', (data, spec) => {
    const passing = [{ port: 24, service, sendProxyProtocol: true }];
    const cluster = adopting(nginxConfig(data), configured({ ...spec, tcpServices: passing }));
    expect(closedPorts(cluster)).toEqual([24]);
    const message = expect.stringContaining('ConfigMap edge/nginx data[proxy-real-ip-cidr]');
    expect(cluster.problems(nginxClass)).toEqual(
      expect.arrayContaining(
        ['warning', 'error'].map((severity) => expect.objectContaining({ severity, message })),
      ),
    );
  });

  test('a waiver of the senders says, before and after, that it trusts anyone', () => {
    const effect = expect.stringContaining('any client can choose its own address');
    const cluster = adopting(nginxConfig({ ...TRUSTING, ...TYPO }));
    expect(cluster.problems(nginxClass)).toMatchObject([{ severity: 'error', fix: effect }]);
    cluster.set(waiving('edge/nginx/proxy-real-ip-cidr', 'nginx'));
    expect(cluster.problems(nginxClass)).toMatchObject([{ severity: 'warning', message: effect }]);
  });

  test("stays open on the FleetConfig's own list, even once that is deleted too", () => {
    const trustedProxies = ['10.1.0.0/24'];
    const cluster = trusting({ trustedProxies }).remove(nginxConfig({}));
    expect(closedPorts(cluster)).toEqual([]);
    cluster.remove(fleetConfig('holdfast/edge', {}));
    expect(settingsOf(cluster.fleet(ADOPTED))).toMatchObject({ trustedProxies });
  });

  test("keeps the ConfigMap's list when a missing FleetConfig's recorded settings have none", () => {
    const cluster = adopting(nginxConfig(TRUSTING), configured({})[0]);
    cluster.translator.observe(ADOPTED, { recordedSettings: '{}' });
    expect(settingsOf(cluster.fleet(ADOPTED)).trustedProxies).toEqual(['10.0.0.0/24']);
  });
});
