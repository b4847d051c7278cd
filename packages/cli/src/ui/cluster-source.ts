import { isDeepStrictEqual } from 'node:util';
import { Notifier, isApiError, sleep, systemClock as clock } from '@holdfast/kube';
import { TaskGroup } from '@holdfast/manager/caches';
import type { Settings, Survey } from '@holdfast/model';
import { createLogger } from '@holdfast/telemetry';
import type { Origin, Trouble } from '@holdfast/web/api';
import type { Cluster } from '../cluster.ts';
import { USUAL_NAMESPACE } from '../commands/shared-flags.ts';
import type { UiFlags } from '../commands/subcommand.ts';
import { withInstalledSettings } from '../settings/installed.ts';
import { parserOptions } from '../survey/options.ts';
import { Mirror } from './mirror.ts';
import type { Source } from './source.ts';

const READY_WITHIN_MS = 5_000;
/** For where watches do not work, and for CRDs that the user may not watch. */
const RELIST_EVERY_MS = 15_000;
const ROUNDS_BETWEEN_SETTINGS = 30;

/** A mirror of the cluster, translated with the settings that its manager has now. */
export class ClusterSource implements Source {
  private readonly tasks = new TaskGroup();
  private readonly cameBack = new Notifier(clock);
  private current: { readonly flags: UiFlags; readonly mirror: Mirror } | undefined;
  private settings: Settings | undefined;
  /** Stands in while a mirror with new settings is filled. */
  private earlier: Survey | undefined;
  private away: Trouble | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly given: UiFlags,
  ) {}

  get origin(): Origin {
    return { type: 'cluster', server: this.cluster.access.server.origin, settings: this.settings };
  }

  get managerNamespace(): string {
    return this.current?.flags.managerNamespace ?? USUAL_NAMESPACE;
  }

  survey(): Survey | undefined {
    const survey = this.current?.mirror.survey();
    if (survey) this.earlier = undefined;
    return survey ?? this.earlier;
  }

  troubles(): Trouble[] {
    const ofKinds = this.current?.mirror.troubles() ?? [];
    if (!this.away) return ofKinds;
    // Every kind fails while the API server is away, and one notice says that.
    const unlisted = ofKinds.filter(({ type }) => type === 'unlisted');
    return [this.away, ...(this.current?.mirror.survey() ? unlisted : [])];
  }

  run(signal: AbortSignal): Promise<void> {
    this.tasks.start('settings', (signal) => this.followSettings(signal));
    this.tasks.start('probe', (signal) => this.probe(signal));
    return this.tasks.run(signal);
  }

  private async followSettings(signal: AbortSignal): Promise<never> {
    for (;;) {
      const { flags, settings } = await withInstalledSettings(this.given, this.cluster, signal);
      // What was learnt once is better than nothing, which is all that an outage can tell.
      if (settings.source !== 'flags' || (this.settings?.source ?? 'flags') === 'flags') {
        if (!isDeepStrictEqual(settings.flags, this.settings?.flags)) this.startMirror(flags);
        this.settings = settings;
      }
      await this.cameBack.wait(signal, ROUNDS_BETWEEN_SETTINGS * this.given.pollInterval);
    }
  }

  private startMirror(flags: UiFlags): void {
    const options = parserOptions(flags);
    const mirror = new Mirror(
      {
        clock,
        client: this.cluster.client,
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
    this.earlier = this.survey();
    this.current = { flags, mirror };
    this.tasks.start('mirror', (signal) => mirror.run(signal));
  }

  /** A watch that has gone silent looks like a cluster at rest, so the API server is asked. */
  private async probe(signal: AbortSignal): Promise<never> {
    for (let heardAtMs = Date.now(); ;) {
      const error = await this.outage(signal);
      if (this.away && error === undefined) this.cameBack.notify();
      if (error === undefined) heardAtMs = Date.now();
      this.away = error === undefined ? undefined : { type: 'api-away', sinceMs: heardAtMs, error };
      await sleep(clock, this.given.pollInterval, signal);
    }
  }

  private async outage(signal: AbortSignal): Promise<string | undefined> {
    try {
      await this.cluster.client.checkReady(signal, { timeoutMs: READY_WITHIN_MS });
      return undefined;
    } catch (error) {
      if (!isApiError(error)) throw error;
      // A refusal is an answer. The kinds then tell what the user may not read.
      return error.transient ? error.message : undefined;
    }
  }
}
