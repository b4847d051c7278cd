import type { ApiClient, Clock, EventRecorder } from '@holdfast/kube';
import type { Logger } from '@holdfast/telemetry';
import type { Metrics } from './metrics.ts';
import type { ManagerOptions } from './options.ts';
import type { TranslationLoop } from './translation-loop.ts';
import type { Watchdog } from './watchdog.ts';

/** What the parts of one manager share. */
export interface Context {
  readonly options: ManagerOptions;
  /** Unique to this process. */
  readonly identity: string;
  readonly clock: Clock;
  readonly logger: Logger;
  readonly metrics: Metrics;
  readonly watchdog: Watchdog;
  readonly client: ApiClient;
  readonly events: EventRecorder;
  readonly translation: TranslationLoop;
}
