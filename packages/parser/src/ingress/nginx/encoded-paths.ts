import type { Match, Route } from '@holdfast/config';
import { literalStart } from '../../core/index.ts';
import { encodedStarts, lookalikeStarts } from '../../policies/index.ts';
import { writtenPath, type IngressRoute } from '../ingresses.ts';
import { beginning } from './matches.ts';

/** The matches that a guarded rule refuses. nginx decodes a path before it matches, so it needs none. */
export function encodedSpellings(
  route: IngressRoute,
  guard: 'annotation' | 'RoutePolicy',
  fromRegex: boolean,
  asRegex = fromRegex,
): Match[] {
  const { path } = route;
  if (!('value' in path)) return [];
  const start = fromRegex ? literalStart(writtenPath(route)) : path.value;
  const startsOf = guard === 'RoutePolicy' ? lookalikeStarts : encodedStarts;
  return startsOf(start, fromRegex || path.type === 'prefix').map((value) => ({
    path: asRegex
      ? { type: 'regex', value: beginning(value), ignoreCase: true }
      : { type: 'begins', value },
  }));
}

/** With fewer than this, each refusal stays a route of its own, which names its path's field. */
const JOINED_FROM = 100;
/** With the most aliases that a host can have, this many matches are still within a route's limit. */
const MAX_JOINED_MATCHES = 15;

/** Joins the neighbouring refusals of one host, which nearly halves the entries of a large Ingress. */
export function joinRefusals(
  refusals: readonly [key: string, Route][],
): readonly [key: string, Route][] {
  if (refusals.length < JOINED_FROM) return refusals;
  const joined: [string, Route][] = [];
  for (const [key, route] of refusals) {
    const last = joined.at(-1)?.[1];
    const isSameHost = last?.hosts[0]?.pattern === route.hosts[0]?.pattern;
    if (last && isSameHost && last.matches.length + route.matches.length <= MAX_JOINED_MATCHES) {
      last.matches.push(...route.matches);
    } else {
      const source = { ...route.source, section: 'rules' };
      joined.push([key, { ...route, source, matches: [...route.matches] }]);
    }
  }
  return joined;
}
