import { source as sourceSchema, type RefusedEntry, type Table } from '@holdfast/config';
import type { Occurrence } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry';
import { z } from 'zod';
import { isKind } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import type { ProxyLink } from '../publishing/proxy-link.ts';
import { announce, announceOn } from './announce.ts';

/** A new pod has an address some seconds before its agent listens. */
const PATIENCE_MS = 10_000;

const sourced = z.object({ source: sourceSchema });

interface Told {
  unreachable: boolean;
  refused: Set<string>;
}

/** Tells, once each, of a fleet's proxies that cannot be reached and of entries that they refuse. */
export class ProxyReporter {
  private readonly told = new WeakMap<ProxyLink, Told>();

  constructor(
    private readonly context: Context,
    private readonly fleet: FleetId,
  ) {}

  report(link: ProxyLink): void {
    const { state, target } = link;
    const told = this.told.get(link) ?? { unreachable: false, refused: new Set() };
    this.told.set(link, told);
    if (state.type === 'failing') {
      this.context.logger.debug('cannot update a proxy', {
        proxy: target.name,
        error: state.error,
      });
      if (told.unreachable || this.context.clock.now() - state.since < PATIENCE_MS) return;
      told.unreachable = true;
      const message = `cannot update proxy ${target.name}; still trying: ${describeError(state.error)}`;
      this.tellOwner({ type: 'Warning', reason: 'ProxyUnreachable', message });
    } else if (state.type === 'connected') {
      const message = `proxy ${target.name} takes updates again`;
      if (told.unreachable) this.tellOwner({ type: 'Normal', reason: 'ProxyRecovered', message });
      told.unreachable = false;
      const refused = new Map(state.proxy.refused.map((entry) => [JSON.stringify(entry), entry]));
      for (const [id, entry] of refused)
        if (!told.refused.has(id)) this.tellSource(entry, state.proxy.version);
      told.refused = new Set(refused.keys());
    }
  }

  private tellOwner(what: Occurrence): void {
    const { owner } = this.context.translation.outputs.fleet(this.fleet);
    if (owner) announce(this.context, owner, what);
    else this.context.logger.warn(what.message, { fleet: this.fleet });
  }

  private tellSource({ table, key, reason }: RefusedEntry, version: string): void {
    const { config } = this.context.translation.outputs.fleet(this.fleet);
    const source = sourced.safeParse(config.table(table as Table).get(key)).data?.source;
    const what: Occurrence = {
      type: 'Warning',
      reason: 'RefusedByProxy',
      message: `a proxy of ${this.fleet} (version ${version}) cannot serve ${source?.section ?? key}: ${reason}`,
    };
    if (!source || !isKind(source.kind)) {
      this.tellOwner(what);
      return;
    }
    const { kind, namespace, name } = source;
    announceOn(this.context, { kind, namespace: namespace || undefined, name }, what);
  }
}
