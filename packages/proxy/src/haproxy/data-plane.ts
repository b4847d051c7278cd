import type { Change, RefusedEntry, Source } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import type { Registry } from 'prom-client';

export interface DataPlaneOptions {
  /** The data plane keeps its files and sockets in `haproxy` below this. */
  readonly stateDir: string;
  readonly threads: number;
  /** A listener's port, to the port that is bound for it. */
  readonly portMap: ReadonlyMap<number, number>;
  readonly logger: Logger;
  readonly registry: Registry;
  /** How long open connections get to finish once `run` is aborted. 30 s by default. */
  readonly drainTimeoutMs?: number;
}

/** HAProxy's counters for one backend. They restart from zero when HAProxy reloads. */
export interface BackendCounters {
  readonly source: Source;
  /** Requests, or connections for a stream backend. */
  readonly requests: number;
  readonly responses: Readonly<Record<'1xx' | '2xx' | '3xx' | '4xx' | '5xx' | 'other', number>>;
  readonly active: number;
  readonly bytesIn: number;
  readonly bytesOut: number;
  readonly connectErrors: number;
  readonly retries: number;
  /** HAProxy's mean over the last 1,024 requests, until the response's headers. */
  readonly responseTimeMs: number;
  readonly endpoints: number;
}

/** Keeps a live HAProxy equal to a config. */
export declare class DataPlane {
  constructor(options: DataPlaneOptions);
  /** Supervises HAProxy and repairs drift. On abort, drains HAProxy and stops it. */
  run(signal: AbortSignal): Promise<void>;
  /**
   * Resolves once the changes are live. The first call carries the whole config, and starts or
   * adopts HAProxy. After a rejection the changes are kept and retried; `apply([])` awaits them.
   */
  apply(changes: readonly Change[]): Promise<void>;
  /** Entries that HAProxy cannot serve. Each hurts only itself. */
  refused(): Iterable<RefusedEntry>;
  /** Why traffic should not be sent here, or undefined if it may be. */
  notReady(): string | undefined;
  counters(): Promise<BackendCounters[]>;
}
