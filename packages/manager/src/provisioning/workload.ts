// A fleet's pods belong to a Deployment or to a DaemonSet. This is what the two have in common.
import type { KubeObject, Resource } from '@holdfast/kube';
import type {
  V1DaemonSetSpec,
  V1DaemonSetStatus,
  V1DeploymentSpec,
  V1DeploymentStatus,
  V1PodTemplateSpec,
} from '@kubernetes/client-node';
import { DAEMON_SETS, DEPLOYMENTS } from './resources.ts';

export type WorkloadSpec = V1DeploymentSpec & Pick<V1DaemonSetSpec, 'updateStrategy'>;

export interface Workload extends KubeObject {
  readonly spec?: WorkloadSpec;
  readonly status?: V1DeploymentStatus & Partial<Omit<V1DaemonSetStatus, 'conditions'>>;
}

/** A listed object has no `kind`, but the API server gives every DaemonSet an `updateStrategy`. */
export function resourceOfWorkload({ spec }: Workload): Resource {
  return spec?.updateStrategy ? DAEMON_SETS : DEPLOYMENTS;
}

export type PodCounts = Record<'wanted' | 'existing' | 'updated' | 'available', number>;

export function podCounts(workload: Workload): PodCounts {
  const { spec, status = {} } = workload;
  return resourceOfWorkload(workload) === DAEMON_SETS
    ? {
        wanted: status.desiredNumberScheduled ?? 0,
        existing: status.currentNumberScheduled ?? 0,
        updated: status.updatedNumberScheduled ?? 0,
        available: status.numberAvailable ?? 0,
      }
    : {
        wanted: spec?.replicas ?? 1,
        existing: status.replicas ?? 0,
        updated: status.updatedReplicas ?? 0,
        available: status.availableReplicas ?? 0,
      };
}

function hasHostPorts(template: V1PodTemplateSpec | undefined): boolean {
  const ports = template?.spec?.containers.flatMap((container) => container.ports ?? []);
  return ports?.some(({ hostPort }) => hostPort !== undefined) ?? false;
}

/**
 * The seconds for which a sound rollout may rest between two new pods becoming Ready. With host ports,
 * a new pod waits for the end of an old one, which may be of the `earlier` template.
 */
export function pauseBetweenPods(
  { minReadySeconds = 0, template }: Partial<WorkloadSpec> = {},
  earlier?: V1PodTemplateSpec,
): number {
  const endings = [template, earlier].map((one) =>
    hasHostPorts(one) ? (one?.spec?.terminationGracePeriodSeconds ?? 0) : 0,
  );
  return minReadySeconds + Math.max(...endings);
}

/** When a fleet changes its kind of workload, the old one serves until the new one can. */
export function canTakeOver(next: Workload, old: Workload): boolean {
  const [{ wanted, available }, before] = [podCounts(next), podCounts(old)];
  if (before.available === 0 || available >= Math.max(1, Math.min(wanted, before.available)))
    return true;
  // With host ports on both, new pods have no room where old ones run.
  return hasHostPorts(next.spec?.template) && hasHostPorts(old.spec?.template) && wanted > 0;
}
