import type { ApiClient } from './client.ts';
import type { Verb } from './environment.ts';
import { foreignAnswer } from './errors.ts';
import { qualifiedName } from './resource.ts';

export interface Permission {
  readonly verb: Verb;
  readonly group: string;
  readonly plural: string;
  readonly subresource?: string;
  /** Left out for all namespaces, and for a cluster-scoped kind. */
  readonly namespace?: string;
  readonly name?: string;
}

const REVIEWS = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';

/** Such as `patch ingresses.networking.k8s.io/status in namespace shop`. */
export function describePermission(permission: Permission): string {
  const { verb, subresource, name, namespace } = permission;
  const resource = qualifiedName(permission) + (subresource ? `/${subresource}` : '');
  return [verb, resource, name, namespace && `in namespace ${namespace}`].filter(Boolean).join(' ');
}

async function isAllowed(
  client: ApiClient,
  { verb, group, plural, subresource, namespace, name }: Permission,
  signal: AbortSignal,
): Promise<boolean> {
  const body = {
    apiVersion: 'authorization.k8s.io/v1',
    kind: 'SelfSubjectAccessReview',
    spec: { resourceAttributes: { verb, group, resource: plural, subresource, namespace, name } },
  };
  const review: { status?: { allowed?: boolean } } = await client.json(
    { verb: 'create', path: REVIEWS, body },
    signal,
  );
  if (review.status?.allowed === undefined) throw foreignAnswer(`create ${REVIEWS}`);
  return review.status.allowed;
}

/** Those of the permissions that the API server says we lack. */
export async function missingPermissions(
  client: ApiClient,
  wanted: readonly Permission[],
  signal: AbortSignal,
): Promise<Permission[]> {
  const allowed = await Promise.all(wanted.map((one) => isAllowed(client, one, signal)));
  return wanted.filter((_, index) => !allowed[index]);
}
