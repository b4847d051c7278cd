// Keeps a rule behind the older rules of other namespaces that are at least as specific.
//
// A proxy tries exact paths, then regexes, then prefixes, each the longest first, and looks at age only
// in a tie. So a guest's `/.*.*.*` would beat the owner's `/api`. The older rule is never changed.
// Instead the guest's takes the first of these forms that outranks no such rule:
//
//   1. the regex as written              ^/app(/|$)(.*)
//   2. its text, as short regexes        ^/app/ and ^/app$
//   3. its text, as a plain path         Prefix /app, unless the owner has made all paths regexes
//   4. closed, for all under its plain start
import type { Problem } from '../../contract.ts';
import { plainStart, quote, regexFault } from '../../core/index.ts';
import type { Reader } from '../../engine/index.ts';
import { writtenPath, type Ingress, type IngressRoute } from '../ingresses.ts';
import type { FleetHost } from '../owners.ts';
import { matchesFor } from '../paths.ts';
import { beginning, isRegexPath, rankedMatch, type Matching } from './matches.ts';
import { olderToSpare, sparing } from './older-patterns.ts';
import { lengthToStayAhead } from './own-rules.ts';
import {
  asText,
  at,
  keysOfRegexes,
  keysWithin,
  regexesOf,
  rivalOf,
  sameMatch,
  shortestRegexes,
  spellings,
  type Rival,
} from './rivals.ts';
import type { Values } from './table/index.ts';

/** One rule, and where it competes. */
export interface Contest {
  readonly read: Reader;
  readonly target: FleetHost;
  readonly ingress: Ingress;
  readonly route: IngressRoute;
  /** The owner has made every path of the host a regex. */
  readonly regexHost: boolean;
}

export interface Placed extends Matching {
  /** Its regex is as long as a rival's, so it must lose that tie. */
  readonly tiedWith?: Rival;
}

function rival({ read, target, ingress }: Contest, keys: readonly string[]): Rival | undefined {
  return rivalOf(read, target, ingress, keys);
}

export function outranked({ route }: Contest, { name }: Rival, outcome: string): Problem {
  return {
    severity: 'error',
    reason: 'PathConflict',
    field: `spec.${route.section}.path`,
    message: `${quote(writtenPath(route))} would take requests from Ingress ${name}, which comes first, so ${outcome}`,
    fix: 'Begin the path with plain text that no path of another namespace begins with.',
  };
}

/** Undefined if one of the regexes would be tried before a rival. `original` is the regex that they are a short form of. */
function asRegexes(
  contest: Contest,
  written: readonly string[],
  keys: readonly string[],
  original?: string,
): Pick<Placed, 'matches' | 'tiedWith'> | undefined {
  const { read, target, ingress } = contest;
  const spared = written.map((regex) => olderToSpare(read, target, ingress, regex));
  const regexes = written.map((regex, at) => sparing(regex, spared[at] ?? []));
  // Too many lookaheads make a regex unusable.
  if (regexes.some((regex, at) => regex !== written[at] && regexFault(regex))) return undefined;
  const found = rival(contest, keys);
  const longest = Math.max(...regexes.map(({ length }) => length));
  if (found && longest > found.length) return undefined;
  const guest = { ...target, namespace: ingress.source.namespace };
  // Those that no lookahead spares must still be tried first.
  const ahead = spared.filter((_, at) => regexes[at] === written[at]).flat();
  const most = Math.min(found?.length ?? 0, ...ahead.map(({ length }) => length - 1));
  const least = original && most ? Math.min(most, lengthToStayAhead(read, guest, original)) : 0;
  const tiedWith = Math.max(longest, least) === found?.length ? found : undefined;
  // A lookahead must not lift a regex above any other.
  const lengths = written.map(({ length }) => Math.max(length, least));
  return { matches: regexes.map((regex, at) => rankedMatch(regex, lengths[at])), tiedWith };
}

function closed(contest: Contest, start: string, flaw: Problem, original?: string): Placed {
  // Closing `/` would take what is left for default backends, wildcards and rules without a host.
  if (start === '/') return { matches: [], regex: undefined, flaw };
  const path = { type: 'begins', value: start } as const;
  const form = asRegexes(contest, [beginning(start)], keysWithin(path), original) ?? {
    matches: [{ path }],
  };
  return { ...form, regex: undefined, flaw };
}

function placeRegex(contest: Contest, values: Values, found: Matching): Placed {
  const { route, regexHost } = contest;
  const regexes = regexesOf(found.matches);
  const original = regexes.at(-1);
  const start = plainStart(original ?? '');
  if (found.flaw?.severity === 'error') return closed(contest, start, found.flaw, original);

  const text = asText(values, route);
  const keys = keysOfRegexes(values, route, regexes);
  const form =
    asRegexes(contest, regexes, keys) ??
    (text &&
      asRegexes(contest, shortestRegexes(text), spellings(text).flatMap(keysWithin), original));
  if (form) return { ...found, ...form };

  const cause = rival(contest, keys) ?? { name: 'of another namespace', length: 0 };
  if (!text || regexHost) {
    const flaw = outranked(contest, cause, 'it is closed');
    return closed(contest, text?.value ?? start, flaw, original);
  }
  const notice = outranked(contest, cause, `it is matched as the text ${quote(text.value)}`);
  const flaw = isRegexPath(values, route) ? { ...notice, severity: 'warning' as const } : undefined;
  return { ...found, matches: matchesFor(text), flaw };
}

/** `/a/` as text is longer than the Prefix path `/a`, and a closed `/?a` is an exact `/`. */
export function mayOutrankItsEqual({ path, flaw }: Pick<IngressRoute, 'path' | 'flaw'>): boolean {
  if (path.type === 'begins') return path.value.endsWith('/');
  return path.type === 'exact' && flaw?.severity === 'error';
}

function leaveToEqual(contest: Contest, placed: Placed): Placed {
  const keys = placed.matches.flatMap(({ path }) => {
    if (!('value' in path) || !mayOutrankItsEqual({ path, flaw: placed.flaw })) return [];
    const { type, value } = path;
    return type === 'exact' ? at(value) : sameMatch({ type: 'prefix', value: value.slice(0, -1) });
  });
  const found = rival(contest, keys);
  if (!found) return placed;
  const flaw = placed.flaw?.severity === 'error' ? placed.flaw : undefined;
  return { ...placed, matches: [], flaw: flaw ?? outranked(contest, found, 'it is left out') };
}

/** The matches that a rule gets. With none, it is left out. */
export function place(contest: Contest, values: Values, found: Matching, guest: boolean): Placed {
  if (!guest || regexesOf(found.matches).length === 0) return leaveToEqual(contest, found);
  const placed = placeRegex(contest, values, found);
  const { path, flaw } = contest.route;
  // As a regex alone, an Exact path would lose to the same Exact path of a newer guest.
  const exact = path.type === 'exact' && !flaw && !contest.regexHost ? matchesFor(path) : [];
  return leaveToEqual(contest, { ...placed, matches: [...placed.matches, ...exact] });
}

/** A condition on a header, such as a canary's, would lift these matches above this rival's. */
export function tiedRival(contest: Contest, { matches, tiedWith }: Placed): Rival | undefined {
  const keys = matches.flatMap(({ path }) => {
    if (path.type === 'fallback' || path.type === 'regex') return [];
    const types = path.type === 'exact' ? [path.type] : (['prefix', 'begins'] as const);
    return types.map((type) => sameMatch({ type, value: path.value }));
  });
  return tiedWith ?? rival(contest, keys);
}

/** Whether a redirect from exactly this path would take it from a rival. */
export function isTaken(contest: Contest, value: string): boolean {
  return rival(contest, [at(value)]) !== undefined;
}
