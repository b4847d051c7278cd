import type { Plots, Rates } from '@holdfast/web/api';
import { addActivity, ratesOf, type Activities } from './rates.ts';

/** Five minutes at the usual interval. */
const POINTS = 150;
/** A point is the mean of this many rounds, since one round may hold few sampled responses. */
const SMOOTHED_OVER = 5;
const QUIET: Rates = { requests: 0, clientErrors: 0, serverErrors: 0, p50Ms: null, p95Ms: null };

interface Point {
  readonly atMs: number;
  /** Undefined if no proxy could be read: that is a gap in a plot, and not a quiet time. */
  readonly rates: ReadonlyMap<string, Rates> | undefined;
}

/** The recent traffic of every route, summed over the proxies. */
export class TrafficHistory {
  private points: Point[] = [];
  private rounds: Activities[] = [];

  constructor(private readonly intervalMs: number) {}

  /** One round of readings, with an entry for each proxy that gave a rate. */
  add(atMs: number, ofProxies: readonly Activities[]): void {
    const round: Activities = new Map();
    for (const activities of ofProxies)
      for (const [key, activity] of activities) addActivity(round, key, activity);
    this.rounds = ofProxies.length > 0 ? [...this.rounds, round].slice(-SMOOTHED_OVER) : [];

    const sums: Activities = new Map();
    for (const activities of this.rounds)
      for (const [key, activity] of activities) addActivity(sums, key, activity);
    const { length } = this.rounds;
    const rates = new Map([...sums].map(([key, sum]) => [key, ratesOf(sum, length)]));
    this.points = [...this.points, { atMs, rates: length > 0 ? rates : undefined }].filter(
      (point) => point.atMs > atMs - POINTS * this.intervalMs,
    );
  }

  /** Of the routes that have traffic. Undefined while none can be read. */
  latest(): ReadonlyMap<string, Rates> | undefined {
    return this.points.at(-1)?.rates;
  }

  plots(keys: readonly string[]): Plots {
    const { points } = this;
    const seriesOf = (key: string): (Rates | null)[] =>
      points.map(({ rates }) => (rates ? (rates.get(key) ?? QUIET) : null));
    return {
      spanMs: POINTS * this.intervalMs,
      timesMs: points.map(({ atMs }) => atMs),
      series: Object.fromEntries(keys.map((key) => [key, seriesOf(key)])),
    };
  }
}
