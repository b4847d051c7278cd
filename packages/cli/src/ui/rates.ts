// From the counts that proxies give, which only grow, to rates and response times.
import { DURATION_BOUNDS_MS, type RouteTraffic, type TrafficPage } from '@holdfast/config';
import { ALL_TRAFFIC, NO_ROUTE, trafficKey, type Rates } from '@holdfast/web/api';

/** What happened between two readings. Requests are per second; `durations` is a histogram. */
export interface Activity {
  requests: number;
  clientErrors: number;
  serverErrors: number;
  readonly durations: number[];
}

/** By `trafficKey`, `NO_ROUTE` and `ALL_TRAFFIC`. What had no request is left out. */
export type Activities = Map<string, Activity>;

export interface Reading {
  readonly page: TrafficPage;
  /** On a steady clock. */
  readonly atMs: number;
}

/** `weight` is the part of the rates that counts. Every sampled duration does. */
export function addActivity(into: Activities, key: string, more: Activity, weight = 1): void {
  const sum = into.get(key) ?? { requests: 0, clientErrors: 0, serverErrors: 0, durations: [] };
  into.set(key, sum);
  sum.requests += weight * more.requests;
  sum.clientErrors += weight * more.clientErrors;
  sum.serverErrors += weight * more.serverErrors;
  for (const [bucket, count] of more.durations.entries())
    sum.durations[bucket] = (sum.durations[bucket] ?? 0) + count;
}

function keyOf({ route }: RouteTraffic): string {
  return route ? trafficKey(route) : NO_ROUTE;
}

/** Of one proxy. Undefined if it has restarted, since its counts then began again. */
export function activityBetween(before: Reading, after: Reading): Activities | undefined {
  const seconds = (after.atMs - before.atMs) / 1000;
  if (before.page.startedAtMs !== after.page.startedAtMs || seconds <= 0) return undefined;
  const earlier = new Map(before.page.routes.map((route) => [keyOf(route), route]));
  const activities: Activities = new Map();
  for (const route of after.page.routes) {
    const old = earlier.get(keyOf(route));
    const rateOf = (firstDigit: string): number =>
      Object.entries(route.codes)
        .filter(([code]) => code.startsWith(firstDigit))
        .reduce((sum, [code, count]) => sum + Math.max(0, count - (old?.codes[code] ?? 0)), 0) /
      seconds;
    const activity = {
      requests: rateOf(''),
      clientErrors: rateOf('4'),
      serverErrors: rateOf('5'),
      durations: route.durations
        .slice(0, DURATION_BOUNDS_MS.length + 1)
        .map((count, bucket) => Math.max(0, count - (old?.durations[bucket] ?? 0))),
    };
    if (activity.requests === 0 && !activity.durations.some(Boolean)) continue;
    addActivity(activities, keyOf(route), activity);
    addActivity(activities, ALL_TRAFFIC, activity);
  }
  return activities;
}

/** As Prometheus estimates it: evenly spread within a bucket, and never past the last bound. */
function quantile(durations: readonly number[], fraction: number): number | null {
  let rank = fraction * durations.reduce((sum, count) => sum + count, 0);
  for (const [bucket, count] of durations.entries()) {
    if (count > 0 && rank <= count) {
      const lower = DURATION_BOUNDS_MS[bucket - 1] ?? 0;
      return lower + (((DURATION_BOUNDS_MS[bucket] ?? lower) - lower) * rank) / count;
    }
    rank -= count;
  }
  return null;
}

export function ratesOf({ durations, ...counts }: Activity): Rates {
  return { ...counts, p50Ms: quantile(durations, 0.5), p95Ms: quantile(durations, 0.95) };
}
