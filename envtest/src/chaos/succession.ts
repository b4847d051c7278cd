import { NAMESPACE, type ControlPlane } from '../cluster/control-plane.ts';
import type { Run } from './run.ts';

export const LEASE = `Lease/${NAMESPACE}/holdfast-leader`;

/** Who has held the Lease, in etcd's own order. It needs the API server to store JSON. */
export class Succession {
  /** Undefined while the Lease is released or deleted. */
  holder: string | undefined;
  readonly #terms: string[] = [];

  constructor(
    private readonly run: Run,
    private readonly plane: ControlPlane,
  ) {}

  /** Call at the start, and again after each restore of etcd. */
  async follow(): Promise<void> {
    this.holder = undefined;
    await this.plane.etcd.watch(`/registry/leases/${NAMESPACE}/holdfast-leader`, (value = '{}') => {
      const { spec } = JSON.parse(value) as { spec?: { holderIdentity?: string } };
      const holder = (this.holder = spec?.holderIdentity || undefined);
      if (holder === undefined || holder === this.#terms.at(-1)) return;
      if (this.#terms.push(holder) > 1) this.run.count('leader changes');
      this.run.note(`term ${this.#terms.length} begins: ${holder}`);
    });
  }

  /** The number of its latest term, counted from 1. */
  termOf(holder: string | undefined): number {
    return this.#terms.findLastIndex((each) => each === holder) + 1;
  }
}
