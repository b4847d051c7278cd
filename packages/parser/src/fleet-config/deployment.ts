import type { V1PodSpec } from '@kubernetes/client-node';

type Strings = Readonly<Record<string, string>>;

/** Parts of a pod's spec, under the names that they have there. */
export type Scheduling = Pick<
  V1PodSpec,
  'nodeSelector' | 'affinity' | 'tolerations' | 'topologySpreadConstraints' | 'priorityClassName'
>;

/** How a fleet's proxies run and are reached. Whatever is in it has passed the tenant rules. */
export interface FleetDeployment {
  /** With `autoscaled`, the Deployment's `replicas` is never written. */
  readonly replicas: number | 'autoscaled';
  /** In place of the manager's `--proxy-image`. */
  readonly image?: string;
  /** In place of the proxy container's default resources. */
  readonly resources?: { readonly requests?: Strings; readonly limits?: Strings };
  readonly scheduling: Scheduling;
  readonly podAnnotations: Strings;
  /** Each listener's port is also a `hostPort`, so a node has room for one proxy of the fleet. */
  readonly hostPorts: boolean;
  readonly service: {
    readonly type: 'LoadBalancer' | 'NodePort' | 'ClusterIP';
    readonly annotations: Strings;
    /** Never set for `ClusterIP`. */
    readonly externalTrafficPolicy?: 'Cluster' | 'Local';
    /** Only set for `LoadBalancer`. */
    readonly loadBalancerClass?: string;
    readonly loadBalancerSourceRanges?: readonly string[];
    /** Fixed node ports, by listener port. Empty for `ClusterIP`. */
    readonly nodePorts: readonly { readonly port: number; readonly nodePort: number }[];
  };
}

/** For a fleet whose class and Gateway name no FleetConfig. */
export const DEFAULT_DEPLOYMENT: FleetDeployment = {
  replicas: 2,
  scheduling: {},
  podAnnotations: {},
  hostPorts: false,
  service: { type: 'LoadBalancer', annotations: {}, nodePorts: [] },
};
