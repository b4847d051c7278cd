import { jitter } from './backoff.ts';
import type { ApiClient } from './client.ts';
import { isApiError } from './errors.ts';
import { LeaseLock, LEASES, type Lease, type LeaseOptions } from './lease.ts';
import { Reflector } from './reflector.ts';
import { Renewal } from './renewal.ts';
import {
  childController,
  Notifier,
  firstOf,
  onAbort,
  sleep,
  unlessAborted,
  untilAborted,
} from './waiting.ts';

export interface ElectorOptions extends LeaseOptions {
  /** Whether to watch the Lease, and so act on a change at once instead of within a retry period. */
  readonly watch: boolean;
  /** Asked as the Lease is released. The next term gets the answer as its `note`. */
  readonly partingNote?: () => string | undefined;
}

/** One spell of leadership. */
export interface Term {
  /** Aborts when leader work must stop: on loss, or when asked to stop. */
  readonly signal: AbortSignal;
  /** Nobody else has led since the elector's `lookAhead`. */
  readonly uncontested: boolean;
  /** What the leader just before left on the Lease, if it released it. */
  readonly note?: string;
  /** Resolves after a renewal that began after this call. Rejects when the term ends. */
  confirm(): Promise<void>;
  /** How often the Lease was missing and had to be made. Each time, another may have led unseen. */
  gaps(): number;
}

const NEVER = new AbortController().signal;

/** Leader election on a Lease. An elector runs once, for at most one term. */
export class Elector {
  private readonly lock: LeaseLock;
  private readonly notifier: Notifier;
  /** False while our work may still be running: the next leader must then wait out the Lease. */
  private mayRelease = true;
  private lookedAhead = false;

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
    this.notifier = new Notifier(client.clock);
  }

  /** Who held the Lease when it was last read. */
  get holder(): string | undefined {
    return this.lock.holder;
  }

  /** Reads the Lease without bidding. If that fails, the term will count as contested. */
  async lookAhead(signal: AbortSignal): Promise<void> {
    try {
      await this.lock.read(signal);
      this.lookedAhead = true;
    } catch (error) {
      if (!isApiError(error)) throw error;
      this.client.logger.debug('cannot read the Lease yet', { lease: this.lock.name, error });
    }
  }

  /**
   * Waits for the Lease and calls `lead`. When the signal aborts or `lead` ends, the Lease is kept
   * until `lead` has settled, then released. Rejects with a `LeadershipLostError` the moment the
   * Lease is lost, without waiting for `lead`.
   */
  async run(signal: AbortSignal, lead: (term: Term) => Promise<void>): Promise<void> {
    const campaign = async (): Promise<void> => {
      try {
        await untilAborted(signal, async () =>
          this.serve(await this.acquire(signal), signal, lead),
        );
      } finally {
        if (this.mayRelease) await this.release();
      }
    };
    // The watch lasts as long as the campaign, which goes on for a moment after the signal.
    const watching = this.options.watch ? [(over: AbortSignal) => this.watchLease(over)] : [];
    await firstOf(NEVER, [campaign, ...watching]);
  }

  /** The watch only prompts a fresh read, so nothing goes wrong when it is late or broken. */
  private watchLease(signal: AbortSignal): Promise<void> {
    const { namespace, name, identity, retryPeriodMs } = this.options;
    const notice = (lease?: Lease): void => {
      if (lease?.spec?.holderIdentity !== identity) this.notifier.notify();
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
          logger.info('standing by', { lease: this.lock.name, leader: this.holder });
        announced = this.holder;
      } catch (error) {
        if (!isApiError(error)) throw error;
        const outbid = error.errorClass === 'conflict';
        // A standby that can never lead must not pass for a spare. A restarting API server
        // refuses everyone for a moment, though.
        refusedSince = outbid || error.transient ? undefined : (refusedSince ?? startedAt);
        if (refusedSince !== undefined && startedAt - refusedSince > leaseDurationMs) throw error;
        if (!outbid) logger.warn('cannot bid for the Lease', { lease: this.lock.name, error });
      }
      const retry = jitter(retryPeriodMs, 0.2);
      await this.notifier.wait(signal, Math.min(retry, this.lock.heldForMs() || retry));
    }
  }

  private async serve(
    acquiredAt: number,
    stop: AbortSignal,
    lead: (term: Term) => Promise<void>,
  ): Promise<void> {
    stop.throwIfAborted();
    const { clock, logger } = this.client;
    const { identity, renewDeadlineMs } = this.options;
    logger.info('leading', { lease: this.lock.name, identity });
    const renewal = new Renewal(this.client, this.lock, this.notifier, this.options);
    const term = childController(stop);
    const { signal } = term;
    const uncontested = this.lookedAhead && !this.lock.contested;
    const note = this.lock.foundNote;
    const gaps = (): number => this.lock.creations;
    const confirm = (): Promise<void> => unlessAborted(renewal.next(), signal);

    const work = async (over: AbortSignal): Promise<void> => {
      const working = untilAborted(signal, () =>
        lead({ signal, uncontested, note, confirm, gaps }),
      );
      const settled = (): boolean => (this.mayRelease = !over.aborted);
      await unlessAborted(working.finally(settled), over);
    };
    const boundStopping = async (over: AbortSignal): Promise<void> => {
      await unlessAborted(new Promise<void>((resolve) => onAbort(signal, resolve)), over);
      await sleep(clock, renewDeadlineMs, over);
      throw new Error(`leader work did not stop within ${renewDeadlineMs} ms`);
    };
    this.mayRelease = false;
    try {
      await firstOf(NEVER, [(over) => renewal.run(acquiredAt, over), work, boundStopping]);
      term.abort();
    } catch (error) {
      term.abort(error);
      throw error;
    }
  }

  private async release(): Promise<void> {
    const { clock, logger } = this.client;
    const patience = new AbortController();
    const cancel = clock.after(this.options.renewDeadlineMs / 2, () =>
      patience.abort(new Error('the API server did not answer in time')),
    );
    try {
      if (await this.lock.release(patience.signal, this.options.partingNote?.()))
        logger.info('released the Lease', { lease: this.lock.name });
    } catch (error) {
      logger.warn('cannot release the Lease; it will expire', { lease: this.lock.name, error });
    } finally {
      cancel();
    }
  }
}
