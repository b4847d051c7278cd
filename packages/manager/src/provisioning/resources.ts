import type { Resource } from '@holdfast/kube';
import { resourceOf } from '../caches/kinds.ts';

export const NODES: Resource = { group: '', version: 'v1', kind: 'Node', plural: 'nodes' };
export const PODS: Resource = { group: '', version: 'v1', kind: 'Pod', plural: 'pods' };
export const SECRETS: Resource = resourceOf('Secret');
export const SERVICES: Resource = resourceOf('Service');
export const DEPLOYMENTS: Resource = {
  group: 'apps',
  version: 'v1',
  kind: 'Deployment',
  plural: 'deployments',
};
export const DISRUPTION_BUDGETS: Resource = {
  group: 'policy',
  version: 'v1',
  kind: 'PodDisruptionBudget',
  plural: 'poddisruptionbudgets',
};
export const DAEMON_SETS: Resource = {
  group: 'apps',
  version: 'v1',
  kind: 'DaemonSet',
  plural: 'daemonsets',
};
export const AUTOSCALERS: Resource = {
  group: 'autoscaling',
  version: 'v2',
  kind: 'HorizontalPodAutoscaler',
  plural: 'horizontalpodautoscalers',
};
