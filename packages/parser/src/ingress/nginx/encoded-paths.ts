import type { Match, Route } from '@holdfast/config';
import { literalStart } from '../../core/index.ts';
import { writtenPath, type IngressRoute } from '../ingresses.ts';
import { beginning } from './matches.ts';

const RESERVED = /(?<!^)[^-\w.~%]/g;
const MAX_MATCHES = 128;
const MAX_LENGTH = 1024;

/**
 * nginx decodes a path wholly before it matches, so a rule for `/admin` also guards `/admin%2Fusers`,
 * which many backends decode too. Proxies leave such escapes alone, and a broader route would take
 * the request. These matches take every path that parts from the rule's at such an escape.
 */
export function encodedSpellings(
  route: IngressRoute,
  fromRegex: boolean,
  asRegex = fromRegex,
): Match[] {
  const { path } = route;
  if (!('value' in path)) return [];
  const start = fromRegex ? literalStart(writtenPath(route)) : path.value;
  const text = (fromRegex || path.type === 'prefix') && !start.endsWith('/') ? `${start}/` : start;
  const found = [...text.slice(0, MAX_LENGTH).matchAll(RESERVED)].slice(0, MAX_MATCHES);
  return found.map(({ 0: character, index }) => {
    const value = `${text.slice(0, index)}%${character.charCodeAt(0).toString(16).toUpperCase()}`;
    return {
      path: asRegex
        ? { type: 'regex', value: beginning(value), ignoreCase: true }
        : { type: 'begins', value },
    };
  });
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
