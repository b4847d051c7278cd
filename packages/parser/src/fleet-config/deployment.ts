// What the parser tells the provisioner. It is a part of the parser's contract, so it imports no schema.
import type { V1PodSpec } from '@kubernetes/client-node';

type Strings = Readonly<Record<string, string>>;

/** Parts of a pod's spec, under the names that they have there. */
export type Scheduling = Pick<
  V1PodSpec,
  'nodeSelector' | 'affinity' | 'tolerations' | 'topologySpreadConstraints' | 'priorityClassName'
>;

/** Only what was set. */
interface Rollout {
  /** In milliseconds, as is `drainTimeout`. */
  readonly shutdownDelay?: number;
  readonly drainTimeout?: number;
  readonly minReadySeconds?: number;
  readonly readinessGates?: readonly string[];
}

interface ServicePort {
  readonly port: number;
  readonly targetPort?: number;
  readonly name?: string;
  readonly appProtocol?: string;
}

/** It has no field that its `type` has no use for. */
interface Service {
  readonly type: 'LoadBalancer' | 'NodePort' | 'ClusterIP';
  readonly annotations: Strings;
  readonly ports?: readonly ServicePort[];
  readonly nodePorts: readonly { readonly port: number; readonly nodePort: number }[];
  readonly externalTrafficPolicy?: 'Cluster' | 'Local';
  readonly ipFamilyPolicy?: string;
  readonly ipFamilies?: string[];
  readonly loadBalancerClass?: string;
  readonly loadBalancerIP?: string;
  readonly loadBalancerSourceRanges?: string[];
}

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
  readonly rollout: Rollout;
  readonly service: Service;
}
