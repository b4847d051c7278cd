import { Agent, createServer, type ServerResponse } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { TRAFFIC_PATH } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { RouteTotals } from '../../src/metrics/route-totals.ts';
import { configure, forwarding, responding, route } from './admin-client.ts';

env.useCleanUp();

const from29 = env.haproxyAtLeast('2.9') ? test : test.skip;
const GRPC_FAILURES = 'holdfast_route_grpc_failures_total';
const toWeb = (host, policies = {}) =>
  route(host, { type: 'forward', shares: [{ weight: 1, backend: 'web.test' }] }, { policies });

let proxy, manager;
async function start(...args) {
  proxy = await env.startProxy({ args });
  manager = await configure(proxy, ...forwarding('web.test', await env.startBackend('web')));
}

async function send(url, count = 1, headers = {}) {
  const agent = new Agent({ keepAlive: true, maxSockets: 20 });
  for (let left = count; left > 0; left -= 20)
    await Promise.all(
      Array.from({ length: Math.min(left, 20) }, () => proxy.request(url, { agent, headers })),
    );
  agent.destroy();
}

/** By `NAME CODE`. */
async function counted() {
  const all = (await proxy.metrics()).filter(
    ({ name }) => name === 'holdfast_route_requests_total',
  );
  return Object.fromEntries(
    all.map(({ labels, value }) => [`${labels.route_name} ${labels.code}`, value]),
  );
}

const duration = (part, name, labels = {}) =>
  proxy.metric(`holdfast_route_duration_seconds_${part}`, { route_name: name, ...labels });

from29('each request is counted once, by its route and status, whoever answers it', async () => {
  await start();
  await manager.delta(
    responding('closed.test', 503),
    route('down.test', { type: 'forward', shares: [{ weight: 1, backend: 'gone' }] }),
    toWeb('moved.test', { httpsRedirect: { status: 308 } }),
    toWeb('refused.test', { access: { allow: ['192.0.2.0/24'] } }),
    toWeb('late.test', { timeouts: { request: 50 }, hsts: 'max-age=1' }),
  );
  await Promise.all([
    ...['closed.test', 'refused.test', 'unknown.test'].map((host) => send(host, 20)),
    ...['web.test', 'web.test//odd', 'web.test/%', 'down.test', 'moved.test'].map((url) =>
      send(url),
    ),
    ...[404, 499, 490, 520, 599].map((status) => send('web.test', 1, { 'x-echo-status': status })),
    send('late.test', 1, { 'x-echo-delay': 50_000 }),
  ]);
  expect(await counted()).toEqual({
    'closed.test 503': 20,
    'refused.test 403': 20,
    ' 404': 20,
    ' 400': 1,
    'web.test 200': 2,
    'web.test 404': 1,
    'web.test 499': 1,
    'web.test other': 1,
    'web.test 5xx': 2,
    'down.test 503': 1,
    'moved.test 308': 1,
    'late.test 504': 1,
  });
  const labels = { route_kind: 'HTTPRoute', route_namespace: 'shop', route_name: 'closed.test' };
  expect(await proxy.metric('holdfast_route_closed_rules', labels)).toBe(1);
  expect(
    await proxy.metric('holdfast_route_closed_rules', { route_name: 'web.test' }),
  ).toBeUndefined();
  expect(await proxy.metric('holdfast_route_closed_rules', { route_name: 'down.test' })).toBe(1);
  expect(await duration('count', 'late.test')).toBe(1);
  expect(await duration('bucket', 'late.test', { le: '0.025' })).toBe(0);
  expect(await duration('sum', 'late.test')).toBeGreaterThan(0.045);

  // The sample of a busy port stands for all of its requests. Chance leaves these bounds once in a billion runs.
  await send('web.test', 3000);
  expect((await counted())['web.test 200']).toBe(3002);
  expect(await duration('count', 'web.test')).toBeGreaterThan(1900);
  expect(await duration('count', 'web.test')).toBeLessThan(4100);
});

from29(
  'a gRPC call that fails in its headers is counted by its status, across reloads',
  async () => {
    await start();
    const { address: host, port } = await env.startGrpcBackend('rpc');
    const source = { kind: 'Service', namespace: 'shop', name: 'rpc' };
    await manager.delta(
      ['settings', 'fleet', { accessLog: true }],
      ['backends', 'rpc', { source, protocol: 'http2', endpoints: [{ host, port }] }],
      route('rpc.test', { type: 'forward', shares: [{ weight: 1, backend: 'rpc' }] }),
    );
    const call = (method?: string) =>
      env.callGrpc({ port: proxy.port(), host: 'rpc.test', method });
    await call();
    await expect(call('/echo.Echo/Missing')).rejects.toMatchObject({ code: 12 });
    await env.eventually(() => proxy.lines.some((line) => /Missing.*"reason":"-"/.test(line)));
    await manager.delta(['settings', 'fleet', {}]);
    await expect(call('/echo.Echo/Missing')).rejects.toMatchObject({ code: 12 });

    expect(await counted()).toEqual({ 'rpc.test 200': 3 });
    const failures = (await proxy.metrics()).filter(({ name }) => name === GRPC_FAILURES);
    expect(failures).toMatchObject([
      { labels: { route_name: 'rpc.test', grpc_code: 'UNIMPLEMENTED' }, value: 2 },
    ]);
  },
);

from29("a rule's entries add up their requests, and are one closed rule", async () => {
  await start();
  const ofShop = { source: { kind: 'HTTPRoute', namespace: 'shop', name: 'shop' }, rank: 'shop' };
  const hosts = ['a.test', 'b.test'];
  await manager.delta(
    ...hosts.map((host) => route(host, { type: 'respond', status: 500 }, ofShop)),
  );
  for (const host of hosts) await send(host);
  expect(await counted()).toEqual({ 'shop 500': 2 });
  expect(await proxy.metric('holdfast_route_closed_rules', { route_name: 'shop' })).toBe(1);
});

from29('the sample of a busy port stands for all of its failed gRPC calls', async () => {
  await start();
  const responseHeaders = { set: [{ name: 'grpc-status', value: '14' }] };
  await manager.delta(toWeb('failing.test', { responseHeaders }));
  await send('failing.test', 3000);
  expect(await counted()).toEqual({ 'failing.test 200': 3000 });
  expect(await proxy.metric(GRPC_FAILURES, { grpc_code: 'UNAVAILABLE' })).toBe(
    await duration('count', 'failing.test'),
  );
});

from29('counts outlive reloads and their route, and a new agent starts from zero', async () => {
  await start();
  await manager.delta(toWeb('brief.test'));
  await send('brief.test', 2);
  await manager.delta(['routes', 'brief.test', null]);
  for (const idle of [61_000, 62_000]) {
    await send('web.test', 3);
    await manager.delta(['settings', 'fleet', { timeouts: { idle } }]);
  }
  await send('web.test');
  expect(await counted()).toEqual({ 'brief.test 200': 2, 'web.test 200': 7 });

  await env.eventually(async () => (await proxy.metric('holdfast_proxy_state_saved')) === 1);
  await proxy.restart();
  await proxy.until('/readyz');
  await send('web.test', 2);
  expect(await counted()).toEqual({ 'web.test 200': 2 });
});

describe('a request that is under way at a reload', () => {
  const reload = (round: number) =>
    manager.delta(['settings', 'fleet', { timeouts: { idle: 61_000 + round } }]);
  const oldWorkersEnded = () => env.eventually(() => proxy.haproxyPids().length === 2);

  /** Adds the route `held.test`. Each call of the result begins a request, and gives what ends it. */
  async function startHolding(): Promise<() => Promise<(status: number) => Promise<void>>> {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    env.onCleanUp(() => server.close().closeAllConnections());
    const { address, port } = server.address() as AddressInfo;
    await manager.delta(...forwarding('held.test', { address, port }));
    return async () => {
      const answer = proxy.request('held.test');
      const [, response] = (await once(server, 'request')) as [unknown, ServerResponse];
      return async (status) => {
        response.writeHead(status).end();
        expect((await answer).status).toBe(status);
      };
    };
  }

  from29('is counted once, however many reloads it outlasts', async () => {
    await start();
    const hold = await startHolding();
    const held = [];
    for (let round = 0; round < 4; round++) {
      await send('web.test');
      held.push([await hold(), await hold()]);
      await reload(round);
    }
    expect(await counted()).toEqual({ 'web.test 200': 4 });

    for (const [first] of held) await first(200);
    expect(await counted()).toEqual({ 'web.test 200': 4, 'held.test 200': 4 });

    // No scrape comes between these answers and the end of their workers.
    for (const [, second] of held) await second(502);
    await oldWorkersEnded();
    expect(await counted()).toEqual({ 'web.test 200': 4, 'held.test 200': 4, 'held.test 502': 4 });
    expect(await duration('count', 'held.test')).toBe(8);
  });

  from29('is counted once beside one that its worker hands over', async () => {
    await start();
    const finish = await (await startHolding())();
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    await proxy.request('web.test', { agent });
    await reload(0);
    await proxy.request('web.test', { agent });
    agent.destroy();
    await finish(200);
    await oldWorkersEnded();
    expect(await counted()).toEqual({ 'web.test 200': 2, 'held.test 200': 1 });
  });

  from29('is counted under constant traffic, with scrapes in between', async () => {
    await start();
    let [sent, done] = [0, false];
    const clients = Array.from({ length: 8 }, async () => {
      for (; !done; sent++) await proxy.request('web.test', { headers: { 'x-echo-delay': 40 } });
    });
    for (let round = 0; round < 4; round++) await Promise.all([reload(round), counted()]);
    done = true;
    await Promise.all(clients);
    await oldWorkersEnded();
    expect(await counted()).toEqual({ 'web.test 200': sent });
  });
});

from29('past the cap a failing route still gets series, and the page has every route', async () => {
  await start('--max-metric-series', '1');
  await manager.delta(toWeb('b.test'), toWeb('c.test'), responding('closed.test', 503));
  await send('web.test');
  await counted();
  await Promise.all([send('b.test', 2), send('c.test', 3), send('closed.test', 4)]);
  expect(await counted()).toEqual({ 'web.test 200': 1, '(other) 200': 5, 'closed.test 503': 4 });

  const { routes } = JSON.parse((await proxy.probe(TRAFFIC_PATH)).body);
  expect(Object.fromEntries(routes.map(({ route, codes }) => [route.name, codes]))).toEqual({
    'web.test': { 200: 1 },
    'b.test': { 200: 2 },
    'c.test': { 200: 3 },
    'closed.test': { 503: 4 },
  });
});

describe('totals', () => {
  const source = { kind: 'Ingress', namespace: 'shop', name: 'web' };
  const reading = (count, id = 'id') => ({
    worker: '1',
    routes: new Map([[id, new Map([[0, count]])]]),
  });

  test('pass the 32 bits of HAProxy, and ignore a reading that comes late', () => {
    const totals = new RouteTotals(1, () => source);
    for (const count of [2 ** 31 - 1, 2 ** 32 - 2, 2 ** 32 - 9, 5])
      totals.record(reading(count), 0);
    expect([...totals.all()]).toEqual([[source, new Map([[0, 2 ** 32 + 5]])]]);
  });

  test('do not count an old worker again when a route that was long gone returns', () => {
    const known = new Map<string, typeof source>();
    const totals = new RouteTotals(1, (id) => known.get(id));
    totals.record({ ...reading(5), isOld: true }, 0);
    known.set('id', source);
    totals.record({ ...reading(6), isOld: true }, 0);
    expect([...totals.all()]).toEqual([[source, new Map([[0, 1]])]]);
  });

  test('give up the series of an object that has been gone for five minutes', () => {
    const totals = new RouteTotals(1, (id) =>
      id === 'unknown' ? undefined : { ...source, name: id },
    );
    totals.record(reading(1, 'gone'), 0);
    totals.retire([], 301_000);
    totals.record(reading(1, 'new'), 301_000);
    expect([...totals.series()].map(([route]) => route?.name)).toEqual(['new']);
    expect(totals.record(reading(1, 'unknown'), 301_000)).toEqual(['unknown']);
  });
});
