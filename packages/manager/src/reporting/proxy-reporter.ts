import type { RefusedEntry } from '@holdfast/config';
import type { Occurrence } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry';
import { OMITTED_BY_PROXY, REFUSED_BY_PROXY } from '../inspection/pages.ts';
import { isKind, resourceOf } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import type { Hold } from '../publishing/cluster-guard.ts';
import type { ProxyLink } from '../publishing/proxy-link.ts';
import type { Unserved } from '../publishing/refusals.ts';
import { announce, announceOn } from './announce.ts';
import { complaintsAbout, describeComplaint, type Treatment } from './complaints.ts';

/** A new pod has an address some seconds before its agent listens. */
const PATIENCE_MS = 10_000;

interface Told {
  unreachable: boolean;
  held: boolean;
  refusals: Unserved | undefined;
}

function newIn(now: Unserved['entries'], before: Unserved['entries'] | undefined): RefusedEntry[] {
  return [...now].flatMap(([id, entry]) => (before?.get(id)?.reason === entry.reason ? [] : entry));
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
      const { version } = state.proxy;
      this.tellSources('refused', newIn(refusals.entries, told.refusals?.entries), version);
      this.tellSources('omitted', newIn(refusals.omitted, told.refusals?.omitted), version);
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

  private tellSources(treatment: Treatment, entries: RefusedEntry[], version: string): void {
    const { config } = this.context.translation.outputs.fleet(this.fleet);
    for (const complaint of complaintsAbout(config, entries)) {
      const { source } = complaint;
      const what: Occurrence = {
        type: 'Warning',
        reason: treatment === 'refused' ? REFUSED_BY_PROXY : OMITTED_BY_PROXY,
        message: `a proxy of ${this.fleet} (version ${version}) ${describeComplaint(complaint, treatment, source?.section)}`,
      };
      if (source && isKind(source.kind)) {
        const { kind, namespace, name } = source;
        announceOn(this.context, { kind, namespace: namespace || undefined, name }, what);
      } else this.tellOwner(what);
    }
  }
}
