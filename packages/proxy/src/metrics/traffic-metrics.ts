import type { Logger } from '@holdfast/telemetry';
import { Counter, Gauge, type Registry } from 'prom-client';
import type { BackendCounters, DataPlane } from '../haproxy/data-plane.ts';
import { CLEAR_LATENCY, readLatency, SHOW_LATENCY } from '../haproxy/latency-sample.ts';
import { REFUSED_STREAMS_TABLE } from '../haproxy/program/budgets.ts';
import { SAMPLE_ONE_IN } from '../haproxy/program/http/count.ts';
import { atMost } from '../system.ts';
import { countedHistogram } from './counted-histogram.ts';
import { Increments } from './increments.ts';
import { READ_TIMEOUT_MS } from './read-timeout.ts';
import { LabelledServices, SERVICE_LABELS, type ServiceLabels } from './service-labels.ts';

const LATENCY_BUCKETS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];
const STATUS_CLASSES = ['1xx', '2xx', '3xx', '4xx', '5xx', 'other'] as const;

const TOTALS = [
  ['requests', 'requests', 'Requests routed to a Service, or connections for TCP and TLS routes.'],
  ['bytesIn', 'received_bytes', 'Bytes from clients to a Service.'],
  ['bytesOut', 'sent_bytes', 'Bytes from a Service to clients.'],
  ['connectErrors', 'connect_errors', 'Requests that could reach no endpoint of a Service.'],
  ['retries', 'retries', 'Attempts on a Service that were made again.'],
  ['incomplete', 'incomplete_responses', 'Responses and streams that a Service broke off.'],
  ['clientAborts', 'client_aborts', 'Requests and streams that their client left before the end.'],
  [
    'refused',
    'over_budget',
    'Requests and streams refused for a Service or its namespace holding too many.',
  ],
] as const;

export interface TrafficMetricsOptions {
  readonly dataPlane: Pick<DataPlane, 'counters' | 'command' | 'sourceOf' | 'sources'>;
  /** How many Service ports get series of their own. */
  readonly limit: number;
  readonly logger: Logger;
  readonly registry: Registry;
}

/** HAProxy's counters, read at each scrape and summed by Service across reloads and slots. */
export class TrafficMetrics {
  readonly #options: TrafficMetricsOptions;
  readonly #services: LabelledServices;
  readonly #increments = new Increments();
  readonly #totals: (readonly [(typeof TOTALS)[number][0], Counter])[];
  readonly #responses: Counter;
  readonly #active: Gauge;
  readonly #latency = new Map<ServiceLabels, { counts: number[]; sum: number }>();
  #tallies = { worker: '', counts: new Map<string, number>() };
  #begun = false;
  #reading: Promise<void> | undefined;

  constructor(options: TrafficMetricsOptions) {
    this.#options = options;
    this.#services = new LabelledServices(options.limit);
    const common = {
      labelNames: SERVICE_LABELS,
      registers: [options.registry],
      collect: () => atMost(READ_TIMEOUT_MS, (this.#reading ??= this.#read())),
    };
    this.#totals = TOTALS.map(([field, name, help]) => [
      field,
      new Counter({ ...common, name: `holdfast_proxy_${name}_total`, help }),
    ]);
    this.#responses = new Counter({
      ...common,
      name: 'holdfast_proxy_responses_total',
      help: 'Responses to requests routed to a Service, by class of status.',
      labelNames: [...SERVICE_LABELS, 'code'],
    });
    this.#active = new Gauge({
      ...common,
      name: 'holdfast_proxy_active_requests',
      help: 'Requests and streams that a Service is serving, since the last reload.',
    });
    options.registry.registerMetric(
      countedHistogram({
        name: 'holdfast_proxy_sampled_response_seconds',
        help: `Time from a request's headers to its response's, for one response in ${SAMPLE_ONE_IN}.`,
        bounds: LATENCY_BUCKETS,
        read: async () => {
          await common.collect();
          return [...this.#latency].map(([labels, series]) => ({ labels, ...series }));
        },
      }),
    );
  }

  /** Starts from zero. What an adopted HAProxy has counted, the agent before this one reported. */
  async begin(): Promise<void> {
    const { dataPlane, logger } = this.#options;
    try {
      await dataPlane.command('clear counters all');
      await dataPlane.command(CLEAR_LATENCY);
      await dataPlane.command(`clear table ${REFUSED_STREAMS_TABLE}`);
    } catch (error) {
      logger.warn("Could not reset HAProxy's counters", { error });
    }
    this.#begun = true;
  }

  /** Credits each slot's growth since its last reading to the Service that has the slot. */
  record(readings: readonly BackendCounters[]): void {
    if (!this.#begun) return;
    const now = performance.now();
    for (const reading of readings) {
      const { worker, slot, source } = reading;
      const add = (counter: Counter, name: string, value: number, more?: object): void => {
        const increment = this.#increments.since(worker, `${slot} ${name}`, value);
        if (increment === 0) return;
        counter.inc({ ...this.#services.labelsFor(source, now), ...more }, increment);
      };
      for (const [field, counter] of this.#totals) add(counter, field, reading[field]);
      for (const code of STATUS_CLASSES)
        add(this.#responses, code, reading.responses[code], { code });
    }
  }

  async #read(): Promise<void> {
    const { dataPlane, logger } = this.#options;
    try {
      const readings = await dataPlane.counters();
      this.record(readings);
      this.#recordPresence(readings);
      const worker = readings[0]?.worker;
      if (this.#begun && worker) this.#recordLatency(worker, await dataPlane.command(SHOW_LATENCY));
    } catch (error) {
      logger.warn("Could not read HAProxy's counters; reporting the last ones", { error });
    } finally {
      this.#reading = undefined;
    }
  }

  #recordPresence(readings: readonly BackendCounters[]): void {
    const now = performance.now();
    const sources = this.#options.dataPlane.sources();
    for (const labels of this.#services.retire(sources, now)) this.#remove(labels);
    this.#active.reset();
    for (const { source, active } of readings) {
      if (active > 0) this.#active.inc(this.#services.labelsFor(source, now), active);
    }
  }

  #recordLatency(worker: string, reply: string): void {
    const now = performance.now();
    const earlier = this.#tallies.worker === worker ? this.#tallies.counts : undefined;
    const tallies = readLatency(reply);
    this.#tallies = { worker, counts: new Map(tallies.map(({ key, count }) => [key, count])) };
    for (const { key, backendId, milliseconds, count } of tallies) {
      const source = this.#options.dataPlane.sourceOf(backendId);
      const before = earlier?.get(key) ?? 0;
      // A tally that has shrunk left the table and came back.
      const added = count < before ? count : count - before;
      if (!source || added === 0) continue;
      const labels = this.#services.labelsFor(source, now);
      const series = this.#latency.get(labels) ?? { counts: [], sum: 0 };
      this.#latency.set(labels, series);
      const seconds = (milliseconds + 0.5) / 1000;
      const bucket = LATENCY_BUCKETS.filter((bound) => bound < seconds).length;
      series.counts[bucket] = (series.counts[bucket] ?? 0) + added;
      series.sum += seconds * added;
    }
  }

  #remove(labels: ServiceLabels): void {
    for (const [, counter] of this.#totals) counter.remove(labels);
    for (const code of STATUS_CLASSES) this.#responses.remove({ ...labels, code });
    this.#latency.delete(labels);
  }
}
