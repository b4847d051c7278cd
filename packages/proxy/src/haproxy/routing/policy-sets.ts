// A set is one list of policy entries, shared by all the routes that have that list. Links name the
// set, and the `policies` map gives its record. The set's id comes from the entries' keys, so editing
// an entry changes one record for each set that has it, and no link.
import {
  canonicalJson,
  countLimits,
  MAX_ROUTE_LIMITS,
  policyRefusal,
  type Policies,
  type Route,
} from '@holdfast/config';
import { rememberingLast } from '../names.ts';
import { CLOSED, compilePolicies, type CompiledPolicies } from '../policies/compile.ts';
import { onceEach, put, Uses } from '../wanted/collections.ts';
import type { PolicyReference } from './compile.ts';
import type { Contents } from './contents.ts';
import { idOf } from './ids.ts';
import type { NameUse } from './listed-names.ts';
import type { Maps } from './maps.ts';
import { poolTerms, type PoolTerms } from './pool-terms.ts';
import { RegexChecks } from './regex-checks.ts';

/** Takes the keys as JSON. The paths of an Ingress come one after another, mostly with the same. */
const usesId = rememberingLast((keys) => idOf('uses', ...(JSON.parse(keys) as string[])));

interface Version {
  readonly compiled: CompiledPolicies;
  readonly terms: PoolTerms | undefined;
  /** Why the set's routes are closed. */
  readonly refusal?: string;
}

interface PolicySet {
  readonly id: string;
  readonly source: Pick<Route, 'uses' | 'policies'>;
  readonly routes: Set<string>;
  version: Version;
}

export class PolicySets {
  readonly regexChecks = new RegexChecks();
  readonly #maps: Maps;
  readonly #contents: Contents;
  readonly #entries = new Map<string, Policies>();
  readonly #sets = new Map<string, PolicySet>();
  readonly #setOfRoute = new Map<string, PolicySet>();
  readonly #entriesOfSets = new Uses();
  /** The sets whose entries have been edited, each with the version that its record still has. */
  readonly #edited = new Map<PolicySet, Version>();
  /** Records and contents that links may still refer to, until `cleanUp`. */
  readonly #interimIds = new Set<string>();
  readonly #left = new Set<PolicySet>();

  constructor(maps: Maps, contents: Contents) {
    this.#maps = maps;
    this.#contents = contents;
  }

  /** Compiles what the edits touch, and shows none of it yet. Returns the routes that change pool. */
  edit(entries: ReadonlyMap<string, Policies | null>): string[] {
    const ids = new Set<string>();
    for (const [key, entry] of entries) {
      put(this.#entries, key, entry);
      for (const id of this.#entriesOfSets.usersOf(key)) ids.add(id);
    }
    return [...ids].flatMap((id) => {
      const set = this.#sets.get(id);
      if (!set) return [];
      const previous = set.version;
      this.#edited.set(set, previous);
      set.version = this.#compile(id, set.source);
      const samePool = canonicalJson([previous.terms]) === canonicalJson([set.version.terms]);
      return samePool ? [] : [...set.routes];
    });
  }

  /**
   * Puts a route in its set. If that is being edited, the reference is to an interim copy of its new
   * record, so that the route never has its new backends with its old policies, or the reverse.
   * Such a route is to be assigned again after `publish`.
   */
  assign(key: string, route: Route | null): (PolicyReference & { interim: boolean }) | undefined {
    const previous = this.#setOfRoute.get(key);
    previous?.routes.delete(key);
    if (previous) this.#left.add(previous);
    const set = route ? this.#setFor(route) : undefined;
    put(this.#setOfRoute, key, set);
    if (!set) return undefined;
    set.routes.add(key);
    const { terms, compiled } = set.version;
    if (!this.#edited.has(set)) return { id: set.id, terms, interim: false };
    const id = idOf('interim', set.id);
    this.#interimIds.add(id);
    this.#maps.write('policies', id, compiled.record);
    return { id, terms, interim: true };
  }

  /** Gives the edited sets their new records. */
  publish(sets = [...this.#edited.keys()]): void {
    for (const { id, version } of sets) this.#maps.write('policies', id, version.compiled.record);
    for (const set of sets) {
      this.#contents.release(this.#edited.get(set)?.compiled.contents ?? []);
      this.#edited.delete(set);
    }
  }

  /** For those of which no route is changing. They may take the requests of a link that is about to go. */
  publishUndisturbed(): void {
    this.publish([...this.#edited.keys()].filter((set) => !this.#left.has(set)));
  }

  /** Removes what no link refers to any more. */
  cleanUp(): void {
    for (const id of this.#interimIds) this.#maps.write('policies', id, undefined);
    this.#interimIds.clear();
    const unused = [...this.#left].filter(({ routes }) => routes.size === 0);
    for (const { id } of unused) {
      this.#sets.delete(id);
      this.#entriesOfSets.record(id, []);
      this.regexChecks.expect(id, []);
      this.#maps.write('policies', id, undefined);
    }
    for (const { version } of unused) this.#contents.release(version.compiled.contents);
    this.#left.clear();
  }

  /** The routes that their policies close. Those with a refused regex have no reason here. */
  *closedRoutes(): Iterable<[key: string, reason: string | undefined]> {
    for (const { id, routes, version } of this.#sets.values()) {
      if (!version.refusal && !this.regexChecks.refused.has(id)) continue;
      for (const key of routes) yield [key, version.refusal ?? version.compiled.refusal];
    }
  }

  *nameUses(): Iterable<[NameUse, routes: number]> {
    for (const { routes, version } of this.#sets.values())
      for (const use of version.compiled.names) yield [use, routes.size];
  }

  #setFor({ uses = [], policies = {} }: Route): PolicySet | undefined {
    const hasInline = Object.values<unknown>(policies).some((policy) => policy !== undefined);
    if (uses.length === 0 && !hasInline) return undefined;
    const id = hasInline ? idOf('policies', uses, policies) : usesId(JSON.stringify(uses));
    let set = this.#sets.get(id);
    if (!set) {
      const source = { uses, policies };
      set = { id, source, routes: new Set(), version: this.#compile(id, source) };
      this.#sets.set(id, set);
      this.#entriesOfSets.record(id, uses);
      this.#maps.write('policies', id, set.version.compiled.record);
    }
    return set;
  }

  #compile(id: string, { uses = [], policies = {} }: PolicySet['source']): Version {
    const entries = [...uses.map((key) => this.#entries.get(key)), policies];
    const refusal = refusalOf(entries);
    const known = entries.filter((entry) => !!entry);
    const version: Version = refusal
      ? { compiled: CLOSED, terms: undefined, refusal }
      : { compiled: compilePolicies(known), terms: poolTerms(...known) };
    this.#contents.hold(version.compiled.contents);
    this.regexChecks.expect(id, version.compiled.regexes);
    return version;
  }
}

const entryRefusal = onceEach<Policies, string | undefined>(policyRefusal);

function refusalOf(entries: readonly (Policies | undefined)[]): string | undefined {
  const missing = entries.indexOf(undefined);
  if (missing >= 0) return `uses.${missing}: that policy is missing, or was refused`;
  if (entries.reduce((sum, entry) => sum + countLimits(entry ?? {}), 0) > MAX_ROUTE_LIMITS)
    return `uses: a route can have at most ${MAX_ROUTE_LIMITS} limits`;
  return entries.reduce<string | undefined>(
    (found, each) => found ?? (each && entryRefusal(each)),
    undefined,
  );
}
