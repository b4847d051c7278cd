// The objects that run a fleet's pods.
import { canonicalJson } from '@holdfast/config';
import type { Scale } from '@holdfast/parser';
import type {
  V1PodDisruptionBudgetSpec,
  V2HorizontalPodAutoscalerSpec,
} from '@kubernetes/client-node';
import { metadataOf, selectorOf, type Blueprint, type Manifest } from './blueprint.ts';
import { SETTINGS_ANNOTATION, STREAMS_ANNOTATION } from './naming.ts';
import { PROXY_CONTAINER } from './pod-template.ts';
import type { WorkloadSpec } from './workload.ts';

/**
 * All but the pod template, which an UpgradePlan may hold, and what follows from it. It has no `replicas`: dropping an
 * applied field, to hand it to an autoscaler, resets it to 1.
 */
export function workloadManifest(blueprint: Blueprint): Manifest<Omit<WorkloadSpec, 'template'>> {
  const { settings, streams, deployment } = blueprint;
  const { minReadySeconds = 0 } = deployment.rollout;
  // A node has room for one pod with host ports, so there the old one must go first.
  const rollingUpdate = deployment.hostPorts
    ? { maxSurge: 0, maxUnavailable: 1 }
    : { maxSurge: '25%', maxUnavailable: 0 };
  const strategy = { type: 'RollingUpdate', rollingUpdate };
  return {
    metadata: metadataOf(blueprint, {
      ...(settings && { [SETTINGS_ANNOTATION]: canonicalJson(settings) }),
      ...(streams && { [STREAMS_ANNOTATION]: canonicalJson(streams) }),
    }),
    spec: {
      selector: { matchLabels: selectorOf(blueprint) },
      revisionHistoryLimit: 3,
      ...(minReadySeconds > 0 && { minReadySeconds }),
      ...(deployment.scale.type === 'each-node' ? { updateStrategy: strategy } : { strategy }),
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

/** It reads the proxy's container alone, so a sidecar with no CPU request does not blind it. */
export function autoscalerManifest(
  blueprint: Blueprint,
  { min, max, percent }: Extract<Scale, { type: 'cpu' }>,
): Manifest<V2HorizontalPodAutoscalerSpec> {
  const target = { type: 'Utilization', averageUtilization: percent };
  const containerResource = { name: 'cpu', container: PROXY_CONTAINER, target };
  return {
    metadata: metadataOf(blueprint),
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: blueprint.home.name },
      minReplicas: min,
      maxReplicas: max,
      metrics: [{ type: 'ContainerResource', containerResource }],
    },
  };
}
