import {
  byPrecedence,
  pathLength,
  closedRoute,
  comparablePath,
  hostBreadth,
  routeRefusal,
  type Candidate,
  type Match,
  type PathMatch,
  type Route,
} from '@holdfast/config';
import { rememberingLast } from '../names.ts';
import { actionFields, nativeBackends } from './actions.ts';
import type { Content } from './contents.ts';
import { document, type Fields } from './documents.ts';
import { hostKey, idOf, tableId, tenantId } from './ids.ts';
import { ASK_LUA, linkTarget, METHOD_NAME, testValue, type LinkFields } from './link-format.ts';
import { isListable } from './listed-names.ts';
import { outgrowsKey, pathKeys } from './path-keys.ts';
import type { PoolTerms } from './pool-terms.ts';
import {
  condition,
  queryCondition,
  doubtfulRegexes,
  literalStart,
  regexDocument,
  regexesIn,
  regexRefusal,
  withCapturePrograms,
} from './regex-checks.ts';

/** One match of one route, under one path key of one site (a table's host pattern). */
export interface Link extends Candidate {
  readonly site: string;
  readonly breadth: number;
  readonly pathKey: string;
  /** See link-format.ts. */
  readonly target: string;
  /** For a match that is a path regex and no more: the target once that is known to hold. */
  readonly matchedTarget: string | undefined;
}

export interface CompiledRoute {
  /** No two have the same `identity`. */
  readonly links: readonly Link[];
  readonly contents: readonly Content[];
  /** The ids of the documents whose regexes HAProxy must judge. */
  readonly regexes: readonly string[];
  /** Why the route was closed. */
  readonly refusal?: string;
}

/** What a route's links must know of its policies. */
export interface PolicyReference {
  /** A key of the `policies` map. */
  readonly id: string;
  readonly terms: PoolTerms | undefined;
}

/** Native rules see a request before the `sanitise` phase has changed these. */
const SANITISED = /^(?:x-forwarded-.*|forwarded|x-real-ip|x-request-id|upgrade)$/;
const MAX_TESTED_LENGTH = 128;

export const routeId = rememberingLast((key) => idOf('route', key));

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
  return `${site} ${pathKey} ${target} ${pathLength(path)} ${rank}`;
}

function distinct(links: readonly Link[]): Link[] {
  return [...new Map(links.map((link) => [identity(link), link])).values()];
}

function pathCondition(path: PathMatch): Fields | undefined {
  if (path.type === 'fallback' || !outgrowsKey(path)) return undefined;
  if (path.type === 'regex') return { ...condition(path), literalStart: literalStart(path.value) };
  return { type: path.type, value: comparablePath(path.value) };
}

/** What the path lookup leaves to check. */
function conditions({ path, method, headers = [], query = [] }: Match): Fields | undefined {
  const unconditional = !outgrowsKey(path) && !method && headers.length + query.length === 0;
  if (unconditional) return undefined;
  return {
    path: pathCondition(path),
    method,
    headers: headers.map(condition),
    query: query.map(queryCondition),
  };
}

/** The one exact header, or the method, if the match asks for nothing else that a key cannot tell. */
export function nativeTest(match: Match): { name: string; value: string } | undefined {
  const { path, method, headers = [], query = [] } = match;
  const [header, ...more] = headers;
  if (outgrowsKey(path) || query.length + more.length > 0) return undefined;
  if (method) return header ? undefined : { name: METHOD_NAME, value: method };
  if (header?.type !== 'exact' || !isListable(header.name) || SANITISED.test(header.name)) return;
  // A value with a comma could also be met by a repeated header.
  return header.value.length > MAX_TESTED_LENGTH || header.value.includes(',') ? undefined : header;
}

function targets(
  match: Match,
  check: Content | undefined,
  fields: LinkFields,
): Pick<Link, 'target' | 'matchedTarget'> {
  if (!check) {
    const isPlain = !fields.policies && !fields.action;
    const plain = { plain: fields.backends, route: fields.route, guarded: fields.guarded };
    return { target: linkTarget(isPlain ? plain : fields), matchedTarget: undefined };
  }
  const tested = nativeTest(match);
  const test = tested ? testValue(tested.name, tested.value) : ASK_LUA;
  const isPathAlone = !conditions({ ...match, path: { type: 'fallback' } });
  return {
    target: linkTarget({ ...fields, conditions: check.id, test }),
    matchedTarget: isPathAlone ? linkTarget(fields) : undefined,
  };
}

function compileServable(key: string, route: Route, policies?: PolicyReference): CompiledRoute {
  const checks = route.matches.map((match) => {
    const fields = conditions(match);
    return { match, check: fields && document(fields) };
  });
  const matchRegexes = checks.flatMap(({ match, check }) =>
    check && doubtfulRegexes(match).length > 0 ? check.id : [],
  );
  // The action lists its route's regexes, so that one that PCRE2 refuses closes every match.
  const native =
    matchRegexes.length === 0 ? nativeBackends(route.action, policies?.terms) : undefined;
  const sole = native && 'sole' in native ? native.sole : undefined;
  const fields = sole ? undefined : actionFields(route.action, policies?.terms);
  const ownRegexes = regexDocument(regexesIn(fields));
  const regexes = [...matchRegexes, ...ownRegexes.map(({ id }) => id)];
  const action = fields && document({ ...withCapturePrograms(fields), regexes });
  const common: LinkFields = {
    backends: native && 'split' in native ? native.split : (sole ?? ASK_LUA),
    route: routeId(key),
    policies: policies?.id,
    action: action?.id,
    tenant: policies && tenantId(route.source.namespace),
    guarded: route.guarded,
  };

  const { hosts, rank } = route;
  const links: Link[] = [];
  for (const { match, check } of checks) {
    const { target, matchedTarget } = targets(match, check, common);
    const keys = pathKeys(match.path);
    for (const { table, pattern } of hosts) {
      const [site, breadth] = [hostKey(pattern, tableId(table)), hostBreadth(pattern)];
      for (const pathKey of keys)
        links.push({ site, breadth, pathKey, match, rank, target, matchedTarget });
    }
  }
  const contents = [...ownRegexes, action, ...checks.map(({ check }) => check)].filter(
    (each) => !!each,
  );
  // `push` leaves room for 16 more, which a copy does not.
  const mayRepeat = hosts.length * checks.length > 1;
  return { links: mayRepeat ? distinct(links) : links.slice(), contents, regexes };
}

export function compileRoute(key: string, route: Route, policies?: PolicyReference): CompiledRoute {
  const refusal =
    routeRefusal({ action: route.action }) ??
    regexRefusal('matches', route.matches.flatMap(doubtfulRegexes)) ??
    (route.action.type === 'redirect'
      ? regexRefusal('action', regexesIn(route.action))
      : undefined);
  return refusal
    ? { ...compileServable(key, closedRoute(route)), refusal }
    : compileServable(key, route, policies);
}
