import { jitter } from './backoff.ts';
import type { ApiClient } from './client.ts';
import { isApiError, type ApiError } from './errors.ts';
import { LeadershipLostError, LeaseLock, LEASES, type Lease, type LeaseOptions } from './lease.ts';
import { Reflector } from './reflector.ts';
import {
  childController,
  Doorbell,
  firstOf,
  onAbort,
  sleep,
  unlessAborted,
  untilAborted,
} from './waiting.ts';

export interface ElectorOptions extends LeaseOptions {
  /** Whether to watch the Lease, and so act on a change at once instead of within a retry period. */
  readonly watch: boolean;
}

/** One spell of leadership. */
export interface Term {
  /** Aborts when leader work must stop: on loss, or when asked to stop. */
  readonly signal: AbortSignal;
  /** Resolves after a renewal that began after this call. Rejects when the term ends. */
  confirm(): Promise<void>;
}

/** Leader election on a Lease. An elector runs once, for at most one term. */
export class Elector {
  private readonly lock: LeaseLock;
  private readonly doorbell: Doorbell;
  private readonly leaseName: string;
  /** Callers of `confirm`, oldest first. */
  private readonly confirming: (() => void)[] = [];

  constructor(
    private readonly client: ApiClient,
    private readonly options: ElectorOptions,
  ) {
    const { leaseDurationMs, renewDeadlineMs, retryPeriodMs } = options;
    if (!(
      leaseDurationMs > renewDeadlineMs &&
      renewDeadlineMs > retryPeriodMs &&
      retryPeriodMs > 0
    ))
      throw new RangeError('need lease duration > renew deadline > retry period > 0');
    this.lock = new LeaseLock(client, options);
    this.doorbell = new Doorbell(client.clock);
    this.leaseName = `${options.namespace}/${options.name}`;
  }

  /** Who held the Lease when it was last read. */
  get holder(): string | undefined {
    return this.lock.holder;
  }

  /**
   * Waits for the Lease and calls `lead`. When the signal aborts or `lead` ends, the Lease is kept
   * until `lead` has settled, then released. Rejects with a `LeadershipLostError` the moment the
   * Lease is lost, without waiting for `lead`.
   */
  async run(signal: AbortSignal, lead: (term: Term) => Promise<void>): Promise<void> {
    const campaign = async (): Promise<void> => {
      await untilAborted(signal, async () => this.serve(await this.acquire(signal), signal, lead));
      await this.release();
    };
    // The watch lasts as long as the campaign, which goes on for a moment after the signal.
    const watching = this.options.watch ? [(over: AbortSignal) => this.watchLease(over)] : [];
    await firstOf(new AbortController().signal, [campaign, ...watching]);
  }

  /** The watch only prompts a fresh read, so nothing goes wrong when it is late or broken. */
  private watchLease(signal: AbortSignal): Promise<void> {
    const { namespace, name, identity, retryPeriodMs } = this.options;
    const notice = (lease?: Lease): void => {
      if (lease?.spec?.holderIdentity !== identity) this.doorbell.ring();
    };
    return new Reflector<Lease>(this.client, {
      resource: LEASES,
      namespaces: [namespace],
      fieldSelector: `metadata.name=${name}`,
      mode: 'watch',
      pollIntervalMs: retryPeriodMs,
      sink: { replace: ([lease]) => notice(lease), set: notice, remove: () => notice() },
    }).run(signal);
  }

  /** Resolves with the time at which the winning attempt began. */
  private async acquire(signal: AbortSignal): Promise<number> {
    const { clock, logger } = this.client;
    const { leaseDurationMs, retryPeriodMs } = this.options;
    let announced: string | undefined;
    let refusedSince: number | undefined;
    for (;;) {
      const startedAt = clock.now();
      try {
        if (await this.lock.tryAcquire(signal)) return startedAt;
        refusedSince = undefined;
        if (this.holder !== announced)
          logger.info('standing by', { lease: this.leaseName, leader: this.holder });
        announced = this.holder;
      } catch (error) {
        if (!isApiError(error)) throw error;
        const outbid = error.errorClass === 'conflict';
        // A standby that can never lead must not pass for a spare. A restarting API server
        // refuses everyone for a moment, though.
        refusedSince = outbid || error.transient ? undefined : (refusedSince ?? startedAt);
        if (refusedSince !== undefined && startedAt - refusedSince > leaseDurationMs) throw error;
        if (!outbid) logger.warn('cannot bid for the Lease', { lease: this.leaseName, error });
      }
      const retry = jitter(retryPeriodMs, 0.2);
      await this.doorbell.wait(signal, Math.min(retry, this.lock.heldForMs() || retry));
    }
  }

  private async serve(
    acquiredAt: number,
    stop: AbortSignal,
    lead: (term: Term) => Promise<void>,
  ): Promise<void> {
    stop.throwIfAborted();
    const { identity } = this.options;
    this.client.logger.info('leading', { lease: this.leaseName, identity });
    const tenure = new AbortController();
    const term = childController(stop);
    onAbort(tenure.signal, () => term.abort(tenure.signal.reason));
    const renewing = this.keepRenewing(acquiredAt, tenure).catch((error: unknown) =>
      tenure.abort(error),
    );
    const { signal } = term;
    const work = untilAborted(signal, () => lead({ signal, confirm: () => this.confirm(signal) }));
    try {
      await firstOf(tenure.signal, [
        (over) => unlessAborted(work, over),
        (over) => this.boundStopping(signal, over),
      ]);
      tenure.signal.throwIfAborted();
    } catch (error) {
      tenure.signal.throwIfAborted();
      // Work that failed has ended, and so the next leader need not wait. Work that hangs has not.
      tenure.abort();
      await renewing;
      if (!(error instanceof StopTimeoutError)) await this.release();
      throw error;
    }
    tenure.abort();
    await renewing;
  }

  private async boundStopping(term: AbortSignal, over: AbortSignal): Promise<void> {
    const { renewDeadlineMs } = this.options;
    await unlessAborted(new Promise<void>((resolve) => onAbort(term, resolve)), over);
    await sleep(this.client.clock, renewDeadlineMs, over);
    throw new StopTimeoutError(`leader work did not stop within ${renewDeadlineMs} ms`);
  }

  private confirm(term: AbortSignal): Promise<void> {
    const renewed = new Promise<void>((resolve) => this.confirming.push(resolve));
    this.doorbell.ring();
    return unlessAborted(renewed, term);
  }

  /** Aborts the tenure at the deadline, from a timer, whatever a request is doing by then. */
  private async keepRenewing(acquiredAt: number, tenure: AbortController): Promise<void> {
    const { clock, logger } = this.client;
    const { renewDeadlineMs, retryPeriodMs } = this.options;
    let cause: ApiError | undefined;
    const expireFrom = (start: number): (() => void) =>
      clock.after(start + renewDeadlineMs - clock.now(), () => {
        const message = `the Lease ${this.leaseName} was not renewed within ${renewDeadlineMs} ms`;
        tenure.abort(new LeadershipLostError(message, { cause }));
      });
    let startedAt = acquiredAt;
    let cancelExpiry = expireFrom(startedAt);
    try {
      for (;;) {
        await this.doorbell.wait(tenure.signal, startedAt + retryPeriodMs - clock.now());
        startedAt = clock.now();
        const asked = this.confirming.length;
        try {
          await this.lock.renew(tenure.signal);
          cancelExpiry();
          cancelExpiry = expireFrom(startedAt);
          cause = undefined;
          for (const confirmed of this.confirming.splice(0, asked)) confirmed();
        } catch (error) {
          if (!isApiError(error)) throw error;
          cause = error;
          logger.warn('cannot renew the Lease', { lease: this.leaseName, error });
        }
      }
    } finally {
      cancelExpiry();
    }
  }

  private async release(): Promise<void> {
    const { clock, logger } = this.client;
    const patience = new AbortController();
    const cancel = clock.after(this.options.renewDeadlineMs / 2, () =>
      patience.abort(new Error('the API server did not answer in time')),
    );
    try {
      if (await this.lock.release(patience.signal))
        logger.info('released the Lease', { lease: this.leaseName });
    } catch (error) {
      logger.warn('cannot release the Lease; it will expire', { lease: this.leaseName, error });
    } finally {
      cancel();
    }
  }
}

class StopTimeoutError extends Error {}
