import type { Clock } from './environment.ts';
import { sleep, unlessAborted } from './waiting.ts';

export interface Rate {
  readonly perSecond: number;
  readonly burst: number;
}

export class TokenBucket {
  private tokens: number;
  private filledAt: number;

  constructor(
    private readonly clock: Clock,
    private readonly rate: Rate,
  ) {
    this.tokens = rate.burst;
    this.filledAt = clock.now();
  }

  /** How long until there is a token to take. */
  waitMs(): number {
    const now = this.clock.now();
    const earned = ((now - this.filledAt) / 1000) * this.rate.perSecond;
    this.tokens = Math.min(this.tokens + earned, this.rate.burst);
    this.filledAt = now;
    return Math.max(0, ((1 - this.tokens) / this.rate.perSecond) * 1000);
  }

  /** Takes a token, on credit if need be, and says how long to wait before using it. */
  take(): number {
    const wait = this.waitMs();
    this.tokens--;
    return wait;
  }
}

export interface RequestLimits extends Rate {
  readonly concurrent: number;
}

/** Admits work in the order it came, within a rate and a number at once. */
export class RateLimit {
  private readonly bucket: TokenBucket;
  private readonly queue = new Set<() => void>();
  private running = 0;

  constructor(
    private readonly clock: Clock,
    private readonly limits: RequestLimits,
  ) {
    this.bucket = new TokenBucket(clock, limits);
  }

  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    let admit = (): void => undefined;
    const turn = new Promise<void>((resolve) => (admit = resolve));
    this.queue.add(admit);
    this.admitNext();
    try {
      await unlessAborted(turn, signal);
      const wait = this.bucket.take();
      if (wait > 0) await sleep(this.clock, wait, signal);
      return await work();
    } finally {
      const neverAdmitted = this.queue.delete(admit);
      if (!neverAdmitted) this.running--;
      this.admitNext();
    }
  }

  private admitNext(): void {
    for (const admit of this.queue) {
      if (this.running >= this.limits.concurrent) return;
      this.queue.delete(admit);
      this.running++;
      admit();
    }
  }
}
