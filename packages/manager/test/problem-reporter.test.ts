import { createRegistry } from '@holdfast/telemetry';
import { setImmediate } from 'node:timers/promises';
import { manualClock } from '../../kube/test/fixtures.ts';
import { clusterOf, edge, route, WEB } from '../../parser/test/gateway/objects.ts';
import { refOf } from '../../parser/test/support/cluster.ts';
import { times } from '../../parser/test/support/times.ts';
import { Metrics } from '../src/metrics.ts';
import { reportProblems } from '../src/reporting/problem-reporter.ts';
import { TranslationLoop, type TranslatorInputs } from '../src/translation-loop.ts';

const shop = (name, year, spec = {}) =>
  route('HTTPRoute', name, { hostnames: ['shop.test'], ...spec }, year);
const [older, newer] = [shop('older', 2020), shop('newer', 2021)];

let stop: AbortController;
beforeEach(() => void (stop = new AbortController()));
afterEach(() => stop.abort());

function startReporter(objects) {
  const cluster = clusterOf([edge(), ...objects]);
  cluster.flush();
  const clock = manualClock();
  const metrics = new Metrics(createRegistry('manager', 'test'));
  const logger = { log: () => undefined };
  const translation = new TranslationLoop(cluster.translator, metrics, logger, clock);
  const told = [];
  const events = { record: ({ name }, { reason }) => told.push(`${name} ${reason}`) };
  translation.run(stop.signal).catch(() => undefined);
  reportProblems({ translation, metrics, logger, clock, events }, stop.signal).catch(
    () => undefined,
  );
  return {
    /** The Events of a change. The clock stands still within a search, so none is sliced. */
    eventsOf: async (change: (inputs: TranslatorInputs) => void = () => undefined) => {
      translation.change(change);
      await translation.settle(stop.signal);
      for (let rests = 0; rests < 2; rests++) {
        await setImmediate();
        clock.advance(5_000);
      }
      await setImmediate();
      return told.splice(0);
    },
  };
}

const setting = (object) => (inputs) =>
  inputs.set('HTTPRoute', { ...object, metadata: { namespace: 'default', ...object.metadata } });

test('a shadowed rule is told once, and again when it gets requests', async () => {
  const { eventsOf } = startReporter([newer]);
  expect(await eventsOf()).toEqual([]);
  expect(await eventsOf(setting(older))).toEqual(['newer RuleShadowed']);
  expect(await eventsOf()).toEqual([]);
  expect(await eventsOf(setting(shop('blog', 2022, { hostnames: ['blog.test'] })))).toEqual([]);
  expect(await eventsOf((inputs) => inputs.remove(refOf(older)))).toEqual(['newer Recovered']);
});

test('a shadowed route that is created again is told again', async () => {
  const { eventsOf } = startReporter([older, newer]);
  expect(await eventsOf()).toEqual(['newer RuleShadowed']);
  const again = shop('newer', 2022);
  const created = { ...again, metadata: { ...again.metadata, uid: 'another' } };
  expect(await eventsOf(setting(created))).toEqual(['newer RuleShadowed']);
});

test('a broken route that is replaced within one translation is told again', async () => {
  const broken = shop('broken', 2020, { rules: [{ backendRefs: [{ name: 'gone', port: 80 }] }] });
  const { eventsOf } = startReporter([broken]);
  expect(await eventsOf()).toEqual(['broken BackendNotFound']);
  const created = { ...broken, metadata: { ...broken.metadata, uid: 'another' } };
  expect(await eventsOf(setting(created))).toEqual(['broken BackendNotFound']);
});

test("shadowed rules count among an object's 20 problems", async () => {
  const rules = times(30, () => ({ backendRefs: [WEB] }));
  const { eventsOf } = startReporter([shop('repeats', 2020, { rules })]);
  expect(await eventsOf()).toEqual([
    ...times(20, () => 'repeats RuleShadowed'),
    'repeats MoreProblems',
  ]);
});

test('nothing is said of a fleet while one of its kinds is unknown', async () => {
  const { eventsOf } = startReporter([older, newer]);
  expect(await eventsOf()).toEqual(['newer RuleShadowed']);
  const whileUnknown = await eventsOf((inputs) => {
    inputs.suspend('GRPCRoute');
    inputs.remove(refOf(older));
  });
  expect(whileUnknown).toEqual([]);
  expect(await eventsOf((inputs) => inputs.replace('GRPCRoute', []))).toEqual(['newer Recovered']);
});

test('a route whose Gateway is deleted is not told that it has recovered', async () => {
  const rules = [{ backendRefs: [{ name: 'gone', port: 80 }] }];
  const { eventsOf } = startReporter([shop('broken', 2020, { rules })]);
  expect(await eventsOf()).toEqual(['broken BackendNotFound']);
  expect(await eventsOf((inputs) => inputs.remove(refOf(edge())))).toEqual([]);
});
