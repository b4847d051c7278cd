import type { FleetDeployment, Scale } from './deployment.ts';
import { defined } from './layers.ts';
import type { FleetSpec } from './spec.ts';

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
  const { type = 'LoadBalancer', annotations = {}, ports, ipFamilies } = service;
  // Kubernetes' own default would refuse a second family.
  const { ipFamilyPolicy = ipFamilies?.length === 2 ? 'PreferDualStack' : undefined } = service;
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
