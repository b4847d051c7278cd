// A tracker, which HAProxy calls a stick counter, ties a request to one entry of a stick table.
// HAProxy 2.6 has only the first three.
import { fromVersion } from './section.ts';

export const TRACKERS = {
  route: 1,
  latency: 2,
  namespace: 5,
  address: 6,
  backend: 12,
} as const;

/** Each of a request's limits takes the next of these. There are `MAX_ROUTE_LIMITS`. */
export const LIMIT_TRACKERS = [0, 3, 4, 7, 8, 9, 10, 11] as const;

/** For the `global` section. */
export const TRACKER_LINES = fromVersion('2.8', [`tune.stick-counters ${TRACKERS.backend + 1}`]);
