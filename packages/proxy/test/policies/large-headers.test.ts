import * as env from '@holdfast/envtest';
import { backend, http, route } from '../engine/entries.ts';
import { FAST_TICKS, startDataPlane } from '../engine/fixture.ts';

env.useCleanUp();

test("an auth server's large headers fit beside large bodies, with no reload", async () => {
  const [app, auth] = [await env.startBackend('app'), await env.startBackend('auth')];
  const forwardAuth = {
    backend: 'auth',
    method: 'GET',
    target: ['/'],
    headers: [],
    copyHeaders: ['x-token'],
  };
  const guarded = route('shop.test', 'app', { policies: { access: { forwardAuth } } });
  const proxy = await startDataPlane(
    [http(), backend('app', [app]), backend('auth', [auth]), guarded],
    FAST_TICKS,
  );
  const large = 'x'.repeat(4000);
  auth.behaviour = { headers: { 'x-token': large, 'set-cookie': `a=${large}` } };
  const upload = { method: 'POST', body: 'x'.repeat(100_000) };
  await env.consistently(async () =>
    expect(await proxy.request('http://shop.test/', upload)).toMatchObject({
      headers: { 'set-cookie': [`a=${large}`] },
      echo: { headers: { 'x-token': large } },
    }),
  );
  expect(await proxy.count('reloads')).toBe(0);
});
