import { defined } from './layers.ts';
import type { ServiceSpec } from './service-spec.ts';
import type { FleetSpec } from './spec.ts';
import type { Scheduling } from './workload-spec.ts';

type Strings = Readonly<Record<string, string>>;

/** How many pods run. */
export type Scale =
  | { readonly type: 'fixed'; readonly replicas: number }
  | { readonly type: 'cpu'; readonly min: number; readonly max: number; readonly percent: number }
  /** The Deployment's `replicas` is never written. */
  | { readonly type: 'external' }
  | { readonly type: 'each-node' };

/** How a fleet's proxies run and are reached. Whatever is in it has passed the tenant rules. */
export interface FleetDeployment {
  readonly scale: Scale;
  readonly threads?: number;
  /** In place of the manager's `--proxy-image`. */
  readonly image?: string;
  /** In place of the proxy container's default resources. */
  readonly resources?: { readonly requests?: Strings; readonly limits?: Strings };
  readonly scheduling: Scheduling;
  readonly podAnnotations: Strings;
  readonly podLabels?: Strings;
  /** Each listener's port is also a `hostPort`, so a node has room for one proxy of the fleet. */
  readonly hostPorts: boolean;
  /** Only what was set. Its times are in milliseconds. */
  readonly rollout: NonNullable<FleetSpec['rollout']>;
  /** It has no field that its `type` has no use for. */
  readonly service: ServiceSpec & Required<Pick<ServiceSpec, 'type' | 'annotations' | 'nodePorts'>>;
}

function toScale({ workload, autoscaling, autoscaled, replicas = 2 }: FleetSpec): Scale {
  if (workload === 'DaemonSet') return { type: 'each-node' };
  if (!autoscaling) return autoscaled ? { type: 'external' } : { type: 'fixed', replicas };
  const { minReplicas = 2, maxReplicas, targetCPUUtilizationPercentage = 70 } = autoscaling;
  return {
    type: 'cpu',
    min: minReplicas,
    max: maxReplicas,
    percent: targetCPUUtilizationPercentage,
  };
}

/** A Gateway may choose a type of Service that has no use for some of its class's fields. */
function toService({ service = {} }: FleetSpec): FleetDeployment['service'] {
  const { type = 'LoadBalancer', annotations = {}, ports, ipFamilyPolicy, ipFamilies } = service;
  const { nodePorts = [], externalTrafficPolicy } = service;
  const { loadBalancerClass, loadBalancerIP, loadBalancerSourceRanges } = service;
  return defined({
    type,
    annotations,
    ports,
    ipFamilyPolicy,
    ipFamilies,
    nodePorts: [],
    ...(type !== 'ClusterIP' && { nodePorts, externalTrafficPolicy }),
    ...(type === 'LoadBalancer' && { loadBalancerClass, loadBalancerIP, loadBalancerSourceRanges }),
  });
}

export function toDeployment(spec: FleetSpec): FleetDeployment {
  return defined({
    scale: toScale(spec),
    threads: spec.threads,
    image: spec.image,
    resources: spec.resources,
    scheduling: spec.scheduling ?? {},
    podAnnotations: spec.podAnnotations ?? {},
    podLabels: spec.podLabels,
    hostPorts: spec.hostPorts ?? spec.workload === 'DaemonSet',
    rollout: spec.rollout ?? {},
    service: toService(spec),
  });
}
