import { isApiError, type Resource } from '@holdfast/kube';
import { INSPECTION_PATHS, type ObjectView } from '@holdfast/manager/inspection';
import { controllerNames } from '@holdfast/manager/options';
import type { Kind, ObjectRef } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry/describe-error';
import type { Cluster } from '../cluster.ts';
import type { WaitFlags } from '../commands/subcommand.ts';
import { judgeCondition, type ObjectWithStatus } from './conditions.ts';
import { isAhead, Liveness } from './liveness.ts';
import { findManagers, NoManagers, type Manager } from './managers.ts';
import { failed, waiting, type Progress } from './progress.ts';

/** Takes one look at an object: in the API server, and then if need be at the leader. */
export class Observer {
  private readonly resources = new Map<Kind, Resource | undefined>();
  private readonly first = new Map<
    ObjectRef,
    { readonly uid?: string; readonly liveness: Liveness }
  >();
  private leader: Manager | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly flags: WaitFlags,
  ) {}

  /** Rides out every error but those that only the user can put right. */
  async look(ref: ObjectRef, signal: AbortSignal): Promise<Progress> {
    try {
      return await this.judge(ref, signal);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof NoManagers || isApiError(error, 'forbidden'))
        return failed(describeError(error));
      return waiting(`will try again: ${describeError(error)}`);
    }
  }

  private async judge(ref: ObjectRef, signal: AbortSignal): Promise<Progress> {
    const resource = this.resources.get(ref.kind) ?? (await this.cluster.served(ref.kind, signal));
    this.resources.set(ref.kind, resource);
    if (!resource) return failed(`not found: the CRD of ${ref.kind} is not installed`);
    const object = await this.cluster.client.get<ObjectWithStatus>(resource, ref, signal);
    if (!object) return failed(this.first.has(ref) ? 'deleted' : 'not found');

    const { uid, deletionTimestamp } = object.metadata;
    const first = this.first.get(ref) ?? { uid, liveness: new Liveness(ref.kind, object) };
    this.first.set(ref, first);
    if (uid !== first.uid || deletionTimestamp) return failed('deleted');
    const { for: goal, instance } = this.flags;
    if (goal !== 'live')
      return judgeCondition(object, goal, controllerNames(instance).gatewayController);
    const view = await this.askLeader(ref, signal);
    // The object may have changed since it was read. Otherwise the leader has an undone version.
    const stored = isAhead(view.placement, object)
      ? await this.cluster.client.get(resource, ref, signal)
      : object;
    return stored ? first.liveness.judge(view, stored) : failed('deleted');
  }

  private async askLeader(
    { kind, namespace, name }: ObjectRef,
    signal: AbortSignal,
  ): Promise<ObjectView> {
    const query = new URLSearchParams({ kind, name, ...(namespace && { namespace }) });
    const candidates = this.leader
      ? [this.leader]
      : await findManagers(this.flags, () => this.cluster, signal);
    this.leader = undefined;
    const ask = async (manager: Manager): Promise<ObjectView> => {
      const view = await manager.ask<ObjectView>(
        `${INSPECTION_PATHS.object}?${query.toString()}`,
        signal,
      );
      if (!view.leading) throw new Error('it is a standby');
      this.leader = manager;
      return view;
    };
    return Promise.any(candidates.map(ask)).catch((error: unknown) => {
      const errors = (error as AggregateError).errors as unknown[];
      const refusal = errors.find((one) => isApiError(one, 'forbidden'));
      if (refusal) throw refusal;
      const reasons = candidates.map(
        (manager, index) => `${manager.name}: ${describeError(errors[index])}`,
      );
      throw new Error(`no leader answers (${reasons.join('; ')})`);
    });
  }
}
