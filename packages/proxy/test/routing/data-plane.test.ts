// What routing leaves to the rest of the data plane: retries, probes, and edits under traffic.
import * as env from '@holdfast/envtest';
import { backend } from '../engine/entries.ts';
import { startDataPlane, type Fixture } from '../engine/fixture.ts';
import { startBackends } from './router.ts';
import { forward, listener, prefix, regex, route } from './routes.ts';

env.useCleanUp();
let proxy: Fixture;
let backends: Record<string, env.Backend>;
beforeAll(async () => {
  backends = await startBackends('a', 'b', 'flaky', 'copy');
  const entries = Object.entries(backends).map(([key, at]) => backend(key, [at]));
  proxy = await startDataPlane([listener(80, '**'), ...entries]);
});

describe('retries', () => {
  const retry = { attempts: 2, codes: [502] };
  const requestHeaders = { add: [{ name: 'x-once', value: '1' }] };

  test('resend the changed request, and copy it to a mirror once', async () => {
    const { flaky, copy } = backends;
    flaky.behaviour = () => (flaky.requests.length < 3 ? { status: 502 } : {});
    const mirrors = [{ backend: 'copy', fraction: 1 }];
    await proxy.apply(
      route('flaky', { host: 'retry.test', policies: { retry, requestHeaders, mirrors } }),
    );
    expect(await proxy.answer('http://retry.test/')).toBe('flaky');
    expect(flaky.requests.map(({ headers }) => headers['x-once'])).toEqual(['1', '1', '1']);
    await env.eventually(() => copy.requests.length === 1);
  });

  test("end in 504 when together they outlast the request's time", async () => {
    backends.flaky.behaviour = { status: 502, delay: 200 };
    await proxy.apply(
      route('flaky', { host: 'retry.test', policies: { retry, timeouts: { request: 500 } } }),
    );
    expect(await proxy.answer('http://retry.test/')).toBe(504);
  });
});

test('a refused regex has been reported by the time that its change is live', async () => {
  await proxy.apply(route('bad', { host: 'regex.test', path: regex('^/admin/[') }));
  expect(proxy.refused()).toMatchObject([{ table: 'routes', key: 'bad' }]);
  expect(await proxy.answer('http://regex.test/admin/x')).toBe(503);
});

test('changing matches, weights and header values fails no request and reloads nothing', async () => {
  const version = (step: number) =>
    route('moving', {
      path: [prefix('/'), prefix('/cart'), regex('^/cart')][step % 3],
      method: step % 2 ? 'GET' : undefined,
      action:
        step % 5 === 0
          ? forward('a')
          : { type: 'forward', shares: ['a', 'b'].map((key) => ({ weight: step, backend: key })) },
      policies: step % 4 ? { requestHeaders: { set: [{ name: 'x-step', value: `${step}` }] } } : {},
    });
  await proxy.apply(version(0));
  const reloads = await proxy.count('reloads');
  const traffic = env.startTraffic({ ...proxy.target('http://shop.test/cart'), interval: 0 });
  for (let step = 1; step <= 99; step++) await proxy.apply(version(step));
  expect((await proxy.request('http://shop.test/cart')).echo?.headers['x-step']).toBe('99');
  expect((await traffic.stop()).failures).toEqual([]);
  expect(await proxy.count('reloads')).toBe(reloads);
});
