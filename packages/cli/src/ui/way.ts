import { explanationOf, type Journey, type Survey } from '@holdfast/model';
import { parseHeader, parseUrl, type Request } from '@holdfast/model/request';
import type { ShownJourney, Way } from '@holdfast/web/api';
import { PageError } from './server.ts';

/** A host may have thousands of paths. */
const MAX_NEAR_MISSES = 50;

function refuse(advice: string): never {
  throw new PageError(400, advice);
}

function requestOf(query: URLSearchParams): Request {
  const method = query.get('method') ?? 'GET';
  if (!/^[-A-Z_]+$/.test(method)) refuse('Use a method in capitals, such as POST.');
  const url =
    parseUrl(query.get('url')?.trim() ?? '') ??
    refuse(
      'Use an http or https URL, such as https://shop.example.com/cart, tcp://HOST:PORT or udp://HOST:PORT.',
    );
  const headers = (query.get('headers') ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => parseHeader(line) ?? refuse('Write each header as NAME: VALUE.'));
  return { ...url, method, headers };
}

/** Leaves out the raw filters: people put tokens in the headers that those set. */
function shown({
  filters,
  moreFilters,
  policies,
  backends,
  nearMisses = [],
  ...rest
}: Journey): ShownJourney {
  return {
    ...rest,
    backends: backends?.map(({ filters, ...destination }) => destination),
    nearMisses: nearMisses
      .toSorted((a, b) => Number(a.lostOn === 'path') - Number(b.lostOn === 'path'))
      .slice(0, MAX_NEAR_MISSES),
    moreNearMisses: Math.max(0, nearMisses.length - MAX_NEAR_MISSES),
  };
}

export function wayOf(survey: Survey, query: URLSearchParams): Way {
  const request = requestOf(query);
  const { method, secure, isUdp, isTcp, host, target } = request;
  const scheme = isUdp ? 'udp' : isTcp ? 'tcp' : secure ? 'https' : 'http';
  const { fleets, causes, notJudged } = explanationOf(survey, request);
  return {
    request: { method, origin: `${scheme}://${host}`, target: isTcp ? '' : target },
    fleets: fleets.map(shown),
    causes,
    notJudged,
  };
}
