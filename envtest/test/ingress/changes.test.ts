import * as env from '../../src/index.ts';

env.useCleanUp();

const HOST = 'busy.test';
const RELOADING_FLEET = 'gateway/default/edge';
const NEW_PORTS = [8001, 8002, 8003, 8004, 8005];

let api, proxy, gateway, pods;
beforeAll(async () => {
  const stack = await env.startStack({
    gatewayApi: { kinds: ['GatewayClass', 'Gateway', 'HTTPRoute'] },
    fleets: { [env.INGRESS_FLEET]: {}, [RELOADING_FLEET]: { ports: [80, ...NEW_PORTS] } },
  });
  ({ api, proxy } = stack);
  gateway = stack.proxyOf(RELOADING_FLEET);
  pods = await Promise.all(['p0', 'p1', 'p2'].map((name) => env.startBackend(name)));
  await api.apply(
    env.serviceFor('web', pods[0]),
    env.serviceFor('side', await env.startBackend('side')),
    env.tlsSecret('busy', env.makeCertificate(HOST)),
    busyIngress('/side'),
  );
  await proxy.serves(`https://${HOST}`, 'p0');
  await proxy.serves(`${HOST}/side`, 'side');
});

function busyIngress(sidePath) {
  const rules = [
    { host: HOST, service: 'web' },
    { host: HOST, path: sidePath, service: 'side' },
  ];
  return env.ingress('busy', rules, { tls: { [HOST]: 'busy' } });
}

async function editRoute(i) {
  await api.apply(busyIngress(`/edit-${i}`));
  await proxy.serves(`${HOST}/edit-${i}`, 'side');
}

async function addHost(i) {
  const [name, host] = [`new-${i}`, `new-${i}.test`];
  await api.apply(env.serviceFor(name, pods[0]), env.ingress(name, { host, service: name }));
  await proxy.serves(host, 'p0');
}

async function replaceEndpoint(i) {
  const pod = pods[i % pods.length];
  await api.apply(env.endpointSlice('web', pod));
  await proxy.serves(HOST, pod.name);
}

async function rotateCertificate() {
  const certificate = env.makeCertificate(HOST);
  await api.apply(env.tlsSecret('busy', certificate));
  await proxy.serves(`https://${HOST}`, 200, { tls: { ca: certificate.cert } });
}

test('100 route, endpoint and certificate changes drop nothing and cause no reload', async () => {
  const processes = proxy.haproxyPids();
  expect(processes).not.toEqual([]);
  const webSocket = await env.openWebSocket(proxy.target(HOST));
  const clients = [
    env.startTraffic(proxy.target(HOST, { method: 'POST', body: 'order' })),
    env.startTraffic({ ...proxy.target(`https://${HOST}`), keepAlive: false }),
    env.startTraffic(proxy.target(`https://${HOST}`, { http2: true })),
  ];

  const changes = [editRoute, replaceEndpoint, addHost, rotateCertificate];
  for (let i = 0; i < 100; i++) await changes[i % changes.length](i);

  for (const client of clients) expect((await client.stop()).failures).toEqual([]);
  expect(await webSocket.echo('still open')).toBe('still open');
  expect(proxy.haproxyPids()).toEqual(processes);
});

test('a WebSocket opened before each of 50 route edits stays open, and no workers pile up', async () => {
  const processes = proxy.haproxyPids();
  const webSockets = [];
  for (let i = 0; i < 50; i++) {
    webSockets.push(await env.openWebSocket(proxy.target(HOST)));
    await editRoute(i);
  }
  for (const webSocket of webSockets) expect(await webSocket.echo('open')).toBe('open');
  expect(proxy.haproxyPids()).toEqual(processes);
});

test('reloads lose no pooled POST, no WebSocket, and no endpoint change made meanwhile', async () => {
  const listeners = (ports) =>
    ports.map((port) => ({ name: `http-${port}`, protocol: 'HTTP', port }));
  await api.apply(
    env.serviceFor('moving', pods[0]),
    env.gateway('edge', listeners([80])),
    env.httpRoute('moving', { gateway: 'edge', service: 'moving' }),
  );
  await gateway.serves(HOST, 'p0');
  const webSocket = await env.openWebSocket(gateway.target(HOST));
  const traffic = env.startTraffic({
    ...gateway.target(HOST),
    method: 'POST',
    body: 'x',
    interval: 2,
  });

  for (const [i, port] of NEW_PORTS.entries()) {
    const [before, pod] = [gateway.haproxyPids(), pods[(i + 1) % pods.length]];
    await api.apply(
      env.gateway('edge', listeners([80, ...NEW_PORTS.slice(0, i + 1)])),
      env.endpointSlice('moving', pod),
    );
    await gateway.serves(`${HOST}:${port}`, pod.name);
    expect(gateway.haproxyPids()).not.toEqual(before);
  }
  expect((await traffic.stop()).failures).toEqual([]);
  expect(await webSocket.echo('still open')).toBe('still open');
});

test('a killed agent drops nothing, and adopts its HAProxy when it returns', async () => {
  const processes = proxy.haproxyPids();
  const webSocket = await env.openWebSocket(proxy.target(HOST));
  const traffic = env.startTraffic({ ...proxy.target(HOST), keepAlive: false });
  await proxy.kill();
  await api.apply(busyIngress('/while-away'));
  expect((await proxy.request(HOST)).status).toBe(200);

  await proxy.restart();
  await proxy.serves(`${HOST}/while-away`, 'side');
  expect((await traffic.stop()).failures).toEqual([]);
  expect(await webSocket.echo('still open')).toBe('still open');
  expect(proxy.haproxyPids()).toEqual(expect.arrayContaining(processes));
});

test('a killed HAProxy is restarted with the changes that it took at run time', async () => {
  await editRoute('latest');
  await proxy.killHaproxy();
  await proxy.serves(`${HOST}/edit-latest`, 'side');
});

describe('beside a hostile namespace', () => {
  const times = (length, make) => Array.from({ length }, (_, n) => make(n));
  const pushes = (type) => proxy.metric('holdfast_proxy_pushes_total', { type, result: 'applied' });
  beforeAll(() =>
    api.apply(env.object('Namespace', 'hostile'), env.serviceFor('hostile/web', pods[1])),
  );

  test.each([100, 1000, 5000])(
    'an allow-list of 4,096 entries on %i paths goes live in steps, between which others have their turn',
    async (count) => {
      const host = `large-${count}.test`;
      const ranges = [...times(4095, (n) => `172.16.${n >> 7}.${(n % 128) * 2}`), '127.0.0.1'];
      const annotations = env.nginxAnnotations({ 'allowlist-source-range': ranges.join() });
      const rules = times(count, (n) => ({ host, path: `/path-${n}`, service: 'web' }));
      const [deltas, snapshots] = [await pushes('delta'), await pushes('snapshot')];
      await api.create(env.ingress(`hostile/large-${count}`, rules, { annotations }));
      await api.apply(
        env.ingress(`small-${count}`, { host: `small-${count}.test`, service: 'side' }),
      );
      await proxy.serves(`small-${count}.test`, 'side');
      // The shortest path of the last rule is the last to be tried, and so to go in.
      for (const path of [`/path-${count - 1}`, '/path-9']) await proxy.serves(host + path, 'p1');
      expect((await pushes('delta')) - deltas).toBeGreaterThanOrEqual(count / 500);
      expect(await pushes('snapshot')).toBe(snapshots);
    },
  );

  test("90 Ingresses with 50 broken paths each do not hold back a bystander's Event", async () => {
    const rules = times(50, (n) => ({
      host: 'broken.test',
      path: `/${n}`,
      service: `missing-${n}`,
    }));
    await Promise.all(times(90, (n) => api.create(env.ingress(`hostile/broken-${n}`, rules))));
    await api.apply(env.ingress('mistaken', { host: 'mistaken.test', service: 'missing' }));
    await env.eventually(() => api.events('mistaken'));
    // Of their 1,890 and more, which take a minute and a half.
    expect((await api.list('Event', 'hostile')).length).toBeLessThan(900);
  });
});

test('on SIGTERM a proxy finishes its requests, stops HAProxy and exits with 0', async () => {
  const slow = proxy.request(`${HOST}/slow`, { headers: { 'x-echo-delay': 1500 } });
  await env.eventually(() => pods.some((pod) => pod.requests.at(-1)?.path === '/slow'));
  expect(await proxy.stop()).toBe(0);
  expect((await slow).status).toBe(200);
  await env.eventually(() => proxy.haproxyPids().length === 0);
});
