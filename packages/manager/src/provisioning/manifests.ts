import { canonicalJson } from '@holdfast/config';
import type {
  V1DeploymentSpec,
  V1PodDisruptionBudgetSpec,
  V1ServiceSpec,
} from '@kubernetes/client-node';
import { metadataOf, selectorOf, type Blueprint, type Manifest } from './blueprint.ts';
import { SETTINGS_ANNOTATION } from './naming.ts';

/**
 * All but the pod template, which an UpgradePlan may hold. It has no `replicas`: dropping an
 * applied field, to hand it to an autoscaler, resets it to 1.
 */
export function deploymentManifest(
  blueprint: Blueprint,
): Manifest<Omit<V1DeploymentSpec, 'template'>> {
  const { settings, deployment } = blueprint;
  // A node has room for one pod with host ports, so there the old one must go first.
  const rollingUpdate = deployment.hostPorts
    ? { maxSurge: 0, maxUnavailable: 1 }
    : { maxSurge: '25%', maxUnavailable: 0 };
  return {
    metadata: metadataOf(blueprint, settings && { [SETTINGS_ANNOTATION]: canonicalJson(settings) }),
    spec: {
      selector: { matchLabels: selectorOf(blueprint) },
      strategy: { type: 'RollingUpdate', rollingUpdate },
      revisionHistoryLimit: 3,
    },
  };
}

/** A requested address goes to the load balancer, which may refuse it. `externalIPs` could not. */
export function serviceManifest(blueprint: Blueprint): Manifest<V1ServiceSpec> {
  const { annotations, nodePorts, loadBalancerSourceRanges, ...service } =
    blueprint.deployment.service;
  const [address] = blueprint.infrastructure?.addresses ?? [];
  return {
    metadata: metadataOf(blueprint, annotations),
    spec: {
      ...service,
      loadBalancerSourceRanges: loadBalancerSourceRanges?.slice(),
      loadBalancerIP: service.type === 'LoadBalancer' ? address : undefined,
      selector: selectorOf(blueprint),
      ports: blueprint.ports.map((port) => ({
        name: `tcp-${port}`,
        protocol: 'TCP',
        port,
        targetPort: port,
        nodePort: nodePorts.find((fixed) => fixed.port === port)?.nodePort,
      })),
    },
  };
}

export function budgetManifest(blueprint: Blueprint): Manifest<V1PodDisruptionBudgetSpec> {
  return {
    metadata: metadataOf(blueprint),
    spec: {
      maxUnavailable: 1,
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
      selector: { matchLabels: selectorOf(blueprint) },
    },
  };
}
