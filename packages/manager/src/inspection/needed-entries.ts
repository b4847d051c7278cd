// Which entries of a config must be served for an object to be live. An Ingress, for example, needs
// its routes, their backends, the listeners that lead to them, and those listeners' certificates.
import {
  hostId,
  patternsMatching,
  SETTINGS_KEY,
  type Listener,
  type ProxyConfig,
  type Route,
  type Source,
  type Table,
} from '@holdfast/config';
import type { ObjectRef } from '@holdfast/parser';

/** The kinds of route that are served by a listener's entry, and that listener's protocol. */
export const STREAM_PROTOCOLS: Partial<Record<ObjectRef['kind'], Listener['protocol']>> = {
  TLSRoute: 'tls',
  TCPRoute: 'tcp',
  UDPRoute: 'udp',
};

/** What such a route attaches to. It has no entry, and no listener's entry names it. */
export interface StreamRouteSpec {
  readonly hostnames?: readonly string[];
  readonly parentRefs?: readonly {
    readonly kind?: string;
    readonly namespace?: string;
    readonly name: string;
    readonly sectionName?: string;
    readonly port?: number;
  }[];
}

type ParentRef = NonNullable<StreamRouteSpec['parentRefs']>[number];

/** The fields that hold the key of another entry, at any depth, and that entry's table. */
const REFERENCES: ReadonlyMap<string, Table> = new Map([
  ['backend', 'backends'],
  ['authority', 'authorities'],
  ['certificates', 'certificates'],
  ['clientCertificate', 'certificates'],
  ['defaultCertificate', 'certificates'],
  ['uses', 'policies'],
  ['hostList', 'hostLists'],
  ['secret', 'secrets'],
]);

type EntryRef = readonly [table: Table, key: string];

export function* referencesIn(value: unknown, field = ''): Generator<EntryRef> {
  const table = REFERENCES.get(field);
  if (typeof value === 'string' && table) yield [table, value];
  else if (Array.isArray(value)) for (const item of value) yield* referencesIn(item, field);
  else if (typeof value === 'object' && value !== null)
    for (const [name, inner] of Object.entries(value)) yield* referencesIn(inner, name);
}

function isFrom(
  source: Source,
  { kind, namespace = '', name }: Omit<ObjectRef, 'kind'> & { kind: string },
): boolean {
  return source.kind === kind && source.namespace === namespace && source.name === name;
}

/** On each port the most specific listener that covers the pattern, or else the narrower ones. */
function listenersFor(
  pattern: string,
  candidates: readonly (readonly [string, Listener])[],
): string[] {
  const covering = patternsMatching(pattern);
  return [...new Set(candidates.map(([, { port }]) => port))].flatMap((port) => {
    const onPort = new Map(
      candidates.filter(([, one]) => one.port === port).map(([key, one]) => [one.hostname, key]),
    );
    const best = covering.find((hostname) => onPort.has(hostname));
    return [...onPort]
      .filter(([hostname]) =>
        best === undefined ? patternsMatching(hostname).includes(pattern) : hostname === best,
      )
      .map(([, key]) => key);
  });
}

/** A list that many of the routes share is read once. */
function hostsOf(config: ProxyConfig, routes: readonly Route[]): Route['hosts'] {
  const keys = new Set(routes.flatMap(({ hostList }) => hostList ?? []));
  const lists = [...keys].flatMap((key) => config.table('hostLists').get(key) ?? []);
  return [...routes, ...lists].flatMap(({ hosts }) => hosts);
}

function listenersOfRoutes(config: ProxyConfig, routes: readonly Route[]): string[] {
  const listeners = [...config.table('listeners')];
  const hosts = new Map(hostsOf(config, routes).map((host) => [hostId(host), host]));
  return [...hosts.values()].flatMap(({ table, pattern }) =>
    listenersFor(
      pattern,
      listeners.filter(([, one]) => 'table' in one && one.table === table),
    ),
  );
}

function listenersOfStreams(config: ProxyConfig, ref: ObjectRef, spec: StreamRouteSpec): string[] {
  const protocol = STREAM_PROTOCOLS[ref.kind];
  const attached = [...config.table('listeners')].filter(
    ([, { source, ...listener }]) =>
      listener.protocol === protocol &&
      spec.parentRefs?.some(
        ({ kind = 'Gateway', namespace = ref.namespace, name, sectionName, port }) =>
          source.kind === kind &&
          source.namespace === namespace &&
          source.name === name &&
          (sectionName ?? source.section) === source.section &&
          (port ?? listener.port) === listener.port,
      ),
  );
  if (!spec.hostnames?.length) return attached.map(([key]) => key);
  // A Gateway API wildcard stands for one label or more.
  return spec.hostnames.flatMap((name) => listenersFor(name.replace(/^\*/, '**'), attached));
}

/**
 * The listeners that a route is attached to and that lead nowhere, since they are not valid. That
 * error is reported on the Gateway or ListenerSet, and the route itself has none.
 */
export function closedListeners(
  config: ProxyConfig,
  ref: ObjectRef,
  streamRoute: StreamRouteSpec | undefined,
): string[] {
  const listeners = config.table('listeners');
  if (streamRoute) {
    const isOpen = (key: string): boolean => {
      const listener = listeners.get(key);
      return listener !== undefined && 'streams' in listener && listener.streams.length > 0;
    };
    const { parentRefs = [] } = streamRoute;
    const closed = parentRefs.filter(
      (one) => !listenersOfStreams(config, ref, { ...streamRoute, parentRefs: [one] }).some(isOpen),
    );
    // A parent with no listener here is another fleet's, unless the route has no other.
    const isHere = ({ kind = 'Gateway', namespace = ref.namespace, name }: ParentRef): boolean =>
      [...listeners.values()].some(({ source }) => isFrom(source, { kind, namespace, name }));
    const told = closed.length === parentRefs.length ? closed : closed.filter(isHere);
    return told.map(({ name, sectionName }) => sectionName ?? name);
  }
  if (ref.kind !== 'HTTPRoute' && ref.kind !== 'GRPCRoute') return [];
  const open = new Set([...listeners.values()].flatMap((one) => ('table' in one ? one.table : [])));
  const routes = [...config.table('routes').values()].filter(({ source }) => isFrom(source, ref));
  const tables = hostsOf(config, routes).map(({ table }) => table);
  return [...new Set(tables)].filter((table) => !open.has(table));
}

/** A RoutePolicy is live once the routes that use it are, and a BackendPolicy once its backends are. */
function* entriesOfPolicy(
  config: ProxyConfig,
  { kind, namespace = '', name }: ObjectRef,
): Generator<EntryRef> {
  const policy = `${namespace}/${name}`;
  if (kind === 'RoutePolicy') {
    const isOurs = ([table, key]: EntryRef): boolean =>
      table === 'policies' && `${key}/`.startsWith(`${kind}/${policy}/`);
    for (const [key, route] of config.table('routes'))
      if ([...referencesIn(route)].some(isOurs)) yield ['routes', key];
  } else if (kind === 'BackendPolicy') {
    for (const [key, { tuning }] of config.table('backends'))
      if (Object.values(tuning?.origins ?? {}).includes(policy)) yield ['backends', key];
  }
}

/** As `table/key`. It reads the whole config, so ask only when some entry is refused. */
export function neededEntries(
  config: ProxyConfig,
  ref: ObjectRef,
  streamRoute: StreamRouteSpec | undefined,
): Set<string> {
  const needed = new Set<string>();
  // A listener's backends are those of the route that is attached to it, not of its owner.
  const ownsListeners = ['Gateway', 'ListenerSet', 'IngressClass'].includes(ref.kind);
  const add = ([table, key]: EntryRef): void => {
    const id = `${table}/${key}`;
    if (needed.has(id) || (ownsListeners && table === 'backends')) return;
    needed.add(id);
    for (const reference of referencesIn(config.table(table).get(key))) add(reference);
  };

  const routes = [...config.table('routes')].filter(([, { source }]) => isFrom(source, ref));
  for (const [key] of routes) add(['routes', key]);
  for (const [key, { source }] of config.table('listeners'))
    if (isFrom(source, ref)) add(['listeners', key]);
  const listeners = streamRoute
    ? listenersOfStreams(config, ref, streamRoute)
    : listenersOfRoutes(
        config,
        routes.map(([, route]) => route),
      );
  for (const key of listeners) add(['listeners', key]);
  for (const entry of entriesOfPolicy(config, ref)) add(entry);
  if (ref.kind === 'Gateway' || ref.kind === 'IngressClass') add(['settings', SETTINGS_KEY]);
  return needed;
}
