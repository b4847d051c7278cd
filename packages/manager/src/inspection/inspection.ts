import { source, type Table } from '@holdfast/config';
import type { FleetId, ObjectRef } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { describeError, type Page } from '@holdfast/telemetry';
import { z } from 'zod';
import type { Caches } from '../caches/caches.ts';
import { ALL_KINDS, isKind } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import type { Standing } from '../publishing/fleet-publisher.ts';
import type { ProxyLink } from '../publishing/proxy-link.ts';
import type { Publisher } from '../publishing/publisher.ts';
import { aborted } from '../task-group.ts';
import {
  INSPECTION_PATHS,
  MAX_PROBLEMS,
  type FleetView,
  type KindView,
  type ManagerView,
  type ObjectProblem,
  type ObjectView,
  type ProxyView,
} from './pages.ts';

const objectQuery = z.object({
  kind: z.enum(ALL_KINDS),
  namespace: z.string().optional(),
  name: z.string(),
});
const sourced = z.object({ source });

function readRef(query: unknown): ObjectRef {
  const { data } = objectQuery.safeParse(query);
  if (data) return data;
  throw Object.assign(new Error('give a kind, a name and perhaps a namespace'), {
    statusCode: 400,
  });
}

/** A read-only view of this manager. */
export class Inspection {
  readonly pages: Readonly<Record<string, Page>> = {
    [INSPECTION_PATHS.manager]: () => this.manager(),
    [INSPECTION_PATHS.object]: (query) => this.object(readRef(query)),
  };
  private term: { readonly publisher: Publisher; readonly signal: AbortSignal } | undefined;

  constructor(
    private readonly context: Context,
    private readonly caches: Caches,
    private readonly notReady: () => string | undefined,
  ) {}

  /** Shows fleets and problems too, until the signal aborts. */
  async lead(publisher: Publisher, signal: AbortSignal): Promise<void> {
    this.term = { publisher, signal };
    await aborted(signal);
    this.term = undefined;
  }

  private manager(): ManagerView {
    const { identity, options, translation } = this.context;
    const { outputs } = translation;
    const leading = this.term !== undefined;
    const fleets = leading ? [...outputs.fleetIds()].sort() : [];
    const problems = [...(leading ? outputs.objectsWithProblems() : [])]
      .flatMap((object) => outputs.problems(object).map((problem) => ({ object, ...problem })))
      .concat(fleets.flatMap((id) => this.refusals(id)))
      .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
    return {
      identity,
      leading,
      version: options.version,
      notReady: this.notReady(),
      kinds: this.kinds(),
      fleets: fleets.map((id) => this.fleet(id)),
      problems: problems.slice(0, MAX_PROBLEMS),
      problemCount: problems.length,
    };
  }

  private async object(ref: ObjectRef): Promise<ObjectView> {
    const { identity, options, translation, clock } = this.context;
    // An object is stored a moment before it is translated.
    if (this.term) await translation.settle(this.term.signal);
    const placement = this.term && translation.outputs.placement(ref);
    const fleets = placement?.fleets ?? [];
    const refusals = fleets
      .flatMap((id) => this.refusals(id))
      .filter(({ object }) => describeRef(object) === describeRef(ref));
    return {
      identity,
      leading: this.term !== undefined,
      nowMs: clock.now(),
      skewMs: this.caches.kinds.some(({ mode }) => mode === 'poll')
        ? 2 * options.pollIntervalMs
        : 0,
      placement,
      fleets: fleets.map((id) => this.fleet(id)),
      problems: placement ? [...translation.outputs.problems(ref), ...refusals] : [],
    };
  }

  private kinds(): KindView[] {
    return this.caches.kinds.map(({ kind, state, mode, failure }) => ({
      kind,
      state: state.type,
      mode,
      stale: failure && {
        forMs: Math.round(this.context.clock.now() - failure.since),
        error: failure.error.message,
      },
    }));
  }

  private fleet(id: FleetId): FleetView {
    const { config, unknownKinds, pending } = this.context.translation.outputs.fleet(id);
    const awaited = [
      ...unknownKinds.map((kind) => `the list of ${kind}`),
      ...(pending ? ['a Secret or ConfigMap'] : []),
    ];
    return {
      fleet: id,
      rules: config.table('routes').size,
      waitsFor: awaited.join(', ') || undefined,
      proxies: [...(this.term?.publisher.standings(id) ?? [])].map((entry) => this.proxy(...entry)),
    };
  }

  private proxy({ target, state, currentAsOf }: ProxyLink, standing: Standing): ProxyView {
    const behindMs =
      currentAsOf === undefined ? undefined : Math.ceil(this.context.clock.now() - currentAsOf);
    return {
      name: target.name,
      state: standing,
      version: state.type === 'connected' ? state.proxy.version : undefined,
      lagMs: standing === 'in_sync' ? 0 : behindMs,
      error: state.type === 'failing' ? describeError(state.error) : undefined,
    };
  }

  /** Of proxies that are in sync: one that is behind may be refusing what has since been put right. */
  private refusals(id: FleetId): ObjectProblem[] {
    const { config, owner } = this.context.translation.outputs.fleet(id);
    const found = new Map<string, ObjectProblem>();
    for (const [{ state }, standing] of this.term?.publisher.standings(id) ?? []) {
      if (state.type !== 'connected' || standing !== 'in_sync') continue;
      for (const { table, key, reason } of state.proxy.refused) {
        const {
          kind = '',
          namespace,
          name = '',
        } = sourced.safeParse(config.table(table as Table).get(key)).data?.source ?? owner ?? {};
        if (!isKind(kind)) continue;
        found.set(`${table}/${key}`, {
          object: { kind, namespace: namespace || undefined, name },
          severity: 'error',
          reason: 'RefusedByProxy',
          field: '',
          message: `a proxy of ${id} (version ${state.proxy.version}) cannot serve ${key}: ${reason}`,
          fix: 'Upgrade the fleet, or change the object.',
        });
      }
    }
    return [...found.values()];
  }
}
