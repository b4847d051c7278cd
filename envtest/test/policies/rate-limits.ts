import { Agent } from 'node:http';
import * as env from '../../src/index.ts';
import {
  basic,
  bearer,
  OFFICE,
  plainRoute,
  policy,
  startValkey,
  tally,
  target,
  withHeaders,
  world,
} from './fixture.ts';

const perDay = (requests, more = {}) => ({ requests, per: '24h', ...more });

async function admitted(times, host, extras = {}, proxy = world.proxy) {
  const agent = new Agent({ keepAlive: true });
  const counts = await tally(
    times,
    async () => (await proxy.request(host, { agent, ...extras })).status,
  );
  agent.destroy();
  expect(Object.keys(counts).filter((status) => !['200', '429'].includes(status))).toEqual([]);
  return counts[200] ?? 0;
}

export function describeRateLimits() {
  test('each of two proxies admits half, and says when to come back', async () => {
    await world.protect('halves', { rateLimits: [{ requests: 20, per: '1h' }] });
    for (const proxy of world.proxies)
      expect(await admitted(30, 'halves.test', {}, proxy)).toBe(10);
    const { headers } = await world.proxy.request('halves.test');
    expect(Number(headers['retry-after'])).toBeGreaterThan(300);
    expect(Number(headers['retry-after'])).toBeLessThan(365);
  });

  test('a proxy that is left alone takes the whole limit', async () => {
    await world.protect('alone', { rateLimits: [perDay(20, { by: [{ header: 'x-key' }] })] });
    const [, other] = world.proxies;
    await other.kill();
    let key = 0;
    await env.eventually(
      async () => (await admitted(30, 'alone.test', withHeaders({ 'x-key': key++ }))) === 20,
    );
    await other.restart();
    await env.eventually(
      async () => (await admitted(30, 'alone.test', withHeaders({ 'x-key': key++ }))) === 10,
    );
  });

  test('a bucket holds its burst, and fills at its rate', async () => {
    await world.protect('burst', { rateLimits: [perDay(1000, { burst: 4 })] });
    expect(await admitted(10, 'burst.test')).toBe(2);
    await world.protect('burst', { rateLimits: [{ requests: 40, per: '1s', burst: 2 }] });
    const start = performance.now();
    for (let turn = 0; turn < 11; turn++)
      await env.eventually(async () => (await world.status('burst.test')) === 200, { interval: 5 });
    expect(performance.now() - start).toBeGreaterThan(480);
  });

  test('each address has a bucket, which no header changes and wrong passwords use up', async () => {
    await world.protect('each', { rateLimits: [perDay(6, { by: [{ address: {} }] })] });
    expect(await admitted(5, 'each.test')).toBe(3);
    expect(await admitted(5, 'each.test', withHeaders({ 'x-forwarded-for': '192.0.2.1' }))).toBe(0);
    expect(await admitted(5, 'each.test', OFFICE)).toBe(3);
    await world.protect('guess', {
      basicAuth: { secretRef: { name: 'users' } },
      rateLimits: [perDay(6, { by: [{ address: {} }] })],
    });
    expect(await tally(5, () => world.status('guess.test', basic('wrong')))).toEqual({
      401: 3,
      429: 2,
    });
  });

  test("each user has a bucket, and those who are refused do not use up everyone's", async () => {
    const signer = await env.makeSigner();
    const jwt = { providers: [{ issuer: env.TOKEN_ISSUER, jwks: { inline: env.keySet(signer) } }] };
    await world.protect('users', {
      jwt,
      rateLimits: [perDay(6, { by: [{ claim: 'sub' }] }), perDay(10)],
    });
    expect(await tally(20, () => world.status('users.test'))).toEqual({ 401: 20 });
    expect(await admitted(5, 'users.test', bearer(await signer.sign()))).toBe(3);
    expect(await admitted(5, 'users.test', bearer(await signer.sign({ jti: 'another' })))).toBe(0);
    expect(await admitted(5, 'users.test', bearer(await signer.sign({ sub: 'bob' })))).toBe(2);
  });

  test('two proxies and a Valkey hold one limit, and go on by shares when it is killed', async () => {
    const valkey = await startValkey();
    const rateLimitStore = {
      url: 'valkey://valkey.default.svc:6379',
      passwordSecretRef: { name: 'valkey' },
    };
    await world.protect(
      'exact',
      { rateLimits: [perDay(200, { by: [{ header: 'x-key' }] })] },
      env.object('FleetConfig', 'edge', { spec: { rateLimitStore } }),
    );
    let key = 0;
    /** One proxy gets too little to use its half, so shares admit 150. */
    const unevenly = async () => {
      const extras = withHeaders({ 'x-key': key++ });
      const counts = await Promise.all([
        admitted(250, 'exact.test', extras),
        admitted(50, 'exact.test', extras, world.proxies[1]),
      ]);
      return counts[0] + counts[1];
    };
    await env.eventually(async () => (await unevenly()) > 150);
    expect(Math.abs((await unevenly()) - 200)).toBeLessThanOrEqual(10);

    const during = unevenly();
    await valkey.kill();
    await during;
    expect(await unevenly()).toBe(150);
    expect(world.proxy.log).toContain('each proxy enforces its share');
    await valkey.restart();
    await env.eventually(async () => (await unevenly()) === 200);
    valkey.signal('SIGSTOP');
    expect(await unevenly()).toBe(150);
  });

  test('a store that refuses the password or the database shows in a metric', async () => {
    await startValkey();
    const use = (path, passwordSecretRef) => {
      const rateLimitStore = { url: `valkey://valkey.default.svc:6379${path}`, passwordSecretRef };
      return world.apply(env.object('FleetConfig', 'edge', { spec: { rateLimitStore } }));
    };
    const isDown = (value) =>
      env.eventually(
        async () => (await world.proxy.metric('holdfast_proxy_rate_limit_store_down')) === value,
      );
    await world.protect('stored', { rateLimits: [perDay(10)] });
    await use('/99', { name: 'valkey' });
    await isDown(1);
    expect(world.proxy.log).toContain('DB index is out of range');
    await use('/1', { name: 'valkey' });
    await isDown(0);
    await use('/1', undefined);
    await isDown(1);
  });

  test("a client over its own limit neither uses up everyone's, nor escapes by a second key", async () => {
    await world.protect('nested', {
      rateLimits: [perDay(20), perDay(4, { by: [{ header: 'x-key' }] })],
    });
    expect(await admitted(15, 'nested.test', withHeaders({ 'x-key': 'a' }))).toBe(2);
    expect(await admitted(15, 'nested.test', withHeaders({ 'x-key': 'b' }))).toBe(2);
    expect(await world.status('nested.test', withHeaders({ 'x-key': ['a', 'c'] }))).toBe(400);
  });

  test('a ninth limit closes the route, and its policy and wait say so', async () => {
    const limits = (name, ...counts) =>
      policy(name, {
        targetRefs: [target('HTTPRoute', 'many')],
        rateLimits: counts.map((count) => perDay(count)),
      });
    await world.apply(
      plainRoute('many'),
      limits('many-a', 11, 12, 13, 14),
      limits('many-b', 15, 16, 17, 18),
    );
    expect(await admitted(10, 'many.test')).toBe(6);
    await world.apply(limits('many-c', 19));
    expect(await world.status('many.test')).toBe(500);
    await world.reports(
      'RoutePolicy/many-c',
      'Accepted',
      /^False Invalid: .*more than 8 rate limits/,
    );
    expect((await world.holdfast('wait', 'routepolicy/many-c')).code).toBe(1);
  });
}
