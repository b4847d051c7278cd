import type { FleetDeployment, FleetId } from '@holdfast/parser';
import type { V1Job, V1Pod } from '@kubernetes/client-node';
import { withoutBookkeeping } from '@holdfast/kube';
import type { Context } from '../context.ts';
import { isHandRun, type ProvisioningOptions } from '../options.ts';
import { blueprintOf } from '../provisioning/blueprint.ts';
import type { FleetObjects, Stored } from '../provisioning/fleet-objects.ts';
import { FLEET_LABEL, homeOf, INSTANCE_LABEL } from '../provisioning/naming.ts';
import { PODS } from '../provisioning/resources.ts';
import { resourceOfWorkload, type Workload } from '../provisioning/workload.ts';
import type { Publisher } from '../publishing/publisher.ts';
import { unplanned } from './pin.ts';
import type { Plan, Step } from './plan.ts';
import { selects, type Plans } from './plans.ts';
import type { Situation } from './rollout.ts';
import type { FleetView } from './step.ts';
import { jobKey, JOBS, jobState } from './verify-job.ts';

/** After an etcd restore, the cache may never reach a generation that was read before it. */
const AHEAD_AT_MOST_MS = 45_000;

type Unheld = Omit<FleetView, 'heldAt'>;

/** Reads a plan's fleets: those in a step from the API server, and the others from the caches. */
export class Observer {
  /** Workloads as read during their steps, until the cache is as new. */
  private readonly ahead = new Map<FleetId, { readonly read: Workload; readonly at: number }>();
  private readonly heldAt = new Map<FleetId, number>();

  constructor(
    private readonly context: Context,
    private readonly options: ProvisioningOptions,
    private readonly plans: Plans,
    private readonly objects: FleetObjects,
    private readonly publisher: Publisher,
  ) {}

  async observe(
    plan: Plan,
    signal: AbortSignal,
  ): Promise<Pick<Situation, 'fleets' | 'ceded' | 'now'>> {
    const { translation, options, clock } = this.context;
    for (const notes of [this.ahead, this.heldAt])
      for (const id of notes.keys()) if (!translation.outputs.fleet(id).owner) notes.delete(id);
    const views: Unheld[] = [];
    const ceded = new Map<FleetId, string>();
    for (const id of [...translation.outputs.fleetIds()].sort()) {
      const labels = translation.outputs.fleet(id).owner?.labels;
      if (!labels || !selects(plan, labels)) continue;
      if (isHandRun(options, id)) continue;
      const governing = this.plans.governing(labels)?.metadata.name;
      if (governing === plan.metadata.name) {
        const step = plan.status?.steps?.find(({ fleet }) => fleet === id);
        const view = step ? await this.inStep(step, signal) : this.atRest(id, this.cached(id));
        if (view) views.push(view);
      } else if (governing !== undefined) ceded.set(id, governing);
    }
    const now = clock.date().getTime();
    const fleets = views.map((view) => {
      if (translation.outputs.fleet(view.id).unknownKinds.length > 0) this.heldAt.set(view.id, now);
      return { ...view, heldAt: this.heldAt.get(view.id) };
    });
    return { fleets, ceded, now };
  }

  private deploymentOf(id: FleetId): FleetDeployment | undefined {
    return this.context.translation.outputs.fleet(id).deployment;
  }

  private cached(id: FleetId): Workload | undefined {
    const cached = this.objects.workload(homeOf(id, this.context.options), this.deploymentOf(id));
    const ahead = this.ahead.get(id);
    const read = ahead && this.context.clock.now() - ahead.at < AHEAD_AT_MOST_MS && ahead.read;
    const { uid, generation = 0 } = cached?.metadata ?? {};
    if (read && read.metadata.uid === uid && (read.metadata.generation ?? 0) > generation)
      return read;
    this.ahead.delete(id);
    return cached;
  }

  private atRest(id: FleetId, workload: Workload | undefined): Unheld | undefined {
    if (!workload) return undefined;
    const { translation, options } = this.context;
    const blueprint = blueprintOf(id, translation.outputs.fleet(id), options);
    return {
      id,
      workload,
      wanted: blueprint && unplanned(blueprint, this.options),
      exposed: this.objects.services.get(homeOf(id, options)) !== undefined,
      proxies: [],
      job: { type: 'missing' },
    };
  }

  private async inStep(step: Step, signal: AbortSignal): Promise<Unheld | undefined> {
    const { client, options } = this.context;
    const home = homeOf(step.fleet, options);
    const known = this.cached(step.fleet);
    const [wanted] = this.objects.workloadsFor(this.deploymentOf(step.fleet));
    const resource = known ? resourceOfWorkload(known) : wanted.resource;
    const stored = await client.get<Workload>(resource, home, signal);
    const view = this.atRest(step.fleet, stored && withoutBookkeeping(stored));
    if (!view) return undefined;
    this.ahead.set(step.fleet, { read: view.workload, at: this.context.clock.now() });

    const labelSelector = `${INSTANCE_LABEL}=${options.instance},${FLEET_LABEL}=${home.name}`;
    const selection = { namespace: home.namespace, labelSelector };
    const { items } = await client.list<Stored<V1Pod>>(PODS, selection, signal);
    const job =
      step.phase === 'Verifying'
        ? await client.get<Stored<V1Job>>(JOBS, jobKey(step, options), signal)
        : undefined;
    const reports = this.publisher.reports(step.fleet);
    const proxies = items.map((pod) => ({ pod, report: reports.get(pod.metadata.name) }));
    return { ...view, proxies, job: jobState(job) };
  }
}
