import { countRules } from '@holdfast/config';
import { firstOf, sleep, unlessAborted, type KubeObject } from '@holdfast/kube';
import type { FleetId, ObjectRef, Problem } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry';
import { z } from 'zod';
import type { Caches } from '../caches/caches.ts';
import { ALL_KINDS, isKind, KINDS, type WatchedKind } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import type { ProxyLink } from '../publishing/proxy-link.ts';
import type { Publisher } from '../publishing/publisher.ts';
import { aborted } from '../task-group.ts';
import { FleetEndpoints } from './fleet-endpoints.ts';
import {
  closedListeners,
  neededEntries,
  STREAM_PROTOCOLS,
  type StreamRouteSpec,
} from './needed-entries.ts';
import {
  MAX_PROBLEMS,
  type FleetView,
  type KindView,
  type ManagerView,
  type ObjectView,
  type ProxyView,
  type Standing,
} from './pages.ts';
import { fleetProblems, objectProblems } from './proxy-problems.ts';

/** How long a page about an object waits for its proxies to answer afresh. */
const CHECK_WAIT_MS = 500;
/** A proxy is asked every second, so one that has been silent for this long is not known to be well. */
const SILENCE_MS = 3_000;

const objectQuery = z.object({
  kind: z.enum(ALL_KINDS),
  namespace: z.string().optional(),
  name: z.string(),
});

function readRef(query: unknown): ObjectRef {
  const { data } = objectQuery.safeParse(query);
  if (data) return data;
  throw Object.assign(new Error('give a kind, a name and perhaps a namespace'), {
    statusCode: 400,
  });
}

function readsKind(fleet: FleetId, kind: WatchedKind): boolean {
  const otherApi = KINDS[fleet.startsWith('ingress/') ? 'Gateway' : 'Ingress'].group;
  return isKind(kind) && KINDS[kind].group !== otherApi;
}

/** A read-only view of this manager. */
export class Inspection {
  private term: { readonly publisher: Publisher; readonly signal: AbortSignal } | undefined;
  private readonly endpoints: FleetEndpoints;

  constructor(
    private readonly context: Context,
    private readonly caches: Caches,
    private readonly notReady: () => string | undefined,
  ) {
    this.endpoints = new FleetEndpoints(context);
  }

  /** Shows fleets and problems too, until the signal aborts. */
  async lead(publisher: Publisher, signal: AbortSignal): Promise<void> {
    this.term = { publisher, signal };
    await aborted(signal);
    this.term = undefined;
  }

  manager(): ManagerView {
    const { identity, options, translation, clock } = this.context;
    const { outputs } = translation;
    const { term } = this;
    const leading = term !== undefined;
    const fleets = term ? [...new Set([...outputs.fleetIds(), ...this.heldFleets()])].sort() : [];
    const ofObjects = [...(leading ? outputs.objectsWithProblems() : [])].flatMap((object) =>
      outputs.problems(object).map((problem) => ({ object, ...problem })),
    );
    // Refusals come first, so that a list which is cut short still shows that there are some.
    const ofProxies = fleets.flatMap((id) => fleetProblems(id, outputs.fleet(id), this.links(id)));
    const problems = [...ofProxies, ...ofObjects].sort(
      (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
    );
    return {
      identity,
      leading,
      version: options.version,
      notReady: this.notReady(),
      kinds: this.kinds(),
      fleets: fleets.map((id) =>
        this.fleet(id, (link, standing) => this.proxy(link, standing, clock.now() - SILENCE_MS)),
      ),
      problems: problems.slice(0, MAX_PROBLEMS),
      problemCount: problems.length,
    };
  }

  async object(query: unknown): Promise<ObjectView> {
    const ref = readRef(query);
    const { identity, options, translation, clock } = this.context;
    const { term } = this;
    const polls = this.caches.kinds.some(({ mode }) => mode === 'poll');
    const self = {
      identity,
      leading: Boolean(term),
      skewMs: polls ? 2 * options.pollIntervalMs : 0,
    };
    if (!term) return { ...self, nowMs: clock.now(), fleets: [], problems: [] };

    const { signal } = term;
    const askedAt = clock.now();
    // An object is stored a moment before it is translated.
    await translation.settle(signal);
    const asked = translation.outputs.placement(ref)?.fleets ?? [];
    const [awaited, streamRoute] = await Promise.all([
      Promise.all(asked.map((id) => this.endpoints.awaited(id, signal))),
      this.readStreamRoute(ref, asked, signal),
      this.checkProxies(asked, signal),
    ]);
    // The rest is read in one go, so that it is all of the same moment.
    await translation.settle(signal);
    const placement = translation.outputs.placement(ref);
    const ids = placement?.fleets ?? [];
    const fleets = ids.map((id) => {
      const fleet = this.fleetFor(ref, id, streamRoute, askedAt);
      const unreached = asked.includes(id) ? awaited[asked.indexOf(id)] : 'a look at its Service';
      return { ...fleet, waitsFor: fleet.waitsFor ?? unreached };
    });
    // A proxy that is behind may be refusing what has since been put right.
    const refusals = fleets
      .flatMap(({ proxies }) => proxies)
      .flatMap(({ lagMs, refusals = [] }) => (lagMs === 0 ? refusals : []));
    // A stream route that is shadowed has no entry at all, so it cannot be live.
    const own = (placement ? translation.outputs.problems(ref) : []).map((problem): Problem =>
      streamRoute && problem.reason === 'RuleShadowed'
        ? { ...problem, severity: 'error' }
        : problem,
    );
    const closed = own.some(({ severity }) => severity === 'error')
      ? []
      : ids.flatMap((id) => this.closedListenerProblems(ref, id, streamRoute));
    return {
      ...self,
      nowMs: clock.now(),
      placement,
      fleets,
      problems: [...own, ...closed, ...refusals],
      staleKinds: this.caches.kinds
        .filter(({ state, staleSince }) => staleSince !== undefined && state.type !== 'unknown')
        .filter(({ kind }) => ids.some((id) => readsKind(id, kind)))
        .map(({ kind }) => kind),
    };
  }

  private closedListenerProblems(
    ref: ObjectRef,
    id: FleetId,
    streamRoute: StreamRouteSpec | undefined,
  ): Problem[] {
    const { config, unknownKinds, pending } = this.context.translation.outputs.fleet(id);
    // A listener whose Secret is still being read is not closed yet.
    if (pending || unknownKinds.length > 0) return [];
    return closedListeners(config, ref, streamRoute).map((listener) => ({
      severity: 'error',
      reason: 'ListenerNotServed',
      field: 'spec.parentRefs',
      message: `the listener ${listener} is not valid, so ${id} serves nothing through it`,
      fix: "Mend what that listener's conditions name, or attach the route to another.",
    }));
  }

  private links(id: FleetId): ProxyLink[] {
    return [...(this.term?.publisher.standings(id).keys() ?? [])];
  }

  /** An empty cluster has no owner for them, and they must show all the same. */
  private heldFleets(): FleetId[] {
    return [...(this.term?.publisher.fleetIds() ?? [])].filter((id) =>
      this.links(id).some(({ state }) => state.type === 'held'),
    );
  }

  /** A proxy may have died or frozen since its last answer. */
  private checkProxies(fleets: readonly FleetId[], signal: AbortSignal): Promise<void> {
    const checks = fleets
      .flatMap((id) => this.links(id))
      .filter(({ state }) => state.type === 'connected')
      .map((link) => link.check());
    return firstOf(signal, [
      async (signal) => {
        await unlessAborted(Promise.all(checks), signal);
      },
      (signal) => sleep(this.context.clock, CHECK_WAIT_MS, signal),
    ]);
  }

  private async readStreamRoute(
    ref: ObjectRef,
    fleets: readonly FleetId[],
    signal: AbortSignal,
  ): Promise<StreamRouteSpec | undefined> {
    const state = this.caches.state(ref.kind);
    const isStream = ref.kind in STREAM_PROTOCOLS;
    if (!isStream || fleets.length === 0 || state.type !== 'synced') return undefined;
    // By a list, which is all that RBAC is sure to allow.
    const { items } = await this.context.client.list<KubeObject & { spec?: StreamRouteSpec }>(
      state.resource,
      { namespace: ref.namespace, fieldSelector: `metadata.name=${ref.name}` },
      signal,
    );
    return items[0]?.spec;
  }

  private kinds(): KindView[] {
    return this.caches.kinds.map(({ kind, state, mode, failure, staleSince }) => ({
      kind,
      state: state.type,
      mode,
      stale:
        staleSince === undefined
          ? undefined
          : {
              forMs: Math.round(this.context.clock.now() - staleSince),
              error: failure?.error.message ?? 'etcd may have been restored',
            },
    }));
  }

  private fleet(id: FleetId, view: (link: ProxyLink, standing: Standing) => ProxyView): FleetView {
    const { config, unknownKinds, pending } = this.context.translation.outputs.fleet(id);
    const links = this.links(id);
    const allDraining = links.length > 0 && links.every(({ draining }) => draining);
    const awaited = [
      ...unknownKinds.map((kind) => `the list of ${kind}`),
      ...(pending ? ['a Secret or ConfigMap'] : []),
      ...(allDraining ? ['a proxy that is not draining'] : []),
    ];
    return {
      fleet: id,
      rules: countRules(config.table('routes').values()),
      waitsFor: awaited.join(', ') || undefined,
      proxies: [...(this.term?.publisher.standings(id) ?? [])].map((entry) => view(...entry)),
    };
  }

  /** A fleet, with what each of its proxies refuses of the entries that one object needs. */
  private fleetFor(
    ref: ObjectRef,
    id: FleetId,
    streamRoute: StreamRouteSpec | undefined,
    askedAt: number,
  ): FleetView {
    const { config } = this.context.translation.outputs.fleet(id);
    let needed: Set<string> | undefined;
    const isNeeded = (entry: string): boolean =>
      (needed ??= neededEntries(config, ref, streamRoute)).has(entry);
    return this.fleet(id, (link, standing) => ({
      ...this.proxy(link, standing, askedAt),
      ...objectProblems(id, link, isNeeded),
    }));
  }

  /** A proxy counts as in sync only on its own word, given at `heardSince` or later. */
  private proxy(link: ProxyLink, standing: Standing, heardSince: number): ProxyView {
    const { target, state, acknowledgement } = link;
    const proxy = 'proxy' in state ? state.proxy : undefined;
    const inSync = standing === 'in_sync' && (acknowledgement?.asOf ?? -Infinity) >= heardSince;
    const behindMs = acknowledgement && Math.ceil(this.context.clock.now() - acknowledgement.asOf);
    return {
      name: target.name,
      state: standing === 'in_sync' && !inSync ? 'out_of_sync' : standing,
      version: proxy?.version,
      lagMs: inSync ? 0 : behindMs,
      error: state.type === 'failing' ? describeError(state.error) : undefined,
      held: state.type === 'held' ? state.hold.message : undefined,
      unsaved: proxy?.unsaved === true ? true : undefined,
      refusesMore: acknowledgement?.refusals.complete === false ? true : undefined,
    };
  }
}
