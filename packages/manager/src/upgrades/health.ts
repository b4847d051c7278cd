import type { V1Pod } from '@kubernetes/client-node';
import type { Stored } from '../provisioning/fleet-objects.ts';
import { closedGate } from '../provisioning/troubles.ts';
import { podCounts, type Workload } from '../provisioning/workload.ts';
import type { ProxyReport } from '../publishing/fleet-publisher.ts';
import type { Step } from './plan.ts';

/** A proxy's pod, and what the publisher knows of the agent in it. */
export interface Proxy {
  readonly pod: Stored<V1Pod>;
  readonly report: ProxyReport | undefined;
}

export interface Health {
  /** Every proxy is of the new template, Ready, and has acknowledged its config. */
  readonly rolledOut: boolean;
  /** How many proxies that were made during the step serve. */
  readonly serving: number;
  readonly crash: string | undefined;
  /** Whether Kubernetes has given up on the rollout. */
  readonly abandoned: boolean;
  /** What the rollout waits for. */
  readonly obstacle: string;
}

/** Kubernetes drops the fractions of a second from its times. */
const GRAIN_MS = 1000;

/** The client's types say Date, but the API server's JSON has strings. */
function millis(time: Date | string | undefined): number {
  return time === undefined ? NaN : new Date(time).getTime();
}

function isReady({ pod }: Proxy): boolean {
  return pod.status?.conditions?.some((c) => c.type === 'Ready' && c.status === 'True') ?? false;
}

function serves(proxy: Proxy): boolean {
  return isReady(proxy) && proxy.report?.acknowledged === true;
}

function crashOf(proxy: Proxy, began: number, rolledOutAt: number): string | undefined {
  const { metadata, status } = proxy.pod;
  const container = status?.containerStatuses?.find(({ name }) => name === 'proxy');
  const ended = container?.state?.terminated ?? container?.lastState?.terminated;
  if (ended && millis(ended.finishedAt) >= began)
    return `proxy ${metadata.name} exited with status ${ended.exitCode}`;
  if ((proxy.report?.restartedAt ?? NaN) >= began)
    return `the agent of proxy ${metadata.name} restarted`;
  const wasReady = millis(metadata.creationTimestamp) + GRAIN_MS <= rolledOutAt;
  return wasReady && !isReady(proxy) ? `proxy ${metadata.name} is no longer Ready` : undefined;
}

function obstacleOf(proxy: Proxy | undefined): string {
  if (!proxy) return 'Kubernetes has not replaced all of its pods';
  const { metadata, status } = proxy.pod;
  const waiting = status?.containerStatuses?.find(({ state }) => state?.waiting)?.state?.waiting;
  if (waiting?.reason) return `proxy ${metadata.name} is in ${waiting.reason}`;
  if (status?.phase === 'Pending') return `proxy ${metadata.name} is Pending`;
  const gate = closedGate(proxy.pod);
  if (gate) return `proxy ${metadata.name} waits for the readiness gate ${gate}`;
  const lack = proxy.report?.acknowledged ? 'is not Ready' : 'has not acknowledged its config';
  return `proxy ${metadata.name} ${lack}`;
}

/** The proxies must have been listed after the workload was read, lest old ones pass for new. */
export function healthOf(step: Step, workload: Workload, proxies: readonly Proxy[]): Health {
  const { metadata, status = {} } = workload;
  const began = Math.floor(millis(step.startedAt) / GRAIN_MS) * GRAIN_MS;
  // An evicted pod stays behind as Failed, but is no longer one of the workload's.
  const live = proxies.filter(
    ({ pod }) =>
      !pod.metadata.deletionTimestamp && !['Failed', 'Succeeded'].includes(pod.status?.phase ?? ''),
  );
  const made = live.filter(({ pod }) => millis(pod.metadata.creationTimestamp) >= began);
  const crashes = (step.rolledOutAt === undefined ? made : live).map((proxy) =>
    crashOf(proxy, began, millis(step.rolledOutAt)),
  );

  const { wanted, existing, updated, available } = podCounts(workload);
  const current = status.observedGeneration === metadata.generation;
  const counts = [existing, updated, available, live.length];
  return {
    rolledOut: current && counts.every((count) => count === wanted) && live.every(serves),
    serving: made.filter(serves).length,
    crash: crashes.find((crash) => crash !== undefined),
    abandoned:
      current && (status.conditions ?? []).some((c) => c.reason === 'ProgressDeadlineExceeded'),
    obstacle: obstacleOf(live.find((proxy) => !serves(proxy))),
  };
}
