import type { Clock, EventRecorder } from '@holdfast/kube';
import type { Logger } from '@holdfast/telemetry';
import type { Metrics } from './metrics.ts';
import type { ManagerOptions } from './options.ts';
import type { PinnedClient } from './pinned-client.ts';
import type { ProxyOrigins } from './publishing/cluster-guard.ts';
import type { TranslationLoop } from './translation-loop.ts';
import type { Watchdog } from './watchdog.ts';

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
  /** Kept when the manager starts over on another cluster. */
  readonly proxyOrigins: ProxyOrigins;
  readonly events: EventRecorder;
  readonly translation: TranslationLoop;
}
