// Matches, and why one lost, in words.
import {
  ANY_HOST,
  pathLength,
  type Contender,
  type HostPattern,
  type Listener,
  type Match,
  type NearMiss,
  type PathMatch,
  type ValueMatch,
} from '@holdfast/config';
import { describeRef } from '@holdfast/parser/describe-ref';

/** As its owner wrote it: both kinds of wildcard are `*.` in Kubernetes. */
export function describeHost(pattern: HostPattern): string {
  return pattern === ANY_HOST ? 'any host' : pattern.replace('**', '*');
}

export function describeListener({
  protocol,
  port,
  hostname,
  source,
}: Pick<Listener, 'source' | 'protocol' | 'port' | 'hostname'>): string {
  const owner =
    source.section === undefined ? '' : ` (${source.section} of ${describeRef(source)})`;
  return `${protocol.toUpperCase()} on port ${port} for ${describeHost(hostname)}${owner}`;
}

function describePath(path: PathMatch): string {
  if (path.type === 'fallback') return 'any other path';
  const verb = { exact: 'is', prefix: 'is under', begins: 'begins with', regex: 'matches' }[
    path.type
  ];
  return `path ${verb} ${path.value}`;
}

function describeValue(what: string, { name, type, value }: ValueMatch): string {
  return `${what} ${name} ${type === 'exact' ? 'is' : 'matches'} ${JSON.stringify(value)}`;
}

export function describeConditions({ path, method, headers = [], query = [] }: Match): string {
  return [
    describePath(path),
    ...(method ? [`method is ${method}`] : []),
    ...headers.map((header) => describeValue('header', header)),
    ...query.map((parameter) => describeValue('query parameter', parameter)),
  ].join(', ');
}

export function describeMatch(pattern: HostPattern, match: Match): string {
  return `${describeHost(pattern)}, ${describeConditions(match)}`;
}

/** The first step of `byPrecedence` that tells the two apart. */
function outranking(
  { match: won, route }: Contender,
  { match: lost, route: loser }: NearMiss,
): string {
  if (lost.path.type === 'fallback' && won.path.type !== 'fallback')
    return 'a default backend comes last';
  if (won.path.type === 'exact' && lost.path.type !== 'exact') return 'an exact path comes first';
  if (won.path.type === 'regex' && lost.path.type !== 'regex')
    return 'a regex comes before a prefix';
  if (pathLength(won.path) > pathLength(lost.path)) return 'a longer path comes first';
  if (won.method && !lost.method) return 'a match on the method comes first';
  if ((won.headers?.length ?? 0) > (lost.headers?.length ?? 0))
    return 'more header matches come first';
  if ((won.query?.length ?? 0) > (lost.query?.length ?? 0)) return 'more query matches come first';
  const isSibling = (['kind', 'namespace', 'name'] as const).every(
    (part) => route.source[part] === loser.source[part],
  );
  return isSibling
    ? 'the earlier of two equal rules comes first'
    : 'the older object comes first, and then the first by name';
}

export function whyLost(miss: NearMiss, winner: Contender | undefined): string {
  const { lostOn, name = '' } = miss;
  if (lostOn === 'header') return `header ${name} does not match`;
  if (lostOn === 'query') return `query parameter ${name} does not match`;
  if (lostOn === 'path' || lostOn === 'method' || !winner) return `the ${lostOn} does not match`;
  return `it matches, but ${lostOn === 'broader-host' ? 'a more specific host comes first' : outranking(winner, miss)}`;
}
