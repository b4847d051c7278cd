import type { Run } from './run.ts';
import type { Succession } from './succession.ts';

const OK = 200;
const FENCED = 403;

/** The check that, once a leader has written to a proxy, no earlier leader gets in there. */
export class Fence {
  /** The latest term of which the proxy has accepted a claim or a push. */
  term = 0;

  constructor(
    private readonly run: Run,
    private readonly succession: Succession,
    private readonly proxy: string,
  ) {}

  /** Call as a write is handed to the proxy. The result takes the status of the answer. */
  witness(write: 'claim' | 'push', holder: string | undefined): (status: number) => Promise<void> {
    const { run, succession } = this;
    const barrier = this.term;
    const hadLostLease = succession.holder !== undefined && succession.holder !== holder;
    return async (status) => {
      // Our own news of the Lease may be a moment behind the manager's.
      await run.until(
        `etcd shows that ${String(holder)} has led`,
        () => succession.termOf(holder) > 0,
      );
      const term = succession.termOf(holder);
      // A refusal for its hash or by HAProxy would also show that it got past the fence.
      if (term < barrier && status !== FENCED) {
        const what = `a ${write} of term ${term} with ${status}, after it had heard from term ${barrier}`;
        throw new Error(`A deposed leader got in: ${this.proxy} answered ${what}.`);
      }
      if (status === OK) this.term = Math.max(this.term, term);
      if (write === 'claim') return;
      if (term < barrier) run.count('pushes of deposed leaders refused');
      if (status === OK) run.count('pushes accepted');
      if (status === OK && hadLostLease) run.count('of those, between a takeover and its claim');
    };
  }
}
