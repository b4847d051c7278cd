import type { ErrorClass } from './errors.ts';

export interface Clock {
  /** Monotonic milliseconds, by which every decision is made. */
  now(): number;
  /** The wall clock, only ever written down for people to read. */
  date(): Date;
  /** Calls back once, unless the returned function is called first. */
  after(ms: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  date: () => new Date(),
  after(ms, callback) {
    const timer = setTimeout(callback, Math.max(0, ms));
    return () => clearTimeout(timer);
  },
};

export type Log = Record<
  'debug' | 'info' | 'warn',
  (message: string, fields: Record<string, unknown>) => unknown
>;

export type Verb = 'get' | 'list' | 'watch' | 'create' | 'update' | 'patch' | 'delete';

/** One attempt at a request. A watch counts when it opens, and again if it breaks. */
export interface RequestOutcome {
  readonly verb: Verb;
  readonly result: 'ok' | ErrorClass;
  readonly durationMs: number;
}

/** What this package needs of the process around it. */
export interface Environment {
  readonly clock: Clock;
  readonly logger: Log;
  readonly onRequest?: (outcome: RequestOutcome) => void;
}
