import {
  listenerKey,
  type Action,
  type Change,
  type Listener,
  type Match,
  type PathMatch,
  type Route,
} from '@holdfast/config';

export const source = (name: string, kind = 'HTTPRoute') => ({ kind, namespace: 'shop', name });

export const exact = (value: string): PathMatch => ({ type: 'exact', value });
export const prefix = (value: string): PathMatch => ({ type: 'prefix', value });
export const begins = (value: string): PathMatch => ({ type: 'begins', value });
export const regex = (value: string): PathMatch => ({ type: 'regex', value });

export const forward = (backend: string): Action => ({
  type: 'forward',
  shares: [{ weight: 1, backend }],
});

export interface RouteOptions extends Partial<Route>, Partial<Match> {
  readonly host?: string;
  readonly table?: string;
}

/** By default it takes all of `shop.test`, and forwards to the backend with the route's own key. */
export function route(key: string, options: RouteOptions = {}): Change {
  const {
    host = 'shop.test',
    table = 'main',
    path = prefix('/'),
    method,
    headers,
    query,
    ...rest
  } = options;
  return [
    'routes',
    key,
    {
      source: source(key),
      hosts: [{ table, pattern: host }],
      matches: [{ path, method, headers, query }],
      rank: key,
      action: forward(key),
      ...rest,
    },
  ];
}

export function listener(
  port: number,
  hostname: string,
  table = 'main',
  validates = false,
): Change {
  const common = { source: source('edge', 'Gateway'), port, hostname, table };
  const clientValidation = validates ? ({ authority: 'ca', mode: 'optional' } as const) : undefined;
  const entry: Listener =
    port === 443
      ? { ...common, protocol: 'https', termination: { certificates: [], clientValidation } }
      : { ...common, protocol: 'http' };
  return ['listeners', listenerKey(entry), entry];
}
