import { setImmediate } from 'node:timers/promises';
import { FairQueue } from '../../src/haproxy/helper/fair-queue.ts';

/** A job's name is its tenant, its material and its query, one character each. */
function start(running: number) {
  const queue = new FairQueue<string>({ running, runningPerTenant: 1, openPerMaterial: 2 });
  const started: string[] = [];
  const finishers: (() => void)[] = [];
  function ask(name: string) {
    const [tenant = '', material = '', query = ''] = name;
    const client = new AbortController();
    const answer = queue.run({ tenant, material, query, gone: client.signal }, () => {
      started.push(name);
      return new Promise((resolve) => finishers.push(() => resolve(name)));
    });
    return { answer, leave: () => client.abort() };
  }
  async function finishAll() {
    for (const finish of finishers) {
      finish();
      await setImmediate();
    }
  }
  return { ask, started, finishAll };
}

test('tenants take turns, and so do the materials of each', async () => {
  const { ask, started, finishAll } = start(1);
  for (const name of ['zz1', 'ax1', 'ax2', 'ay1', 'bx1']) ask(name);
  await finishAll();
  expect(started).toEqual(['zz1', 'ax1', 'bx1', 'ay1', 'ax2']);
});

test('a tenant with a job running leaves the other places free', () => {
  const { ask, started } = start(2);
  for (const name of ['ax1', 'ay1', 'bx1']) ask(name);
  expect(started).toEqual(['ax1', 'bx1']);
});

test('a waiting job is dropped once the last who asked for it has gone', async () => {
  const { ask, started, finishAll } = start(1);
  const [, alone, first, second] = ['ax1', 'ay1', 'az1', 'az1'].map(ask);
  alone!.leave();
  first!.leave();
  await finishAll();
  expect(started).toEqual(['ax1', 'az1']);
  expect([await alone!.answer, await second!.answer]).toEqual([undefined, 'az1']);
});

test("too many queries about one material refuse only that tenant's next", async () => {
  const { ask, finishAll } = start(1);
  const answers = ['ax1', 'ax2', 'ax3', 'bx3'].map((name) => ask(name).answer);
  await finishAll();
  expect(await Promise.all(answers)).toEqual(['ax1', 'ax2', undefined, 'bx3']);
});
