import { createServer } from 'node:net';
import * as env from '@holdfast/envtest';
import { backend, certificate, http, https, removed, route } from './entries.ts';
import { FAST_TICKS, startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let proxy: Fixture;
let a: env.Backend;
let b: env.Backend;

beforeAll(async () => {
  a = await env.startBackend('a');
  b = await env.startBackend('b', { family: 'IPv6' });
  proxy = await startDataPlane([http(), https('**')], FAST_TICKS);
});

afterEach(async () => {
  expect(await proxy.count('reloads')).toBe(0);
  expect(await proxy.count('drift_repairs')).toBe(0);
});

async function answers(url: string, times = 6) {
  const seen = new Set();
  for (let sent = 0; sent < times; sent++) seen.add(await proxy.answer(url));
  return [...seen].sort();
}

const isServer = async ({ address }: env.Endpoint) =>
  (await proxy.ask('show servers state')).includes(` ${address} `);

test('shares requests among IPv4 and IPv6 endpoints, and follows their changes at once', async () => {
  await proxy.apply(backend('pair', [a, b, b]), route('pair.test', 'pair'));
  expect(await answers('http://pair.test/')).toEqual(['a', 'b']);
  await proxy.apply(backend('pair', [b]));
  expect(await answers('http://pair.test/')).toEqual(['b']);
  await proxy.apply(backend('pair', [a]));
  expect(await answers('http://pair.test/')).toEqual(['a']);
});

test('a removed endpoint keeps its WebSocket, and is deleted once that closes', async () => {
  const old = await env.startBackend('old');
  await proxy.apply(backend('draining', [old]), route('draining.test', 'draining'));
  const socket = await env.openWebSocket(proxy.target('http://draining.test/'));
  await proxy.apply(backend('draining', [a]));
  expect(await answers('http://draining.test/')).toEqual(['a']);
  await env.consistently(async () => (await socket.echo('on')) === 'on' && isServer(old), 500);
  socket.socket.terminate();
  await env.eventually(async () => !(await isServer(old)));
});

test('a connect that fails is retried on another endpoint, for a POST too', async () => {
  const closed = { address: env.freeAddress(), port: 7080 };
  await proxy.apply(backend('half', [closed, a]), route('half.test', 'half'));
  for (let sent = 0; sent < 6; sent++) {
    expect(await proxy.answer('http://half.test/', { method: 'POST', body: 'once' })).toBe('a');
  }
});

// HAProxy 2.6 never gives a client's first request a connection that was used before.
const testReuse = env.haproxyAtLeast('2.8') ? test : test.skip;

testReuse(
  'only an idempotent request is resent when a backend closes the connection it reuses',
  async () => {
    const dropped: string[] = [];
    const server = createServer((socket) => {
      socket.on('error', () => socket.destroy());
      socket.once('data', () => {
        socket.write('HTTP/1.1 200 OK\r\nx-backend: fickle\r\ncontent-length: 0\r\n\r\n');
        socket.once('data', (request) => {
          dropped.push(String(request).split(' ')[0]!);
          socket.end();
        });
      });
    });
    const endpoint = env.place({});
    await env.listen(server, endpoint.address, endpoint.port);
    await proxy.apply(backend('fickle', [endpoint]), route('fickle.test', 'fickle'));

    expect(await answers('http://fickle.test/', 12)).toEqual(['fickle']);
    expect(dropped).toContain('GET');
    const post = () => proxy.answer('http://fickle.test/', { method: 'POST' }).catch(String);
    await env.eventually(async () => (await post()) !== 'fickle');
    expect(dropped.filter((method) => method === 'POST')).toHaveLength(1);
  },
);

test('100 changes under traffic fail no request, and a WebSocket opened first stays open', async () => {
  const certificates = [env.makeCertificate('busy.test'), env.makeCertificate('busy.test')];
  await proxy.apply(
    backend('busy-0', [a]),
    route('busy.test', 'busy-0'),
    https('busy.test', ['busy']),
  );
  const socket = await env.openWebSocket(proxy.target('https://busy.test/'));
  const traffic = [
    env.startTraffic({
      ...proxy.target('http://busy.test/'),
      interval: 0,
      method: 'POST',
      body: 'x',
    }),
    env.startTraffic({ ...proxy.target('https://busy.test/'), interval: 0, keepAlive: false }),
  ];
  for (let round = 1; round <= 34; round++) {
    const key = `busy-${round}`;
    await proxy.apply(
      backend(key, [a]),
      route('busy.test', key),
      removed('backends', `busy-${round - 1}`),
    );
    await proxy.apply(backend(key, [b]));
    await proxy.apply(certificate('busy', certificates[round % 2]!));
    expect(await proxy.answer('http://busy.test/')).toBe('b');
  }
  for (const one of traffic) expect((await one.stop()).failures).toEqual([]);
  expect(await socket.echo('still here')).toBe('still here');
});

test('the slots of deleted backends are used again, after a last reading of their counters', async () => {
  const final: string[] = [];
  const churned = await startDataPlane([http()], {
    ...FAST_TICKS,
    onFinalCounters: (counters) => final.push(...counters.map(({ source }) => source.name)),
  });
  const keys = Array.from({ length: 100 }, (_, index) => `short-${index}`);
  for (let round = 1; round <= 3; round++) {
    await churned.apply(...keys.map((key) => backend(key, [a])));
    await churned.apply(...keys.map((key) => removed('backends', key)));
    await env.eventually(() => final.length === round * keys.length);
  }
  expect(await churned.count('reloads')).toBe(0);
});

test.each([
  'a\nb',
  'a;shutdown frontend port_80',
  '"a" \'b\' #c',
  '${HOME} %[src]',
  '../x <<',
  '\\',
])('the key %j is only a name', async (key) => {
  const pair = env.makeCertificate('odd.test');
  const changes = [
    backend(key, [a]),
    route('odd.test', key),
    certificate(key, pair),
    https('odd.test', [key]),
  ];
  await proxy.apply(...changes);
  for (const at of [proxy, await startDataPlane(changes)]) {
    const reply = await at.request('https://odd.test/');
    expect([reply.backend, reply.certificate?.fingerprint256]).toEqual(['a', pair.fingerprint]);
  }
});

test('a new server brings an id that was never used, so that HAProxy need not search for one', async () => {
  const at = (net: number) => [1, 2].map((n) => ({ address: `10.99.${net}.${n}`, port: 1 }));
  await proxy.apply(backend('rolling', at(201)));
  await proxy.apply(backend('rolling', []));
  await env.eventually(
    async () => !(await proxy.ask('show servers state')).includes(' 10.99.201.'),
  );
  await proxy.apply(backend('rolling', at(202)));
  const rows = (await proxy.ask('show servers state')).matchAll(/ (\d+) 10\.99\.202\.\d+:/g);
  expect(Math.min(...[...rows].map(([, id]) => Number(id)))).toBeGreaterThan(2);
});

test("endpoint lists add to their backend's own, and follow its changes", async () => {
  const list = (key: string, ...pods: env.Endpoint[]) =>
    [
      'endpointLists',
      key,
      { backend: 'listed', endpoints: pods.map(({ address: host, port }) => ({ host, port })) },
    ] as const;
  const url = 'http://listed.test/';
  await proxy.apply(list('one', a, b), list('two', b), route('listed.test', 'listed'));
  expect(await answers(url)).toEqual([503]);
  await proxy.apply(backend('listed', []));
  expect(await answers(url)).toEqual(['a', 'b']);
  await proxy.apply(removed('endpointLists', 'one'));
  expect(await answers(url)).toEqual(['b']);

  const secure = await env.startBackend('secure', { tls: env.makeCertificate('secure.test') });
  await proxy.apply(list('two', secure));
  await proxy.apply(backend('listed', [], { tls: { verify: { by: 'nothing' } } }));
  expect(await answers(url)).toEqual(['secure']);
});
