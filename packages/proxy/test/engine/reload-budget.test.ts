import type { Change, Policies } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import type { BackendCounters } from '../../src/haproxy/data-plane.ts';
import { systemClock } from '../../src/system.ts';
import * as entries from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

const { authority, backend, certificate, http, https, removed, route, settings, tls } = entries;

env.useCleanUp();

let web: env.Backend;

beforeAll(async () => {
  web = await env.startBackend('web');
});

const HOUR = 3_600_000;
const ONE_AN_HOUR = { burst: 1, intervalMs: HOUR };

/** The same change, from an object in this namespace. */
function from(namespace: string, [table, key, entry]: Change, kind = 'Test') {
  return [table, key, { ...entry, source: { kind, namespace, name: key } }] as Change;
}

const hostile = (change: Change) => from('hostile', change);
const asking = (host: string, to: string, policies: Policies) => route(host, to, { policies });
const site = () => [http(), https('**'), backend('web', [web]), route('**', 'web')];
const refusedKeys = (proxy: Fixture) => proxy.refused().map(({ table, key }) => `${table}/${key}`);
const openSocket = (proxy: Fixture) => env.openWebSocket(proxy.target('http://web.test/'));
const reloading = (round: number) => settings({ timeouts: { connect: 5001 + round } });

const limited = () =>
  asking('limited.test', 'web', {
    clientLimits: { scope: 'a', status: 429, rates: [{ requests: 1, per: 'minute', burst: 1 }] },
  });

async function useUpLimit(proxy: Fixture) {
  // HAProxy 2.6 passes no tables on in the first 5 s after a cold start.
  const isSynced = / flags=0x\w*[37bf] .*task_calls/;
  await env.eventually(async () => isSynced.test(await proxy.ask('show peers')));
  await env.eventually(async () => (await proxy.answer('http://limited.test/')) === 429);
}

function skippingClock() {
  let skipped = 0;
  const clock = { ...systemClock, now: () => systemClock.now() + skipped };
  return { clock, skip: (ms: number) => (skipped += ms) };
}

test('flipping a connect timeout between 7 and 8 s, 30 times, reloads once and resets no limit', async () => {
  const proxy = await startDataPlane([...site(), limited(), hostile(backend('own', [web]))]);
  await useUpLimit(proxy);
  const sockets = [];
  for (let flip = 0; flip < 30; flip++) {
    sockets.push(await openSocket(proxy));
    await proxy.apply(asking('flip.test', 'own', { connectTimeout: 7000 + 1000 * (flip % 2) }));
    expect(await proxy.answer('http://limited.test/')).toBe(429);
  }
  expect(await proxy.count('reloads')).toBe(1);
  for (const socket of sockets) expect(await socket.echo('open')).toBe('open');
});

test('rate limits and counts survive reloads in quick succession', async () => {
  const readings: BackendCounters[] = [];
  const onFinalCounters = (counters: BackendCounters[]) => readings.push(...counters);
  const proxy = await startDataPlane([...site(), limited()], { onFinalCounters });
  await useUpLimit(proxy);
  for (let round = 0; round < 3; round++) await proxy.apply(reloading(round));
  expect(await proxy.answer('http://limited.test/')).toBe(429);

  readings.length = 0;
  let [sent, done] = [0, false];
  const reloaded = proxy.apply(reloading(3)).then(() => (done = true));
  for (; !done; sent++) await proxy.request('http://web.test/');
  await reloaded;
  const [now] = await proxy.plane.counters();
  // The one request that is in flight when the old worker is last read may be missing.
  expect(readings.at(-1)!.requests + (now?.requests ?? 0)).toBeGreaterThanOrEqual(sent - 1);
});

test('a client that is over its rate gets nothing through while HAProxy reloads', async () => {
  const proxy = await startDataPlane([...site(), limited()]);
  await useUpLimit(proxy);
  const answers = new Set();
  let done = false;
  const clients = Array.from({ length: 8 }, async () => {
    while (!done) answers.add(await proxy.answer('http://limited.test/'));
  });
  try {
    for (let round = 0; round < 6; round++) await proxy.apply(reloading(round));
  } finally {
    done = true;
  }
  await Promise.all(clients);
  expect([...answers]).toEqual([429]);
});

describe('a namespace that has used up its reloads', () => {
  const { clock, skip } = skippingClock();
  let proxy: Fixture;
  let cas: env.Certificate[];
  let leaves: env.Certificate[];
  let secure: env.Backend;

  const validating = (host: string, key: string) =>
    hostile(https(host, [], { clientValidation: { authority: key, mode: 'required' } }));
  const asClientOf = (issuer: env.Certificate) => ({
    tls: env.makeCertificate('client.test', { issuer }),
  });
  const outcome = (url: string, more = {}) => proxy.answer(url, more).catch(() => 'closed');
  const presented = async (host: string) =>
    (await proxy.request(`https://${host}/`)).certificate?.subject.CN;

  beforeAll(async () => {
    cas = [env.makeCa('old'), env.makeCa('new')];
    leaves = [env.makeCertificate('short.test'), env.makeCertificate('long.test')];
    secure = await env.startBackend('secure', { tls: env.makeCertificate('secure.test') });
    proxy = await startDataPlane(
      [
        ...site(),
        ...[authority('rotated', cas[0]!), validating('rotated.test', 'rotated')],
        ...[certificate('chain', leaves[0]!), hostile(https('chain.test', ['chain']))],
        hostile(backend('own', [web])),
        hostile(backend('stream', [secure], { protocol: 'tcp' })),
      ],
      { clock, reloadLimits: { namespace: ONE_AN_HOUR } },
    );
    await proxy.apply(hostile(http(9001)));
  });

  test('waits alone and is told, with its protections closed and its conveniences served', async () => {
    const verify = { by: 'system' } as const;
    await proxy.apply(
      hostile(http(9000)),
      removed('listeners', '9001/**'),
      hostile(tls('through.test', 'stream')),
      ...[authority('new', cas[1]!), validating('new.test', 'new'), authority('rotated', cas[1]!)],
      certificate('chain', { ...leaves[1]!, cert: leaves[1]!.cert + cas[0]!.cert.repeat(60) }),
      ...[hostile(backend('system', [web], { tls: { verify } })), route('system.test', 'system')],
      asking('pool.test', 'own', { connectTimeout: 1000 }),
    );
    expect(refusedKeys(proxy).sort()).toEqual([
      'backends/system',
      'listeners/443/chain.test',
      'listeners/443/new.test',
      'listeners/443/rotated.test',
      'listeners/443/through.test',
      'listeners/9000/**',
      'routes/pool.test',
    ]);
    for (const { reason } of proxy.refused()) expect(reason).toContain('namespace hostile');
    expect(await outcome('https://new.test/')).toBe('closed');
    expect(await outcome('https://new.test/', { tls: { servername: 'web.test' } })).toBe(421);
    expect(await outcome('https://rotated.test/', asClientOf(cas[0]!))).toBe('closed');
    expect(await outcome('https://through.test/')).toBe('closed');
    expect(await outcome('http://web.test:9001/')).toBe(404);
    expect(await outcome('http://system.test/')).toBe(503);
    expect(await outcome('http://pool.test/')).toBe('web');
    expect(await presented('chain.test')).toBe('short.test');

    const other = await env.startBackend('other');
    await proxy.apply(backend('other', [other]), route('other.test', 'other'), https('other.test'));
    expect(await outcome('https://other.test/')).toBe('other');
    expect(await proxy.count('reloads')).toBe(1);
  });

  test('gets all of it with one reload, once it has budget again', async () => {
    skip(HOUR);
    await proxy.apply();
    expect([proxy.refused(), await proxy.count('reloads')]).toEqual([[], 2]);
    for (const host of ['new.test', 'rotated.test'])
      expect(await outcome(`https://${host}/`, asClientOf(cas[1]!))).toBe('web');
    expect(await outcome('https://through.test/')).toBe('secure');
    expect(await outcome('http://web.test:9000/')).toBe('web');
    expect(await outcome('http://web.test:9001/')).toBe('closed');
    expect(await presented('chain.test')).toBe('long.test');
  });

  test('cannot take the last spare slots by churn', async () => {
    for (let index = 0; index < 150; index++) {
      await proxy.apply(
        removed('backends', `churn-${index - 1}`),
        hostile(backend(`churn-${index}`, [web])),
      );
    }
    await proxy.apply(backend('late', [web]), route('late.test', 'late'));
    expect(await outcome('http://late.test/')).toBe('web');
    expect([refusedKeys(proxy), await proxy.count('reloads')]).toEqual([['backends/churn-149'], 2]);
  });

  test("does not delay another namespace's reload", async () => {
    await proxy.apply(http(8443));
    expect(await outcome('http://web.test:8443/')).toBe('web');
    expect(await proxy.count('reloads')).toBe(3);
  });
});

test('namespaces together get no more reloads than the fleet has, and what waits goes live by itself', async () => {
  const { clock, skip } = skippingClock();
  const options = { clock, tickMs: 5, reloadLimits: { fleet: ONE_AN_HOUR } };
  const proxy = await startDataPlane(site(), options);
  await proxy.apply(from('one', http(9000)));
  await proxy.apply(asking('pool.test', 'web', { connectTimeout: 1000 }), from('two', http(9001)));
  const waiting = ['listeners/9001/**', 'routes/pool.test'];
  await env.consistently(() => expect(refusedKeys(proxy)).toEqual(waiting));
  skip(HOUR);
  await env.eventually(async () => (await proxy.answer('http://web.test:9001/')) === 'web');
  await proxy.plane.idle();
  expect([await proxy.count('reloads'), await proxy.count('drift_repairs')]).toEqual([2, 0]);
});

test("a Gateway's own listeners never wait", async () => {
  const proxy = await startDataPlane(site(), { reloadLimits: { namespace: ONE_AN_HOUR } });
  for (const port of [9000, 9001]) await proxy.apply(from('owner', http(port), 'Gateway'));
  expect(await proxy.answer('http://web.test:9001/')).toBe('web');
});

test('a config that outgrows its pools needs no budget', async () => {
  const proxy = await startDataPlane(site(), { reloadLimits: { namespace: ONE_AN_HOUR } });
  await proxy.apply(http(9000));
  await proxy.apply(...Array.from({ length: 200 }, (_, n) => backend(`b${n}`, [web])));
  expect([proxy.refused(), await proxy.count('reloads')]).toEqual([[], 2]);
});

describe('old workers', () => {
  const isOpen = ({ socket }: Awaited<ReturnType<typeof openSocket>>) =>
    socket.readyState === socket.OPEN;

  test("a namespace that has its share of them waits, and cuts nobody's WebSocket", async () => {
    const oldWorkers = { workers: 6, bytes: Infinity };
    const proxy = await startDataPlane(site(), { reloadLimits: { oldWorkers } });
    const sockets = [];
    for (let round = 0; round < 9; round++) {
      sockets.push(await openSocket(proxy));
      await proxy.apply(round % 2 ? removed('listeners', '9000/**') : hostile(http(9000)));
    }
    expect([await proxy.count('reloads'), refusedKeys(proxy)]).toEqual([2, ['listeners/9000/**']]);
    for (const socket of sockets) expect(await socket.echo('open')).toBe('open');
  });

  test.each([
    ['number', { workers: 2, bytes: Infinity }, [true, false, true]],
    ['memory', { workers: 16, bytes: 1 }, [false, false, true]],
  ])('past the cap on their %s, those that served the shortest end', async (_, cap, open) => {
    const { clock, skip } = skippingClock();
    const proxy = await startDataPlane(site(), { clock, reloadLimits: { oldWorkers: cap } });
    const sockets = [await openSocket(proxy)];
    const started = performance.now();
    await proxy.apply(reloading(0));
    const oneReload = performance.now() - started;
    // The worker that now runs serves several times as long as the next.
    sockets[0]!.socket.terminate();
    sockets[0] = await openSocket(proxy);
    await env.eventually(() => performance.now() - started > 6 * oneReload);
    await env.eventually(async () => (await proxy.processes()).old.length === 0);
    for (const round of [1, 2, 3]) {
      skip(HOUR);
      await proxy.apply(reloading(round));
      if (round < 3) sockets.push(await openSocket(proxy));
    }
    await env.eventually(() => expect(sockets.map(isOpen)).toEqual(open));
  });
});

describe('slots', () => {
  const servers = async (proxy: Fixture) =>
    (await proxy.ask('show servers state')).match(/^\d+ http/gm)?.length;

  test('100 routes with different timeouts to 1,000 endpoints take one slot more than one route', async () => {
    const pods = Array.from({ length: 1000 }, (_, n) => ({ ...web, port: 20_000 + n }));
    const timed = (n: number) => asking(`${n}.test`, 'big', { connectTimeout: 1000 * (n + 1) });
    const proxy = await startDataPlane([http(), backend('big', pods), timed(99)]);
    expect(await servers(proxy)).toBe(2000);
    await proxy.apply(...Array.from({ length: 100 }, (_, n) => timed(n)));
    expect(await servers(proxy)).toBe(3000);
    expect(refusedKeys(proxy)).toEqual([0, 1, 2, 3, 4].map((n) => `routes/${n}.test`));
    expect((await proxy.ask('show map maps/slots.map')).match(/connect-10000_/g)).toHaveLength(3);

    await proxy.apply(backend('big', [web]));
    expect([await proxy.answer('http://0.test/'), proxy.refused()]).toEqual(['web', []]);
  });

  test('a namespace gets 16 pools, and its other routes are served without theirs', async () => {
    const names = Array.from({ length: 20 }, (_, n) => `p${n}`);
    const pooled = (name: string, n: number) => [
      hostile(backend(name, [web])),
      asking(`${name}.test`, name, {
        retry: { attempts: 1, codes: [[404, 500, 502, 503, 504][n % 5]!] },
        connectTimeout: [1000, 5000, 10_000, 75_000][Math.floor(n / 5)]!,
      }),
    ];
    const proxy = await startDataPlane([http(), ...names.flatMap(pooled)], { tickMs: 2 });
    expect((await proxy.ask('show backend')).match(/^retry-1.*_0$/gm)).toHaveLength(16);
    expect(refusedKeys(proxy)).toEqual(names.slice(16).map((name) => `routes/${name}.test`));
    expect(await proxy.answer('http://p19.test/')).toBe('web');
    await env.consistently(async () => (await proxy.count('drift_repairs')) === 0);

    await proxy.apply(removed('routes', 'p0.test'));
    expect(proxy.refused()).toHaveLength(3);
  });
});

test('a backend that waits for a slot in another pool keeps its own through a repair', async () => {
  const names = Array.from({ length: 40 }, (_, n) => `least${n}`);
  const all = (more = {}) => names.map((name) => hostile(backend(name, [web], more)));
  const proxy = await startDataPlane(
    [http(), ...all(), ...names.map((name) => route(`${name}.test`, name))],
    { reloadLimits: { namespace: ONE_AN_HOUR } },
  );
  await proxy.apply(hostile(http(9001)));
  await proxy.apply(...all({ tuning: { balancing: { type: 'leastRequests' }, origins: {} } }));
  expect(proxy.refused().at(-1)?.reason).toContain('balanced as before');
  // An edit of a map that has drifted fails, and everything is then read back.
  await proxy.ask('clear map maps/routing-sites.map');
  await proxy.apply(removed('routes', 'least0.test'));
  for (const name of names.slice(1)) expect(await proxy.answer(`http://${name}.test/`)).toBe('web');
  expect(await proxy.count('reloads')).toBe(1);
});
