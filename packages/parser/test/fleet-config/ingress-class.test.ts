import * as env from '@holdfast/envtest';
import { Cluster } from '../support/cluster.ts';
import { fleetConfig, FULL_SPEC, ingressClass, settingsOf } from './objects.ts';

const DEFAULT_DEPLOYMENT = {
  scale: { type: 'fixed', replicas: 2 },
  hostPorts: false,
  service: { type: 'LoadBalancer' },
};
const certificate = env.makeCertificate('fallback.test');
const theClass = ingressClass('holdfast/edge');
const config = fleetConfig('holdfast/edge', { replicas: 5, proxyProtocol: true });
const backend = env.serviceFor('default/web', { address: '10.0.0.1', port: 80 });
const route = env.ingress('default/shop', { host: 'shop.test', service: 'web' });

test('a class without parameters has the defaults, and does not wait for the kind', () => {
  const fleet = new Cluster([env.ingressClass()], { unknown: ['FleetConfig'] }).fleet();
  expect(fleet).toMatchObject({ deployment: DEFAULT_DEPLOYMENT, unknownKinds: [], pending: false });
  expect(settingsOf(fleet)).toEqual({});
});

test('a class with parameters waits for the kind', () => {
  const cluster = new Cluster([theClass, config], { unknown: ['FleetConfig'] });
  expect(cluster.fleet().unknownKinds).toEqual(['FleetConfig']);
  expect(cluster.fleet().deployment).toBeUndefined();
  expect(cluster.problems(theClass)).toEqual([]);
  expect(cluster.list('FleetConfig').fleet().deployment?.scale.replicas).toBe(5);
});

test('every field reaches the settings or the deployment', () => {
  const secret = env.tlsSecret('holdfast/fallback', certificate);
  const cluster = new Cluster([theClass, fleetConfig('holdfast/edge', FULL_SPEC), secret]);
  const fleet = cluster.fleet();
  const { replicas, image, scheduling, podAnnotations, hostPorts, service, ...rest } = FULL_SPEC;
  const { resources, threads, podLabels, rollout, ...traffic } = rest;
  expect(fleet.deployment).toEqual({
    ...{ image, scheduling, podAnnotations, hostPorts, service, threads, podLabels },
    scale: { type: 'fixed', replicas },
    rollout: { ...rollout, shutdownDelay: 0, drainTimeout: 90_000 },
    resources: { requests: resources.requests, limits: { cpu: '2' } },
  });
  expect(settingsOf(fleet)).toEqual({
    ...traffic,
    defaultCertificate: 'holdfast/fallback',
    timeouts: {
      connect: 500,
      requestHeaders: 5000,
      idle: 90_000,
      keepAlive: 90_000,
      tunnel: 86_400_000,
      oldWorker: 600_000,
    },
  });
  expect([...fleet.config.table('certificates').keys()]).toEqual(['holdfast/fallback']);
  expect(cluster.problems(theClass)).toEqual([]);
});

test('a change to a FleetConfig touches the settings alone, and one to a route does not', () => {
  const cluster = new Cluster([theClass, config, backend, route]);
  const edited = fleetConfig('holdfast/edge', { replicas: 5, accessLog: true });
  expect(cluster.cost((it) => it.set(edited)).changes).toEqual(['settings/fleet']);
  expect(cluster.cost((it) => it.remove(route)).changes).not.toContain('settings/fleet');
});

describe('the default certificate', () => {
  const defaultCertificate = { namespace: 'holdfast', name: 'flag' };
  const secrets = ['holdfast/flag', 'holdfast/own'].map((name) => env.tlsSecret(name, certificate));
  const naming = (name) => fleetConfig('holdfast/edge', { defaultCertificate: { name } });

  test("is the FleetConfig's, or else the manager's", () => {
    const cluster = new Cluster([theClass, config, secrets], { defaultCertificate });
    expect(settingsOf(cluster.fleet()).defaultCertificate).toBe('holdfast/flag');
    cluster.set(naming('own'));
    expect(settingsOf(cluster.fleet()).defaultCertificate).toBe('holdfast/own');
  });

  test('is reported when it is missing, and holds nothing else up', () => {
    const cluster = new Cluster([theClass, naming('absent')]);
    expect(cluster.problems(theClass)).toMatchObject([{ reason: 'SecretNotFound' }]);
    expect(cluster.fleet()).toMatchObject({ deployment: DEFAULT_DEPLOYMENT, pending: false });
  });
});

describe.each([
  ['deleted', (cluster) => cluster.remove(config), '"holdfast/edge" does not exist'],
  [
    'unreadable',
    (cluster) => cluster.set(fleetConfig('holdfast/edge', { timeouts: { idle: 'soon' } })),
    'spec.timeouts.idle: expected a duration',
  ],
  [
    'newer than this release',
    (cluster) => cluster.set(fleetConfig('holdfast/edge', { firewall: true })),
    'firewall',
  ],
  [
    'of another kind',
    (cluster) => cluster.set(ingressClass('holdfast/edge', { kind: 'ConfigMap' })),
    '"holdfast.dev/ConfigMap" are not supported',
  ],
])('when the FleetConfig is %s', (_, damage, message) => {
  test('a running fleet keeps its settings, still follows routes, and recovers', () => {
    const cluster = new Cluster([theClass, config, backend]);
    expect(cluster.cost(damage).changes).toEqual([]);
    expect(cluster.problems(theClass)).toMatchObject([
      {
        reason: 'InvalidParameters',
        field: 'spec.parameters',
        message: expect.stringContaining(message),
      },
    ]);
    const fleet = cluster.set(route).fleet();
    expect(fleet).toMatchObject({ owner: { name: 'holdfast' }, pending: false });
    expect(fleet.deployment).toBeUndefined();
    expect(fleet.config.table('routes').size).toBe(1);
    expect(settingsOf(fleet)).toEqual({ proxyProtocol: true });

    cluster.set(theClass, fleetConfig('holdfast/edge', { autoscaled: true }));
    expect(cluster.fleet().deployment?.scale).toEqual({ type: 'external' });
    expect(settingsOf(cluster.fleet())).toEqual({});
    expect(cluster.problems(theClass)).toEqual([]);
  });

  test('a manager that never saw it whole does not publish defaults', () => {
    const cluster = damage(new Cluster([theClass, config]));
    expect(cluster.fleet().pending).toBe(true);
    expect(cluster.fleet().deployment).toBeUndefined();
    expect(cluster.problems(theClass)).toHaveLength(1);
    expect(cluster.set(theClass, config).fleet().pending).toBe(false);
  });
});

test('a new leader carries on with the settings that the last one recorded', () => {
  const cluster = new Cluster([theClass, env.tlsSecret('holdfast/own', certificate)]);
  cluster.translator.observe('ingress/holdfast', { recordedSettings: '{"proxyProtocol":"junk' });
  expect(cluster.fleet().pending).toBe(true);

  const settings = { proxyProtocol: true, defaultCertificate: 'holdfast/own' };
  cluster.translator.observe('ingress/holdfast', { recordedSettings: JSON.stringify(settings) });
  expect(cluster.fleet().pending).toBe(false);
  expect(settingsOf(cluster.fleet())).toMatchObject(settings);
  expect(settingsOf(cluster.set(config).fleet())).toEqual({ proxyProtocol: true });
});

test("one outside the manager's namespace is a tenant's, and its Secret is never fetched", () => {
  const tenantClass = ingressClass('shop/edge');
  const defaultCertificate = { namespace: 'holdfast', name: 'fallback' };
  const greedy = fleetConfig('shop/edge', { image: 'x', defaultCertificate, accessLog: true });
  const cluster = new Cluster([tenantClass, greedy]);
  expect(cluster.problems(tenantClass)[0]?.message).toContain(
    'may not set spec.defaultCertificate, spec.image',
  );
  expect(cluster.fleet().deployment).toBeUndefined();
  expect(settingsOf(cluster.fleet())).toEqual({ accessLog: true });
  expect(cluster.referenced.size).toBe(0);
});
