// Why a fleet's pods do not run, in the words of their workload, the scheduler and the kubelet.
import type { V1ContainerStatus, V1Pod } from '@kubernetes/client-node';
import type { Stored } from './fleet-objects.ts';
import { resourceOfWorkload, type Workload } from './workload.ts';

/** What every container waits for while it starts normally. */
const STARTING = ['ContainerCreating', 'PodInitializing'];
const LONGEST_DETAIL = 500;

interface Explanation {
  readonly reason?: string;
  readonly message?: string;
}

function explain({ reason = 'no reason given', message }: Explanation): string {
  return message ? `${reason}: ${message.slice(0, LONGEST_DETAIL)}` : reason;
}

function conditionOf<T extends { type: string; status: string }>(
  conditions: readonly T[] | undefined,
  type: string,
  status: 'True' | 'False',
): T | undefined {
  return conditions?.find((one) => one.type === type && one.status === status);
}

/** Neither finished nor being deleted. */
function isActive({ metadata, status }: Stored<V1Pod>): boolean {
  return !metadata.deletionTimestamp && status?.phase !== 'Failed' && status?.phase !== 'Succeeded';
}

export function isServing(pod: Stored<V1Pod>): boolean {
  return isActive(pod) && conditionOf(pod.status?.conditions, 'Ready', 'True') !== undefined;
}

function containerTrouble({ ready, state, lastState }: V1ContainerStatus): string | undefined {
  if (ready) return undefined;
  const waiting = state?.waiting;
  const backingOff = waiting?.reason === 'CrashLoopBackOff';
  if (waiting?.reason && !backingOff && !STARTING.includes(waiting.reason))
    return `cannot start: ${explain(waiting)}`;
  // A crash loop is told by its last exit, which says more than the back-off does.
  const exit = state?.terminated ?? lastState?.terminated;
  if (!exit) return waiting && backingOff ? `cannot start: ${explain(waiting)}` : undefined;
  const lastLine = exit.message?.trim().split('\n').at(-1);
  const cause = explain({ reason: exit.reason, message: lastLine });
  return `exited with code ${exit.exitCode}${backingOff ? ' (CrashLoopBackOff)' : ''}: ${cause}`;
}

/** For a pod whose containers are ready: the first readiness gate that keeps it from being Ready. */
export function closedGate({ spec, status }: Stored<V1Pod>): string | undefined {
  if (!conditionOf(status?.conditions, 'ContainersReady', 'True')) return undefined;
  return spec?.readinessGates
    ?.map(({ conditionType }) => conditionType)
    .find((type) => !conditionOf(status?.conditions, type, 'True'));
}

function podTrouble({ metadata, status }: Stored<V1Pod>): string[] {
  const unscheduled = conditionOf(status?.conditions, 'PodScheduled', 'False');
  const troubles = unscheduled
    ? [`cannot be scheduled: ${explain(unscheduled)}`]
    : (status?.containerStatuses ?? []).flatMap((container) => containerTrouble(container) ?? []);
  return troubles.map((trouble) => `pod ${metadata.name} ${trouble}`);
}

/** The most telling reason why the fleet has fewer Ready pods than it should, if there is one. */
export function workloadTrouble(
  workload: Workload | undefined,
  pods: readonly Stored<V1Pod>[],
): string | undefined {
  if (!workload) return undefined;
  const { conditions, desiredNumberScheduled, observedGeneration } = workload.status ?? {};
  const subject = `${resourceOfWorkload(workload).kind} ${workload.metadata.name}`;
  const refused = conditionOf(conditions, 'ReplicaFailure', 'True');
  if (refused) return `${subject} cannot create pods: ${explain(refused)}`;
  const active = pods.filter(isActive);
  const [ofPod] = active.flatMap(podTrouble).sort();
  if (ofPod) return ofPod;
  if (observedGeneration && desiredNumberScheduled === 0)
    return `${subject} fits no node; see scheduling in the FleetConfig`;
  const stalled = conditionOf(conditions, 'Progressing', 'False');
  const gate = active.map(closedGate).find(Boolean);
  const cause = gate ? `a pod waits for the readiness gate ${gate}` : stalled && explain(stalled);
  return stalled && `${subject} makes no progress: ${cause ?? ''}`;
}
