// A lull is a time with no fault, in which the tenant has the product to itself. Whatever goes
// wrong then is the tenant's doing, so more is asked than among faults.
import { ingress } from '../cluster/objects.ts';
import { GUARDED, LIMITED, login, siteAt, SLOW_USER, USER } from './sites.ts';
import { polls, TIMED, type OnMiss, type Stopwatch } from './stopwatch.ts';
import { PARTS, type World } from './world.ts';

const LEAST_TIMED = 15;
const EVENT_WITHIN_MS = 10_000;

/** Stops each leader that polls, until changes to every proxy are being timed. */
async function seatLeaderThatWatches(world: World, watches: readonly Stopwatch[]): Promise<void> {
  const { run } = world;
  await run.until('a leader that watches serves every proxy', async () => {
    const leader = world.leader();
    if (!leader) return false;
    for (const { kind, running } of watches)
      if (!running && (await polls(leader, kind))) {
        await run.faults.during([PARTS.leader], () => leader.pod.stop());
        return false;
      }
    return watches.every(({ running }) => running);
  });
}

/** A new guess is in no cache, so it takes its turn at the helper among the tenant's. */
async function checkPasswords({ ingressProxy: { clients }, run }: World): Promise<void> {
  const url = siteAt(GUARDED).host;
  await clients.send({ url, extras: login(USER) });
  await clients.send({ url, extras: login(SLOW_USER, String(performance.now())), expected: '401' });
  await run.sleep(500);
}

async function checkEvent({ plane: { api }, run }: World, onMiss: OnMiss): Promise<void> {
  const { name, host } = siteAt(`mistaken-${Date.now()}`);
  const mistaken = ingress(name, { host, service: 'missing' });
  await api.create(mistaken);
  const createdAt = performance.now();
  const query = { fieldSelector: `involvedObject.name=${name}` };
  await run.until("a bystander's Event comes", async () => {
    await run.sleep(500);
    return api.list('Event', 'default', query);
  });
  const ms = Math.round(performance.now() - createdAt);
  run.peak("ms for the slowest of a bystander's Events", ms);
  if (ms > EVENT_WITHIN_MS) onMiss(`A bystander's Event came after ${ms} ms.`, createdAt);
  await api.delete(mistaken);
  await run.sleep(1_000);
}

/** The limit admits two requests at once, and then one a minute. A reload must not refill it. */
function rateLimitCheck(
  { ingressProxy: { pod }, run }: World,
  onMiss: OnMiss,
): () => Promise<void> {
  const startedAt = performance.now();
  let admitted = 0;
  return async () => {
    const sentAt = performance.now();
    const { status } = await pod.process.request(siteAt(LIMITED).host);
    const allowed = 2 + Math.ceil((performance.now() - startedAt) / 60_000);
    if (status === 200 && ++admitted > allowed)
      onMiss(`A bystander's rate limit admitted ${admitted} requests, not ${allowed}.`, sentAt);
    await run.sleep(250);
  };
}

/** Call with no fault under way, and with the stopwatches stepping. */
export async function lull(
  world: World,
  watches: readonly Stopwatch[],
  tenantActs: () => Promise<void>,
  onMiss: OnMiss,
): Promise<void> {
  const { run, succession } = world;
  await seatLeaderThatWatches(world, watches);
  run.note('a lull begins');
  const { holder } = succession;
  const begunAt = performance.now();
  const timedBefore = run.counts[TIMED] ?? 0;
  await run.alongside(tenantActs(), [
    () => checkPasswords(world),
    () => checkEvent(world, onMiss),
    rateLimitCheck(world, onMiss),
  ]);
  if (succession.holder !== holder) onMiss('The leader lost its Lease with no fault.', begunAt);
  const timed = (run.counts[TIMED] ?? 0) - timedBefore;
  run.count(`${TIMED} in lulls`, timed);
  if (timed < LEAST_TIMED)
    onMiss(`Only ${timed} changes were timed in a lull; ${LEAST_TIMED} are needed.`, begunAt);
}
