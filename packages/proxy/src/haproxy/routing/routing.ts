import type {
  Backend,
  Change,
  Listener,
  Policies,
  RefusedEntry,
  Route,
  SettingsEntry,
  Source,
} from '@holdfast/config';
import { put } from '../wanted/collections.ts';
import { Chains } from './chains.ts';
import {
  byTurn,
  compileRoute,
  identity,
  nativeTest,
  routeId,
  type CompiledRoute,
  type Link,
} from './compile.ts';
import { Contents, type Content } from './contents.ts';
import { Endpoints, type SteeredServers } from './endpoints.ts';
import { backendId, namespaceId } from './ids.ts';
import { METHOD_NAME } from './link-format.ts';
import { MATCHED_NAMES, mostUsed, type ListedNames, type NameUse } from './listed-names.ts';
import { Listeners } from './listeners.ts';
import { Maps, type MapEdit, type MapName } from './maps.ts';
import { PolicySets } from './policy-sets.ts';
import type { PoolTerms } from './pool-terms.ts';
import { RegexChecks, type Probe } from './regex-checks.ts';
import { Shortcuts } from './shortcuts.ts';
import { Sources, withPath } from './sources.ts';
import { trustedProxyTable } from './trusted-proxies.ts';
import { Tunings } from './tunings.ts';

const NO_ROUTE: CompiledRoute = { links: [], contents: [], regexes: [] };
const REFUSED_REGEX = 'matches or policies: PCRE2 refuses a regular expression';

/** The backends that a route needs in another pool than the plain one. */
export interface PoolUse {
  readonly terms: PoolTerms;
  readonly backends: readonly string[];
}

/** Those of a route's links that the other lacks. */
function missingFrom(other: CompiledRoute, { links }: CompiledRoute): readonly Link[] {
  if (links.length === 0 || other.links.length === 0) return links;
  const kept = new Set(other.links.map(identity));
  return links.filter((link) => !kept.has(identity(link)));
}

function poolUse({ action }: Route, terms: PoolTerms | undefined): PoolUse | undefined {
  if (!terms || action.type !== 'forward') return undefined;
  return { terms, backends: action.shares.flatMap(({ backend }) => backend ?? []) };
}

/** Turns changes of a config into edits of HAProxy's maps. It does no I/O. */
export class Routing {
  readonly #maps = new Maps();
  readonly #routeSources = new Sources(this.#maps, withPath);
  readonly #backendSources = new Sources<Backend>(this.#maps);
  /** So that `closedRules`, which every scrape calls, need not compute any id. */
  readonly #backendKeys = new Set<string>();
  readonly #contents = new Contents(this.#maps);
  readonly #endpoints = new Endpoints(this.#maps, this.#contents);
  readonly #tunings = new Tunings(this.#maps, this.#contents);
  readonly #policySets = new PolicySets(this.#maps, this.#contents);
  readonly #chains = new Chains(this.#maps);
  readonly #shortcuts = new Shortcuts(this.#maps, this.#contents, this.#chains);
  readonly #listeners = new Listeners(this.#maps);
  readonly #regexChecks = new RegexChecks();
  readonly #routes = new Map<string, Route>();
  readonly #compiled = new Map<string, CompiledRoute>();
  readonly #refusals = new Map<string, string>();
  #trustedProxies: Content[] = [];
  #poolUses = new Map<string, PoolUse | undefined>();

  /** Run in order, the edits give every request its old answer or its new one at every step. */
  apply(changes: readonly Change[]): MapEdit[] {
    const routes = new Set<string>();
    const policies = new Map<string, Policies | null>();
    const listeners = new Map<string, Listener | null>();
    for (const [table, key, value] of changes) {
      if (table === 'routes') {
        put(this.#routes, key, value);
        routes.add(key);
      } else if (table === 'policies') policies.set(key, value);
      else if (table === 'listeners') listeners.set(key, value);
      else if (table === 'backends')
        this.#setBackend(key, value?.protocol === 'udp' ? null : value);
      else if (table === 'settings') this.#setSettings(value ?? {});
    }
    for (const key of this.#policySets.edit(policies)) routes.add(key);
    const onInterimPolicies = this.#relink(routes, listeners);
    this.#policySets.publish();
    this.#relink(onInterimPolicies, new Map());
    this.#policySets.cleanUp();
    return this.#maps.takeEdits();
  }

  /** By route, what has been compiled since the last call. */
  takePoolUses(): ReadonlyMap<string, PoolUse | undefined> {
    const uses = this.#poolUses;
    this.#poolUses = new Map();
    return uses;
  }

  /** Names the servers of a backend in a sticky pool, and returns the edits. */
  setServers(backend: string, servers: SteeredServers | undefined): MapEdit[] {
    this.#endpoints.set(backend, servers);
    return this.#maps.takeEdits();
  }

  /** The whole content of a map, once every edit so far has been made. */
  entries(map: MapName): ReadonlyMap<string, string> {
    return this.#maps.entries(map);
  }

  /** The header names that a program made now should have rules for. This visits every route. */
  listedNames(): ListedNames {
    return mostUsed([...this.#policySets.nameUses(), ...this.#matchedNames()]);
  }

  /** Commands for a HAProxy that has every edit so far. Each is listed until it is answered. */
  probes(): Probe[] {
    return [...this.#regexChecks.probes(), ...this.#policySets.regexChecks.probes()];
  }

  /** The routes that answer 503 because they cannot be served as written. */
  *refused(): Iterable<RefusedEntry> {
    const reasons = new Map([
      ...[...this.#regexChecks.refused].map((key) => [key, undefined] as const),
      ...this.#policySets.closedRoutes(),
      ...this.#refusals,
    ]);
    for (const [key, reason = REFUSED_REGEX] of reasons) yield { table: 'routes', key, reason };
  }

  /** The object of the route with this id, also for a while after the route has gone. */
  sourceOf(id: string): Source | undefined {
    return this.#routeSources.get(id);
  }

  /** The object of each route. */
  *sources(): Iterable<Source> {
    for (const { source } of this.#routes.values()) yield source;
  }

  /** The object of each rule that has an entry which answers with an error in place of a backend. */
  closedRules(): Iterable<Source> {
    const refused = new Set([...this.refused()].map(({ key }) => key));
    const byRank = new Map<string, Source>();
    for (const [key, { source, action, rank }] of this.#routes)
      if (refused.has(key) || this.#isBroken(action)) byRank.set(rank, source);
    return byRank.values();
  }

  #isBroken(action: Route['action']): boolean {
    if (action.type !== 'forward') return action.type === 'respond' && action.status >= 500;
    return action.shares.some(({ backend = '' }) => !this.#backendKeys.has(backend));
  }

  *#matchedNames(): Iterable<[NameUse, routes: number]> {
    for (const { matches } of this.#routes.values()) {
      for (const match of matches) {
        const name = nativeTest(match)?.name;
        if (name && name !== METHOD_NAME) yield [{ list: MATCHED_NAMES, name }, 1];
      }
    }
  }

  #setBackend(key: string, backend: Backend | null): void {
    if (backend) this.#backendKeys.add(key);
    else this.#backendKeys.delete(key);
    this.#backendSources.set(backendId(key), backend);
    const protocol =
      backend?.protocol === 'http2' ? `http2${backend.tls ? '-tls' : ''}` : undefined;
    this.#maps.write('protocols', backendId(key), protocol);
    const namespace = backend ? namespaceId(backend.source.namespace) : undefined;
    this.#maps.write('namespaces', backendId(key), namespace);
    this.#tunings.set(key, backend?.tuning);
  }

  #setSettings({ accessLog = false, tracing, trustedProxies = [] }: SettingsEntry): void {
    const isLogging = accessLog || tracing !== undefined;
    this.#routeSources.logging = isLogging;
    this.#backendSources.logging = isLogging;
    const previous = this.#trustedProxies;
    this.#trustedProxies = [trustedProxyTable(trustedProxies)];
    this.#contents.hold(this.#trustedProxies);
    this.#contents.release(previous);
  }

  /**
   * New links go in from the first tried to the last, so one that wins has no better one still to
   * come. Old links go out from the last to the first, so one that wins has won all along. Returns
   * the routes that now refer to interim policies.
   */
  #relink(routes: Iterable<string>, listeners: ReadonlyMap<string, Listener | null>): string[] {
    const replaced = [...routes].map((key) => this.#replace(key));
    const [added, removed]: [Link[], Link[]] = [[], []];
    const versions: (readonly Link[])[] = [];
    for (const { previous, next } of replaced) {
      for (const link of missingFrom(previous, next)) added.push(link);
      for (const link of missingFrom(next, previous)) removed.push(link);
      versions.push(previous.links, next.links);
    }
    const sites = new Set<string>();
    for (const links of [added, removed])
      for (const { site } of links.sort(byTurn)) sites.add(site);

    for (const site of sites) this.#shortcuts.suspend(site);
    this.#chains.insertAll(added);
    this.#listeners.apply(listeners);
    this.#policySets.publishUndisturbed();
    this.#chains.advanceVersion(versions, added.length > 0 && removed.length > 0);
    this.#chains.removeAll(removed.reverse());
    for (const site of sites) this.#shortcuts.renew(site);
    for (const { previous } of replaced) this.#contents.release(previous.contents);
    return replaced.flatMap(({ key, interim }) => (interim ? key : []));
  }

  #replace(key: string): {
    key: string;
    interim: boolean;
    previous: CompiledRoute;
    next: CompiledRoute;
  } {
    const route = this.#routes.get(key);
    const policies = this.#policySets.assign(key, route ?? null);
    const previous = this.#compiled.get(key) ?? NO_ROUTE;
    const next = route ? compileRoute(key, route, policies) : NO_ROUTE;
    put(this.#compiled, key, route && next);
    put(this.#refusals, key, next.refusal);
    this.#poolUses.set(key, route && !next.refusal ? poolUse(route, policies?.terms) : undefined);
    this.#regexChecks.expect(key, next.regexes);
    this.#routeSources.set(routeId(key), route);
    this.#contents.hold(next.contents);
    return { key, interim: policies?.interim ?? false, previous, next };
  }
}
