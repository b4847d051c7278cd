import {
  byPrecedence,
  closedRoute,
  comparablePath,
  routeRefusal,
  type Candidate,
  type Match,
  type PathMatch,
  type Route,
} from '@holdfast/config';
import { document, type Document, type Fields } from './documents.ts';
import { breadth, hostKey, idOf, tableId } from './ids.ts';
import { outgrowsKey, pathKeys } from './path-keys.ts';
import { plan, soleBackend } from './plan.ts';
import { hasRegex, literalStart, planRegexes } from './regex-checks.ts';

/** One match of one route, under one path key of one site (a table's host pattern). */
export interface Link extends Candidate {
  readonly site: string;
  readonly breadth: number;
  readonly pathKey: string;
  /** `backend:route:plan:conditions`. A backend is given only when nothing else is left to do. */
  readonly target: string;
}

export interface CompiledRoute {
  readonly links: readonly Link[];
  readonly documents: readonly Document[];
  /** The ids of the documents that hold regexes. */
  readonly regexes: readonly string[];
  /** Why the route was closed. */
  readonly refusal?: string;
}

export function routeId(key: string): string {
  return idOf('route', key);
}

/** Sorts the links that one request could meet into the order in which it tries them. */
export function byTurn(a: Link, b: Link): number {
  return (
    a.breadth - b.breadth ||
    byPrecedence(a, b) ||
    Number(a.target > b.target) - Number(a.target < b.target)
  );
}

/** The same for two links of one chain exactly when `byTurn` cannot tell them apart. */
export function identity({ site, pathKey, target, rank, match: { path } }: Link): string {
  return `${site} ${pathKey} ${target} ${'value' in path ? path.value.length : 0} ${rank}`;
}

function pathCondition(path: PathMatch): Fields | undefined {
  if (path.type === 'fallback' || !outgrowsKey(path)) return undefined;
  if (path.type === 'regex') return { ...path, literalStart: literalStart(path.value) };
  return { type: path.type, value: comparablePath(path.value) };
}

/** What the path lookup leaves to check. */
function conditions({ path, method, headers = [], query = [] }: Match): Fields | undefined {
  const unconditional = !outgrowsKey(path) && !method && headers.length + query.length === 0;
  return unconditional ? undefined : { path: pathCondition(path), method, headers, query };
}

function compileServable(key: string, route: Route): CompiledRoute {
  const id = routeId(key);
  const checks = route.matches.map((match) => {
    const fields = conditions(match);
    return { match, check: fields && document(fields) };
  });
  const matchRegexes = checks.flatMap(({ match, check }) =>
    check && hasRegex(match) ? check.id : [],
  );
  // A plan lists its route's regexes, so that one that PCRE2 refuses closes every match.
  const backend = matchRegexes.length === 0 ? soleBackend(route) : undefined;
  const needsPlan = backend === undefined || checks.some(({ check }) => check);
  const fields = needsPlan ? plan(route) : undefined;
  const ownRegexes = fields && planRegexes(fields);
  const regexes = [...matchRegexes, ...(ownRegexes ? [ownRegexes.id] : [])];
  const planned = fields && document({ ...fields, regexes });

  const links = route.hosts.flatMap(({ table, pattern }) => {
    const site = hostKey(pattern, tableId(table));
    return checks.flatMap(({ match, check }) => {
      const target = (
        backend && !check ? [backend, id, '', ''] : ['', id, planned?.id, check?.id]
      ).join(':');
      return pathKeys(match.path).map((pathKey) => ({
        site,
        breadth: breadth(pattern),
        pathKey,
        match,
        rank: route.rank,
        target,
      }));
    });
  });
  const documents = [ownRegexes, planned, ...checks.map(({ check }) => check)].filter(
    (each) => !!each,
  );
  // `flatMap` leaves room for 16 more, which a copy does not.
  return { links: links.slice(), documents, regexes };
}

export function compileRoute(key: string, route: Route): CompiledRoute {
  const refusal = routeRefusal(route);
  return refusal
    ? { ...compileServable(key, closedRoute(route)), refusal }
    : compileServable(key, route);
}
