// What a search on the Routes screen finds: the words of a row, and URLs that its rule could take.
import type { RouteSummary } from './api.ts';
import { servicePort } from './parts/route-facts.tsx';
import { matcher } from './search.ts';
import { describeObject, objectWord, ownAnswer, qualifiedName } from './words.ts';

export function textOf(row: RouteSummary): string {
  const { hosts, matches, object, fleet, listeners, policies, backends, canary } = row;
  return [
    ...hosts.map((host) => host + (matches[0]?.path ?? '')),
    // `words` has each value in quotes and escaped, where a search for a whole word would miss it.
    ...matches.flatMap(({ path, pathType, words, method = '', headers = [], query = [] }) => [
      ...[path, pathType, words, method],
      ...[...headers, ...query].map(({ value }) => value),
    ]),
    describeObject(object),
    objectWord(object),
    canary ? `with canary ${describeObject(canary)} ${objectWord(canary)}` : '',
    fleet,
    ...listeners,
    ...policies,
    ownAnswer(row),
    ...backends.flatMap(({ service }) =>
      service ? [qualifiedName(service), servicePort(service)] : [],
    ),
  ]
    .join(' ')
    .toLowerCase();
}

function coversHost({ hosts, object }: RouteSummary, hostname: string): boolean {
  // An Ingress's wildcard stands for one label, and a route's for one or more.
  const coversByWildcard = (host: string): boolean =>
    object.kind === 'Ingress'
      ? host === hostname.replace(/^[^.]+/, '*')
      : host.startsWith('*.') && hostname.endsWith(host.slice(1));
  return hosts.some((host) => host === hostname || host === 'any host' || coversByWildcard(host));
}

/** A regex is kept without being run: it comes from the cluster, and could hang the tab. */
function coversPath({ pathType, path }: RouteSummary['matches'][number], asked: string): boolean {
  if (pathType === 'exact') return asked === path;
  if (pathType === 'prefix') return `${asked}/`.startsWith(path.replace(/\/?$/, '/'));
  return pathType === 'regex' || asked.startsWith(path);
}

function couldTake(row: RouteSummary, { hostname, pathname }: URL): boolean {
  return (
    coversHost(row, hostname) &&
    (row.action === 'stream' || row.matches.some((match) => coversPath(match, pathname)))
  );
}

/** A test for a row and its `textOf`. A URL may also be text, such as the value of an Origin header. */
export function routeMatcher(search = ''): (row: RouteSummary, text: string) => boolean {
  const words = search.split(/\s+/).map((word) => ({
    isIn: matcher(word),
    url: /^https?:\/\//i.test(word) && URL.canParse(word) ? new URL(word) : undefined,
  }));
  return (row, text) =>
    words.every(({ isIn, url }) => isIn(text) || (url !== undefined && couldTake(row, url)));
}
