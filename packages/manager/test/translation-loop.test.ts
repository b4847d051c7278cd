import { systemClock } from '@holdfast/kube';
import { createTranslator } from '@holdfast/parser';
import { createRegistry, type Logger } from '@holdfast/telemetry';
import { ingress } from '../../../envtest/src/cluster/objects.ts';
import { manualClock } from '../../kube/test/fixtures.ts';
import { OPTIONS } from '../../parser/test/support/cluster.ts';
import { FLEET, ingressCluster } from '../../parser/test/support/ingress.ts';
import { Metrics } from '../src/metrics.ts';
import { TranslationLoop } from '../src/translation-loop.ts';

test("translates again at the parser's deadline, although no input changes", async () => {
  const translator = createTranslator(OPTIONS);
  const flush = translator.flush.bind(translator);
  let deadline: number | undefined;
  const stop = new AbortController();
  translator.flush = (nowMs = 0) => {
    deadline ??= nowMs + 50;
    if (nowMs >= deadline) stop.abort('the deadline was seen');
    return { ...flush(nowMs), nextDeadline: deadline };
  };
  const metrics = new Metrics(createRegistry('manager', 'test'));
  const loop = new TranslationLoop(translator, metrics, {} as Logger, systemClock);
  loop.change(() => undefined);
  await expect(loop.run(stop.signal)).rejects.toBe('the deadline was seen');
}, 10_000);

const turn = () => new Promise((resolve) => setImmediate(resolve));
const ingressOf = (name, path = '/') => ingress(name, { host: 'a.test', path, service: 'web' });

/** A loop whose clock moves only by `costMs` for each translation, and when the test says so. */
function startLoop(objects = []) {
  const { translator } = ingressCluster(objects);
  translator.flush();
  const clock = manualClock();
  const metrics = new Metrics(createRegistry('manager', 'test'));
  const loop = new TranslationLoop(translator, metrics, {} as Logger, clock);
  const stop = new AbortController();
  const turns = [];
  const costs = {};
  void loop.follow(stop.signal, ({ fleets }, namespace) => {
    clock.advance(costs[namespace] ?? 0);
    if (fleets.has(FLEET)) turns.push([namespace, fleets.get(FLEET).length]);
  });
  void loop.run(stop.signal);
  const write = (object) =>
    loop.changeInTurn({ ref: { kind: 'Ingress', ...object.metadata }, object });
  const quiet = async () => {
    for (let n = 0; n < 10; n++) await turn();
    return turns.splice(0);
  };
  return { loop, translator, clock, costs, write, quiet, signal: stop.signal };
}

test('namespaces are translated in turn, each apart from the others', async () => {
  const { write, quiet } = startLoop();
  for (let n = 0; n < 300; n++) write(ingressOf(`hostile/i-${n}`));
  write(ingressOf('bystander/shop'));
  expect(await quiet()).toEqual([
    ['hostile', 256],
    ['bystander', 1],
    ['hostile', 44],
  ]);
});

test('a namespace that keeps making costly changes rests, alone, and then its latest version counts', async () => {
  const { loop, translator, clock, costs, write, quiet, signal } = startLoop();
  const pathNow = () =>
    [...translator.fleet(FLEET).config.table('routes').values()][0].matches[0].path.value;
  costs.hostile = 1000;
  for (const path of ['/1', '/2', '/3', '/4']) {
    write(ingressOf('hostile/big', path));
    await quiet();
  }
  write(ingressOf('bystander/shop'));
  expect([await quiet(), pathNow()]).toEqual([[['bystander', 1]], '/2']);
  clock.advance(2000);
  expect([await quiet(), pathNow()]).toEqual([[['hostile', 1]], '/4']);

  // A new leader must not act on less than it has been told.
  write(ingressOf('hostile/big', '/5'));
  expect(await quiet()).toEqual([]);
  await loop.settle(signal);
  expect(pathNow()).toBe('/5');
});

test('a list replaces the versions that still wait', async () => {
  const { loop, translator, write, quiet } = startLoop();
  write(ingressOf('shop/deleted'));
  loop.replace('Ingress', []);
  await quiet();
  expect(translator.fleet(FLEET).config.table('routes').size).toBe(0);
});

test('a long translation lets timers such as the renewal of the Lease run, and shows nothing half done', async () => {
  const { loop, translator, clock, signal } = startLoop([ingressOf('shop/first')]);
  // Every step of the engine takes a millisecond.
  const { now } = clock;
  clock.now = () => now() + translator.evaluations;
  loop.replace(
    'Ingress',
    Array.from({ length: 500 }, (_, n) => ingressOf(`shop/i-${n}`, `/${n}`)),
  );
  const settled = new AbortController();
  void loop.settle(signal).then(() => settled.abort());
  const [gaps, sizes] = [[], new Set()];
  while (!settled.signal.aborted) {
    const before = clock.now();
    sizes.add(translator.fleet(FLEET).config.table('routes').size);
    await turn();
    gaps.push(clock.now() - before);
  }
  expect(Math.max(...gaps)).toBeLessThan(100);
  expect([...sizes]).toEqual([1]);
  expect(translator.fleet(FLEET).config.table('routes').size).toBe(500);
});
