import { NAMESPACE, type ControlPlane } from '../cluster/control-plane.ts';
import type { Run } from './run.ts';

export const LEASE = `Lease/${NAMESPACE}/holdfast-leader`;

/** Who has held the Lease, in etcd's own order. It needs the API server to store JSON. */
export class Succession {
  /** Undefined while the Lease is released or deleted. */
  holder: string | undefined;
  readonly #terms: string[] = [];

  static async follow(run: Run, plane: ControlPlane): Promise<Succession> {
    const succession = new Succession();
    await plane.etcd.watch(`/registry/leases/${NAMESPACE}/holdfast-leader`, (value = '{}') => {
      const { spec } = JSON.parse(value) as { spec?: { holderIdentity?: string } };
      const holder = (succession.holder = spec?.holderIdentity || undefined);
      if (holder === undefined || holder === succession.#terms.at(-1)) return;
      if (succession.#terms.push(holder) > 1) run.count('leader changes');
      run.note(`term ${succession.#terms.length} begins: ${holder}`);
    });
    return succession;
  }

  /** The number of its latest term, counted from 1. */
  termOf(holder: string | undefined): number {
    return this.#terms.findLastIndex((each) => each === holder) + 1;
  }
}
