// How much a closed object may still write. Merging paths saves room, but the merged path takes
// requests that the object never matched: `/blog` and `/docs` become `/`. So paths are merged only on
// hosts whose requests reach no other namespace. Elsewhere they stay as written, as far as they fit.
import { MOST_COVERING_PATHS } from '../core/covering-paths.ts';

/** For each host. */
export interface Room {
  /** How many merged paths, on a host that the namespace has to itself. */
  readonly merged: number;
  /** How many of its own matches, on a host that it shares. */
  readonly asWritten: number;
  /**
   * Whether an Ingress's further paths stay on their own host, though not on its aliases. That
   * takes one route for each path that was written, so it never grows with a product.
   */
  readonly keepsRest?: true;
}

export const MOST_ROOM: Room = { merged: MOST_COVERING_PATHS, asWritten: Infinity };
export const LEAST_ROOM: Room = { merged: 1, asWritten: 1 };

const fromMostToLeast = (merged: number): Room[] => [
  ...[Infinity, 128, 64, 32, 1].map((asWritten): Room => ({ merged, asWritten, keepsRest: true })),
  { merged, asWritten: MOST_COVERING_PATHS },
];

/** Tried in turn, before `LEAST_ROOM`, for an object that is too large by itself. */
export const ROOMS_WHEN_TOO_LARGE: readonly Room[] = fromMostToLeast(MOST_COVERING_PATHS);

/** The same past a namespace's budget. */
export const ROOMS_PAST_BUDGET: readonly Room[] = fromMostToLeast(1);

/** The same when the budget for closed objects is nearly full too. An HTTPRoute has at most 128 matches. */
export const ROOMS_WHEN_TRIMMED: readonly Room[] = [{ merged: 1, asWritten: 128 }];
