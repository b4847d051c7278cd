import type { FleetId, FleetObservation } from '@holdfast/parser';
import { isDeepStrictEqual } from 'node:util';
import type { TranslationLoop } from '../translation-loop.ts';

/** Joins what publishing and provisioning find out about each fleet, for its statuses. */
export class FleetObserver {
  private readonly known = new Map<
    FleetId,
    { readonly uid: string; readonly seen: FleetObservation }
  >();

  constructor(private readonly translation: TranslationLoop) {}

  /** Findings about an owner that has since been deleted, or made anew, are dropped. */
  report(id: FleetId, ownerUid: string, findings: FleetObservation): void {
    if (this.translation.outputs.fleet(id).owner?.uid !== ownerUid) return;
    const before = this.known.get(id)?.seen;
    const seen = { ...before, ...findings };
    if (isDeepStrictEqual(seen, before)) return;
    this.known.set(id, { uid: ownerUid, seen });
    this.translation.change((inputs) => inputs.observe(id, seen));
  }

  /** Reports that no proxy is known to serve the fleet. No object has generation 0. */
  reportUnserved(id: FleetId): void {
    const { owner } = this.translation.outputs.fleet(id);
    if (owner) this.report(id, owner.uid, { acknowledgedGeneration: 0 });
  }

  run(signal: AbortSignal): Promise<void> {
    return this.translation.follow(signal, ({ fleets }) => {
      for (const id of fleets.keys()) {
        const known = this.known.get(id);
        if (!known || known.uid === this.translation.outputs.fleet(id).owner?.uid) continue;
        this.known.delete(id);
        this.translation.change((inputs) => inputs.observe(id, {}));
      }
    });
  }
}
