// Every rule that the fleets serve, as rows for a table.
import {
  listenerKey,
  literalStart,
  patternsMatching,
  type Backend,
  type HostList,
  type Listener,
  type Match,
  type ProxyConfig,
  type Route,
  type Share,
  type Source,
} from '@holdfast/config';
import type { FleetId } from '@holdfast/parser';
import { describeConditions, describeHost } from '../explain/matches.ts';
import { MergedPolicies } from '../policies/merged.ts';
import { backendPolicyParts, type PolicyPart } from '../policies/words.ts';
import { fleetsOf, type Survey } from '../survey/survey.ts';
import { backendsOf, percentOf, weighted } from './backends.ts';
import { Canaries } from './canaries.ts';
import { located, ruleOf, type RuleRef } from './rule.ts';

export interface RowMatch extends Pick<Match, 'method' | 'headers' | 'query'> {
  readonly pathType: Route['matches'][number]['path']['type'];
  /** Empty for a default backend. */
  readonly path: string;
  /** For a regex, the plain text that it begins with. */
  readonly start?: string;
  /** The path, method, headers and query in words. */
  readonly words: string;
}

export interface RowBackend {
  readonly weight: number;
  readonly percent: number;
  /** A key of the table's `backends`. Left out, like `service`, for a reference that is not valid. */
  readonly id?: string;
  /** Its `section` is the port. */
  readonly service?: Source;
  readonly readyEndpoints: number;
}

/** For a TCP, TLS or UDP stream, the `object` is the listener's, and there are no `matches`. */
export interface RouteRow extends RuleRef {
  /** Unique in the table, and the same for as long as the rule keeps its place in its object. */
  readonly id: string;
  readonly fleet: FleetId;
  /** As written, or `any host`. */
  readonly hosts: readonly string[];
  readonly matches: readonly RowMatch[];
  readonly listeners: readonly Pick<Listener, 'source' | 'protocol' | 'port' | 'hostname'>[];
  readonly action: Route['action']['type'] | 'stream';
  /** Of a redirect, or of the proxy's own answer. */
  readonly status?: number;
  /** Every request gets an error, because of a problem. A lack of endpoints does not close a rule. */
  readonly closed: boolean;
  /** The most general first. */
  readonly policies: readonly PolicyPart[];
  readonly backends: readonly RowBackend[];
  /** The canary Ingress that shares this rule's host and path. Its requests are counted as `object`'s. */
  readonly canary?: RuleRef['object'];
}

export interface TableBackend extends Pick<Backend, 'protocol' | 'endpoints'> {
  readonly service: Source;
  /** False for manifests with no EndpointSlice of the Service. That it has no endpoints then means nothing. */
  readonly endpointsKnown: boolean;
  readonly tls: boolean;
  /** What BackendPolicies do. */
  readonly policies: readonly PolicyPart[];
}

export interface RouteTable {
  /** By fleet, then by object, then in the order of the object's rules. */
  readonly rows: readonly RouteRow[];
  /** Apart from the rows, since thousands of them may share a Service with thousands of endpoints. */
  readonly backends: Readonly<Record<string, TableBackend>>;
}

const byId = new Intl.Collator('en', { numeric: true });

/** An IngressClass's own entries, and those for a login's callback, are rules of nobody's. */
function isWritten({ source: { kind }, action }: Route): boolean {
  if (kind === 'IngressClass') return false;
  return kind === 'Ingress' || action.type !== 'respond' || action.status !== 404;
}

interface WrittenRule {
  /** Those of its first entry. */
  readonly key: string;
  readonly route: Route;
  readonly hosts: HostList['hosts'];
}

/** Joins the entries of a rule with many hosts, unless their listeners give them different policies. */
function writtenRules(config: ProxyConfig): WrittenRule[] {
  const entries = [...config.table('routes')]
    .filter(([, route]) => isWritten(route))
    .sort(([a], [b]) => a.length - b.length || Number(a > b) - Number(a < b));
  const rules = new Map<string, WrittenRule>();
  for (const [key, route] of entries) {
    const id = JSON.stringify({ ...route, hosts: undefined, hostList: undefined });
    const rule = rules.get(id) ?? { key, route, hosts: [] };
    const listed = config.table('hostLists').get(route.hostList ?? '')?.hosts ?? [];
    rule.hosts.push(...route.hosts, ...listed);
    rules.set(id, rule);
  }
  return [...rules.values()];
}

function entrance({ source, protocol, port, hostname }: Listener): RouteRow['listeners'][number] {
  return { source, protocol, port, hostname };
}

function rowMatch(match: Match): RowMatch {
  const { path, method, headers, query } = match;
  return {
    pathType: path.type,
    path: 'value' in path ? path.value : '',
    ...(path.type === 'regex' && {
      start: literalStart(path.value.replace(/^\^\(\?:/, '')) || '/',
    }),
    ...(method && { method }),
    ...(headers && { headers }),
    ...(query && { query }),
    words: describeConditions(match),
  };
}

class FleetRows {
  readonly #backends: ReadonlyMap<string, Backend>;
  readonly #policies: MergedPolicies;
  readonly #portsByTable = new Map<string, Set<number>>();

  constructor(
    private readonly survey: Survey,
    private readonly fleet: FleetId,
    private readonly config: ProxyConfig,
    private readonly canaries: Canaries,
  ) {
    this.#backends = backendsOf(config);
    this.#policies = new MergedPolicies(config, survey.objects.Ingress);
    for (const listener of config.table('listeners').values()) {
      if (!('table' in listener)) continue;
      const ports = this.#portsByTable.get(listener.table) ?? new Set();
      this.#portsByTable.set(listener.table, ports.add(listener.port));
    }
  }

  rows(): RouteRow[] {
    return [
      ...writtenRules(this.config).map((rule) => this.#ofRule(rule)),
      ...[...this.config.table('listeners')].flatMap(([key, listener]) =>
        'streams' in listener && listener.streams.length > 0 ? this.#ofStream(key, listener) : [],
      ),
    ].sort((a, b) => byId.compare(a.id, b.id));
  }

  backends(): [string, TableBackend][] {
    return [...this.#backends].map(([key, { source, protocol, endpoints, tls, tuning }]) => [
      this.#idOf(key),
      {
        service: source,
        protocol,
        endpoints,
        endpointsKnown: endpoints.length > 0 || this.survey.knowsEndpointsOf(source),
        tls: tls !== undefined,
        policies: backendPolicyParts({ tuning }),
      },
    ]);
  }

  #idOf(key: string): string {
    return `${this.fleet} ${key}`;
  }

  #ofRule({ key, route, hosts }: WrittenRule): RouteRow {
    const { action } = route;
    const backends = action.type === 'forward' ? this.#shares(weighted(action.shares)) : [];
    const canary = this.canaries.of(this.fleet, route);
    return {
      id: this.#idOf(key),
      fleet: this.fleet,
      ...ruleOf(this.survey, key, route),
      hosts: [...new Set(hosts.map(({ pattern }) => describeHost(pattern)))],
      matches: route.matches.map(rowMatch),
      listeners: [...new Set(hosts.flatMap((host) => this.#listenersOf(host)))].map(entrance),
      action: action.type,
      ...(action.type !== 'forward' && { status: action.status }),
      closed:
        action.type === 'forward' ? !backends.some(({ service }) => service) : action.status >= 500,
      policies: this.#policies.of(route),
      backends,
      ...(canary && { canary }),
    };
  }

  #ofStream(key: string, listener: Extract<Listener, { streams: unknown }>): RouteRow {
    const { kind, namespace, name } = listener.source;
    const backends = this.#shares(listener.streams);
    const field = kind === 'Ingress' ? 'spec.rules' : 'spec.listeners';
    return {
      id: this.#idOf(`${kind}/${namespace}/${name}/stream/${key}`),
      fleet: this.fleet,
      ...located(this.survey, { kind, namespace, name }, field),
      hosts: [describeHost(listener.hostname)],
      matches: [],
      listeners: [entrance(listener)],
      action: 'stream',
      closed: !backends.some(({ service }) => service),
      policies: [],
      backends,
    };
  }

  /** On each port, the most specific listener for the host that leads to the route's table. */
  #listenersOf({ table, pattern }: HostList['hosts'][number]): Listener[] {
    const listeners = this.config.table('listeners');
    const covering = patternsMatching(pattern);
    return [...(this.#portsByTable.get(table) ?? [])]
      .sort((a, b) => a - b)
      .flatMap(
        (port) =>
          covering
            .map((hostname) => listeners.get(listenerKey({ port, hostname })))
            .find((one) => one && 'table' in one && one.table === table) ?? [],
      );
  }

  #shares(shares: readonly Share[]): RowBackend[] {
    return shares.map((share) => {
      const { weight, backend: key = '' } = share;
      const backend = this.#backends.get(key);
      return {
        weight,
        percent: percentOf(share, shares),
        ...(backend && { id: this.#idOf(key), service: backend.source }),
        readyEndpoints: backend?.endpoints.length ?? 0,
      };
    });
  }
}

export function routeTable(survey: Survey): RouteTable {
  const canaries = new Canaries(survey);
  const fleets = fleetsOf(survey).map(
    (id) => new FleetRows(survey, id, survey.translator.fleet(id).config, canaries),
  );
  return {
    rows: fleets.flatMap((fleet) => fleet.rows()),
    backends: Object.fromEntries(fleets.flatMap((fleet) => fleet.backends())),
  };
}
