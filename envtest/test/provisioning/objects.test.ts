import { createHash } from 'node:crypto';
import * as env from '../../src/index.ts';
import { IMAGE, startProvisioning } from './fixture.ts';

env.useCleanUp();
let api, link, manager, madeFor, runPod;

beforeAll(async () => {
  ({ api, link, manager, madeFor, runPod } = await startProvisioning());
});

function gatewayWith(name, spec) {
  const plain = env.gateway(name);
  return { ...plain, spec: { ...(plain.spec as object), ...spec } };
}

function configured(name, spec) {
  const parametersRef = { group: 'holdfast.dev', kind: 'FleetConfig', name };
  return [
    env.object('FleetConfig', name, { spec }),
    gatewayWith(name, { infrastructure: { parametersRef } }),
  ];
}

const assign = async (owner, ip) =>
  api.patchStatus(await madeFor(owner, 'Service'), {
    loadBalancer: { ingress: ip ? [{ ip }] : null },
  });

async function programmed(name, expected) {
  await env.eventually(async () => {
    const { status } = await api.get(`Gateway/${name}`);
    expect(status.conditions).toContainEqual(
      expect.objectContaining({ type: 'Programmed', ...expected }),
    );
  });
}

test("an IngressClass gets its fleet in the manager's namespace", async () => {
  const { metadata, spec } = await madeFor('holdfast', 'Service');
  expect(metadata.namespace).toBe(env.NAMESPACE);
  expect(spec.ports.map(({ port }) => port)).toEqual([80, 443]);
  expect((await madeFor('holdfast', 'PodDisruptionBudget')).spec.maxUnavailable).toBe(1);
  expect((await madeFor('holdfast', 'Deployment')).spec).toMatchObject({
    replicas: 2,
    strategy: { rollingUpdate: { maxUnavailable: 0 } },
    template: { spec: { automountServiceAccountToken: false, containers: [{ image: IMAGE }] } },
  });
});

test('a pod that is not Ready gets its config, and the Gateway its address', async () => {
  const backend = await env.startBackend('web');
  await api.apply(env.gateway('edge'), env.serviceFor('web', backend));
  await api.apply(env.httpRoute('shop', { gateway: 'edge', host: 'shop.test', service: 'web' }));
  await programmed('edge', { status: 'False' });

  const { agent } = await runPod('edge');
  await agent.serves('shop.test', 'web');
  await assign('edge', '192.0.2.1');
  await programmed('edge', { status: 'True' });
  expect((await api.get('Gateway/edge')).status.addresses).toEqual([
    { type: 'IPAddress', value: '192.0.2.1' },
  ]);

  // Routes, listeners and a new leader all leave the pods alone.
  const { generation } = (await madeFor('edge', 'Deployment')).metadata;
  await api.apply(env.httpRoute('blog', { gateway: 'edge', host: 'blog.test', service: 'web' }));
  await agent.serves('blog.test', 'web');
  const listeners = [80, 443].map((port) => ({ name: `port-${port}`, protocol: 'HTTP', port }));
  await api.apply(env.gateway('edge', listeners));
  await env.eventually(async () => (await madeFor('edge', 'Service')).spec.ports.length === 2);
  await programmed('edge', { status: 'True', observedGeneration: 2 });

  await manager.stop();
  link.requests.length = 0;
  await manager.restart();
  await env.eventually(
    async () => (await manager.metric('holdfast_proxies', { state: 'in_sync' })) === 1,
  );
  await env.consistently(() => {
    const writes = link.requests.filter(({ method }) => method !== 'GET');
    expect(writes.filter(({ path }) => !/leases|events|accessreviews/.test(path))).toEqual([]);
  });
  expect((await madeFor('edge', 'Deployment')).metadata.generation).toBe(generation);

  await assign('edge', undefined);
  await programmed('edge', { status: 'False', reason: 'AddressNotAssigned' });
  expect((await api.get('Gateway/edge')).status.addresses).toHaveLength(1);
});

test('what someone deletes or changes is put back', async () => {
  await api.apply(env.gateway('meddled'));
  const service = await madeFor('meddled', 'Service');
  await api.delete(service);
  await env.eventually(
    async () => (await madeFor('meddled', 'Service')).metadata.uid !== service.metadata.uid,
  );

  await api.patch(await madeFor('meddled', 'Deployment'), {
    spec: { replicas: 7, template: { spec: { automountServiceAccountToken: true } } },
  });
  await env.eventually(async () => {
    expect((await madeFor('meddled', 'Deployment')).spec).toMatchObject({
      replicas: 2,
      template: { spec: { automountServiceAccountToken: false } },
    });
  });
});

test('a pod that is relabelled leaves its fleet', async () => {
  await api.apply(env.gateway('thinned'));
  const { metadata, spec } = await madeFor('thinned', 'Deployment');
  const pod = env.object('Pod', `${metadata.namespace}/set-aside`, spec.template);
  await api.apply(env.object('ServiceAccount', `${metadata.namespace}/default`), pod);
  await api.patchStatus(pod, { phase: 'Running', podIP: env.freeAddress() });
  const proxies = () => manager.metric('holdfast_proxies', { fleet: 'gateway/default/thinned' });
  await env.eventually(async () => (await proxies()) === 1);

  await api.patch(pod, { metadata: { labels: { 'holdfast.dev/fleet': 'set-aside' } } });
  await env.eventually(async () => (await proxies()) === undefined);
});

test('a value that the API server respells is not applied over and over', async () => {
  await api.apply(configured('respelled', { resources: { requests: { cpu: '1000m' } } }));
  await madeFor('respelled', 'Service');
  await assign('respelled', '192.0.2.20');
  const addressed = (value) =>
    env.eventually(
      async () => (await api.get('Gateway/respelled')).status.addresses[0].value === value,
    );
  await addressed('192.0.2.20');
  const { template } = (await madeFor('respelled', 'Deployment')).spec;
  expect(template.spec.containers[0].resources.requests.cpu).toBe('1');

  link.requests.length = 0;
  await assign('respelled', '192.0.2.21');
  await addressed('192.0.2.21');
  expect(link.requests.filter(({ path }) => path.includes('holdfast-respelled'))).toEqual([]);
});

test('a Gateway labels and annotates its objects, but gains nothing by it', async () => {
  const apparmor = 'container.apparmor.security.beta.kubernetes.io/proxy';
  const revision = 'deployment.kubernetes.io/revision';
  const infrastructure = {
    labels: { team: 'shop', 'holdfast.dev/fleet': 'another' },
    annotations: {
      note: 'ours',
      [apparmor]: 'unconfined',
      'v1.multus-cni.io/default-network': 'other',
      [revision]: '7',
    },
  };
  await api.apply(gatewayWith('tenant', { infrastructure, addresses: [{ value: '192.0.2.9' }] }));

  const { metadata, spec } = await madeFor('tenant', 'Service');
  expect(metadata).toMatchObject({
    labels: { team: 'shop', 'holdfast.dev/fleet': metadata.name },
    annotations: { note: 'ours' },
  });
  expect(spec.loadBalancerIP).toBe('192.0.2.9');
  expect(spec.externalIPs).toBeUndefined();
  const { template } = (await madeFor('tenant', 'Deployment')).spec;
  expect(template.metadata.annotations).toEqual({
    note: 'ours',
    'cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes': 'state',
  });
  expect((await madeFor('tenant', 'Deployment')).metadata.annotations[revision]).toBeUndefined();
  expect((await madeFor('tenant', 'Secret')).metadata.annotations.note).toBeUndefined();
});

test("a pod's made-up fleet id does not delete the fleet whose name it hashes to", async () => {
  const stem = 'e'.repeat(32);
  const [victim, forged] = [`${stem}65093`, `gateway/default/${stem}/11008`];
  await api.apply(env.gateway(victim));
  const { metadata } = await madeFor(victim, 'Service');
  const digest = createHash('sha256').update(`holdfast/${forged}`).digest('hex');
  expect(metadata.name).toMatch(new RegExp(`-${digest.slice(0, 8)}$`));

  await api.apply(
    env.object('Namespace', 'other'),
    env.object('ServiceAccount', 'other/default'),
    env.object('Pod', 'other/forger', {
      metadata: {
        labels: { 'holdfast.dev/instance': 'holdfast', 'holdfast.dev/fleet': 'own' },
        annotations: { 'holdfast.dev/fleet-id': forged },
      },
      spec: { containers: [{ name: 'any', image: IMAGE }] },
    }),
  );
  await env.consistently(async () =>
    expect((await api.get(`Service/${metadata.name}`)).metadata.uid).toBe(metadata.uid),
  );
});

test('a port that validates clients gets no UDP port for HTTP/3', async () => {
  const listeners = [443, 8443].map((port) => ({
    name: `port-${port}`,
    protocol: 'HTTPS',
    port,
    tls: { certificateRefs: [{ name: 'mutual' }] },
  }));
  const validation = { caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'mutual' }] };
  const frontend = { default: {}, perPort: [{ port: 8443, tls: { validation } }] };
  const [config, gateway] = configured('mutual', { http3: { enabled: true } });
  await api.apply(
    env.tlsSecret('mutual', env.makeCertificate('*.test')),
    env.object('ConfigMap', 'mutual', { data: { 'ca.crt': env.makeCa().cert } }),
    config,
    { ...gateway, spec: { ...gateway.spec, listeners, tls: { frontend } } },
  );
  await env.eventually(async () => {
    const { ports } = (await madeFor('mutual', 'Service')).spec;
    const served = ports.map(({ port, protocol }) => `${protocol} ${port}`);
    expect(served.sort()).toEqual(['TCP 443', 'TCP 8443', 'UDP 443']);
  });
});

test('an IPv6 address counts as assigned however it is spelled', async () => {
  await api.apply(gatewayWith('spelled', { addresses: [{ value: '2001:DB8:0:0::1' }] }));
  await runPod('spelled');
  await assign('spelled', '2001:db8::1');
  await programmed('spelled', { status: 'True' });
});

test("another namespace's ListenerSet does not take the Gateway's port through a mapping", async () => {
  await env.installGatewayApi(api, { kinds: ['ListenerSet'] });
  const [config, gateway] = configured('shared', {
    service: { ports: [{ port: 80, targetPort: 81 }] },
  });
  const allowedListeners = { namespaces: { from: 'All' } };
  const listeners = [{ name: 'guest', protocol: 'HTTP', port: 81 }];
  await api.apply(
    config,
    { ...gateway, spec: { ...gateway.spec, allowedListeners } },
    env.object('Namespace', 'guest'),
    env.object('ListenerSet', 'guest/set', {
      spec: { parentRef: { name: 'shared', namespace: 'default' }, listeners },
    }),
  );
  const ports = await env.eventually(async () => {
    const { spec } = await madeFor('shared', 'Service');
    return spec.ports.length === 2 && spec.ports;
  });
  expect(ports.map(({ targetPort }) => targetPort)).toEqual([80, 81]);
  await env.eventually(async () =>
    expect((await api.events('shared')).join()).toContain("another namespace's"),
  );
});

test('a new loadBalancerClass holds up no other change of the Service, and is told of', async () => {
  await api.apply(configured('reclassed', {}));
  await madeFor('reclassed', 'Service');
  const service = { loadBalancerClass: 'example.test/new', externalTrafficPolicy: 'Local' };
  await api.apply(configured('reclassed', { service }));
  await env.eventually(async () => {
    expect((await madeFor('reclassed', 'Service')).spec.externalTrafficPolicy).toBe('Local');
    expect((await api.events('reclassed')).join()).toMatch(/ServiceOutdated: .*Delete the Service/);
  });
  await api.delete(await madeFor('reclassed', 'Service'));
  await env.eventually(async () =>
    expect((await madeFor('reclassed', 'Service')).spec).toMatchObject(service),
  );
});

test('handing the replicas to an autoscaler keeps their number', async () => {
  await api.apply(configured('scaled', { replicas: 5 }));
  await env.eventually(async () => (await madeFor('scaled', 'Deployment')).spec.replicas === 5);
  await api.apply(
    configured('scaled', { autoscaled: true, resources: { requests: { cpu: '1' } } }),
  );
  const { replicas } = await env.eventually(async () => {
    const { spec } = await madeFor('scaled', 'Deployment');
    return spec.template.spec.containers[0].resources.requests.cpu === '1' && spec;
  });
  expect(replicas).toBe(5);
});

test('a refused object is reported on the Gateway, and made once it is allowed', async () => {
  const undo = link.answer(403, /services\/holdfast-refused/);
  await api.apply(env.gateway('refused'));
  await programmed('refused', { status: 'False', reason: 'NoResources' });
  await env.eventually(async () =>
    (await api.events('refused')).some((line) => line.startsWith('ProvisioningFailed')),
  );
  undo();
  expect((await madeFor('refused', 'Service')).spec.type).toBe('LoadBalancer');
});

test('a Gateway that moves to another class loses its fleet, but not while that is unknown', async () => {
  await api.apply(env.gateway('leaving'));
  const service = await madeFor('leaving', 'Service');
  const undo = link.answer(500, /\/gatewayclasses$/);
  await manager.stop();
  await api.apply(gatewayWith('leaving', { gatewayClassName: 'another' }));
  await manager.restart();
  await manager.until('/leaderz');
  await env.consistently(
    async () => (await api.get(service)).metadata.uid === service.metadata.uid,
  );

  undo();
  for (const kind of ['Service', 'Deployment', 'PodDisruptionBudget', 'Secret'])
    await env.eventually(() =>
      expect(api.get(`${kind}/${service.metadata.name}`)).rejects.toMatchObject({ status: 404 }),
    );
});
