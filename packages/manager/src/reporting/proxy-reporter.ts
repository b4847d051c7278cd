import type { RefusedEntry } from '@holdfast/config';
import type { Occurrence } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry';
import { isKind, resourceOf } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import type { Hold } from '../publishing/cluster-guard.ts';
import type { ProxyLink } from '../publishing/proxy-link.ts';
import { sourceOf, type Refusals } from '../publishing/refusals.ts';
import { announce, announceOn } from './announce.ts';

/** A new pod has an address some seconds before its agent listens. */
const PATIENCE_MS = 10_000;

interface Told {
  unreachable: boolean;
  held: boolean;
  refusals: Refusals | undefined;
}

/** Tells, once each, of a fleet's proxies that are unreachable or held, and of what they refuse. */
export class ProxyReporter {
  private readonly told = new WeakMap<ProxyLink, Told>();

  constructor(
    private readonly context: Context,
    private readonly fleet: FleetId,
  ) {}

  report(link: ProxyLink): void {
    const { state, target } = link;
    const told = this.told.get(link) ?? { unreachable: false, held: false, refusals: undefined };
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
    } else if (state.type === 'held') {
      if (!told.held) this.tellHeld(target.name, state.hold);
      told.held = true;
    } else if (state.type === 'connected') {
      const message = `proxy ${target.name} takes updates again`;
      if (told.unreachable) this.tellOwner({ type: 'Normal', reason: 'ProxyRecovered', message });
      told.unreachable = false;
      told.held = false;
      const refusals = link.acknowledgement?.refusals;
      if (!refusals || refusals === told.refusals) return;
      for (const [id, entry] of refusals.entries)
        if (told.refusals?.entries.get(id)?.reason !== entry.reason)
          this.tellSource(entry, state.proxy.version);
      told.refusals = refusals;
    }
  }

  /** An empty cluster has no owner to tell, but it has the Namespace that the command names. */
  private tellHeld(proxy: string, { message, namespace }: Hold): void {
    const { owner } = this.context.translation.outputs.fleet(this.fleet);
    const resource = resourceOf('Namespace');
    announce(
      this.context,
      owner ?? { apiVersion: 'v1', kind: 'Namespace', name: namespace, resource },
      {
        type: 'Warning',
        reason: 'ProxyHeld',
        message: `proxy ${proxy} of ${this.fleet} is left as it is: ${message}`,
      },
    );
  }

  private tellOwner(what: Occurrence): void {
    const { owner } = this.context.translation.outputs.fleet(this.fleet);
    if (owner) announce(this.context, owner, what);
    else this.context.logger.warn(what.message, { fleet: this.fleet });
  }

  private tellSource(entry: RefusedEntry, version: string): void {
    const { key, reason } = entry;
    const { config } = this.context.translation.outputs.fleet(this.fleet);
    const source = sourceOf(config, entry);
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
