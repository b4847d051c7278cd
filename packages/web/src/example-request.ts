// The request that a rule's Explain button starts from.
import type { RouteRow } from '@holdfast/model';
import type { Query } from './location.ts';

type RowMatch = RouteRow['matches'][number];

const isExact = ({ type }: { readonly type: string }): boolean => type === 'exact';

function hasNoRegex({ pathType, headers = [], query = [] }: RowMatch): boolean {
  return pathType !== 'regex' && [...headers, ...query].every(isExact);
}

function takes({ hostname }: RouteRow['listeners'][number], host: string): boolean {
  return hostname.startsWith('*') ? host.endsWith(hostname.replace(/^\*+/, '')) : hostname === host;
}

function urlOf({ hosts: [host = ''], listeners }: RouteRow, target: string): string {
  const listener = listeners.findLast((one) => takes(one, host)) ?? listeners.at(-1);
  const { protocol = 'http', port = 80 } = listener ?? {};
  const scheme = protocol === 'https' || protocol === 'tls' ? 'https' : 'http';
  const name = host.includes(' ') ? 'example.com' : host.replace(/^\*+/, 'www');
  if (protocol === 'tcp' || protocol === 'udp') return `${protocol}://${name}:${port}`;
  const isUsual = port === (scheme === 'https' ? 443 : 80);
  return `${scheme}://${name}${isUsual ? '' : `:${port}`}${target}`;
}

/** No value is made up for a regex, so a match without one is preferred. */
export function exampleRequest(row: RouteRow): Query {
  const match = row.matches.find(hasNoRegex) ?? row.matches[0];
  const path = match?.start ?? match?.path ?? '/';
  const { method, headers = [], query = [] } = match ?? {};
  // Not URLSearchParams, which writes a space as `+`. A proxy reads that as a plus sign.
  const search = query
    .filter(isExact)
    .map(({ name, value }) => `${encodeURIComponent(name)}=${encodeURIComponent(value)}`)
    .join('&');
  return {
    url: urlOf(row, search ? `${path}?${search}` : path),
    method,
    headers: headers
      .filter(isExact)
      .map(({ name, value }) => `${name}: ${value}`)
      .join('\n'),
  };
}
