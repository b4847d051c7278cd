import { hash } from 'node:crypto';
import { canonicalJson } from '@holdfast/config';
import { untilAborted, type Term } from '@holdfast/kube';
import type { Caches } from './caches/caches.ts';
import type { Context } from './context.ts';

/** A term in which it is safe to write. */
export interface LeaderTerm extends Term {
  /** Resolves once the caches know all that a leader who led unseen can have known. */
  catchUp(): Promise<void>;
}

/** Runs `work` once at a time. Those who ask while it runs share the next run. */
function coalesced(work: () => Promise<void>): () => Promise<void> {
  let latest = Promise.resolve();
  let waiting = false;
  return () => {
    if (waiting) return latest;
    waiting = true;
    return (latest = latest.then(() => {
      waiting = false;
      return work();
    }));
  };
}

/**
 * Keeps a new leader from acting on less than the last one knew. To catch up takes it a second in
 * a large cluster, so a leader that is stopped leaves a digest of its view on the Lease. A
 * successor with the same view carries on from there at once, and catches up meanwhile.
 */
export class Handover {
  private caughtUp = false;

  constructor(
    private readonly context: Context,
    private readonly caches: Caches,
  ) {}

  /** For the next leader. A leader that never caught up leaves none, since an earlier one may have known more. */
  digest(): string | undefined {
    return this.caughtUp ? this.view() : undefined;
  }

  /** Calls `lead` as soon as that is safe. */
  async takeOver(term: Term, lead: (term: LeaderTerm) => Promise<void>): Promise<void> {
    const { uncontested, note, signal } = term;
    const catchUp = coalesced(() => this.caches.catchUp(signal));
    // Caches that were filled after the last leader had gone cannot be behind it.
    const catchingUp = uncontested ? undefined : untilAborted(signal, catchUp);
    if (note !== this.view()) await catchingUp;
    signal.throwIfAborted();
    this.caughtUp = true;
    await Promise.all([lead({ ...term, catchUp: this.afterGaps(term, catchUp) }), catchingUp]);
  }

  /**
   * An unseen leader ends within a lease duration of the gap, so a catch-up that begins later is the
   * last that is needed. Otherwise a tenant could ask for one with each pod that it labels anew.
   */
  private afterGaps(term: Term, catchUp: () => Promise<void>): () => Promise<void> {
    const { clock, options } = this.context;
    let gap = { count: 0, seenAt: 0, isSettled: false };
    return async () => {
      if (gap.count !== term.gaps())
        gap = { count: term.gaps(), seenAt: clock.now(), isSettled: false };
      const asked = gap;
      if (asked.isSettled) return;
      const isLast = clock.now() - asked.seenAt > (options.election?.leaseDurationMs ?? 0);
      await catchUp();
      asked.isSettled ||= isLast;
    };
  }

  private view(): string {
    const { outputs } = this.context.translation;
    const { plans } = this.caches;
    const fleets = [...outputs.fleetIds()].sort().map((id) => {
      const fleet = outputs.fleet(id);
      return { ...fleet, id, config: fleet.config.hash };
    });
    // Whole plans, since after an etcd restore one resource version can name other contents.
    return hash('sha256', canonicalJson([fleets, plans.known && plans.all()]));
  }
}
