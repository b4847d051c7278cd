import {
  Notifier,
  isApiError,
  sleep,
  type ApiClient,
  type Clock,
  type RequestOutcome,
} from '@holdfast/kube';
import type { Metrics } from './metrics.ts';

const PROBE_INTERVAL_MS = 1_000;

/**
 * Keeps `holdfast_api_reachable`. One failed request may be one broken kind, so it only prompts a
 * look at the API server's own readiness; at rest, nothing is asked.
 */
export class Reachability {
  private readonly doubt: Notifier;

  constructor(
    private readonly metrics: Metrics,
    private readonly clock: Clock,
  ) {
    this.doubt = new Notifier(clock);
  }

  noteRequest({ verb, result }: RequestOutcome): void {
    this.metrics.apiRequests.inc({ verb, result });
    if (result === 'network' || result === 'unavailable') this.doubt.notify();
  }

  async run(client: ApiClient, signal: AbortSignal): Promise<void> {
    for (;;) {
      try {
        await client.checkReady(signal, { timeoutMs: 5_000 });
        this.metrics.apiReachable.set(1);
      } catch (error) {
        if (!isApiError(error)) throw error;
        this.metrics.apiReachable.set(0);
        this.doubt.notify();
      }
      await sleep(this.clock, PROBE_INTERVAL_MS, signal);
      await this.doubt.wait(signal);
    }
  }
}
