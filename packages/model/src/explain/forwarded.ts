// What a proxy makes of the forwarded headers before it routes: request-rules.ts and original.lua.
import type { Header, Request } from './request.ts';

export type Scheme = 'http' | 'https';
export const DEFAULT_PORTS: Readonly<Record<Scheme, number>> = { http: 80, https: 443 };

/** A request as routes see it. */
export interface Arrival {
  readonly host: string;
  readonly headers: readonly Header[];
  /** The scheme and the port that the client used, which a trusted proxy may have reported. */
  readonly scheme: Scheme;
  readonly port: number;
  /** Whether it has forwarded headers that were believed. */
  readonly viaTrustedProxy: boolean;
}

const isForwarded = ([name]: Header): boolean =>
  /^(?:x-forwarded-.*|forwarded|x-real-ip|x-request-id)$/.test(name);

function lastValue(headers: readonly Header[], wanted: string): string {
  const [, value = ''] = headers.findLast(([name]) => name === wanted) ?? [];
  return value.slice(value.lastIndexOf(',') + 1).trim();
}

function clientPort(told: string, scheme: Scheme, otherwise: number): number {
  const port = /^\d{1,5}$/.test(told) ? Number(told) : 0;
  const ofOtherScheme = DEFAULT_PORTS[scheme === 'http' ? 'https' : 'http'];
  return port >= 1 && port <= 65_535 && port !== ofOtherScheme ? port : otherwise;
}

/** The sender's address is not known, so in a fleet that trusts any proxy it is taken for one. */
export function arrivalOf(request: Request, trustsProxies: boolean): Arrival {
  const host = request.headers.find(([name]) => name === 'host')?.[1] ?? request.host;
  const kept = request.headers.filter((header) => trustsProxies || !isForwarded(header));
  const spoken = request.secure ? 'https' : 'http';
  const told = /\bhttps?$/.exec(lastValue(kept, 'x-forwarded-proto').toLowerCase())?.[0];
  const scheme = told === 'http' || told === 'https' ? told : spoken;
  const added: Header[] = [
    ['x-forwarded-proto', spoken],
    ['x-forwarded-host', host],
    ['x-forwarded-port', String(request.port)],
  ];
  return {
    host,
    headers: [...kept, ...added.filter(([name]) => !kept.some(([sent]) => sent === name))],
    scheme,
    port: clientPort(
      lastValue(kept, 'x-forwarded-port'),
      scheme,
      scheme === spoken ? request.port : DEFAULT_PORTS[scheme],
    ),
    viaTrustedProxy: kept.some(isForwarded),
  };
}
