import type { RefusedEntry } from '@holdfast/config';
import type { Occurrence } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry';
import { isKind, resourceOf } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import { isRefusal } from '../publishing/admin-client.ts';
import type { Hold } from '../publishing/cluster-guard.ts';
import type { ProxyLink } from '../publishing/proxy-link.ts';
import type { Unserved } from '../publishing/refusals.ts';
import { announce, announceOn } from './announce.ts';
import { complaintsToAnnounce, describeComplaint } from './complaints.ts';
import { TREATMENTS, type Treatment } from './treatments.ts';

/** A new pod has an address some seconds before its agent listens. */
const PATIENCE_MS = 10_000;
/** Of one answer. A proxy can list any number of entries that the config does not have. */
const MAX_TOLD_TO_OWNER = 20;

interface Told {
  /** The reasons given since the proxy last took an update. */
  readonly failures: Set<string>;
  held: boolean;
  refusals: Unserved | undefined;
}

function newIn(now: Unserved['entries'], before: Unserved['entries'] | undefined): RefusedEntry[] {
  return [...now].flatMap(([id, entry]) => (before?.get(id)?.reason === entry.reason ? [] : entry));
}

/** Tells, once each, of a fleet's proxies that take no updates or are held, and of what they refuse. */
export class ProxyReporter {
  private readonly told = new WeakMap<ProxyLink, Told>();

  constructor(
    private readonly context: Context,
    private readonly fleet: FleetId,
  ) {}

  report(link: ProxyLink): void {
    const { state, target } = link;
    const told = this.told.get(link) ?? {
      failures: new Set<string>(),
      held: false,
      refusals: undefined,
    };
    this.told.set(link, told);
    if (state.type === 'failing') {
      this.context.logger.debug('cannot update a proxy', {
        proxy: target.name,
        error: state.error,
      });
      const reason = isRefusal(state.error, 'not-applied')
        ? 'ProxyUpdateFailed'
        : 'ProxyUnreachable';
      if (told.failures.has(reason) || this.context.clock.now() - state.since < PATIENCE_MS) return;
      told.failures.add(reason);
      const message = `cannot update proxy ${target.name}; still trying: ${describeError(state.error)}`;
      this.tellOwner({ type: 'Warning', reason, message });
    } else if (state.type === 'held') {
      if (!told.held) this.tellHeld(target.name, state.hold);
      told.held = true;
    } else if (state.type === 'connected') {
      const message = `proxy ${target.name} takes updates again`;
      if (told.failures.size > 0)
        this.tellOwner({ type: 'Normal', reason: 'ProxyRecovered', message });
      told.failures.clear();
      told.held = false;
      const refusals = link.acknowledgement?.refusals;
      if (!refusals || refusals === told.refusals) return;
      const { version } = state.proxy;
      for (const treatment of TREATMENTS) {
        const before = told.refusals && treatment.entriesIn(told.refusals);
        this.tellSources(treatment, newIn(treatment.entriesIn(refusals), before), version);
      }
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
    let ofOwner = 0;
    for (const complaint of complaintsToAnnounce(config, entries)) {
      const { source } = complaint;
      if (!source && ++ofOwner > MAX_TOLD_TO_OWNER) continue;
      const what: Occurrence = {
        type: 'Warning',
        reason: treatment.reason,
        message: `a proxy of ${this.fleet} (version ${version}) ${describeComplaint(complaint, treatment, source?.section)}. ${treatment.fix}`,
      };
      if (source && isKind(source.kind)) {
        const { kind, namespace, name } = source;
        announceOn(this.context, { kind, namespace: namespace || undefined, name }, what);
      } else this.tellOwner(what);
    }
  }
}
