import { isApiError, sleep, systemClock as clock } from '@holdfast/kube';
import { runTogether } from '@holdfast/manager/caches';
import type { Survey } from '@holdfast/model';
import { createLogger } from '@holdfast/telemetry';
import type { Origin, Trouble } from '@holdfast/web/api';
import type { Cluster } from '../cluster.ts';
import type { UiFlags } from '../commands/subcommand.ts';
import { parserOptions } from '../survey/options.ts';
import { Mirror } from './mirror.ts';
import type { Source } from './source.ts';

const READY_WITHIN_MS = 5_000;
/** For where watches do not work, and for CRDs that the user may not watch. */
const RELIST_EVERY_MS = 15_000;

export class ClusterSource implements Source {
  readonly origin: Origin;
  private readonly mirror: Mirror;
  private away: Trouble | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly flags: UiFlags,
  ) {
    this.origin = { type: 'cluster', server: cluster.access.server.origin };
    const options = parserOptions(flags);
    this.mirror = new Mirror(
      {
        clock,
        client: cluster.client,
        // What goes wrong is shown in the view.
        logger: createLogger({ level: 'error', format: 'text', stream: process.stderr }),
        options: {
          namespace: options.namespace,
          watchNamespaces: flags.watchNamespace,
          syncMode: 'auto',
          pollIntervalMs: RELIST_EVERY_MS,
        },
      },
      options,
    );
  }

  survey(): Survey | undefined {
    return this.mirror.survey();
  }

  troubles(): Trouble[] {
    const ofKinds = this.mirror.troubles();
    // Every kind is stale while the API server is away, and one notice says that.
    return this.away
      ? [this.away, ...ofKinds.filter(({ type }) => type === 'unlisted' && this.survey())]
      : ofKinds;
  }

  run(signal: AbortSignal): Promise<void> {
    return runTogether(signal, {
      mirror: (signal) => this.mirror.run(signal),
      probe: (signal) => this.probe(signal),
    });
  }

  /** A watch that has gone silent looks like a cluster at rest, so the API server is asked. */
  private async probe(signal: AbortSignal): Promise<never> {
    for (let heardAtMs = Date.now(); ; await sleep(clock, this.flags.pollInterval, signal)) {
      try {
        await this.cluster.client.checkReady(signal, { timeoutMs: READY_WITHIN_MS });
        this.away = undefined;
      } catch (error) {
        if (!isApiError(error)) throw error;
        // A refusal is an answer. The kinds then tell what the user may not read.
        this.away = error.transient
          ? { type: 'api-away', sinceMs: heardAtMs, error: error.message }
          : undefined;
      }
      if (!this.away) heardAtMs = Date.now();
    }
  }
}
