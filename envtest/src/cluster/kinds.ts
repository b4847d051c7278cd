import { KINDS } from '../../../packages/parser/src/kinds.ts';

export interface Metadata {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly resourceVersion?: string;
  readonly generation?: number;
}

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Metadata;
  readonly [field: string]: unknown;
}

/** An object, `Kind/name` or `Kind/namespace/name`. The namespace is `default` unless given. */
export type ObjectRef = KubeObject | string;

/** The kinds that tests use and Holdfast does not watch. A star marks one that has no namespace. */
const OTHER_KINDS = {
  v1: '*Node Event Pod ServiceAccount',
  'apps/v1': 'DaemonSet Deployment',
  'admissionregistration.k8s.io/v1': '*ValidatingWebhookConfiguration',
  'apiextensions.k8s.io/v1': '*CustomResourceDefinition',
  'apiregistration.k8s.io/v1': '*APIService',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'batch/v1': 'Job',
  'coordination.k8s.io/v1': 'Lease',
  'networking.k8s.io/v1': 'NetworkPolicy',
  'policy/v1': 'PodDisruptionBudget',
  'rbac.authorization.k8s.io/v1': '*ClusterRole *ClusterRoleBinding Role RoleBinding',
};

const known = new Map<string, { apiVersion: string; namespaced: boolean }>();
for (const [kind, { group, versions, scope }] of Object.entries(KINDS)) {
  const apiVersion = group ? `${group}/${versions[0]}` : versions[0];
  known.set(kind, { apiVersion, namespaced: scope !== 'cluster' });
}
for (const [apiVersion, kinds] of Object.entries(OTHER_KINDS))
  for (const kind of kinds.split(' '))
    known.set(kind.replace('*', ''), { apiVersion, namespaced: !kind.startsWith('*') });

export function apiVersionOf(kind: string): string {
  const apiVersion = known.get(kind)?.apiVersion;
  if (apiVersion === undefined) throw new Error(`Unknown kind ${kind}: add it to kinds.ts.`);
  return apiVersion;
}

export function pluralOf(kind: string): string {
  return `${kind.toLowerCase().replace(/s$/, 'se').replace(/cy$/, 'cie')}s`;
}

export function collectionPath(
  kind: string,
  namespace?: string,
  apiVersion = apiVersionOf(kind),
): string {
  const scope =
    namespace && known.get(kind)?.namespaced !== false ? `/namespaces/${namespace}` : '';
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${pluralOf(kind)}`;
}

export function objectPath(ref: ObjectRef): string {
  if (typeof ref !== 'string') {
    const { name, namespace = 'default' } = ref.metadata;
    return `${collectionPath(ref.kind, namespace, ref.apiVersion)}/${name}`;
  }
  const [kind = '', ...rest] = ref.split('/');
  const [name = '', namespace = 'default'] = rest.reverse();
  return `${collectionPath(kind, namespace)}/${name}`;
}
