import * as env from '@holdfast/envtest';
import type { Cluster } from '../support/cluster.ts';
import {
  clusterOf,
  dated,
  EDGE,
  edge,
  grant,
  https,
  listenersOf,
  relationOf,
  route,
  statusOf,
} from './objects.ts';

const udp = (port = 53, name = 'udp') => ({ name, protocol: 'UDP', port });
const TCP = { name: 'tcp', protocol: 'TCP', port: 53 };
const served = (cluster: Cluster, table: 'listeners' | 'backends' = 'listeners') =>
  Object.fromEntries(cluster.fleet(EDGE).config.table(table));
const to = (...backendRefs: object[]) => ({ rules: [{ backendRefs }] });
const DNS = { name: 'dns', port: 53 };

/** Its TCP and UDP ports have one number, and lead to different ports of the pod. */
function dns(name = 'dns') {
  const ports = (tcp: number, udp: number) => [
    { name: 'tcp', port: tcp },
    { name: 'udp', port: udp, protocol: 'UDP' },
  ];
  const slice = env.endpointSlice(name, { address: '10.0.0.53', port: 1 });
  return [
    env.service(name, { spec: { ports: ports(53, 53) } }),
    { ...slice, ports: ports(1053, 2053) },
  ];
}

test('a TCP and a UDP listener share a port number, each with its own kind of route and port', () => {
  const routes = ['TCPRoute', 'UDPRoute'].map((kind) => route(kind, 'dns', to(DNS)));
  const cluster = clusterOf([edge([TCP, udp()]), dns(), routes]);
  expect(served(cluster)).toMatchObject({
    '53/**': { protocol: 'tcp', streams: [{ backend: 'default/dns/53/tcp' }] },
    'udp/53': { protocol: 'udp', streams: [{ backend: 'default/dns/53/udp' }] },
  });
  expect(served(cluster, 'backends')).toMatchObject({
    'default/dns/53/tcp': { endpoints: [{ port: 1053 }] },
    'default/dns/53/udp': { protocol: 'udp', endpoints: [{ port: 2053 }] },
  });
  expect(statusOf(cluster, edge()).listeners).toMatchObject([
    { attachedRoutes: 1, supportedKinds: [{ kind: 'TCPRoute' }] },
    { attachedRoutes: 1, supportedKinds: [{ kind: 'UDPRoute' }] },
  ]);
});

test("a Service's TCP port is no backend of a UDPRoute, and keeps its share", () => {
  const mixed = route('UDPRoute', 'mixed', to(DNS, { name: 'web', port: 80, weight: 3 }));
  const cluster = clusterOf([edge([udp()]), dns(), mixed]);
  expect(relationOf(cluster, mixed).ResolvedRefs).toBe('False BackendNotFound');
  expect(served(cluster)['udp/53']).toHaveProperty('streams', [
    { weight: 1, backend: 'default/dns/53/udp' },
    { weight: 3 },
  ]);
});

test("another namespace's Service needs a grant for UDPRoutes", () => {
  const far = route('UDPRoute', 'far', to({ ...DNS, namespace: 'shop' }));
  const granted = (kind: string) =>
    relationOf(
      clusterOf([edge([udp()]), dns('shop/dns'), far, grant('shop', kind, { kind: 'Service' })]),
      far,
    ).ResolvedRefs;
  expect(granted('TCPRoute')).toBe('False RefNotPermitted');
  expect(granted('UDPRoute')).toBe('True ResolvedRefs');
});

test("a ListenerSet gets the UDP ports that are free, those of the proxy's own TCP ports too", () => {
  const listeners = [udp(53, 'taken'), udp(9901, 'free')];
  const set = dated('ListenerSet', 'more', { parentRef: { name: 'edge' }, listeners });
  const cluster = clusterOf([
    edge([udp()], { allowedListeners: { namespaces: { from: 'All' } } }),
    set,
  ]);
  expect(listenersOf(cluster, set)).toMatchObject({
    taken: { Conflicted: 'True HostnameConflict' },
    free: { Accepted: 'True Accepted' },
  });
  expect(served(cluster)).toMatchObject({
    'udp/53': { source: { kind: 'Gateway' } },
    'udp/9901': { source: { kind: 'ListenerSet' } },
  });
});

test("a UDP listener has an HTTPS listener's port number only while HTTP/3 is off", () => {
  const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name: 'own' };
  const http3 = (enabled: boolean) =>
    env.object('FleetConfig', 'own', { spec: { http3: { enabled } } });
  const gateway = edge([https('site'), udp(443), udp(53, 'other')], {
    infrastructure: { parametersRef },
  });
  const cluster = clusterOf([gateway, http3(true)]);
  expect(listenersOf(cluster, gateway)).toMatchObject({
    site: { Accepted: 'True Accepted' },
    udp: { Accepted: 'False ProtocolConflict', Conflicted: 'True ProtocolConflict' },
  });
  expect(JSON.stringify(statusOf(cluster, gateway))).toContain('HTTP/3 has UDP port 443');
  expect(Object.keys(served(cluster)).sort()).toEqual(['443/**', 'udp/53']);

  cluster.set(http3(false));
  expect(listenersOf(cluster, gateway).udp?.Accepted).toBe('True Accepted');
  expect(served(cluster)).toHaveProperty(['udp/443']);
});

describe('beside HTTP/3', () => {
  const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name: 'own' };
  const own = (spec = {}) =>
    env.object('FleetConfig', 'own', { spec: { http3: { enabled: true }, ...spec } });
  const gatewayWith = (...listeners) =>
    edge(listeners, {
      infrastructure: { parametersRef },
      allowedListeners: { namespaces: { from: 'All' } },
    });

  test('a UDP listener keeps its port if proxyProtocol rules HTTP/3 out', () => {
    const gateway = gatewayWith(https('site'), udp(443));
    const cluster = clusterOf([gateway, own({ proxyProtocol: true })]);
    expect(served(cluster)).toHaveProperty(['udp/443']);
    expect(cluster.problems(gateway)).toContainEqual(
      expect.objectContaining({ reason: 'Http3NotServed', severity: 'warning' }),
    );
  });

  test('a UDP listener keeps a port whose HTTPS listener validates clients', () => {
    const validation = { caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'ca' }] };
    const gateway = edge([https('site'), udp(443)], {
      infrastructure: { parametersRef },
      tls: { frontend: { default: { validation } } },
    });
    const cluster = clusterOf([gateway, own()]);
    expect(served(cluster)).toHaveProperty(['udp/443']);
    expect(cluster.problems(gateway)).toEqual([]);
  });

  test("a ListenerSet's HTTPS takes a UDP port only from a younger set", () => {
    const set = (name, listener, year) =>
      dated('ListenerSet', name, { parentRef: { name: 'edge' }, listeners: [listener] }, year);
    const site = set('site', https('site'), 2020);
    const keepsUdp = (...objects) => 'udp/443' in served(clusterOf([own(), site, ...objects]));
    expect(keepsUdp(gatewayWith(udp(443)))).toBe(true);
    expect(keepsUdp(gatewayWith(TCP), set('older', udp(443), 2019))).toBe(true);
    expect(keepsUdp(gatewayWith(TCP), set('younger', udp(443), 2021))).toBe(false);
  });

  describe('a ListenerSet whose HTTPS listener gets no QUIC', () => {
    const listeners = [udp(5353), https('site')];
    const site = dated('ListenerSet', 'site', { parentRef: { name: 'edge' }, listeners });
    const warning = (cause: string): object => ({
      severity: 'warning',
      reason: 'Http3NotServed',
      field: 'spec.listeners[1]',
      message: expect.stringContaining(cause),
    });

    test("is told while its Gateway's settings rule HTTP/3 out", () => {
      const cluster = clusterOf([gatewayWith(TCP), site, own({ proxyProtocol: true })]);
      expect(cluster.problems(site)).toMatchObject([warning('proxyProtocol')]);
      expect(cluster.set(own()).problems(site)).toEqual([]);
    });

    test('is told while an earlier UDP listener has the port, unless HTTP/3 is off', () => {
      const cluster = clusterOf([gatewayWith(udp(443)), site, own()]);
      expect(cluster.problems(site)).toMatchObject([warning('UDP port 443')]);
      expect(listenersOf(cluster, site).site?.Accepted).toBe('True Accepted');
      expect(cluster.set(own({ http3: { enabled: false } })).problems(site)).toEqual([]);
      expect(
        cluster
          .set(own())
          .set(gatewayWith(udp(444)))
          .problems(site),
      ).toEqual([]);
    });
  });

  test('a broken FleetConfig does not hand the port to a UDP listener', () => {
    const cluster = clusterOf([gatewayWith(https('site'), udp(443)), own()]);
    cluster.flush();
    expect(served(cluster.set(own({ replicas: -1 })))).not.toHaveProperty(['udp/443']);
  });
});
