// A proxy tries the longest regex first, so to shorten a guest's regex may change its order among the
// rules of its own namespace. An open `/api` would then take the requests of a protected `/api/admin`.
import { plainStart } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import type { Ingress } from '../ingresses.ts';
import { isGuest } from '../owners.ts';
import { annotationsOf } from './annotations.ts';
import { guestKey, type Guest } from './hosts.ts';
import { matching } from './matches.ts';
import { oldestRules } from './oldest-rules.ts';
import { keysOfRegexes, regexesOf, rivalOf, usesRegexes } from './rivals.ts';

interface OwnRule extends Pick<Ingress, 'source' | 'rank'> {
  /** That of its regex, as written. */
  readonly length: number;
  /** In lower case. */
  readonly start: string;
  readonly keys: readonly string[];
}

const rulesOf = oldestRules(
  (target, { source }) => guestKey({ ...target, namespace: source.namespace }),
  (read, target, ingress, route): OwnRule[] => {
    const { source, rank } = ingress;
    const { namespace } = source;
    if (!isGuest(read, target, namespace) || !usesRegexes(read, target, namespace)) return [];
    const { values } = annotationsOf(ingress);
    const regexes = regexesOf(matching(values, route, true).matches);
    const keys = keysOfRegexes(values, route, regexes);
    return regexes.map((regex) => {
      return { source, rank, keys, length: regex.length, start: plainStart(regex).toLowerCase() };
    });
  },
);

/**
 * The least length that keeps a guest's rule ahead of the broader regexes of its namespace that it is
 * ahead of as written. Of those, each that has to be shortened too takes a place after the ones that need not.
 */
export function lengthToStayAhead(read: Reader, guest: Guest, written: string): number {
  const start = plainStart(written).toLowerCase();
  const broader = rulesOf(read, guestKey(guest)).filter(
    (rule) => rule.length < written.length && rule.start !== start && start.startsWith(rule.start),
  );
  const kept = broader.filter(
    (rule) => rule.length <= (rivalOf(read, guest, rule, rule.keys)?.length ?? Infinity),
  );
  return Math.max(0, ...kept.map(({ length }) => length)) + broader.length - kept.length + 1;
}
