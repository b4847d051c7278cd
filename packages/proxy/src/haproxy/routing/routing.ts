import type { Backend, Change, Listener, RefusedEntry, Route } from '@holdfast/config';
import { Sources } from './access-log.ts';
import { Chains } from './chains.ts';
import {
  byTurn,
  compileRoute,
  identity,
  routeId,
  type CompiledRoute,
  type Link,
} from './compile.ts';
import { Documents } from './documents.ts';
import { Endpoints } from './endpoints.ts';
import { backendId } from './ids.ts';
import { Listeners } from './listeners.ts';
import { Maps, type MapEdit, type MapName } from './maps.ts';
import { RegexChecks, type Probe } from './regex-checks.ts';

const NO_ROUTE: CompiledRoute = { links: [], documents: [], regexes: [] };

/** Those of a route's links that the other lacks, each once. */
function missingFrom(other: CompiledRoute, { links }: CompiledRoute): readonly Link[] {
  if (links.length === 0 || (links.length === 1 && other.links.length === 0)) return links;
  const seen = new Set(other.links.map(identity));
  return links.filter((link) => {
    const name = identity(link);
    return !seen.has(name) && seen.add(name);
  });
}

/** Turns changes of a config into edits of HAProxy's maps. It does no I/O. */
export class Routing {
  readonly #maps = new Maps();
  readonly #routeSources = new Sources(this.#maps, routeId);
  readonly #backendSources = new Sources(this.#maps, backendId);
  readonly #documents = new Documents(this.#maps);
  readonly #endpoints = new Endpoints(this.#maps, this.#documents);
  readonly #chains = new Chains(this.#maps);
  readonly #listeners = new Listeners(this.#maps);
  readonly #regexChecks = new RegexChecks();
  readonly #routes = new Map<string, CompiledRoute>();
  readonly #refusals = new Map<string, string>();

  /**
   * Run in order, the edits give every request its old answer or its new one at every step. New
   * links go in from the first tried to the last, so one that wins has no better one still to come.
   * Old links go out from the last to the first, so one that wins has won all along.
   */
  apply(changes: readonly Change[]): MapEdit[] {
    const routes = new Map<string, Route | null>();
    const listeners = new Map<string, Listener | null>();
    for (const [table, key, value] of changes) {
      if (table === 'routes') routes.set(key, value);
      else if (table === 'listeners') listeners.set(key, value);
      else if (table === 'backends') this.#setBackend(key, value);
      else if (table === 'settings') this.#setLogging(value?.accessLog ?? false);
    }
    const replaced = [...routes].map(([key, route]) => this.#replace(key, route));
    const added = replaced.flatMap((route) => route.added).sort(byTurn);
    const removed = replaced.flatMap((route) => route.removed).sort(byTurn);

    for (const link of added) this.#chains.insert(link);
    this.#listeners.apply(listeners);
    this.#chains.advanceVersion([...added, ...removed]);
    for (const link of removed.reverse()) this.#chains.remove(link);
    for (const held of replaced.flatMap(({ previous }) => previous.documents))
      this.#documents.release(held);
    return this.#maps.takeEdits();
  }

  /** Names the servers of a backend in a sticky pool. The next `apply` returns the edits. */
  setServers(backend: string, servers: readonly string[] | undefined): void {
    this.#endpoints.set(backend, servers);
  }

  /** The whole content of a map, once every edit so far has been made. */
  entries(map: MapName): ReadonlyMap<string, string> {
    return this.#maps.entries(map);
  }

  /** Questions for a HAProxy that has every edit so far. Each is listed until it is answered. */
  probes(): Probe[] {
    return this.#regexChecks.probes();
  }

  /** The routes that answer 503 because they cannot be served as written. */
  *refused(): Iterable<RefusedEntry> {
    for (const [key, reason] of this.#refusals) yield { table: 'routes', key, reason };
    yield* this.#regexChecks.refused();
  }

  #setBackend(key: string, backend: Backend | null): void {
    this.#backendSources.set(key, backend?.source);
    const protocol = backend?.protocol === 'http2' ? backend.protocol : undefined;
    this.#maps.write('protocols', backendId(key), protocol);
  }

  #setLogging(logging: boolean): void {
    this.#routeSources.logging = logging;
    this.#backendSources.logging = logging;
  }

  #replace(
    key: string,
    route: Route | null,
  ): { previous: CompiledRoute; added: readonly Link[]; removed: readonly Link[] } {
    const previous = this.#routes.get(key) ?? NO_ROUTE;
    const next = route ? compileRoute(key, route) : NO_ROUTE;
    if (route) this.#routes.set(key, next);
    else this.#routes.delete(key);
    if (next.refusal) this.#refusals.set(key, next.refusal);
    else this.#refusals.delete(key);
    this.#regexChecks.expect(key, next.regexes);
    this.#routeSources.set(key, route?.source);
    for (const held of next.documents) this.#documents.hold(held);
    return { previous, added: missingFrom(previous, next), removed: missingFrom(next, previous) };
  }
}
