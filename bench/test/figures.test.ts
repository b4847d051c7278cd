import { parseH2load, parseWrk } from '../src/load/summaries.ts';
import { tables } from '../src/report/tables.ts';
import { merge, type Result } from '../src/results.ts';
import { summarise } from '../src/scenarios/traffic.ts';
import { drift, evenly, percentile } from '../src/statistics.ts';

const upTo = (length: number) => Array.from({ length }, (_, index) => index + 1);

describe('statistics', () => {
  test('a percentile is the sample of the nearest rank', () => {
    const samples = upTo(200).reverse();
    expect([50, 99, 100].map((percent) => percentile(samples, percent))).toEqual([100, 198, 200]);
  });

  test('drift ignores warm-up and a sawtooth, and shows a leak', () => {
    const steady = upTo(120).map((at) => (at <= 30 ? at : 100 + (at % 5) * 10));
    expect(drift(steady)).toBe(0);
    expect(drift(steady.map((value, at) => value + at / 4))).toBeGreaterThan(0.1);
  });

  test("a share compares each round with the bare HAProxy's same round", () => {
    const rounds = [
      [10, 40],
      [30, 40],
      [20, 25],
      [15, 30],
      [12, 48],
    ].map(([bare, own]) => ({
      bare: { microseconds: bare },
      own: { microseconds: own },
    }));
    expect(summarise(rounds)).toEqual({
      microseconds: 40,
      'bare.microseconds': 15,
      share: 0.5,
      'share.least': 0.25,
      'share.most': 0.8,
    });
  });

  test('hosts are picked from the whole range', () => {
    expect(evenly(upTo(100), 4)).toEqual([13, 38, 63, 88]);
    expect(evenly(upTo(3), Infinity)).toEqual([1, 2, 3]);
  });
});

describe("load generators' summaries", () => {
  const wrk = (trouble = '') =>
    `    Req/Sec    29.10k\n  58012 requests in 2.00s, 3.65MB read\n${trouble}Requests/sec:  28990.51\n`;
  const h2load = (failed: number, redirected: number) =>
    `finished in 2.30s, 450.50 req/s, 10KB/s
requests: 901 total, 909 started, 901 done, 901 succeeded, ${failed} failed, 0 errored, 0 timeout
status codes: 901 2xx, ${redirected} 3xx, 0 4xx, 0 5xx`;

  test('a clean run gives its count', () => {
    expect(parseWrk(wrk())).toBe(58012);
    expect(parseH2load(h2load(0, 0))).toBe(901);
  });

  test('a run with a failure, or with no answer, gives no figure', () => {
    expect(() => parseWrk(wrk('  Non-2xx or 3xx responses: 1\n'))).toThrow('failed');
    expect(() => parseWrk(wrk('  Socket errors: connect 0, read 1\n'))).toThrow('failed');
    expect(() => parseWrk('unable to connect')).toThrow('No request');
    expect(() => parseH2load(h2load(10, 0))).toThrow('failed');
    expect(() => parseH2load(h2load(0, 1))).toThrow('failed');
  });
});

describe('results', () => {
  const cpu = (fields: Partial<Result>): Result => ({
    scenario: 'cpu',
    contender: 'Holdfast',
    kind: 'Ingress',
    routes: 5000,
    software: 'old',
    ...fields,
  });
  const targets = (...results: Result[]) => tables({ machine: 'a', results }).targets;

  test('a run replaces what it measured, and everything from another machine', () => {
    const saved = { machine: 'a', results: [cpu({ routes: 50 }), cpu({ contender: 'Traefik' })] };
    const results = [cpu({})];
    expect(merge(saved, { machine: 'a', results }).results).toEqual([cpu({}), saved.results[1]]);
    expect(merge(saved, { machine: 'b', results }).results).toEqual(results);
  });

  const throughput = (share: number, fields: Partial<Result> = {}) =>
    cpu({ scenario: 'throughput', case: 'adopted', routes: 1000, values: { share }, ...fields });

  test('a throughput run keeps the other cases and sizes', () => {
    const others = [throughput(0.1, { routes: 5000 }), throughput(0.2, { case: 'plain' })];
    const saved = { machine: 'a', results: [throughput(0.3), ...others] };
    const { results } = merge(saved, { machine: 'a', results: [throughput(0.4)] });
    expect(results).toEqual([throughput(0.4), ...others]);
  });

  test('a share is held to its target unrounded, and only among 1,000 routes', () => {
    const table = (result: Result) => tables({ machine: 'a', results: [result] }).throughput;
    expect(table(throughput(0.6))).toContain('| 0.60 | met |');
    expect(table(throughput(0.596))).toContain('| 0.60 | **missed** (0.596) |');
    expect(table(throughput(0, { values: undefined, failure: '503' }))).toMatch(/failed.*missed/);
    expect(table(throughput(0.1, { routes: 5000 }))).not.toMatch(/met|missed/);
    expect(table(throughput(0.9, { scenario: 'one-host' }))).not.toMatch(/met|missed/);
  });

  test('each figure names the versions that it was measured with', () => {
    const results = [cpu({ software: 'new' }), cpu({ contender: 'Traefik' }), throughput(0.6)];
    const page = tables({ machine: 'a', results });
    expect(page.versions).toContain('| A | new |\n| B | old |');
    expect(page.targets).toMatch(/\| A, B \|$/);
    expect(page.throughput).toMatch(/\| B \|$/);
  });

  test('a target is met only by a figure within it, at its size', () => {
    const slow = cpu({ contender: 'Traefik', notWithin: 120_000 });
    expect(targets(cpu({ values: { each: 9 } }), slow)).toContain(
      '| not within 120 s | 10 ms | met |',
    );
    expect(targets(cpu({ values: { each: 10.1 } }))).toContain('missed');
    expect(targets(cpu({ failure: 'It crashed.' }))).toMatch(/failed.*missed/);
    expect(targets(cpu({ routes: 50, values: { each: 1 } }))).toBe('');
  });
});
