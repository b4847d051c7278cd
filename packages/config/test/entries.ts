import type { Listener, Match, Route } from '../src/index.ts';

export const source = { kind: 'Ingress', namespace: 'default', name: 'shop' };

export function route(match: Partial<Match> = {}, fields: Partial<Route> = {}): Route {
  return {
    source,
    hosts: [{ table: 'main', pattern: '**' }],
    matches: [{ path: { type: 'prefix', value: '/' }, ...match }],
    rank: 'm',
    action: { type: 'forward', shares: [{ weight: 1, backend: 'web' }] },
    ...fields,
  };
}

export const http: Listener = { source, protocol: 'http', port: 80, hostname: '**', table: 'main' };

export function https(hostname: string, table = 'main', termination = {}): Listener {
  const address = { source, port: 443, hostname };
  return {
    ...address,
    protocol: 'https',
    table,
    termination: { certificates: [], ...termination },
  };
}
