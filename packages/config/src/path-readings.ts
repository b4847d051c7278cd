// Backends differ in how they read a path. `/files/a%2F..%2F..%2Fadmin` is one file to some, and
// `/admin` to others. That matters only if the readings reach different rules, so the rule of each
// is looked up. The proxy's lua/readings.lua does the same.
import {
  AMBIGUOUS_SLASH,
  decodeSome,
  decodeUnreserved,
  mergeSlashes,
  removeDotSegments,
} from './path.ts';
import type { Route } from './route.ts';

/** The characters that a rule's path can hold as they are. */
const WRITABLE = /[!"$&->@-~]/;

const decoded = (path: string): string => decodeSome(path, WRITABLE);

/** Some backends also take a backslash for a slash, and Java's drop a segment's `;parameters`. */
const lenient = (path: string): string =>
  decoded(path)
    .replaceAll('\\', '/')
    .replace(/;[^/]*/g, '');

/** Undefined for a path that climbs above the root, and so reaches no rule. */
function withoutDots(path: string): string | undefined {
  const resolved = removeDotSegments(path);
  return resolved.climbs ? undefined : resolved.path;
}

const tidied = (path: string): string | undefined => withoutDots(mergeSlashes(path));

export interface Spelling {
  readonly sent: string;
  readonly normal: string;
  readonly refuseAmbiguousSlashes: boolean;
}

/** What may be forwarded: the path as it was sent, only its normal form, or nothing. */
export function judgeReadings(
  { sent, normal, refuseAmbiguousSlashes }: Spelling,
  routeOf: (path: string) => Route | undefined,
): 'as-sent' | 'normal' | 'refused' {
  const own = routeOf(normal);
  const reached = (path: string | undefined): Route | undefined =>
    path === undefined ? undefined : routeOf(path);
  const differs = (path: string | undefined): boolean => reached(path) !== own;

  const [asDecoded, asLenient] = [tidied(decoded(normal)), tidied(lenient(normal))];
  if (differs(asDecoded) && reached(asDecoded)?.guarded) return 'refused';
  if (differs(asLenient) && reached(asLenient)?.guarded === 'lenient') return 'refused';

  const raw = decodeUnreserved(sent);
  const resolved = [tidied(decoded(raw)), tidied(lenient(raw))];
  const isAmbiguous = refuseAmbiguousSlashes && AMBIGUOUS_SLASH.test(raw);
  if (isAmbiguous && [asDecoded, asLenient, ...resolved].some(differs)) return 'refused';

  const unmerged = [raw, decoded(raw)].flatMap((path) => [path, withoutDots(path)]);
  return [...resolved, ...unmerged].some(differs) ? 'normal' : 'as-sent';
}
