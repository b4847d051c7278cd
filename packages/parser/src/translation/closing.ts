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
}

export const MOST_ROOM: Room = { merged: MOST_COVERING_PATHS, asWritten: Infinity };
export const LEAST_ROOM: Room = { merged: 1, asWritten: 1 };

/** Tried in turn, before `LEAST_ROOM`, for an object that is too large by itself. */
export const ROOMS_WHEN_TOO_LARGE: readonly Room[] = [
  MOST_ROOM,
  { merged: MOST_COVERING_PATHS, asWritten: MOST_COVERING_PATHS },
];

/** The same past a namespace's budget. An HTTPRoute has at most 128 matches. */
export const ROOMS_PAST_BUDGET: readonly Room[] = [{ merged: 1, asWritten: 128 }];
