// Where a request goes, worked out the slow and plain way. A proxy must always agree with it.
import { ANY_HOST, patternsMatching, type HostPattern } from './hosts.ts';
import { listenerKey, type Listener } from './listener.ts';
import { byPrecedence, type Match, type PathMatch, type ValueMatch } from './match.ts';
import { judgeReadings } from './path-readings.ts';
import { comparablePath, normalisePath } from './path.ts';
import type { ProxyConfig } from './proxy-config.ts';
import type { HostList, Route } from './route.ts';
import { SETTINGS_KEY, settings } from './settings.ts';

/** A name or an IP address, then perhaps a port. PCRE2 reads it the same way. */
export const VALID_HOST =
  /^(?=.{1,260}$)(?:[-\w]+(?:\.[-\w]+)*\.?|\[[\da-fA-F]*:[\da-fA-F:.]+\])(?::\d{0,5})?$/;

export interface LookupRequest {
  /** The listener's port. */
  readonly port: number;
  /** The TLS server name, if one was sent. */
  readonly sni?: string;
  readonly method: string;
  /** The Host header as sent. */
  readonly host: string;
  /** The path and the query as sent. */
  readonly target: string;
  readonly headers?: readonly (readonly [name: string, value: string])[];
}

/** One match of one route, under one of the host patterns that the request's host fits. */
export interface Contender {
  readonly key: string;
  readonly route: Route;
  readonly pattern: HostPattern;
  readonly match: Match;
}

export interface NearMiss extends Contender {
  /** The first part of the match that did not hold, or how it was outranked though all did. */
  readonly lostOn: 'path' | 'method' | 'header' | 'query' | 'broader-host' | 'precedence';
  /** The header or the query parameter. */
  readonly name?: string;
}

interface Searched {
  readonly listener: Listener;
  /** Normalised. */
  readonly path: string;
  /** Every reading of the path as it was sent has this outcome, so it can be forwarded unchanged. */
  readonly readingsAgree: boolean;
  /** In the order in which they are tried. */
  readonly nearMisses: readonly NearMiss[];
}

export type Lookup =
  | { readonly outcome: 'bad-host' | 'bad-path'; readonly status: 400 }
  | { readonly outcome: 'no-listener'; readonly status: 404 }
  | { readonly outcome: 'misdirected'; readonly status: 421; readonly listener: Listener }
  | ({ readonly outcome: 'no-route'; readonly status: 404 } & Searched)
  | ({ readonly outcome: 'routed'; readonly winner: Contender } & Searched);

/** JavaScript stands in for PCRE2, so syntax that only PCRE2 knows matches nothing here. */
function search(regex: string, text: string, ignoreCase = false): boolean {
  const body = regex.replace(/^\(\?i\)/, '');
  try {
    return new RegExp(body, ignoreCase || body !== regex ? 'i' : '').test(text);
  } catch {
    return false;
  }
}

function pathHolds(match: PathMatch, path: string): boolean {
  if (match.type === 'fallback') return true;
  if (match.type === 'regex') return search(match.value, path, match.ignoreCase);
  const value = comparablePath(match.value);
  if (match.type === 'exact') return path === value;
  if (match.type === 'begins' || value.endsWith('/')) return path.startsWith(value);
  return `${path}/`.startsWith(`${value}/`);
}

function valueHolds({ type, value }: ValueMatch, actual: string | undefined): boolean {
  return actual !== undefined && (type === 'exact' ? actual === value : search(value, actual));
}

function headerValue({ host, headers = [] }: LookupRequest, name: string): string | undefined {
  if (name === 'host') return host;
  const values = headers.filter(([other]) => other.toLowerCase() === name);
  return values.length > 0 ? values.map(([, value]) => value).join(',') : undefined;
}

function failedPart(
  match: Match,
  request: LookupRequest,
  path: string,
  query: URLSearchParams,
): Pick<NearMiss, 'lostOn' | 'name'> | undefined {
  if (!pathHolds(match.path, path)) return { lostOn: 'path' };
  if (match.method !== undefined && match.method !== request.method) return { lostOn: 'method' };
  const header = match.headers?.find((each) => !valueHolds(each, headerValue(request, each.name)));
  if (header) return { lostOn: 'header', name: header.name };
  const parameter = match.query?.find(
    (each) => !valueHolds(each, query.get(each.name) ?? undefined),
  );
  return parameter && { lostOn: 'query', name: parameter.name };
}

function listenerFor(config: ProxyConfig, port: number, host: string): Listener | undefined {
  return patternsMatching(host)
    .map((hostname) => config.table('listeners').get(listenerKey({ port, hostname })))
    .find((listener) => listener !== undefined);
}

function mayShareConnections(a: Listener, b: Listener | undefined): boolean {
  if (a === b) return true;
  if (a.protocol !== 'https' || b?.protocol !== 'https') return false;
  return a.table === b.table && !a.termination.clientValidation && !b.termination.clientValidation;
}

function contenders(config: ProxyConfig, table: string, host: string): Contender[] {
  return patternsMatching(host).flatMap((pattern) => {
    const hasPattern = ({ hosts }: HostList): boolean =>
      hosts.some((at) => at.table === table && at.pattern === pattern);
    const lists = new Set<string | undefined>();
    for (const [key, list] of config.table('hostLists')) if (hasPattern(list)) lists.add(key);
    return [...config.table('routes')]
      .filter(([, route]) => hasPattern(route) || lists.has(route.hostList))
      .flatMap(([key, route]) => route.matches.map((match) => ({ key, route, pattern, match })))
      .sort((a, b) => byPrecedence({ ...a, rank: a.route.rank }, { ...b, rank: b.route.rank }));
  });
}

/** Where a host's requests do not fall through: its most specific pattern's, and the fallback for all hosts. */
function ofOwnHost(all: readonly Contender[]): Contender[] {
  return all.filter(
    ({ pattern, match }) =>
      pattern === all[0]?.pattern || (pattern === ANY_HOST && match.path.type === 'fallback'),
  );
}

/** The listener and the route that take a request, and why each other route of its host lost. */
export function lookup(config: ProxyConfig, request: LookupRequest): Lookup {
  if (!VALID_HOST.test(request.host)) return { outcome: 'bad-host', status: 400 };
  const host = request.host.toLowerCase().replace(/\.?(?::.*)?$/, '');
  const [rawPath = '', ...rest] = request.target.split('?');
  const fleet = settings.parse(config.table('settings').get(SETTINGS_KEY) ?? {});
  // Whether an ambiguous path is refused depends on the routes, and is judged below.
  const path = normalisePath(rawPath, { ...fleet, refuseAmbiguousSlashes: false });
  if (path === undefined) return { outcome: 'bad-path', status: 400 };

  const listener = listenerFor(config, request.port, host);
  if (!listener) return { outcome: 'no-listener', status: 404 };
  const bySni = listenerFor(config, request.port, request.sni?.toLowerCase() ?? '');
  if (
    !('table' in listener) ||
    (listener.protocol === 'https' && !mayShareConnections(listener, bySni))
  )
    return { outcome: 'misdirected', status: 421, listener };

  // Only escapes are decoded: a plus sign is a space in forms, not in URLs.
  const query = new URLSearchParams(`?${rest.join('?').replaceAll('+', '%2B')}`);
  const all = contenders(config, listener.table, host);
  const eligible = fleet.fallThrough ? all : ofOwnHost(all);
  const verdict = judgeReadings(
    { sent: rawPath, normal: path, refuseAmbiguousSlashes: fleet.refuseAmbiguousSlashes },
    (reading) =>
      eligible.find(({ match }) => !failedPart(match, request, comparablePath(reading), query))
        ?.route,
  );
  if (verdict === 'refused') return { outcome: 'bad-path', status: 400 };

  const nearMisses: NearMiss[] = [];
  let winner: Contender | undefined;
  for (const contender of eligible) {
    const failed = failedPart(contender.match, request, comparablePath(path), query);
    if (failed) nearMisses.push({ ...contender, ...failed });
    else if (!winner) winner = contender;
    else {
      const lostOn = winner.pattern === contender.pattern ? 'precedence' : 'broader-host';
      nearMisses.push({ ...contender, lostOn });
    }
  }
  const searched = { listener, path, readingsAgree: verdict === 'as-sent', nearMisses };
  return winner
    ? { outcome: 'routed', winner, ...searched }
    : { outcome: 'no-route', status: 404, ...searched };
}
