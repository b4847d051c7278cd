import type { Tuning } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend } from '../engine/entries.ts';
import { startSite, type Site } from './site.ts';

env.useCleanUp();

let site: Site;
let pods: env.Backend[];
beforeAll(async () => {
  site = await startSite();
  pods = await Promise.all(['a', 'b', 'c', 'd'].map((name) => env.startBackend(name)));
  await site.serve({});
});

const HOUR_MS = 3_600_000;
const balancing: Tuning['balancing'] = { type: 'hash', key: [{ from: 'parameter', name: 'room' }] };

function use(endpoints: env.Backend[], slowStartMs?: number) {
  const tuning = { balancing, origins: {}, ...(slowStartMs && { slowStartMs }) };
  return site.apply(backend('app', endpoints, { tuning }));
}

/** The pod of each of 60 keys. */
const placed = () =>
  Promise.all(
    Array.from({ length: 60 }, async (_, room) => (await site.get(`/?room=${room}`)).backend),
  );

test('a new endpoint gets hardly any keys at first, and turning slowStart on moves none', async () => {
  await use(pods.slice(0, 2));
  const before = await placed();
  await use(pods.slice(0, 2), HOUR_MS);
  expect(await placed()).toEqual(before);
  await use(pods, HOUR_MS);
  expect((await placed()).filter((name, room) => name !== before[room]).length).toBeLessThan(3);
});

test('endpoints that are all new share the keys as they will when they are warm', async () => {
  await use(pods.slice(2));
  const warm = await placed();
  await use(pods.slice(0, 2), HOUR_MS);
  await use(pods.slice(2), HOUR_MS);
  expect(await placed()).toEqual(warm);
});

/** Where the keys were, time after time, from the coming of two endpoints until they are `warm`. */
async function watchRamps(slowStartMs: number, warm: unknown[]) {
  await use(pods.slice(0, 1), slowStartMs);
  await use(pods.slice(0, 2), slowStartMs);
  const seen = [await placed()];
  await use(pods.slice(0, 3), slowStartMs);
  await env.eventually(async () => {
    seen.push(await placed());
    expect(seen.at(-1)).toEqual(warm);
  });
  return seen;
}

test('keys move a few at a time, only ever to a newer endpoint, and end where the hash puts them', async () => {
  await use(pods.slice(0, 3));
  const warm = await placed();
  let stages = 0;
  // A busy machine sees too little of a short ramp.
  for (const slowStartMs of [4000, 30_000]) {
    const seen = await watchRamps(slowStartMs, warm);
    for (const room of warm.keys()) {
      const way = seen.map((names) => names[room]);
      expect(way).toEqual(way.toSorted());
    }
    stages = new Set(seen.map(String)).size;
    if (stages > 3) break;
  }
  expect(stages).toBeGreaterThan(3);
});
