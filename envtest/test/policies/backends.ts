import { Agent, createServer } from 'node:http';
import * as env from '../../src/index.ts';
import {
  backendPolicy,
  plainRoute,
  policy,
  route,
  tally,
  to,
  withHeaders,
  world,
} from './fixture.ts';

async function startService(name, spec, names = ['a', 'b']) {
  const pods = await Promise.all(names.map((one) => env.startBackend(one)));
  await world.apply(env.serviceFor(name, pods), plainRoute(name, name), backendPolicy(name, spec));
  return pods;
}

const spread = (name, times = 20, extras = {}, proxy = world.proxy) =>
  tally(times, async () => (await proxy.request(`${name}.test`, extras)).backend ?? 'none');
const reaches = (name, pods) =>
  env.eventually(async () => expect(Object.keys(await spread(name)).sort()).toEqual(pods));

/** A pod that holds each request until it is told to answer. */
async function startHolder() {
  const held = [];
  const place = env.place({});
  await env.listen(
    createServer((_, response) => held.push(response)),
    place.address,
    place.port,
  );
  return { ...place, held, release: () => held.splice(0).forEach((response) => response.end()) };
}

export function describeBackends() {
  test('LeastRequests spares an endpoint that is busy, and setting it reloads nothing', async () => {
    const [slow, quick] = [await startHolder(), await env.startBackend('quick')];
    await world.apply(env.serviceFor('least', slow), plainRoute('least', 'least'));
    const workers = world.proxy.haproxyPids();
    await world.apply(backendPolicy('least', { balancing: 'LeastRequests' }));
    const waiting = [world.status('least.test'), world.status('least.test')];
    await env.eventually(() => slow.held.length === 2);
    await world.apply(env.endpointSlice('least', [slow, quick]));
    expect(await spread('least', 20, { timeout: 5000 })).toEqual({ quick: 20 });
    slow.release();
    expect(await Promise.all(waiting)).toEqual([200, 200]);
    expect(world.proxy.haproxyPids()).toEqual(workers);
    await world.reports(
      'HTTPRoute/least',
      'holdfast.dev/BackendPolicyAffected',
      /^True .*default.least/,
    );
    expect((await world.holdfast('explain', 'least.test')).output).toContain(
      'fewest requests (balancing of BackendPolicy default/least)',
    );
    expect((await world.holdfast('wait', 'backendpolicy/least')).code).toBe(0);
  });

  test.each([
    ['directly', {}],
    ['through the relay', { 'accept-encoding': 'gzip' }],
  ])(
    'a new session is balanced as any request, and names the pod that answered, %s',
    async (_, headers) => {
      const [slow, quick] = [await startHolder(), await env.startBackend('quick')];
      const rule = { sessionPersistence: {}, backendRefs: [to('fresh')] };
      await world.apply(
        env.serviceFor('fresh', slow),
        route('fresh', [rule]),
        policy('fresh', { compression: {} }),
        backendPolicy('fresh', { balancing: 'LeastRequests' }),
      );
      const ask = (more = {}) =>
        world.proxy.request('fresh.test', {
          method: 'HEAD',
          timeout: 5000,
          headers: { ...headers, ...more },
        });
      const sessionOf = (reply) => ({ cookie: reply.headers['set-cookie'][0].split(';')[0] });
      const waiting = ask();
      await env.eventually(() => slow.held.length === 1);
      await world.apply(env.endpointSlice('fresh', [slow, quick]));
      const sessions = await tally(20, async () => sessionOf(await ask()).cookie);
      expect(Object.values(sessions)).toEqual([20]);
      slow.release();

      const again = ask(sessionOf(await waiting));
      await env.eventually(() => slow.held.length === 1);
      slow.release();
      expect((await again).headers).not.toHaveProperty('set-cookie');
    },
  );

  test('a check that would ignore its statuses is refused', async () => {
    const unheeded = backendPolicy('pathless', { healthCheck: { expectedStatuses: [200] } });
    await expect(world.api.apply(unheeded)).rejects.toThrow(/healthCheck.path.*must be set/);
  });

  test('wait says why a policy acts nowhere', async () => {
    await world.api.apply(env.service('unused'), backendPolicy('unused', { maxRequests: 1 }));
    const { output } = await world.holdfast('wait', 'backendpolicy/unused', '--timeout=2s');
    expect(output).toContain('no route of this installation uses its Services');
  });

  test.each([
    [{ header: 'x-key' }, (key) => withHeaders({ 'x-key': key })],
    [{ cookie: 'key' }, (key) => withHeaders({ cookie: `key=${key}` })],
    [{ queryParameter: 'key' }, (key) => ({ path: `/?key=${key}` })],
    [{ address: {} }, (key) => ({ agent: new Agent({ localAddress: `10.99.${key}.1` }) })],
  ])('Hash by %j sends a key to the same endpoint from both proxies', async (hashBy, requestOf) => {
    await startService('hash', { balancing: 'Hash', hashBy });
    const used = new Set();
    for (let key = 0; key < 24; key++) {
      const counts = await Promise.all(
        world.proxies.map((proxy) => spread('hash', 2, requestOf(key), proxy)),
      );
      const names = new Set(counts.flatMap(Object.keys));
      expect(names.size).toBe(1);
      used.add([...names][0]);
    }
    expect([...used].sort()).toEqual(['a', 'b']);
  });

  test('slowStart gives a new endpoint little at first, and then its half', async () => {
    const [old] = await startService('slow', { balancing: 'RoundRobin', slowStart: '3s' }, ['old']);
    // Until the old one has its full weight, a new one is its equal.
    await env.eventually(async () => {
      await world.apply(env.endpointSlice('slow', [old, await env.startBackend('new')]));
      const { new: share = 0 } = await spread('slow', 40);
      return share > 0 && share < 8;
    });
    await env.eventually(async () => (await spread('slow', 40)).new >= 19);
  });

  test('a check takes an endpoint out and returns it, and cannot empty the Service', async () => {
    const healthCheck = {
      path: '/up',
      host: 'probe.test',
      interval: '1s',
      expectedStatuses: [200],
      healthyThreshold: 1,
      unhealthyThreshold: 1,
      timeout: '1s',
    };
    const [a, b] = await startService('checked', { healthCheck });
    const workers = world.proxy.haproxyPids();
    const unwell = ({ path }) => (path === '/up' ? { status: 202 } : {});
    a.behaviour = unwell;
    await reaches('checked', ['b']);
    expect(a.requests.find(({ path }) => path === '/up').host).toBe('probe.test');
    b.behaviour = unwell;
    await reaches('checked', ['a', 'b']);
    a.behaviour = {};
    await reaches('checked', ['a']);
    b.behaviour = ({ path }) => (path === '/up' ? { delay: 5000 } : {});
    await env.eventually(() => b.requests.slice(-3).every(({ path }) => path === '/up'));
    expect(await spread('checked')).toEqual({ a: 20 });
    expect(world.proxy.haproxyPids()).toEqual(workers);
  });

  test("a gRPC check follows the health service's answer", async () => {
    const [a, b] = [await env.startGrpcBackend('a'), await env.startGrpcBackend('b')];
    a.health.set('shop', 'SERVING');
    b.health.set('shop', 'NOT_SERVING');
    await world.apply(
      env.serviceFor('rpc', [a, b]),
      route('rpc', [{ backendRefs: [to('rpc')] }], {}, 'GRPCRoute'),
      backendPolicy('rpc', { healthCheck: { grpc: { service: 'shop' }, interval: '1s' } }),
    );
    const answering = async () =>
      Object.keys(
        await tally(
          8,
          async () => (await env.callGrpc({ port: world.proxy.port(), host: 'rpc.test' })).backend,
        ),
      )
        .sort()
        .join();
    await env.eventually(async () => (await answering()) === 'a');
    b.health.set('shop', 'SERVING');
    await env.eventually(async () => (await answering()) === 'a,b');
  });

  test('ejection can be switched off for one Service', async () => {
    const [bad] = await startService('ejected', { ejection: { enabled: false } });
    bad.behaviour = { status: 500 };
    await env.consistently(async () => (await spread('ejected')).a > 0, 3000);
    await world.apply(backendPolicy('ejected', { ejection: { enabled: true } }));
    await reaches('ejected', ['b']);
  });

  test('maxRequests refuses the next request at once', async () => {
    const pod = await startHolder();
    await world.apply(
      env.serviceFor('capped', pod),
      plainRoute('capped', 'capped'),
      backendPolicy('capped', { maxRequests: 2 }),
    );
    for (let round = 0; round < 2; round++) {
      const waiting = [world.status('capped.test'), world.status('capped.test')];
      await env.eventually(() => pod.held.length === 2);
      expect(await world.status('capped.test', { timeout: 5000 })).toBe(503);
      pod.release();
      expect(await Promise.all(waiting)).toEqual([200, 200]);
    }
  });
}
