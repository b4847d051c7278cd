import { z } from 'zod';
import { lineText, token } from './values.ts';

/** Printable ASCII, normalised as a request's path is, so that the two compare byte for byte. */
const literalPath = z
  .string()
  .max(4096)
  .regex(/^\/[\x21-\x7e]*$/);

/** Regexes are PCRE2 and are searched as written: whoever wants anchors puts them in. */
export const pathMatch = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('exact'), value: literalPath }),
  /** Whole segments: `/a` takes `/a`, `/a/` and `/a/b`, not `/ab`. Only `/` ends in a slash. */
  z.strictObject({ type: z.literal('prefix'), value: literalPath }),
  /** A plain string prefix: `/a` takes `/ab` too. */
  z.strictObject({ type: z.literal('begins'), value: literalPath }),
  z.strictObject({
    type: z.literal('regex'),
    value: lineText,
    ignoreCase: z.boolean().optional(),
    /** Counts as its length, so that a regex which has been rewritten can keep its place. */
    rankedLength: z.int().min(0).max(65_535).optional(),
  }),
  /** Whatever no other path of the same host pattern takes. */
  z.strictObject({ type: z.literal('fallback') }),
]);
export type PathMatch = z.infer<typeof pathMatch>;

const valueMatch = z.strictObject({
  name: token,
  type: z.enum(['exact', 'regex']),
  value: lineText,
});
export type ValueMatch = z.infer<typeof valueMatch>;

/** All of its parts must hold. */
export const match = z.strictObject({
  path: pathMatch,
  method: token.optional(),
  /** Names are lower case. A repeated header is compared as its values joined by a comma. */
  headers: z.array(valueMatch).max(32).optional(),
  /** Compared with the percent-decoded first value of the parameter. */
  query: z.array(valueMatch).max(32).optional(),
});
export type Match = z.infer<typeof match>;

/** One match of one route, competing with the others of the same table and host pattern. */
export interface Candidate {
  readonly match: Match;
  readonly rank: string;
}

const PATH_ORDER = { exact: 0, regex: 1, prefix: 2, begins: 2, fallback: 3 } as const;

export function pathLength(path: PathMatch): number {
  if (path.type === 'regex') return path.rankedLength ?? path.value.length;
  return path.type === 'fallback' ? 0 : path.value.length;
}

/**
 * Sorts candidates into the order in which they are tried: exact paths, regexes, prefixes, each
 * the longest first; then one with a method, more headers, more query parameters; then by rank.
 */
export function byPrecedence(a: Candidate, b: Candidate): number {
  return (
    PATH_ORDER[a.match.path.type] - PATH_ORDER[b.match.path.type] ||
    pathLength(b.match.path) - pathLength(a.match.path) ||
    Number(b.match.method !== undefined) - Number(a.match.method !== undefined) ||
    (b.match.headers?.length ?? 0) - (a.match.headers?.length ?? 0) ||
    (b.match.query?.length ?? 0) - (a.match.query?.length ?? 0) ||
    Number(a.rank > b.rank) - Number(a.rank < b.rank)
  );
}
