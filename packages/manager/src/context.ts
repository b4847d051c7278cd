import type { ApiClient, Clock, EventRecorder } from '@holdfast/kube';
import type { Logger } from '@holdfast/telemetry';
import type { Metrics } from './metrics.ts';
import type { ManagerOptions } from './options.ts';
import type { PinnedClient } from './pinned-client.ts';
import type { TranslationLoop } from './translation-loop.ts';
import type { Watchdog } from './watchdog.ts';

/** Where a proxy's config came from: a cluster's id, or a guess that it is not this cluster. */
export type ProxyOrigin =
  { readonly type: 'cluster'; readonly id: string } | { readonly type: 'elsewhere' };

/** What it takes to follow a kind. `holdfast ui` does that too, and is no manager. */
export interface CacheContext extends Pick<Context, 'clock' | 'logger'> {
  readonly client: ApiClient;
  readonly options: Pick<
    ManagerOptions,
    'namespace' | 'watchNamespaces' | 'syncMode' | 'pollIntervalMs'
  >;
}

/** What the parts of one manager share. */
export interface Context {
  readonly options: ManagerOptions;
  /** Unique to this process, and made anew when it starts over. */
  readonly identity: string;
  readonly clock: Clock;
  readonly logger: Logger;
  readonly metrics: Metrics;
  readonly watchdog: Watchdog;
  readonly client: PinnedClient;
  /**
   * What this process has found out about hand-run proxies that record no cluster, by name. It is
   * kept when the manager starts over on another cluster.
   */
  readonly proxyOrigins: Map<string, ProxyOrigin>;
  readonly events: EventRecorder;
  readonly translation: TranslationLoop;
}
