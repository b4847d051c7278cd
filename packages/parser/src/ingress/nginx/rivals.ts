// Finds the rules of other namespaces that a rule must not outrank, without going through its host's.
//
// On a host that has a guest, each Ingress is indexed under keys made from its paths. The Prefix path
// `/Api` is found by these:
//
//   under /, under /a … under /api/   a regex with this plain start could take its requests
//   at /api, at /api/                 its text ends here
//   prefix /Api                       it has this very match
import { ANY_HOST, type Match, type PathMatch } from '@holdfast/config';
import { plainStart } from '../../core/index.ts';
import { derive, index, memo, type Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import { isCanary } from '../annotations.ts';
import { fleetOfClass } from '../classes.ts';
import { hostsOf, ingresses, writtenPath, type Ingress, type IngressRoute } from '../ingresses.ts';
import { hostKey, isGuest, isStrict, ownerOf, type FleetHost } from '../owners.ts';
import { ACME_PATH, matchesFor, readPath } from '../paths.ts';
import { withoutReserved } from '../reservations.ts';
import { annotationsOf } from './annotations.ts';
import { effectsOn, hasOwnRegex, isAnnotatedHost } from './hosts.ts';
import { beginning, isRegexPath, matching } from './matches.ts';
import type { Values } from './table/index.ts';

/** Paths that agree this far count as having the same start, which bounds the keys of each. */
const COMPARED_LENGTH = 40;

export type TextPath = Extract<PathMatch, { type: 'exact' | 'prefix' | 'begins' }>;

const TEXT = String.raw`(/(?:[\w/~%@:,;=&.-]|\\[./-])*?)`;
const SEGMENT_END = String.raw`\((?:\?:)?(?:/\|\$|\$\|/)\)|\(/\.\*\)\?\$`;
const ANYTHING = String.raw`(?:\.\*|\(\.\*\))`;
const TEXT_REGEX = new RegExp(
  String.raw`^${TEXT}(?:(${SEGMENT_END})|/\?|\(/\?\)|\(/\.\*\)\?)?(?:${ANYTHING}+\$?)?$`,
);

/**
 * A rule's path without a regex, if it has such a form: `/a(/|$)(.*)` is the Prefix path `/a`. Unlike
 * the regex it minds case, and takes a dot for a dot.
 */
export function asText(values: Values, route: IngressRoute): TextPath | undefined {
  if (!isRegexPath(values, route) && !route.flaw)
    return route.path.type === 'fallback' || route.path.type === 'regex' ? undefined : route.path;
  const [, text, segment] = TEXT_REGEX.exec(writtenPath(route)) ?? [];
  if (!text) return undefined;
  const type = segment ? 'Prefix' : 'ImplementationSpecific';
  const { match, flaw } = readPath({ pathType: type, path: text.replaceAll('\\', '') });
  return flaw || !match || match.type === 'fallback' || match.type === 'regex' ? undefined : match;
}

const isSegments = ({ type, value }: TextPath): boolean => type === 'prefix' && value !== '/';

const under = (start: string): string => `under ${start.slice(0, COMPARED_LENGTH).toLowerCase()}`;
export const at = (text: string): string => `at ${text.toLowerCase()}`;
export const sameMatch = ({ type, value }: TextPath): string => `${type} ${value}`;

/** The keys of the rules that are as specific as a path, or more so, and may share its requests. */
export function keysWithin(path: TextPath): string[] {
  return isSegments(path) ? [under(`${path.value}/`), at(path.value)] : [under(path.value)];
}

/** The same for a rule that is matched by these regexes. */
export function keysOfRegexes(
  values: Values,
  route: IngressRoute,
  regexes: readonly string[],
): string[] {
  const text = asText(values, route);
  // A dot in the text matches anything in the regex, which then reaches further than the text does.
  return text?.value === plainStart(regexes.at(-1) ?? '') && isRegexPath(values, route)
    ? keysWithin(text)
    : regexes.map((regex) => under(plainStart(regex)));
}

export function spellings(path: TextPath): TextPath[] {
  return matchesFor(path).map((match) => match.path as TextPath);
}

/** The shortest regexes that take a path's requests. Exact paths are prefixes among regexes. */
export function shortestRegexes(path: TextPath): string[] {
  return spellings(path).flatMap(({ value }) =>
    isSegments(path) ? [beginning(`${value}/`), `${beginning(value)}$`] : beginning(value),
  );
}

export function regexesOf(matches: readonly Match[]): string[] {
  return matches.flatMap(({ path }) => (path.type === 'regex' ? path.value : []));
}

const guestHosts = derive(ingresses, (ingress, read) => {
  const fleet = fleetOfClass(read, ingress.className);
  if (!fleet) return undefined;
  return hostsOf(withoutReserved(read.options, ingress))
    .filter((host) => isGuest(read, { fleet, host }, ingress.source.namespace))
    .map((host) => hostKey({ fleet, host }));
});
const guestsByHost = index(guestHosts, (keys) => keys);

export function hasGuests(read: Reader, target: FleetHost): boolean {
  return read.has(guestsByHost, hostKey(target));
}

/** Whether a namespace's paths on a host are all matched as regexes. */
export function usesRegexes(read: Reader, target: FleetHost, namespace: string): boolean {
  return (
    effectsOn(read, target.fleet, target.host).regex === true ||
    (isAnnotatedHost(read, target.host) && hasOwnRegex(read, target, namespace))
  );
}

/** A rule's keys, and the least length that its regex can have, or 0 if it is no regex. */
function describe(
  read: Reader,
  target: FleetHost,
  ingress: Ingress,
  route: IngressRoute,
): { keys: string[]; length: number } {
  const { namespace } = ingress.source;
  const { values } = annotationsOf(ingress);
  const annotated = isAnnotatedHost(read, target.host);
  const regexHost = effectsOn(read, target.fleet, target.host).regex === true;
  const isRegex = usesRegexes(read, target, namespace);
  const regexes = regexesOf(matching(values, route, isRegex).matches);
  const text = isRegex ? asText(values, route) : (route.path as TextPath);
  // A Prefix path keeps its claim on all under it when it is read as a regex.
  const written = isRegex && route.path.type === 'prefix' ? [route.path] : [];
  const paths = [...(text ? spellings(text) : []), ...written];
  const texts = [
    ...paths.flatMap((path) => (isSegments(path) ? [path.value, `${path.value}/`] : path.value)),
    ...(text ? [] : regexes.map(plainStart)),
  ];
  const starts = (annotated ? texts : []).flatMap((each) =>
    Array.from(each.slice(0, COMPARED_LENGTH), (_, last) => under(each.slice(0, last + 1))),
  );
  const shortened = text && isGuest(read, target, namespace) ? shortestRegexes(text) : [];
  return {
    keys: [...starts, ...texts.map(at), ...paths.map(sameMatch)],
    length: regexHost ? Math.min(...[...regexes, ...shortened].map(({ length }) => length)) : 0,
  };
}

const indexed = derive(ingresses, (ingress, read) => {
  const { source, rank, className, routes, annotations } = withoutReserved(read.options, ingress);
  const fleet = !isCanary(annotations) && fleetOfClass(read, className);
  if (!fleet || !isStrict(read, fleet)) return undefined;
  const lengths = new Map<string, number>();
  for (const route of routes) {
    const target = { fleet, host: route.host };
    if (route.path.type === 'fallback' || !hasGuests(read, target)) continue;
    const { keys, length } = describe(read, target, ingress, route);
    for (const key of keys.map((each) => `${hostKey(target)} ${each}`))
      lengths.set(key, Math.min(length, lengths.get(key) ?? Infinity));
  }
  if (lengths.size === 0) return undefined;
  const isSolver = routes.every(
    (route) => route.host !== ANY_HOST && writtenPath(route).startsWith(ACME_PATH),
  );
  return { source, rank, isSolver, lengths };
});

const indexedByKey = index(
  indexed,
  ({ lengths }) => lengths.keys(),
  ({ rank }) => rank,
);

export interface Rival {
  /** Its Ingress, as `NAMESPACE/NAME`. */
  readonly name: string;
  /** A regex that is longer than this may be tried before it. */
  readonly length: number;
}

interface Query extends FleetHost, Pick<Ingress, 'source' | 'rank'> {
  readonly key: string;
}

const strongest = memo(
  (query: Query) => `${query.rank} ${hostKey(query)} ${query.key}`,
  (read, query: Query): Rival | undefined => {
    const key = `${hostKey(query)} ${query.key}`;
    // A regex would also outrank what the owner adds later. Where all are regexes, that is by length
    // as in nginx, but for an ACME solver, which is always the newest.
    const owner = query.key.startsWith('under ') ? ownerOf(read, query) : undefined;
    let found: Rival | undefined;
    for (const { source, rank, isSolver, lengths } of read.list(indexedByKey, key)) {
      const length = lengths.get(key) ?? 0;
      const privileged = source.namespace === owner && (length === 0 || isSolver);
      if (source.namespace === query.source.namespace || (rank > query.rank && !privileged))
        continue;
      if (!found || length < found.length) found = { name: objectKey(source), length };
    }
    return found;
  },
);

/** Of the rules with these keys that an Ingress must give way to, the easiest to outrank. */
export function rivalOf(
  read: Reader,
  target: FleetHost,
  { source, rank }: Pick<Ingress, 'source' | 'rank'>,
  keys: readonly string[],
): Rival | undefined {
  if (!isStrict(read, target.fleet)) return undefined;
  return keys
    .flatMap((key) => strongest(read, { ...target, source, rank, key }) ?? [])
    .sort((a, b) => a.length - b.length)[0];
}
