// Folds shared entries into the entries that use them. With every shared table folded,
//
//   ['secrets', 's', { users }]
//   ['policies', 'p', { access: { basicAuth: { realm, secret: 's' } } }]
//   ['routes', 'r', { uses: ['p'], … }]
//
// comes out as ['routes', 'r', { policies: { access: { basicAuth: { realm, users } } }, … }], and a
// later change to `s` or `p` comes out as a change to `r`.
import type { SecretEntry } from './access.ts';
import type { RefusedEntry } from './admin-protocol.ts';
import { CopyBudget } from './copy-budget.ts';
import { mergePolicies, type Outcome } from './merge-policies.ts';
import type { Policies } from './policies.ts';
import { entryId, type Change } from './proxy-config.ts';
import { closedHosts, closedRoute } from './read-entry.ts';
import { References } from './references.ts';
import type { HostList, Route } from './route.ts';

export const SHARED_TABLES = ['policies', 'hostLists', 'secrets'] as const;
export type SharedTable = (typeof SHARED_TABLES)[number];

export interface InlinerOptions {
  /** The tables that must not come out. By default, all the shared ones. */
  readonly fold?: readonly SharedTable[];
  /** For output that will be written out in full. Routes are closed to stay within it. */
  readonly maxCopiedBytes?: number;
}

const HOST_LIST_PREFIX = 'hostLists/';

function store<T>(map: Map<string, T>, key: string, value: T | null): void {
  if (value === null) map.delete(key);
  else map.set(key, value);
}

/**
 * Changes in, changes out, at a cost in proportion to what comes out. What it folds in is the shared
 * entry's own object, never a copy. An entry that names no folded one passes through untouched.
 */
export class Inliner {
  readonly #fold: ReadonlySet<string>;
  readonly #budget: CopyBudget | undefined;
  readonly #secrets = new Map<string, SecretEntry>();
  readonly #hostLists = new Map<string, HostList>();
  /** As they came in, and with their secrets folded in. */
  readonly #policies = new Map<string, { sent: Policies; folded: Outcome<Policies> }>();
  /** Only those that name a folded entry. */
  readonly #routes = new Map<string, Route>();
  /** From a policy's key, and from a route's, to the `table/key` of each entry folded into it. */
  readonly #inPolicies = new References();
  readonly #inRoutes = new References();
  readonly #refused = new Map<string, RefusedEntry>();

  constructor({ fold = SHARED_TABLES, maxCopiedBytes }: InlinerOptions = {}) {
    this.#fold = new Set(fold);
    this.#budget = maxCopiedBytes === undefined ? undefined : new CopyBudget(maxCopiedBytes);
  }

  /** The routes that it has closed, and the policies that it has withheld. */
  refused(): Iterable<RefusedEntry> {
    return this.#refused.values();
  }

  /** Names each route and policy at most once. Applying the same changes again repeats the output. */
  apply(changes: Iterable<Change>): Change[] {
    const out: Change[] = [];
    const changed = new Set<string>();
    const policies = new Map<string, Policies | null>();
    const routes = new Map<string, Route | null>();
    for (const change of changes) {
      const [table, key, entry] = change;
      if (table === 'routes') routes.set(key, entry);
      else if (table === 'policies') policies.set(key, entry);
      else if (!this.#fold.has(table)) out.push(change);
      else if (table === 'secrets') store(this.#secrets, key, entry);
      else if (table === 'hostLists') store(this.#hostLists, key, entry);
      if (!this.#fold.has(table)) continue;
      changed.add(entryId(change));
      this.#budget?.setEntry(entryId(change), entry);
    }

    for (const id of changed) {
      for (const key of this.#inPolicies.usersOf(id))
        if (!policies.has(key)) policies.set(key, this.#policies.get(key)?.sent ?? null);
    }
    for (const [key, entry] of policies) {
      const folded = this.#setPolicy(key, entry);
      if (!this.#fold.has('policies')) out.push(this.#policyChange(key, folded));
    }

    this.#addUsers(routes, changed);
    // From here on, `changed` also has the entries that gain or lose a copy.
    for (const [key, route] of routes) this.#setRoute(key, route, changed);
    for (const id of changed) this.#budget?.setCopies(id, this.#inRoutes.usersOf(id).size);
    const reconsidered = this.#budget?.settle() ?? [];
    this.#addUsers(routes, reconsidered);

    const merged = new Map<string, Outcome<Policies>>();
    for (const [key, route] of routes) out.push(this.#routeChange(key, route, merged));
    for (const id of new Set([...changed, ...reconsidered]))
      if (this.#budget?.refusal(id) ?? reconsidered.includes(id)) out.push(...this.#standIn(id));
    return out;
  }

  #addUsers(routes: Map<string, Route | null>, ids: Iterable<string>): void {
    for (const id of ids) {
      for (const key of this.#inRoutes.usersOf(id))
        if (!routes.has(key)) routes.set(key, this.#routes.get(key) ?? null);
    }
  }

  #secretsIn(policies: Policies | null | undefined): string[] {
    const key = policies?.access?.basicAuth?.secret;
    return key !== undefined && this.#fold.has('secrets') ? [`secrets/${key}`] : [];
  }

  #withSecrets(policies: Policies): Outcome<Policies> {
    const { access } = policies;
    if (access?.basicAuth?.secret === undefined || !this.#fold.has('secrets'))
      return { value: policies };
    const { secret, ...rest } = access.basicAuth;
    const users = this.#secrets.get(secret)?.users;
    if (!users) return { refusal: `access.basicAuth.secret: ${secret} is missing or unreadable` };
    return { value: { ...policies, access: { ...access, basicAuth: { ...rest, users } } } };
  }

  #setPolicy(key: string, sent: Policies | null): Outcome<Policies> | null {
    const folded = sent && this.#withSecrets(sent);
    store(this.#policies, key, folded && { sent, folded });
    this.#inPolicies.set(key, this.#secretsIn(sent));
    return folded;
  }

  /** A policy whose secret is missing is withheld, and whoever reads `uses` then closes its routes. */
  #policyChange(key: string, folded: Outcome<Policies> | null): Change {
    this.#report('policies', key, folded?.refusal);
    return ['policies', key, folded && folded.refusal === undefined ? folded.value : null];
  }

  #setRoute(key: string, route: Route | null, touched: Set<string>): void {
    const ids = this.#secretsIn(route?.policies);
    if (route?.hostList !== undefined && this.#fold.has('hostLists'))
      ids.push(HOST_LIST_PREFIX + route.hostList);
    if (route?.uses && this.#fold.has('policies')) {
      for (const used of route.uses)
        ids.push(`policies/${used}`, ...this.#inPolicies.targetsOf(used));
    }
    if (this.#budget) for (const id of [...this.#inRoutes.targetsOf(key), ...ids]) touched.add(id);
    this.#inRoutes.set(key, ids);
    store(this.#routes, key, ids.length > 0 ? route : null);
  }

  /** `merged` lets the routes that use the same policies share one object. */
  #routeChange(key: string, sent: Route | null, merged: Map<string, Outcome<Policies>>): Change {
    const ids = this.#inRoutes.targetsOf(key);
    if (!sent || (ids.length === 0 && sent.uses?.length !== 0)) {
      this.#report('routes', key, undefined);
      return ['routes', key, sent];
    }
    const { uses, hostList, policies: own, ...rest } = sent;
    const route: Route = rest;
    let refusal = ids.map((id) => this.#budget?.refusal(id)).find(Boolean);

    if (hostList !== undefined && this.#fold.has('hostLists')) {
      const list = this.#hostLists.get(hostList);
      if (!list || list.unreadable) refusal ??= `hostList: ${hostList} is missing or unreadable`;
      if (list && !this.#budget?.refusal(HOST_LIST_PREFIX + hostList))
        route.hosts = rest.hosts.length === 0 ? list.hosts : [...rest.hosts, ...list.hosts];
    } else if (hostList !== undefined) route.hostList = hostList;

    let policies = own && this.#withSecrets(own);
    if (uses && !this.#fold.has('policies')) route.uses = uses;
    else if (uses?.length && policies) policies = this.#merge(uses, policies);
    else if (uses?.length) {
      const usesId = JSON.stringify(uses);
      policies = merged.get(usesId) ?? this.#merge(uses);
      merged.set(usesId, policies);
    }
    if (policies?.refusal !== undefined) refusal ??= policies.refusal;
    else if (policies) route.policies = policies.value;

    this.#report('routes', key, refusal);
    return ['routes', key, refusal === undefined ? route : closedRoute(route)];
  }

  #merge(uses: readonly string[], ...own: Outcome<Policies>[]): Outcome<Policies> {
    const missing = (key: string): Outcome<Policies> => ({
      refusal: `uses: the policy ${key} is missing or unreadable`,
    });
    const list: Policies[] = [];
    for (const one of [
      ...uses.map((key) => this.#policies.get(key)?.folded ?? missing(key)),
      ...own,
    ]) {
      if (one.refusal !== undefined) return one;
      list.push(one.value);
    }
    return mergePolicies(list);
  }

  /**
   * Even a closed route needs its hosts, or its requests would go to a broader route. When there is
   * no room to copy a list, one route closes every path of those hosts in place of all its users.
   */
  #standIn(id: string): Change[] {
    if (!id.startsWith(HOST_LIST_PREFIX)) return [];
    const key = id.slice(HOST_LIST_PREFIX.length);
    return [closedHosts(key, this.#budget?.refusal(id) ? this.#hostLists.get(key) : null)];
  }

  #report(table: 'routes' | 'policies', key: string, reason: string | undefined): void {
    if (reason === undefined && this.#refused.size === 0) return;
    store(this.#refused, `${table}/${key}`, reason === undefined ? null : { table, key, reason });
  }
}
