// HAProxy fixes the connect timeout and the retry rule for each backend, so every combination of
// them needs its own pool of backends, and a new pool costs a reload. Proxies round to these values
// so that tenants cannot invent pools without end. The parser uses them to say what a value became.

const LONGEST_CONNECT_MS = 75_000;
const CONNECT_TIMEOUTS_MS: readonly number[] = [1_000, 5_000, 10_000, LONGEST_CONNECT_MS];
const RETRY_ATTEMPTS: readonly number[] = [0, 1, 2, 3, 5];
/** The statuses that a proxy retries. It ignores the other `RETRIABLE_CODES`. */
export const RETRIED_CODES: readonly number[] = [404, 500, 502, 503, 504];

/** Rounds up, so that a backend gets the time that was asked for, up to the longest value. */
export function roundConnectTimeout(ms: number): number {
  return CONNECT_TIMEOUTS_MS.find((value) => value >= ms) ?? LONGEST_CONNECT_MS;
}

/** Rounds down, so that a request is never sent more often than was asked for. */
export function roundRetryAttempts(attempts: number): number {
  return RETRY_ATTEMPTS.findLast((value) => value <= attempts) ?? 0;
}
