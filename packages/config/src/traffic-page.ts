// What a proxy tells `holdfast ui`, on its metrics port and to loopback alone. Unlike the metrics, it
// has every route. All counts only grow, until `startedAtMs` changes.
import type { Source } from './values.ts';

export const TRAFFIC_PATH = '/inspect/v1/traffic';

/** The upper bounds of the buckets of response times. One more bucket takes all that are longer. */
export const DURATION_BOUNDS_MS = [1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000] as const;

/** The requests to all rules of one Ingress or route. */
export interface RouteTraffic {
  /** Null for the requests that no route took. */
  readonly route: Omit<Source, 'section'> | null;
  /** By exact status, or `other`. */
  readonly codes: Readonly<Record<string, number>>;
  /** Responses in each bucket, not cumulative. On a busy port they are estimated from a sample. */
  readonly durations: readonly number[];
}

export interface UnwellEndpoint {
  /** A Service, with its port as the section. */
  readonly backend: Source;
  /** `HOST:PORT`. */
  readonly endpoint: string;
  readonly why: 'ejected' | 'unhealthy';
}

export interface TrafficPage {
  readonly startedAtMs: number;
  /** Those that have had a request. */
  readonly routes: readonly RouteTraffic[];
  readonly unwell: readonly UnwellEndpoint[];
}
