// What HAProxy keeps of things that are gone. Requests use one connection, and so one thread.
import { once } from 'node:events';
import { createServer } from 'node:net';
import * as env from '@holdfast/envtest';
import { ADMITTED, writeAnswer } from '../../src/haproxy/logins/messages.ts';
import { SEEN_MAP } from '../../src/haproxy/names.ts';
import { pooledBackendId, poolTerms } from '../../src/haproxy/routing/pool-terms.ts';
import { startBackends, startRouter, type Router } from './router.ts';
import { forward, route } from './routes.ts';

env.useCleanUp();
let router: Router;
let helperAnswer = '';
beforeAll(async () => {
  router = await startRouter({
    backends: await startBackends('a'),
    extra: {
      global: [`lua-load-per-thread ${import.meta.dirname}/retained.lua`],
      request: [
        'http-request return content-type text/plain lf-string %[lua.retained] if { path /retained }',
      ],
    },
  });
  const helper = createServer((socket) =>
    socket.once('data', () => socket.end(`${helperAnswer}\n`)),
  );
  env.onCleanUp(() => void helper.close());
  await once(helper.listen(router.helperSocket), 'listening');
});

const routeIn = (namespace: string, policies) =>
  route(namespace, {
    host: `${namespace}.test`,
    source: { kind: 'Test', namespace, name: 'web' },
    action: forward('a'),
    policies,
  });

const ask = async (namespace: string, authorization = 'none') =>
  expect(await router.outcome(`${namespace}.test/`, { headers: { authorization } })).toBe('a');

/** What Lua still holds after all the rounds, as a multiple of what the second one added. */
async function roundsRetained(rounds: number, round: (index: number) => Promise<void>) {
  const readings = [];
  for (let index = 0; index < rounds; index++) {
    await round(index);
    readings.push(Number((await router.request('any.test/retained')).body));
  }
  expect(readings[1] - readings[0]).toBeGreaterThan(10_000);
  return (readings.at(-1) - readings[0]) / (readings[1] - readings[0]);
}

test('the answers for a namespace that asks nothing any more are dropped', async () => {
  helperAnswer = 'right';
  const access = { basicAuth: { realm: '', users: [{ name: 'u', hash: '{PLAIN}' }] } };
  const retained = await roundsRetained(12, async (index) => {
    await router.serve(routeIn(`brief-${index}`, { access }));
    for (let password = 0; password < 100; password++)
      await ask(`brief-${index}`, `Basic ${btoa(`u:${password}`)}`);
  });
  expect(retained).toBeLessThan(5);
});

test("a backend's earlier lists of endpoints do not pile up", async () => {
  const policies = { affinity: { type: 'hash', key: ['key'] } };
  const backend = pooledBackendId('a', poolTerms(policies));
  await router.serve(routeIn('sticky', policies));
  const retained = await roundsRetained(60, async (index) => {
    const servers = Array.from({ length: 1000 }, (_, n) => [`${index}-${n}`, undefined] as const);
    for (const edit of router.state.setServers(backend, new Map(servers))) await router.edit(edit);
    // Lua picks one of them, though this HAProxy has no pool to send the request to.
    await router.request('sticky.test/');
  });
  expect(retained).toBeLessThan(40);
});

(env.haproxyAtLeast('2.8') ? test : test.skip)(
  "the notes of expired tokens go, though their own namespace's requests have ended",
  async () => {
    const providers = [{ issuer: 'https://id.test' }];
    const jwt = { providers, claimsToHeaders: [], requireClaims: [] };
    const login = { jwt, reach: { services: [], outside: true } };
    await router.serve(routeIn('gone', { login }), routeIn('busy', { login }));
    const notesUntil = async (expires: number) =>
      (await router.command(`show map ${SEEN_MAP}`)).split(` ${expires}\n`).length - 1;

    const soon = Math.ceil(Date.now() / 1000) + 3;
    helperAnswer = writeAnswer({ status: ADMITTED, expires: soon });
    for (let token = 0; token < 20; token++) await ask('gone', `Bearer ${token}`);
    expect(await notesUntil(soon)).toBeGreaterThan(0);

    helperAnswer = writeAnswer({ status: ADMITTED, expires: 2 ** 32 });
    let tokens = 0;
    await env.eventually(async () => {
      await ask('busy', `Bearer busy-${++tokens}`);
      expect(await notesUntil(soon)).toBe(0);
    });
    expect(await notesUntil(2 ** 32)).toBe(tokens);
  },
);
