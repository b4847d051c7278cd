// The values of the platform guides. Each test has a fleet of its own, and mostly waits, so they run together.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { Agent } from 'node:https';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import * as env from '@holdfast/envtest';
import * as e2e from '../../src/index.ts';
import { apply, kubectl, list, Release, soon } from '../../src/index.ts';

env.useCleanUp();

const PATIENCE = 400_000;
const [aws] = env.platformValues('aws');
const [metal] = env.platformValues('bare-metal');
const slowBalancer = (rollout) => ({
  ...aws.ingressClass.fleet,
  replicas: 1,
  trustedProxies: ['10.0.0.0/8'],
  rollout: { shutdownDelay: `${e2e.LAG_MS + 5000}ms`, ...rollout },
});

let release: Release;
let namespace: string;

beforeAll(async () => {
  const fleet = slowBalancer({ readinessGates: [e2e.READINESS_GATE] });
  namespace = await e2e.createNamespace('shop');
  [release] = await Promise.all([
    Release.install('platforms', {
      ingressClass: { fleet },
      manager: { replicas: 1, pollInterval: '1s' },
    }),
    e2e.deployBackend(namespace),
  ]);
  const level = 'pod-security.kubernetes.io/enforce=privileged';
  await kubectl(`label namespace ${release.namespace} ${level} --overwrite`);
  await apply(env.tlsSecret(`${namespace}/shop`, env.makeCertificate('shop.test')));
}, PATIENCE);

async function addClass(name, spec) {
  const { spec: own } = await e2e.get(`ingressclass/${release.name}`);
  await apply(
    env.object('FleetConfig', `${release.namespace}/${name}`, { spec }),
    env.object('IngressClass', name, {
      metadata: { labels: { fleet: name } },
      spec: { ...own, parameters: { ...own.parameters, name } },
    }),
  );
  env.onCleanUp(() => kubectl(`delete ingressclass/${name}`));
}

/** Gives the class an Ingress for shop.test, and waits for its fleet's Service. */
async function serve(className, annotations = {}) {
  const options = { className, tls: { 'shop.test': 'shop' }, annotations };
  await apply(
    env.ingress(`${namespace}/${className}`, { host: 'shop.test', service: 'web' }, options),
  );
  const { metadata } = await soon(async () => {
    const services = await list(`services -n ${release.namespace} -l holdfast.dev/fleet`);
    const id = `ingress/${className}`;
    return (
      services.find((one) => one.metadata.annotations['holdfast.dev/fleet-id'] === id) ?? false
    );
  });
  const status = `ingress/${className} -o jsonpath={.status.loadBalancer.ingress[0].ip}`;
  return {
    name: metadata.name,
    pods: () => e2e.pods(release.namespace, `holdfast.dev/fleet=${metadata.name}`),
    address: () => soon(async () => (await kubectl(`get -n ${namespace} ${status}`)) || false),
  };
}

async function rollBehindBalancer(className) {
  const fleet = await serve(className, env.nginxAnnotations({ 'force-ssl-redirect': 'true' }));
  const target = {
    port: await e2e.startBalancer(release.namespace, fleet.name),
    host: 'shop.test',
    tls: true,
  };
  const forged = { 'x-forwarded-for': '192.0.2.66', 'x-forwarded-proto': 'http' };
  const agent = new Agent({ localAddress: '127.0.0.7' });
  await soon(async () =>
    expect((await env.request({ ...target, agent, headers: forged })).echo?.headers).toMatchObject({
      'x-forwarded-for': '127.0.0.7',
      'x-forwarded-proto': 'https',
      'x-forwarded-port': '443',
    }),
  );
  await e2e.rolledOut(release.namespace, fleet.name);

  const [old] = await fleet.pods();
  const clients = [true, false].map((keepAlive) =>
    env.startTraffic({ ...target, keepAlive, interval: 50 }),
  );
  await kubectl(`rollout restart deployment/${fleet.name} -n ${release.namespace}`);
  await kubectl(`wait pod/${old.name} -n ${release.namespace} --for=delete --timeout=200s`);
  for (const client of clients) expect((await client.stop()).failures).toEqual([]);
}

test.concurrent(
  'behind a slow balancer that ends TLS and sets a gate, a client keeps its address and scheme, and a rollout fails no request',
  async () => {
    await rollBehindBalancer(release.name);
    expect(await release.helm(['test', release.name])).toContain('Succeeded');
  },
  PATIENCE,
);

test.concurrent("the image's Node.js accepts the certificate of an IPv6 address", async () => {
  const check = `tls.checkServerIdentity('::1', { subject: {}, subjectaltname: 'IP Address:::1' })`;
  const [pod] = await e2e.pods(namespace, 'app=web');
  expect(await e2e.inPod(pod, `node -p "${check}"`)).toBe('undefined\n');
});

test.concurrent(
  'minReadySeconds does the same for a balancer with no gate',
  async () => {
    await addClass('ungated', slowBalancer({ minReadySeconds: e2e.LAG_MS / 1000 + 5 }));
    await rollBehindBalancer('ungated');
  },
  PATIENCE,
);

test.concurrent(
  "a DaemonSet serves on its node's ports, before and after an UpgradePlan has rolled it",
  async () => {
    await kubectl('label nodes --all example.com/edge=true --overwrite');
    await addClass('metal', metal.ingressClass.fleet);
    const fleet = await serve('metal');
    const address = await fleet.address();
    const [node] = await list('nodes');
    expect(node.status.addresses).toContainEqual({ type: 'InternalIP', address });
    const serves = () =>
      soon(
        async () =>
          (await env.request({ address, port: 443, host: 'shop.test', tls: true })).backend ===
          namespace,
      );
    await serves();

    const image = await e2e.tagImage('2.0.0');
    const fleetSelector = { matchLabels: { fleet: 'metal' } };
    const spec = {
      version: '2.0.0',
      instance: release.name,
      fleetSelector,
      postCompleteDelay: '1s',
    };
    env.onCleanUp(() => kubectl('delete upgradeplan/metal'));
    await apply(env.object('UpgradePlan', 'metal', { spec }));
    await soon(async () =>
      expect(await kubectl('get upgradeplan/metal')).toMatch(/Complete +1\/1/),
    );
    expect(await fleet.pods()).toMatchObject([{ image, ready: true }]);
    await serves();
  },
  PATIENCE,
);

test.concurrent(
  'under the user ids of OpenShift, one address serves an Ingress, HTTP/3, raw TCP and UDP',
  async () => {
    const runAsAnyone = async (deployment) => {
      const securityContext = { runAsUser: 1_000_680_000, runAsGroup: 0, fsGroup: 1_000_680_000 };
      const patch = JSON.stringify({ spec: { template: { spec: { securityContext } } } });
      await kubectl(`patch deployment/${deployment} -n ${release.namespace} -p ${patch}`);
      await e2e.rolledOut(release.namespace, deployment);
    };
    const backend = (port) => ({ namespace, name: 'web', port });
    await addClass('streams', {
      replicas: 1,
      http3: { enabled: true },
      trustedProxies: ['0.0.0.0/0'],
      tcpServices: [{ port: 22, service: backend(2222) }],
      udpServices: [{ port: 53, service: backend(5353) }],
    });
    const denied = '192.0.2.7';
    const fleet = await serve('streams', env.nginxAnnotations({ 'denylist-source-range': denied }));
    await Promise.all([fleet.name, `${release.name}-manager`].map(runAsAnyone));
    await soon(async () => {
      for (const pods of [await fleet.pods(), await release.managers()])
        expect(await Promise.all(pods.map((pod) => e2e.inPod(pod, 'id -u')))).toEqual([
          '1000680000\n',
        ]);
    });

    const address = await fleet.address();
    const page = { address, port: 443, host: 'shop.test', tls: true };
    for (const request of [env.request, env.requestHttp3]) {
      expect(await request(page)).toMatchObject({
        backend: namespace,
        headers: { 'alt-svc': 'h3=":443"; ma=3600' },
      });
      expect((await request({ ...page, headers: { 'x-forwarded-for': denied } })).status).toBe(403);
    }
    expect(await text(connect(22, address))).toBe(`tcp ${namespace}`);
    const socket = createSocket('udp4').unref();
    socket.send('ping', 53, address);
    const [answer] = await once(socket, 'message', { signal: AbortSignal.timeout(20_000) });
    expect(String(answer)).toBe('udp ping');
  },
  PATIENCE,
);
