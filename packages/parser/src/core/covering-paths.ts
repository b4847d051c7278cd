// Where an object that is too large is closed. Its requests must not reach a broader route, and
// its neighbours must keep theirs, so the few paths that stand for its many are as narrow as they can be.
import type { PathMatch } from '@holdfast/config';
import { plainStart } from './regex.ts';

/** For each host, where there is room for so many. */
export const MOST_COVERING_PATHS = 32;
const LONGEST = 128;

export type CoveringPath = Extract<PathMatch, { type: 'exact' | 'prefix' | 'begins' }>;

function beginning(text: string): CoveringPath {
  return text.length > 1 ? { type: 'begins', value: text } : { type: 'prefix', value: '/' };
}

/** It takes every request of the path, even if the path is read as a regex. */
function coverOf(path: PathMatch): CoveringPath {
  if (path.type === 'fallback' || path.type === 'regex') return beginning('/');
  const start = plainStart(path.value).slice(0, LONGEST);
  return start === path.value ? path : beginning(start);
}

function distinct(paths: readonly CoveringPath[]): CoveringPath[] {
  return [...new Map(paths.map((path) => [`${path.type} ${path.value}`, path])).values()];
}

/** At most `most` paths that take every request of these: `/p1` to `/p999` may become `/p1` to `/p9`, as text. */
export function coveringPaths(paths: readonly PathMatch[], most: number): CoveringPath[] {
  const covers = distinct(paths.map(coverOf));
  if (covers.length <= most) return covers;
  let fitting = [beginning('/')];
  for (let length = 2; length <= LONGEST; length++) {
    const starts = new Set(covers.map(({ value }) => value.slice(0, length)));
    if (starts.size > most) break;
    fitting = [...starts].map(beginning);
  }
  return fitting;
}
