import type { Affinity, ClientLimits } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend, route, settings } from '../engine/entries.ts';
import { from, startSite, type Site } from './site.ts';

env.useCleanUp();

let site: Site;
let pods: env.Backend[];
beforeAll(async () => {
  site = await startSite(settings({ trustedProxies: ['127.0.0.1/32'] }));
  pods = await Promise.all(['a', 'b', 'c', 'd'].map((name) => env.startBackend(name)));
});

const times = <T>(count: number, work: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => work(index)));

describe('limits', () => {
  afterEach(async () => expect(await site.count('reloads')).toBe(0));

  const limits = (more: Partial<ClientLimits>): ClientLimits => ({
    scope: expect.getState().currentTestName!,
    rates: [{ requests: 1, per: 'minute', burst: 3 }],
    status: 429,
    ...more,
  });
  async function admitted(count: number, path: string, options: Partial<env.RequestOptions> = {}) {
    const statuses: number[] = [];
    while (statuses.length < count) statuses.push(await site.status(path, options));
    expect(statuses.filter((status) => status !== 200 && status !== 429)).toEqual([]);
    return statuses.filter((status) => status === 200).length;
  }

  test('a burst is counted per client, over all threads, paths and routes of a scope', async () => {
    const clientLimits = limits({ exempt: ['192.0.2.9/32'] });
    await site.serve({ clientLimits });
    await site.apply(route('*.wild.test', 'app', { policies: { clientLimits } }));
    expect(await admitted(2, '/', from('192.0.2.1'))).toBe(2);
    expect(await admitted(8, '//x/..', { host: 'a.wild.test', ...from('192.0.2.1') })).toBe(2);
    expect(await admitted(8, '/', from('2001:db8::1'))).toBe(4);
    expect(await admitted(8, '/', from('192.0.2.9'))).toBe(8);
    expect(await site.status('/', { host: 'other.test' })).toBe(404);
  });

  test('a client cannot get a new bucket by naming another', async () => {
    await site.serve({ clientLimits: limits({}) });
    expect(await admitted(4, '/', { address: '::1' })).toBe(4);
    expect(await admitted(1, '/', { address: '::1', ...from('192.0.2.1') })).toBe(0);
  });

  test('a bucket leaks while requests are refused, and the stricter of two holds', async () => {
    const rates: ClientLimits['rates'] = [
      { requests: 5, per: 'second', burst: 1 },
      { requests: 1, per: 'minute', burst: 4 },
    ];
    await site.serve({ clientLimits: limits({ rates }), templatedPath: ['/after'] });
    await env.eventually(
      async () => (await admitted(1, '/')) === 1 && site.app.requests.length === 5,
    );
    expect(await admitted(3, '/')).toBe(0);
    expect(site.app.requests[4]?.path).toBe('/after');
  });

  test('a request counts as concurrent until its client has gone', async () => {
    await site.serve({ clientLimits: limits({ rates: [], concurrent: 2 }) });
    const open = () => env.openWebSocket(site.target('http://shop.test/'));
    const [first] = [await open(), await open()];
    expect(await site.status()).toBe(429);
    first.socket.terminate();
    await env.eventually(async () => (await site.status()) === 200);
  });
});

describe('affinity', () => {
  const cookie: Affinity = {
    type: 'cookie',
    name: 'pod',
    path: '/',
    maxAgeSeconds: 60,
    sameSite: 'Lax',
  };
  const shares = (...weights: number[]) => ({
    action: {
      type: 'forward' as const,
      shares: weights.map((weight, index) => ({ weight, backend: index ? 'helper' : 'pods' })),
    },
  });
  const sentBack = ({ headers }: env.Reply) => ({
    headers: { cookie: headers['set-cookie']![0]!.split(';')[0] },
  });

  test('a cookie holds through new endpoints and weights, and is replaced when its pod goes', async () => {
    await site.apply(backend('pods', pods.slice(0, 2)));
    await site.serve({ affinity: cookie }, shares(1));
    const first = await site.get();
    expect(first.headers['set-cookie']).toEqual([
      expect.stringMatching(/^pod=[-\w]{22}; Path=\/; Max-Age=60; SameSite=Lax; HttpOnly$/),
    ]);
    await site.apply(backend('pods', pods));
    await site.serve(
      { affinity: cookie, errorPages: { statuses: [503], backend: 'app', headers: [] } },
      shares(1, 1000),
    );
    for (const reply of await times(8, () => site.get('/', sentBack(first))))
      expect([reply.backend, reply.headers['set-cookie']]).toEqual([first.backend, undefined]);

    await site.apply(
      backend(
        'pods',
        pods.filter(({ name }) => name !== first.backend),
      ),
    );
    const moved = await site.request('https://shop.test/', sentBack(first));
    expect(moved.backend).not.toBe(first.backend);
    expect(moved.headers['set-cookie']?.[0]).toMatch(/; Secure$/);
    expect(await site.count('reloads')).toBe(0);
  });

  test('a cookie from another backend leads nowhere', async () => {
    await site.serve({ affinity: cookie }, shares(1));
    const foreign = sentBack(await site.get());
    await site.serve({ affinity: cookie });
    expect((await site.get('/', foreign)).backend).toBe('app');
  });

  test("a hash moves only a lost pod's keys, whatever the order that pods came in", async () => {
    const placed = async (endpoints: env.Backend[]) => {
      await site.apply(backend('pods', endpoints));
      return times(60, async (room) => (await site.get(`/?room=${room}`)).backend);
    };
    await site.serve(
      { affinity: { type: 'hash', key: [{ from: 'parameter', name: 'room' }] } },
      shares(1),
    );
    const before = await placed(pods);
    expect(new Set(before).size).toBe(4);
    const after = await placed(pods.slice(1));
    expect(after.map((name, room) => (before[room] === 'a' && name ? 'a' : name))).toEqual(before);
    await placed([]);
    expect(await placed(pods.toReversed())).toEqual(before);
    expect(await site.count('reloads')).toBe(0);
  });

  test('a pod that refuses connections is passed over', async () => {
    const pod = await env.startBackend('short-lived');
    await site.apply(backend('pods', [pod]));
    await site.serve({ affinity: cookie }, shares(1));
    const first = await site.get();
    await site.apply(backend('pods', [pod, pods[0]!]));
    await pod.stop();
    expect((await site.get('/', sentBack(first))).backend).toBe('a');
  });
});

test('a new connect timeout and retry policy cost one reload, and a POST is sent once', async () => {
  await site.serve({
    connectTimeout: 7000,
    retry: { attempts: 2, codes: [503], idempotentOnly: true },
  });
  site.app.behaviour = { status: 503 };
  await site.get('/', { method: 'POST', body: 'a' });
  await site.get();
  expect(site.app.requests.map(({ method }) => method)).toEqual(['POST', 'GET', 'GET', 'GET']);
  expect(await site.count('reloads')).toBe(1);
});
