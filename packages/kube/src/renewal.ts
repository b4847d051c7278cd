import type { Environment } from './environment.ts';
import { isApiError, type ApiError } from './errors.ts';
import { LeadershipLostError, type LeaseLock, type LeaseOptions } from './lease.ts';
import { childController, type Notifier } from './waiting.ts';

/** Keeps a Lease that has been won: each retry period, and whenever the notifier rings. */
export class Renewal {
  /** Callers of `next`, oldest first. */
  private readonly waiting: (() => void)[] = [];
  private lastFailure: ApiError | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly lock: LeaseLock,
    private readonly notifier: Notifier,
    private readonly options: LeaseOptions,
  ) {}

  /** Resolves after a renewal that began after this call. Callers share renewals. */
  next(): Promise<void> {
    this.notifier.notify();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** Only ever rejects: with a `LeadershipLostError`, or with the signal's reason. */
  async run(acquiredAt: number, signal: AbortSignal): Promise<void> {
    const { clock } = this.environment;
    // Counted from before the write, since others count from some time after it.
    for (let renewedAt = acquiredAt; ;) {
      const inTime = childController(signal);
      const deadline = renewedAt + this.options.renewDeadlineMs;
      const cancel = clock.after(deadline - clock.now(), () => inTime.abort(this.missed()));
      try {
        const { startedAt, confirms } = await this.renew(renewedAt, inTime.signal);
        // A process that was frozen may see the answer before it sees the timer.
        if (clock.now() > deadline) throw this.missed();
        for (const confirm of this.waiting.splice(0, confirms)) confirm();
        renewedAt = startedAt;
      } finally {
        cancel();
        inTime.abort();
      }
    }
  }

  /** Tries until it succeeds. Says when that attempt began, and how many had asked by then. */
  private async renew(
    renewedAt: number,
    signal: AbortSignal,
  ): Promise<{ startedAt: number; confirms: number }> {
    const { clock, logger } = this.environment;
    for (let startedAt = renewedAt; ;) {
      await this.notifier.wait(signal, startedAt + this.options.retryPeriodMs - clock.now());
      startedAt = clock.now();
      const confirms = this.waiting.length;
      try {
        await this.lock.renew(signal);
        this.lastFailure = undefined;
        return { startedAt, confirms };
      } catch (error) {
        if (!isApiError(error)) throw error;
        this.lastFailure = error;
        logger.warn('cannot renew the Lease', { lease: this.lock.name, error });
      }
    }
  }

  private missed(): LeadershipLostError {
    const { renewDeadlineMs } = this.options;
    const message = `the Lease ${this.lock.name} was not renewed within ${renewDeadlineMs} ms`;
    return new LeadershipLostError(message, { cause: this.lastFailure });
  }
}
