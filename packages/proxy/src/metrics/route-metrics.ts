import { DURATION_BOUNDS_MS, type RouteTraffic, type TrafficPage } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import { Counter, Gauge, type Registry } from 'prom-client';
import type { DataPlane } from '../haproxy/data-plane.ts';
import { clearRoute, type Counters, type RouteCounts } from '../haproxy/live/route-counts.ts';
import {
  COUNTED_STATUSES,
  DURATION_SUM,
  FIRST_DURATION,
  FIRST_GRPC_FAILURE,
  GRPC_FAILURES,
} from '../haproxy/program/http/count.ts';
import { atMost } from '../system.ts';
import { countedHistogram } from './counted-histogram.ts';
import { keyOf, OTHER, RouteTotals } from './route-totals.ts';
import { READ_TIMEOUT_MS } from './read-timeout.ts';

const LABELS = ['route_kind', 'route_namespace', 'route_name'];
/** The counters are read this often even if nobody scrapes, to clear those of routes that have gone. */
const UPKEEP_TICKS = 300;
const CLEARS_AT_ONCE = 100;

export interface RouteMetricsOptions {
  readonly dataPlane: Pick<
    DataPlane,
    'routeCounts' | 'readOldRouteCounts' | 'routes' | 'unwellEndpoints' | 'command'
  >;
  /** How many objects get series of their own. */
  readonly limit: number;
  readonly logger: Logger;
  readonly registry: Registry;
}

function labelsOf(route: RouteTraffic['route']): Record<string, string> {
  const { kind = '', namespace = '', name = '' } = route ?? {};
  return { route_kind: kind, route_namespace: namespace, route_name: name };
}

function codesOf(counters: Counters): [code: string, count: number][] {
  return [...counters]
    .filter(([index]) => index < FIRST_DURATION)
    .map(([index, count]) => [String(COUNTED_STATUSES[index] ?? 'other'), count]);
}

function grpcFailuresOf(counters: Counters): [code: string, count: number][] {
  return GRPC_FAILURES.flatMap((code, index) => {
    const count = counters.get(FIRST_GRPC_FAILURE + index);
    return count === undefined ? [] : [[code, count]];
  });
}

function durationsOf(counters: Counters): number[] {
  return [...DURATION_BOUNDS_MS, Infinity].map(
    (_, index) => counters.get(FIRST_DURATION + index) ?? 0,
  );
}

/** The requests of each Ingress and route, whoever answered them. HAProxy is read at each scrape. */
export class RouteMetrics {
  readonly #options: RouteMetricsOptions;
  readonly #totals: RouteTotals;
  readonly #startedAtMs = Date.now();
  #begun = false;
  #ticks = 0;
  #reading: Promise<void> | undefined;
  #readingOld: Promise<void> | undefined;

  constructor(options: RouteMetricsOptions) {
    const { dataPlane, limit, registry } = options;
    this.#options = options;
    this.#totals = new RouteTotals(limit, (id) => dataPlane.routes.sourceOf(id));
    this.#registerCounter(
      'holdfast_route_requests_total',
      "Requests by route and status, the proxy's own answers included.",
      'code',
      codesOf,
    );
    this.#registerCounter(
      'holdfast_route_grpc_failures_total',
      'gRPC calls that a backend failed in its headers, by route and gRPC status.',
      'grpc_code',
      grpcFailuresOf,
    );
    const closed: Gauge = new Gauge({
      name: 'holdfast_route_closed_rules',
      help: 'Rules of a route that cannot be served as written, and answer with an error.',
      labelNames: LABELS,
      registers: [registry],
      collect: () => {
        closed.reset();
        const named = new Set<string>();
        for (const source of dataPlane.routes.closedRules()) {
          if (named.size < limit) named.add(keyOf(source));
          closed.inc(labelsOf(named.has(keyOf(source)) ? source : OTHER));
        }
      },
    });
    registry.registerMetric(
      countedHistogram({
        name: 'holdfast_route_duration_seconds',
        help: "Time from a request's first byte to its response's headers.",
        bounds: DURATION_BOUNDS_MS.map((bound) => bound / 1000),
        read: async () => {
          await this.#refresh();
          return [...this.#totals.series()].map(([route, counters]) => ({
            labels: labelsOf(route),
            counts: durationsOf(counters),
            sum: (counters.get(DURATION_SUM) ?? 0) / 1000,
          }));
        },
      }),
    );
  }

  /** What an adopted HAProxy has counted, the agent before this one reported. */
  async begin(): Promise<void> {
    const counts = await this.#options.dataPlane.routeCounts().catch(() => undefined);
    if (counts) this.#totals.startFrom(counts);
    this.#begun = true;
  }

  record(counts: RouteCounts): string[] {
    if (this.#begun) return this.#totals.record(counts, performance.now());
    this.#totals.startFrom(counts);
    return [];
  }

  forget(worker: string): void {
    this.#totals.forget(worker);
  }

  tick(): void {
    if (++this.#ticks % UPKEEP_TICKS === 0) void this.#refresh();
  }

  async page(): Promise<TrafficPage> {
    await this.#refresh();
    return {
      startedAtMs: this.#startedAtMs,
      routes: [...this.#totals.all()].map(([route, counters]) => ({
        route,
        codes: Object.fromEntries(codesOf(counters)),
        durations: durationsOf(counters),
      })),
      unwell: [...this.#options.dataPlane.unwellEndpoints()],
    };
  }

  #registerCounter(name: string, help: string, label: string, countsOf: typeof codesOf): void {
    const counter: Counter = new Counter({
      name,
      help,
      labelNames: [...LABELS, label],
      registers: [this.#options.registry],
      collect: async () => {
        await this.#refresh();
        counter.reset();
        for (const [route, counters] of this.#totals.series())
          for (const [value, count] of countsOf(counters))
            counter.inc({ ...labelsOf(route), [label]: value }, count);
      },
    });
  }

  #refresh(): Promise<unknown> {
    // Apart, so that an old worker which is frozen does not keep the current one from being read.
    this.#reading ??= this.#read();
    this.#readingOld ??= this.#options.dataPlane
      .readOldRouteCounts()
      .finally(() => (this.#readingOld = undefined));
    return atMost(READ_TIMEOUT_MS, Promise.all([this.#reading, this.#readingOld]));
  }

  async #read(): Promise<void> {
    const { dataPlane, logger } = this.#options;
    try {
      const counts = await dataPlane.routeCounts();
      const clears = (counts ? this.record(counts) : []).map(clearRoute);
      this.#totals.retire(dataPlane.routes.sources(), performance.now());
      while (clears.length > 0) await dataPlane.command(clears.splice(0, CLEARS_AT_ONCE).join(';'));
    } catch (error) {
      logger.warn("Could not read the routes' counters; reporting the last ones", { error });
    } finally {
      this.#reading = undefined;
    }
  }
}
