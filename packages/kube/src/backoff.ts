import { ApiError } from './errors.ts';

/** Somewhere within `spread` (a fraction) of `ms`, so that clients that failed together part. */
export function jitter(ms: number, spread: number): number {
  return ms * (1 + spread * (2 * Math.random() - 1));
}

/** Waits that double from one failure to the next. */
export class Backoff {
  private failures = 0;

  constructor(
    private readonly firstMs = 200,
    private readonly longestMs = 4_000,
  ) {}

  /** How long to wait after this failure: never less than the server asked for. */
  next(error?: unknown): number {
    const asked = error instanceof ApiError ? error.retryAfterMs : undefined;
    const own = Math.min(this.firstMs * 2 ** this.failures++, this.longestMs);
    return (asked ?? 0) + jitter(own, 0.5);
  }

  reset(): void {
    this.failures = 0;
  }
}
