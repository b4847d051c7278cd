import { RETRIABLE_CODES } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { httpProfile } from '../../src/haproxy/program/profile.ts';
import { poolTerms, type Retry } from '../../src/haproxy/routing/pool-terms.ts';
import { backend, http, route } from './entries.ts';
import { startDataPlane, type Fixture } from './fixture.ts';

env.useCleanUp();

let proxy: Fixture;
let flaky: env.Backend;

const retrying = (host: string, retry: Retry, to = 'flaky') =>
  route(host, to, { policies: { retry } });

/** What a client gets when the backend fails so many times first, and how often that was asked. */
async function outcome(host: string, status: number, failures: number, more = {}) {
  let asked = 0;
  flaky.behaviour = () => (++asked <= failures ? { status } : {});
  return [(await proxy.request(`http://${host}/`, more)).status, asked];
}

beforeAll(async () => {
  flaky = await env.startBackend('flaky');
  proxy = await startDataPlane([
    ...[http(), backend('flaky', [flaky]), route('plain.test', 'flaky'), route('**', 'flaky')],
    retrying('three.test', { attempts: 3, codes: [500] }),
    retrying('two.test', { attempts: 2, codes: [500, 502, 503, 504] }),
  ]);
});

test.each([
  ['three.test', 500, 3, [200, 4]],
  ['three.test', 500, 4, [500, 4]],
  ['three.test', 503, 1, [503, 1]],
  ['two.test', 504, 2, [200, 3]],
  ['two.test', 502, 3, [502, 3]],
  ['plain.test', 500, 1, [500, 1]],
])('%s, answered %d, %d times', async (host, status, failures, expected) => {
  expect(await outcome(host, status, failures)).toEqual(expected);
});

test('a body is sent again whole', async () => {
  const body = 'x'.repeat(8000);
  expect(await outcome('three.test', 500, 2, { method: 'POST', body })).toEqual([200, 3]);
  expect(flaky.requests.at(-1)?.body).toBe(body);
});

test('a policy that is in use costs no reload, and a new one costs one', async () => {
  const other = await env.startBackend('other');
  await proxy.apply(
    backend('other', [flaky]),
    retrying('more.test', { attempts: 2, codes: [504, 503, 502, 500] }, 'other'),
  );
  expect(await outcome('more.test', 503, 2)).toEqual([200, 3]);
  await proxy.apply(backend('other', [other]));
  expect(await proxy.answer('http://more.test/')).toBe('other');
  expect(await proxy.count('reloads')).toBe(0);

  await proxy.apply(retrying('more.test', { attempts: 1, codes: [404] }));
  expect(await outcome('more.test', 404, 1)).toEqual([200, 2]);
  expect(await proxy.count('reloads')).toBe(1);
});

test.each([
  ['codes', { attempts: 1, codes: [418] }],
  ['backoff', { attempts: 1, codes: [500], backoff: 100 }],
])('a route is closed and reported when HAProxy cannot follow its %s', async (field, retry) => {
  await proxy.apply(retrying('odd.test', retry));
  expect(await outcome('odd.test', 500, 0)).toEqual([503, 0]);
  expect(proxy.refused()).toEqual([
    {
      table: 'routes',
      key: 'odd.test',
      reason: expect.stringContaining(`policies.retry.${field}`),
    },
  ]);
});

test('a rounded policy retries no more than was asked for', async () => {
  await proxy.apply(retrying('four.test', { attempts: 4, codes: [500, 501] }));
  expect(await outcome('four.test', 500, 9)).toEqual([500, 4]);
  expect(await outcome('four.test', 501, 1)).toEqual([501, 1]);
  expect(await outcome('four.test', 502, 1)).toEqual([502, 1]);
});

describe('connect timeouts', () => {
  const connecting = (host: string, seconds: number) =>
    route(host, 'flaky', { policies: { connectTimeout: seconds * 1000 } });
  const start = () => startDataPlane([http(), backend('flaky', [flaky])]);

  test('a hundred different ones take four slots', async () => {
    const at = await start();
    await at.apply(...Array.from({ length: 100 }, (_, n) => connecting(`${n}.test`, n + 1)));
    expect((await at.ask('show servers state')).match(/ http-connect-\d+_/g)).toHaveLength(4);
  });

  test('going round them reloads once for each', async () => {
    const at = await start();
    for (const seconds of [7, 8, 1, 30, 7, 1, 30, 8, 1]) {
      await at.apply(connecting('flip.test', seconds));
      // An old worker's backends would keep their pools anyway.
      await env.eventually(async () => (await at.processes()).old.length === 0);
    }
    expect(await at.count('reloads')).toBe(3);
  });
});

test('all policies together make the number of HTTP pools that the docs state', () => {
  const codeSets = RETRIABLE_CODES.reduce<number[][]>(
    (sets, code) => sets.flatMap((set) => [set, [...set, code]]),
    [[]],
  );
  const retries = [0, 1, 2, 3, 4, 5, 6, 100].flatMap((attempts) =>
    codeSets.flatMap((codes): Retry[] => [
      { attempts, codes },
      { attempts, codes, idempotentOnly: true },
    ]),
  );
  const names = new Set<string>();
  for (const retry of [undefined, ...retries]) {
    for (const connectTimeout of [undefined, 1, 1001, 7000, 8000, 60_000, 2e9]) {
      const terms = poolTerms({ retry, connectTimeout });
      for (const sticky of [false, true]) names.add(httpProfile({ ...terms, sticky }).name);
    }
  }
  expect(names.size).toBe(1291);
});
