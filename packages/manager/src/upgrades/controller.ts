import { canonicalJson } from '@holdfast/config';
import { apiVersionOf, isApiError, type EventSubject, type Resource } from '@holdfast/kube';
import { describeError } from '@holdfast/telemetry';
import type { Caches } from '../caches/caches.ts';
import type { Context } from '../context.ts';
import type { FleetObjects } from '../provisioning/fleet-objects.ts';
import type { Provisioner } from '../provisioning/provisioner.ts';
import { resourceOfWorkload } from '../provisioning/workload.ts';
import type { Publisher } from '../publishing/publisher.ts';
import { announce } from '../reporting/announce.ts';
import { runTogether } from '../task-group.ts';
import { WorkQueue } from '../work-queue.ts';
import { resolveChannel, type Resolution } from './channel.ts';
import { repinned } from './pin.ts';
import type { Plan } from './plan.ts';
import { decide } from './rollout.ts';
import { readSpec } from './spec.ts';
import { warning, type Action } from './step.ts';
import { Observer } from './observer.ts';
import { JOBS, verifyJob } from './verify-job.ts';

/** For looking at what a write has led to, or at caches that are about to be ready. */
const SOON_MS = 250;
const CHANNEL_RETRY_MS = 60_000;
/** While one of these is unknown, a fleet may seem to be gone. */
const FLEET_KINDS = ['IngressClass', 'GatewayClass', 'Gateway', 'UpgradePlan'] as const;

/** What a leader remembers of a plan. Losing it loses no progress. */
interface Notes {
  watchingSince?: number;
  /** Of the spec that it has watched since then. */
  generation?: number;
  asked?: { readonly channel: string; readonly at: number; readonly resolution: Resolution };
}

/** Carries out what `decide` says of each plan, every poll interval. */
class UpgradeController {
  private readonly notes = new Map<string, Notes>();

  constructor(
    private readonly context: Context,
    private readonly resource: Resource,
    private readonly caches: Caches,
    private readonly objects: FleetObjects,
    private readonly observer: Observer,
  ) {}

  run(signal: AbortSignal): Promise<void> {
    const { plans } = this.caches;
    const queue = new WorkQueue<string>(this.context, {
      name: 'upgrading',
      concurrency: 16,
      key: (name) => name,
      handle: (name, signal) => this.attend(name, signal),
    });
    const enqueue = (): void => plans.all().forEach(({ metadata }) => queue.add(metadata.name));
    return runTogether(signal, {
      plans: (signal) => plans.follow(signal, enqueue),
      queue: (signal) => queue.run(signal),
    });
  }

  private async attend(name: string, signal: AbortSignal): Promise<number | undefined> {
    const { client, options, translation } = this.context;
    const notes = this.notes.get(name) ?? {};
    const watchedSince = notes.watchingSince;
    // Left unset if a call below fails.
    this.notes.set(name, Object.assign(notes, { watchingSince: undefined }));
    if (!this.knowsFleets()) return SOON_MS;

    // A cached status could be older than our own last write, and repeat a step.
    const plan = await client.get<Plan>(this.resource, { name }, signal);
    if (!plan || !this.caches.plans.isOurs(plan)) return void this.notes.delete(name);
    const resolution = await this.resolve(plan, notes, signal);
    await translation.settle(signal);
    if (!this.knowsFleets()) return SOON_MS;
    const observed = await this.observer.observe(plan, signal);
    // An edit can end a pause or shorten a delay, and must not make a step overdue at once.
    const { generation } = plan.metadata;
    const watchingSince =
      (generation === notes.generation ? watchedSince : undefined) ?? observed.now;

    const decision = decide({ plan, ...observed, resolution, watchingSince });
    const status = { ...decision.status, instance: options.instance };
    const changed = canonicalJson(status) !== canonicalJson(plan.status ?? {});
    const { resourceVersion } = plan.metadata;
    if (changed)
      await client.writeStatus(this.resource, { name }, { resourceVersion, status }, signal);
    for (const event of decision.events) announce(this.context, this.subject(plan), event);

    const acted = await Promise.all(decision.actions.map((one) => this.act(plan, one, signal)));
    Object.assign(notes, { watchingSince, generation });
    return changed || acted.includes(true) ? SOON_MS : options.pollIntervalMs;
  }

  private knowsFleets(): boolean {
    const { daemonSets } = this.objects;
    return (
      FLEET_KINDS.every((kind) => this.caches.state(kind).type !== 'unknown') &&
      this.objects.synced &&
      (daemonSets.synced || isApiError(daemonSets.failure, 'forbidden'))
    );
  }

  /** An upgrade under way keeps its version, so that it reaches every fleet. */
  private async resolve(
    { metadata, spec: given, status }: Plan,
    notes: Notes,
    signal: AbortSignal,
  ): Promise<Resolution | undefined> {
    const { clock } = this.context;
    const spec = readSpec(given);
    if (typeof spec === 'string' || spec.channel === undefined) return undefined;
    if (status?.steps?.length && status.observedGeneration === metadata.generation)
      return undefined;

    const { channel, channelInterval } = spec;
    if (notes.asked?.channel === channel) {
      const { at, resolution } = notes.asked;
      const lasts = Math.min(
        channelInterval,
        'failure' in resolution ? CHANNEL_RETRY_MS : Infinity,
      );
      if (clock.now() < at + lasts) return resolution;
    }
    const resolution = await resolveChannel(channel, clock, signal);
    notes.asked = { channel, at: clock.now(), resolution };
    return resolution;
  }

  /** Says whether to look again soon. A refusal must not hold up the plan's other steps. */
  private async act(plan: Plan, action: Action, signal: AbortSignal): Promise<boolean> {
    const { client, options } = this.context;
    try {
      if (action.type === 'pin')
        await client.apply(
          resourceOfWorkload(action.workload),
          repinned(action.workload, action.pin),
          signal,
        );
      else await client.create(JOBS, verifyJob(plan, action, options), signal);
      return true;
    } catch (error) {
      if (isApiError(error, 'conflict')) return true;
      if (signal.aborted || (isApiError(error) && error.transient)) throw error;
      announce(this.context, this.subject(plan), warning('Refused', describeError(error)));
      return false;
    }
  }

  private subject({ metadata: { name, uid } }: Plan): EventSubject {
    return { apiVersion: apiVersionOf(this.resource), kind: this.resource.kind, name, uid };
  }
}

/** The parts of a leader that upgrades build on. */
export interface LeaderParts {
  readonly caches: Caches;
  readonly publisher: Publisher;
  readonly provisioner: Provisioner | undefined;
}

/** A manager that provisions nothing leaves plans to one that does. */
export async function runUpgradePlans(
  context: Context,
  resource: Resource,
  signal: AbortSignal,
  { caches, publisher, provisioner }: LeaderParts,
): Promise<void> {
  if (!provisioner) return;
  const { objects, options } = provisioner;
  const observer = new Observer(context, options, caches.plans, objects, publisher);
  await new UpgradeController(context, resource, caches, objects, observer).run(signal);
}
