import { isDeepStrictEqual } from 'node:util';
import {
  DEFAULT_FACTS,
  type Backend,
  type EndpointList,
  type ProxyFacts,
  type RefusedEntry,
  type Source,
} from '@holdfast/config';
import { NO_RETRY_SUFFIX, STREAM_SUFFIX } from '../names.ts';
import {
  httpProfile,
  NO_RETRY_PROFILE,
  ownProfile,
  TCP_PROFILE,
  type Profile,
} from '../program/profile.ts';
import { endpointOfServer } from '../program/servers.ts';
import { backendId, pooledBackendId, type PoolUse, type SteeredServers } from '../routing/index.ts';
import { Groups, put, TrackedMap, Uses } from './collections.ts';
import { dependency, type Credentials } from './credentials.ts';
import type { Need } from './deferrals.ts';
import { EndpointLists } from './endpoint-lists.ts';
import type { Pem } from './pem.ts';
import { healthy, nearest } from './preferences.ts';
import { Ramps } from './ramps.ts';
import { OpenLookups, type Answer, type OpenLookup } from './open-lookups.ts';
import { joinServers, serversOf, type Servers } from './servers.ts';
import type { UdpTarget } from './udp-listeners.ts';
import { limitsRetries, VariantLimits, type PlacedVariant, type Variant } from './variants.ts';

const POOL_FIELDS = 'policies.connectTimeout, retry or affinity';
const NEAREST_POOL = 'the route is served with the nearest that its backend has, or with none';

/** A backend under one profile: what fills a slot. */
export interface Target {
  /** The backend's key in the config. */
  readonly key: string;
  readonly source: Source;
  readonly profile: Profile;
  readonly servers: Servers;
  /** For a variant, the ids whose slots may serve it while it has none, the best first. */
  readonly standIns?: readonly string[];
  /** The pool in which a variant takes a slot while it waits for its own, if no stand-in has one. */
  readonly interim?: Profile;
  /** Set on a variant that is past a limit, and never gets a slot. */
  readonly overLimit?: boolean;
  /** In place of the fleet's setting. */
  readonly ejection?: boolean | undefined;
  /** The backend's servers that are near this proxy, if it has others too. */
  readonly near?: Servers | undefined;
}

function dependenciesOf({ tls }: Backend): string[] {
  return [
    ...(tls?.verify.by === 'authority' ? [dependency.authority(tls.verify.authority)] : []),
    ...(tls?.clientCertificate ? [dependency.certificate(tls.clientCertificate)] : []),
  ];
}

/** Sorted, so that every proxy picks the same endpoint for a client. */
function udpTarget(all: Servers, near: Servers): UdpTarget {
  const names = [...all.byName.keys()].sort();
  return {
    endpoints: names.filter((name) => near.byName.has(name)).map(endpointOfServer),
    distant: names.filter((name) => !near.byName.has(name)).map(endpointOfServer),
    complete: all.complete,
  };
}

/** What serves a variant that has no slot in its own pool. It never retries more than the variant allows. */
function fallbacksOf(variant: PlacedVariant, plainId: string): Partial<Target> {
  const { nearest: alike, refusal } = variant;
  const overLimit = refusal !== undefined;
  if (!limitsRetries(variant)) return { standIns: [...alike, plainId], overLimit };
  if (overLimit) return { standIns: [...alike, plainId + NO_RETRY_SUFFIX], overLimit };
  return { standIns: alike, interim: NO_RETRY_PROFILE, overLimit };
}

/** Turns the config's backends, and the profiles that its routes use them with, into targets. */
export class Backends {
  /** By the id that a request or a stream is sent to. */
  readonly targets = new TrackedMap<Target>();
  /** By the backend's key. A `udp` backend is here, and never among `targets`. */
  readonly udpTargets = new TrackedMap<UdpTarget>();
  /** The servers of each target whose requests Lua steers. */
  readonly stickyServers = new TrackedMap<SteeredServers>();
  /** What each backend's servers need, for the few that need any. */
  readonly pems = new Map<string, readonly Pem[]>();
  readonly refusals = new Map<string, string>();
  /** By backend, for those with a PEM that the running worker cannot be given. */
  readonly needs = new Map<string, Need>();
  readonly lookups = new OpenLookups();
  readonly #unhealthy = new Set<string>();
  /** The backends whose near endpoints all fail. */
  readonly #usingDistant = new Set<string>();
  readonly #credentials: Credentials;
  readonly #entries = new Map<string, Backend>();
  readonly #lists: EndpointLists;
  readonly #dependencies = new Uses();
  readonly #ramps = new Ramps();
  readonly #stale = new Set<string>();
  readonly #variants = new Map<string, Omit<Variant, 'profile'>>();
  readonly #limits = new VariantLimits();
  /** By variant, the limit that it is past. */
  readonly #overLimit = new Map<string, string>();
  readonly #variantsOfBackend = new Groups();
  readonly #variantsOfRoutes = new Uses();
  #facts: ProxyFacts = DEFAULT_FACTS;

  constructor(credentials: Credentials) {
    this.#credentials = credentials;
    this.#lists = new EndpointLists(credentials, this.lookups);
  }

  set(key: string, backend: Backend | null): void {
    const before = this.#entries.get(key);
    const wayTo = (one?: Backend | null): unknown => [
      one?.protocol,
      one?.tls,
      one?.tuning,
      one?.proxyProtocol,
    ];
    if (!isDeepStrictEqual(wayTo(before), wayTo(backend))) this.#lists.backendChanged(key);
    put(this.#entries, key, backend);
    this.#dependencies.record(key, backend ? dependenciesOf(backend) : []);
    this.#stale.add(key);
  }

  setFacts(facts: ProxyFacts): void {
    const hasMoved = facts.node !== this.#facts.node || facts.zone !== this.#facts.zone;
    this.#facts = facts;
    for (const [key, { topology }] of hasMoved ? this.#entries : [])
      if (topology) this.#stale.add(key);
  }

  useDistant(key: string, uses: boolean): void {
    if (uses) this.#usingDistant.add(key);
    else this.#usingDistant.delete(key);
    this.#stale.add(key);
  }

  setList(key: string, list: EndpointList | null): void {
    for (const backend of this.#lists.set(key, list)) this.#stale.add(backend);
  }

  setRoute(routeKey: string, use: PoolUse | undefined): void {
    const ids: string[] = [];
    if (use) {
      const { terms, backends } = use;
      for (const key of backends) {
        const id = pooledBackendId(key, terms);
        ids.push(id);
        if (this.#variants.has(id)) continue;
        this.#variants.set(id, { id, key, terms });
        this.#variantsOfBackend.add(key, id);
        this.#stale.add(key);
      }
    }
    for (const id of this.#variantsOfRoutes.record(routeKey, ids)) {
      const variant = this.#variants.get(id);
      if (variant) this.#variantsOfBackend.delete(variant.key, id);
      // Another variant may get its slot, or have been served from it.
      if (variant) this.#stale.add(variant.key);
      this.#variants.delete(id);
      this.#overLimit.delete(id);
      this.#withdraw(id);
    }
  }

  dependencyChanged(name: string): void {
    for (const key of this.#dependencies.usersOf(name)) {
      this.#lists.backendChanged(key);
      this.#stale.add(key);
    }
  }

  setAnswer(lookup: OpenLookup, answer: Answer): void {
    lookup.answer = answer;
    for (const user of this.lookups.usersOf(lookup))
      this.#stale.add(this.#lists.answerChanged(user) ?? user);
  }

  /** For when a worker is about to start, which can be given any PEM. */
  retryNeeds(): void {
    for (const key of this.needs.keys()) this.#stale.add(key);
  }

  /** What it means for the config that a target has found no slot. */
  needOfSlot(
    id: string,
    { key, source, standIns }: Target,
    poolExists: boolean,
    isServed: boolean,
  ): Need {
    const cause = poolExists ? 'a pool has no spare backend' : 'a kind of pool is new';
    const keys = this.#variantsOfRoutes.usersOf(id);
    const own = isServed
      ? { field: 'tuning', meanwhile: 'it is balanced as before' }
      : { field: 'endpoints', meanwhile: 'it answers 503' };
    const waiting: Need['waiting'] = standIns
      ? { table: 'routes', keys, field: POOL_FIELDS, meanwhile: NEAREST_POOL }
      : { table: 'backends', keys: [key], ...own };
    return { source, cause, growsPool: poolExists, waiting };
  }

  *sources(): Iterable<Source> {
    for (const { source } of this.targets.current.values()) yield source;
  }

  /** The routes that ask for a variant which is past a limit. */
  *routesOverLimit(): Iterable<RefusedEntry> {
    for (const [id, limit] of this.#overLimit) {
      const reason = `${POOL_FIELDS}: ${limit} combinations of these, so ${NEAREST_POOL}; give more routes the same values`;
      for (const key of this.#variantsOfRoutes.usersOf(id)) yield { table: 'routes', key, reason };
    }
  }

  /** The backends that are served although all of their endpoints fail the health check. */
  *unhealthy(): Iterable<RefusedEntry> {
    const reason = 'every endpoint fails the health check, so all of them get traffic';
    for (const key of this.#unhealthy) yield { table: 'backends', key, reason, unhealthy: true };
  }

  /** Brings `targets` up to date. */
  settle(): void {
    // Deriving one backend can make another stale again, which this loop then visits too.
    for (const key of this.#stale) {
      this.#stale.delete(key);
      this.#derive(key);
    }
  }

  #derive(key: string): void {
    const backend = this.#entries.get(key);
    const asker = { backend: key, namespace: backend?.source.namespace ?? '' };
    const own = this.lookups.track(
      key,
      asker,
      (ask) => backend && serversOf(backend, this.#credentials, ask),
    );
    const lists = this.#lists.serversOf(asker, backend);
    const wanted = own && healthy(joinServers(own, lists));
    this.needs.delete(key);
    const servers = backend && wanted && this.#loadable(key, backend, wanted);
    put(this.pems, key, servers?.pems.length ? servers.pems : undefined);
    put(this.refusals, key, servers?.refusal);
    if (servers?.allFail) this.#unhealthy.add(key);
    else this.#unhealthy.delete(key);
    this.#ramps.update(key, servers, backend?.tuning?.slowStartMs);

    const near = backend && servers && nearest(servers, backend, this.#facts);
    const isUdp = backend?.protocol === 'udp';
    if (isUdp || this.udpTargets.current.has(key))
      this.udpTargets.put(key, isUdp && servers && near ? udpTarget(servers, near) : undefined);
    const isHashed = backend?.tuning?.balancing?.type === 'hash';
    const offer = (id: string, profile: Profile, sticky: boolean, more?: Partial<Target>): void => {
      const fits = !isUdp && (profile === TCP_PROFILE) === (backend?.protocol === 'tcp');
      // Every proxy must pick the same endpoint for a session or a key, wherever it runs.
      const offered = sticky || this.#usingDistant.has(key) ? servers : near;
      if (backend && offered && fits) {
        const { source, tuning } = backend;
        this.targets.put(id, {
          key,
          source,
          profile,
          servers: offered,
          ejection: tuning?.ejection,
          ...(near?.byName.size !== servers?.byName.size && { near }),
          ...more,
        });
      } else if (this.targets.current.has(id)) {
        this.targets.put(id, undefined);
      }
      this.#listServers(id, sticky && fits ? servers && this.#ramps.list(key, servers) : undefined);
    };
    const plainId = backendId(key);
    offer(plainId, ownProfile(backend?.tuning), isHashed);
    offer(plainId + STREAM_SUFFIX, TCP_PROFILE, false);
    const variants = this.#place(key, backend, wanted);
    // The variants past a limit that no other slot may serve share one that never retries.
    const noRetryId = plainId + NO_RETRY_SUFFIX;
    if (variants.some((one) => one.refusal && one.nearest.length === 0 && limitsRetries(one)))
      offer(noRetryId, NO_RETRY_PROFILE, isHashed, { standIns: [] });
    else if (this.targets.current.has(noRetryId)) this.#withdraw(noRetryId);
    for (const variant of variants) {
      const { id, profile, terms, refusal } = variant;
      offer(id, profile, terms.sticky || isHashed, fallbacksOf(variant, plainId));
      put(this.#overLimit, id, refusal);
    }
  }

  #withdraw(id: string): void {
    this.#listServers(id, undefined);
    this.targets.put(id, undefined);
  }

  #listServers(id: string, servers: SteeredServers | undefined): void {
    if (servers || this.stickyServers.current.has(id)) this.stickyServers.put(id, servers);
  }

  /** A backend is not reached at all until HAProxy has the PEMs with which it is to be checked. */
  #loadable(key: string, { source }: Backend, servers: Servers): Servers {
    const cause = servers.pems.map((pem) => this.#credentials.whyNotAtRunTime(pem)).find(Boolean);
    if (!cause) return servers;
    const meanwhile = 'it answers 503';
    const waiting = { table: 'backends', keys: [key], field: 'tls', meanwhile } as const;
    this.needs.set(key, { source, cause, waiting });
    return { byName: new Map(), pems: [], complete: true };
  }

  #place(key: string, backend: Backend | undefined, servers: Servers | undefined): PlacedVariant[] {
    const leastRequests = backend?.tuning?.balancing?.type === 'leastRequests';
    const variants = [...this.#variantsOfBackend.of(key)]
      .flatMap((id) => this.#variants.get(id) ?? [])
      .map((variant) => ({ ...variant, profile: httpProfile(variant.terms, leastRequests) }));
    const { namespace = '' } = backend?.source ?? {};
    const size = servers && { namespace, servers: servers.byName.size };
    const { placed, retry } = this.#limits.place(key, size, variants);
    for (const other of retry) this.#stale.add(other);
    return size ? placed : variants.map((one) => ({ ...one, nearest: [], refusal: undefined }));
  }
}
