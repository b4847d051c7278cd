import { ADMIN_PATHS, ProxyConfig } from '@holdfast/config';
import { eventually, fuzzing, startBackend, startProxy, useCleanUp } from '@holdfast/envtest';
import fc from 'fast-check';
import { AdminClient, configure, forwarding, LISTENER, responding, route } from './admin-client.ts';

useCleanUp();

let proxy;
let manager;
const statusOf = async (host) => (await proxy.request(host)).status;

beforeAll(async () => {
  proxy = await startProxy();
});
beforeEach(async () => {
  manager = await configure(proxy, responding('a.test', 201));
});

test('junk and mangled requests are refused and change nothing', async () => {
  const valid = JSON.stringify({
    session: manager.session,
    base: null,
    hash: '0'.repeat(64),
    changes: [responding('b.test', 202)],
  });
  const mangled = fc
    .tuple(fc.nat(valid.length), fc.nat(8), fc.string({ maxLength: 4 }))
    .map(([at, dropped, text]) => valid.slice(0, at) + text + valid.slice(at + dropped));
  const bytes = fc.uint8Array().map((array) => Buffer.from(array));
  const path = fc.constantFrom(...Object.values(ADMIN_PATHS));
  await fc.assert(
    fc.asyncProperty(path, fc.oneof(mangled, fc.json(), bytes), async (path, junk) => {
      const { status, body } = await manager.send(path, junk);
      expect([400, 403, 404, 409]).toContain(status);
      expect(Object.keys(body)).toEqual(['error', 'message']);
    }),
    fuzzing(400),
  );
  expect((await manager.state()).hash).toBe(manager.config.hash);
  expect(await statusOf('a.test')).toBe(201);
});

test('arbitrary entries are held, hurt no other, and are read back from disk', async () => {
  const table = fc.constantFrom('routes', 'backends', 'listeners', 'certificates', 'newer');
  // Through JSON, since that is all that a manager can send. fastify refuses `__proto__`.
  const value = fc.json({ maxDepth: 3 }).filter((text) => !/proto/.test(text));
  const key = fc.string({ minLength: 1, unit: 'binary' });
  await fc.assert(
    fc.asyncProperty(table, key, value, async (table, key, value) => {
      const reply = await manager.delta([table, key, JSON.parse(value)]);
      expect(reply).toMatchObject({ status: 200, body: { hash: manager.config.hash } });
      expect(reply.body.refused.length).toBeLessThanOrEqual(100);
    }),
    fuzzing(200),
  );
  await eventually(async () => (await proxy.metric('holdfast_proxy_state_saved')) === 1);
  await proxy.restart();
  await eventually(async () => (await manager.state()).hash === manager.config.hash);
  expect(await statusOf('a.test')).toBe(201);
});

/** Every copy of `value` that has `leaf` in the place of one of its members, at any depth. */
function* variants(value, leaf) {
  if (typeof value !== 'object' || value === null) return;
  for (const key of Object.keys(value))
    for (const member of [leaf, ...variants(value[key], leaf)])
      yield Array.isArray(value) ? value.with(Number(key), member) : { ...value, [key]: member };
}

test('a sound entry with one odd member goes live or is closed, and hurts no other', async () => {
  const pod = await startBackend('b');
  const [backend, forward] = forwarding('b.test', pod);
  const matches = [{ path: { type: 'regex', value: '/b.*' }, method: 'GET' }];
  const matching = route('c.test', { type: 'respond', status: 202 }, { matches });
  // An endpoint's host stays as it is, so that the agent looks no made-up name up.
  const keepsHost = (entry) =>
    !new RegExp(`"host":"(?!${pod.address}")`).test(JSON.stringify(entry));
  const leaf = fc.oneof(
    fc.string({ unit: fc.constantFrom(...Array.from('ab/.*\n\r\0"\'#;$%[]{}()\\ é')) }),
    fc.constantFrom(null, true, [], {}, -1, 0, 1.5, 256, 599, 65_536, 2 ** 53, 'x'.repeat(20_000)),
  );
  await manager.delta(backend, forward, matching);
  const sound = fc.constantFrom(backend!, forward!, matching);
  await fc.assert(
    fc.asyncProperty(sound, leaf, fc.nat(), async ([table, key, entry], leaf, n) => {
      const odd = [...variants(entry, leaf)].filter(keepsHost);
      for (const value of [odd[n % odd.length], entry]) {
        expect(await manager.delta([table, key, value])).toMatchObject({ status: 200 });
        expect(await statusOf('a.test')).toBe(201);
      }
      expect([await statusOf('b.test'), await statusOf('c.test/b')]).toEqual([200, 202]);
    }),
    fuzzing(100),
  );
  expect(await proxy.metric('holdfast_proxy_restarts_total')).toBe(0);
});

test('in any order of claims and pushes, only the last claimant is heard, and on the right base', async () => {
  const rivals = [manager, new AdminClient(proxy), new AdminClient(proxy)];
  for (const rival of rivals) await rival.claim();
  let holder = rivals.at(-1);
  let live = 201;
  const configWith = (status) => new ProxyConfig([LISTENER, responding('a.test', status)]);
  const status = fc.integer({ min: 201, max: 203 });
  const rival = fc.nat(rivals.length - 1);
  const push = fc.option(fc.record({ from: fc.option(status), to: status }));
  await fc.assert(
    fc.asyncProperty(rival, push, async (n, push) => {
      if (!push) return void (holder = await rivals[n].claim());
      const { from, to } = push;
      const config = configWith(to);
      const base = from && configWith(from).hash;
      const reply = await rivals[n].push({ base, hash: config.hash, changes: config.snapshot() });
      const fits = from === null || from === live || to === live;
      expect(reply.status).toBe(rivals[n] !== holder ? 403 : fits ? 200 : 409);
      if (reply.status === 200) live = to;
      expect(await statusOf('a.test')).toBe(live);
    }),
    // Each run is one step of a single history, so a failure cannot be shrunk.
    { ...fuzzing(200), endOnFailure: true },
  );
});
