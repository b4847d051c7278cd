// A proxy of release 0.1 does not compare the readings of a path. There, a `guarded` route gets
// further routes beside it, which refuse the spellings that part from its own at an odd character.
import type { Match, PathMatch } from './match.ts';
import { literalStart } from './path.ts';
import type { Change } from './proxy-config.ts';
import type { Route } from './route.ts';

const RESERVED = /(?<!^)[^-\w.~%]/g;
const SEGMENT_EDGE = /(?<=[^/])(?=\/|$)|(?<=\/)(?=.)/g;
const LIKE_A_SLASH = ['\\', '%5C', ';'];
const MAX_MATCHES = 128;
/** Enough for a rule with 64 paths of four segments. */
const MAX_ROUTES = 16;
const MAX_LENGTH = 1024;

/** For `/admin` and all below it, `/admin%2F`; and to a lenient backend also `/admin;` and `/\`. */
function oddStarts(text: string, hasChildren: boolean, guarded: Route['guarded']): string[] {
  const whole = (hasChildren && !text.endsWith('/') ? `${text}/` : text).slice(0, MAX_LENGTH);
  const escaped = [...whole.matchAll(RESERVED)].map(
    ({ 0: character, index }) =>
      `${whole.slice(0, index)}%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const edges = guarded === 'lenient' ? [...whole.matchAll(SEGMENT_EDGE)] : [];
  const parted = edges.flatMap(({ index }) =>
    LIKE_A_SLASH.map((one) => whole.slice(0, index) + one),
  );
  return [...escaped, ...parted];
}

function refusedPaths(path: PathMatch, guarded: Route['guarded']): PathMatch[] {
  if (path.type === 'fallback') return [];
  if (path.type !== 'regex')
    return oddStarts(path.value, path.type === 'prefix', guarded).map((value) => ({
      type: 'begins',
      value,
    }));
  const text = literalStart(path.value.replace(/^\^\(\?:/, ''));
  return oddStarts(text, true, guarded).map((start) => ({
    type: 'regex',
    value: `^${start.replace(/[\\.]/g, '\\$&')}`,
    ignoreCase: true,
  }));
}

function refusalsOf({ source, hosts, hostList, matches, rank, guarded }: Route): Route[] {
  const refused = matches
    .flatMap(({ path }) => refusedPaths(path, guarded))
    .slice(0, MAX_ROUTES * MAX_MATCHES)
    .map((path): Match => ({ path }));
  const action = { type: 'respond', status: 400 } as const;
  return Array.from({ length: Math.ceil(refused.length / MAX_MATCHES) }, (_, n) => {
    const some = refused.slice(n * MAX_MATCHES, (n + 1) * MAX_MATCHES);
    return { source, hosts, hostList, matches: some, rank: `!${rank}`, action };
  });
}

export class SpellingRefusals {
  /** How many each route has, by its key. */
  readonly #counts = new Map<string, number>();

  apply(changes: readonly Change[]): Change[] {
    return changes.flatMap((change): Change[] => {
      const [table, key, route] = change;
      if (table !== 'routes') return [change];
      const refusals = route?.guarded ? refusalsOf(route) : [];
      const length = Math.max(refusals.length, this.#counts.get(key) ?? 0);
      if (refusals.length > 0) this.#counts.set(key, refusals.length);
      else this.#counts.delete(key);
      const own: Change = route?.guarded ? [table, key, { ...route, guarded: undefined }] : change;
      const beside = Array.from({ length }, (_, n): Change => [
        table,
        `${key}/encoded${n || ''}`,
        refusals[n] ?? null,
      ]);
      return [own, ...beside];
    });
  }
}
