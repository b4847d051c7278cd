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
  /** What proxies that cannot be read last had traffic for. Where no other has any, that is a gap too. */
  readonly lost: ReadonlySet<string>;
}

/** A proxy's last rounds in a row that gave a rate. */
interface Run {
  readonly rounds: readonly Activities[];
  readonly hasEnded: boolean;
}

function continued(run: Run | undefined, round: Activities | undefined): Run {
  if (!round) return { rounds: run?.rounds ?? [], hasEnded: true };
  const earlier = run && !run.hasEnded ? run.rounds : [];
  return { rounds: [...earlier, round].slice(-SMOOTHED_OVER), hasEnded: false };
}

function pointOf(atMs: number, runs: readonly Run[]): Point {
  const sums: Activities = new Map();
  const lost = new Set<string>();
  for (const { rounds, hasEnded } of runs) {
    for (const [key, activity] of rounds.flatMap((round) => [...round])) {
      if (hasEnded) lost.add(key);
      else addActivity(sums, key, activity, 1 / rounds.length);
    }
  }
  const rates = new Map([...sums].map(([key, sum]) => [key, ratesOf(sum)]));
  return { atMs, rates: runs.every(({ hasEnded }) => hasEnded) ? undefined : rates, lost };
}

/** The recent traffic of every route, summed over the proxies. */
export class TrafficHistory {
  private points: Point[] = [];
  private runs = new Map<string, Run>();

  constructor(private readonly intervalMs: number) {}

  /** One round of readings, by the proxy's name. One that gave no rate has undefined. */
  add(atMs: number, round: ReadonlyMap<string, Activities | undefined>): void {
    this.runs = new Map(
      [...round].map(([name, activities]) => [name, continued(this.runs.get(name), activities)]),
    );
    this.points = [...this.points, pointOf(atMs, [...this.runs.values()])].filter(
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
      points.map(({ rates, lost }) => rates?.get(key) ?? (rates && !lost.has(key) ? QUIET : null));
    return {
      spanMs: POINTS * this.intervalMs,
      timesMs: points.map(({ atMs }) => atMs),
      series: Object.fromEntries(keys.map((key) => [key, seriesOf(key)])),
    };
  }
}
