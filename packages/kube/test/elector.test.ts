import * as env from '@holdfast/envtest';
import { Elector, LeadershipLostError, type Lease, type Term } from '../src/index.ts';
import { clientFor, inBackground, manualClock } from './fixtures.ts';

env.useCleanUp();

const TIMING = { leaseDurationMs: 15_000, renewDeadlineMs: 10_000, retryPeriodMs: 2_000 };

let plane: env.ControlPlane;
let name: string;
let leases = 0;
beforeAll(async () => void (plane = await env.startControlPlane()));
beforeEach(() => void (name = `lease-${leases++}`));

const ref = () => `Lease/default/${name}`;
const record = async () => (await plane.api.get<Lease>(ref())).spec;
const untilStopped = ({ signal }: Term) =>
  new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()));
const hang = () => new Promise<void>(() => undefined);

/** Each candidate has its own link, and its own clock, which stands still until the test moves it. */
async function candidate(identity: string, { watch = true, lead = untilStopped, token = '' } = {}) {
  const clock = manualClock();
  const link = await env.startLink(plane);
  const client = clientFor(link.kubeconfig(token || undefined), { clock });
  const elector = new Elector(client, { ...TIMING, namespace: 'default', name, identity, watch });
  let term: Term | undefined;
  const running = inBackground((signal) => elector.run(signal, (won) => lead((term = won))));
  // A stop must be able to wait out its deadlines.
  env.onCleanUp(async () => {
    const ticking = setInterval(() => clock.advance(1000), 20);
    await running.stop();
    clearInterval(ticking);
  });
  const writes = () => link.requests.filter(({ method }) => method !== 'GET');
  const standsBy = async (holder: string) => {
    await env.eventually(() => elector.holder === holder && link.watches.length === Number(watch));
    await env.consistently(() => term === undefined, 300);
  };
  const leads = () => env.eventually(() => term ?? false);
  return { clock, link, writes, standsBy, leads, ...running };
}

test('keeps the record that client-go keeps, and hands over the moment it stops', async () => {
  const first = await candidate('first');
  await first.leads();
  const microseconds = expect.stringMatching(/\.\d{6}Z$/);
  expect(await record()).toEqual({
    holderIdentity: 'first',
    leaseDurationSeconds: 15,
    leaseTransitions: 0,
    acquireTime: microseconds,
    renewTime: microseconds,
  });
  const second = await candidate('second');
  await second.standsBy('first');
  expect(second.writes()).toEqual([]);

  expect(await first.stop()).toBeUndefined();
  await second.leads();
  expect(await record()).toMatchObject({ holderIdentity: 'second', leaseTransitions: 1 });
});

test('a throttled bid is made anew, so that its wait is not taken from the term', async () => {
  const first = await candidate('first');
  await first.leads();
  const second = await candidate('second', { watch: false });
  await second.standsBy('first');
  await first.stop();
  const refusals = () => second.link.requests.filter(({ status }) => status === 429).length;
  second.link.answer(429, () => true, { retryAfter: 5 });
  second.clock.advance(2400);
  await env.eventually(() => refusals() === 1);
  await second.link.heal();
  await env.consistently(() => second.writes().length === 0, 100);
  second.clock.advance(2400);
  await second.leads();
});

test('without a watch, a standby finds a free Lease at its next try', async () => {
  const first = await candidate('first');
  await first.leads();
  const second = await candidate('second', { watch: false });
  await second.standsBy('first');
  await first.stop();
  second.clock.advance(2400);
  await second.leads();
  expect(second.link.requests.filter(({ watch }) => watch)).toEqual([]);
});

test('waits the lease duration by its own clock, whatever the timestamps say', async () => {
  const renewTime = '2001-01-01T00:00:00.000000Z';
  const spec = { holderIdentity: 'gone', leaseDurationSeconds: 30, renewTime };
  await plane.api.apply(env.object('Lease', name, { spec }));
  const next = await candidate('next', { watch: false });
  await next.standsBy('gone');
  next.clock.advance(29_999);
  await next.standsBy('gone');
  await env.eventually(() => next.link.requests.length === 2);
  await env.eventually(() => {
    next.clock.advance(1);
    return next.writes().length > 0;
  });
  await next.leads();
});

test('gives up at the renew deadline, without waiting for work that hangs', async () => {
  const leader = await candidate('leader', { lead: hang });
  const term = await leader.leads();
  leader.link.drop();
  const confirmed = term.confirm().catch((error: unknown) => error);
  leader.clock.advance(9_999);
  await env.consistently(() => !term.signal.aborted, 200);
  leader.clock.advance(1);
  expect(await leader.ended).toBeInstanceOf(LeadershipLostError);
  expect(await confirmed).toBeInstanceOf(LeadershipLostError);
  expect(term.signal.aborted).toBe(true);
});

test('one stalled renewal is not a loss', async () => {
  const leader = await candidate('leader', { watch: false });
  const term = await leader.leads();
  leader.link.hold(() => leader.writes().length === 2);
  leader.clock.advance(2000);
  await env.eventually(() => leader.writes().length === 2);
  const confirmed = term.confirm();
  leader.clock.advance(4000);
  await confirmed;
  leader.clock.advance(5000);
  await term.confirm();
});

test('confirms only by a renewal that began after the call, shared among callers', async () => {
  const leader = await candidate('leader', { watch: false });
  const term = await leader.leads();
  const releaseEarly = leader.link.hold(() => leader.writes().length === 2);
  const releaseLate = leader.link.hold(() => leader.writes().length === 3);
  const early = term.confirm();
  await env.eventually(() => leader.writes().length === 2);
  let confirmed = 0;
  const late = Promise.all([1, 2, 3].map(() => term.confirm().then(() => confirmed++)));
  releaseEarly();
  await early;
  await env.eventually(() => leader.writes().length === 3);
  expect(confirmed).toBe(0);
  releaseLate();
  await late;
  expect(leader.writes()).toHaveLength(3);
});

test('a deleted Lease is made anew by its holder, and taken by nobody else', async () => {
  const leader = await candidate('leader');
  const term = await leader.leads();
  const standby = await candidate('standby');
  await standby.standsBy('leader');
  const release = leader.link.hold(({ method }) => method === 'POST');
  await plane.api.delete(ref());
  await standby.standsBy('leader');
  release();
  await env.eventually(async () => (await record())?.holderIdentity === 'leader');
  expect(term.signal.aborted).toBe(false);
  expect(standby.writes()).toEqual([]);
});

test('steps down as soon as the Lease names another', async () => {
  const leader = await candidate('leader');
  await leader.leads();
  await plane.api.patch(ref(), { spec: { holderIdentity: 'usurper' } });
  expect(await leader.ended).toMatchObject({ message: expect.stringContaining('held by usurper') });
  expect(await record()).toMatchObject({ holderIdentity: 'usurper' });
});

test.each([
  ['stayed free', '', true],
  ['was taken and released', 'passer-by', false],
])('a term is uncontested or not, if the Lease %s meanwhile', async (_, other, uncontested) => {
  await plane.api.apply(env.object('Lease', name, { spec: { holderIdentity: '' } }));
  const options = { ...TIMING, namespace: 'default', name, identity: 'late', watch: false };
  const elector = new Elector(clientFor(plane.kubeconfig()), options);
  const { signal } = new AbortController();
  await elector.lookAhead(signal);
  for (const holderIdentity of other ? [other, ''] : [])
    await plane.api.patch(ref(), { spec: { holderIdentity } });
  let term: Term | undefined;
  await elector.run(signal, (won) => Promise.resolve(void (term = won)));
  expect(term?.uncontested).toBe(uncontested);
});

test('a parting note reaches the next term, and no later one', async () => {
  await plane.api.apply(
    env.object('Lease', name, { metadata: { annotations: { other: 'kept' } } }),
  );
  const noteFoundBy = async (identity: string, leaves?: string) => {
    const options = { ...TIMING, namespace: 'default', name, identity, watch: false };
    const client = clientFor(plane.kubeconfig());
    let found: string | undefined;
    await new Elector(client, { ...options, partingNote: () => leaves }).run(
      new AbortController().signal,
      async ({ note }) => {
        found = note;
        expect((await plane.api.get(ref())).metadata.annotations).toEqual({ other: 'kept' });
      },
    );
    return found;
  };
  expect(await noteFoundBy('first', 'hello')).toBeUndefined();
  expect(await noteFoundBy('second')).toBe('hello');
  expect(await noteFoundBy('third')).toBeUndefined();
});

test('of several that bid at once, one leads', async () => {
  const identities = ['a', 'b', 'c', 'd'];
  const spec = { holderIdentity: 'old', leaseDurationSeconds: 15 };
  await plane.api.apply(env.object('Lease', name, { spec }));
  const all = await Promise.all(identities.map((identity) => candidate(identity)));
  await Promise.all(all.map((one) => one.standsBy('old')));
  const releases = all.map(({ link }) => link.hold(({ method }) => method === 'PUT'));
  await plane.api.patch(ref(), { spec: { holderIdentity: '' } });
  await env.eventually(() => all.every((one) => one.writes().length === 1));
  for (const release of releases) release();

  const winner = await env.eventually(async () => (await record())?.holderIdentity || false);
  await Promise.all(
    all.map((one, index) => (identities[index] === winner ? one.leads() : one.standsBy(winner))),
  );
});

test('keeps the Lease when its work will not stop', async () => {
  const leader = await candidate('leader', { lead: hang });
  const term = await leader.leads();
  const stopped = leader.stop();
  expect(term.signal.aborted).toBe(true);
  const ticking = setInterval(() => leader.clock.advance(1000), 50);
  expect(await stopped).toBeInstanceOf(Error);
  clearInterval(ticking);
  expect(await record()).toMatchObject({ holderIdentity: 'leader' });
});

test('releases the Lease when its work fails', async () => {
  const leader = await candidate('leader', { lead: () => Promise.reject(new Error('a bug')) });
  expect(await leader.ended).toEqual(new Error('a bug'));
  expect(await record()).toMatchObject({ holderIdentity: '' });
});

test('fails once it has been refused for a whole lease duration', async () => {
  const barred = await candidate('barred', { watch: false, token: await plane.user('nobody', []) });
  let outcome: unknown;
  void barred.ended.then((error) => (outcome = error));
  await env.eventually(() => {
    if (barred.link.requests.at(-1)?.status === 403) barred.clock.advance(500);
    return outcome !== undefined;
  });
  expect(outcome).toMatchObject({ errorClass: 'forbidden' });
  expect(barred.clock.now()).toBeGreaterThan(15_000);
});
