import type { ApiClient } from './client.ts';
import type { Resource } from './resource.ts';

export const NAMESPACES: Resource = {
  group: '',
  version: 'v1',
  kind: 'Namespace',
  plural: 'namespaces',
};

/**
 * Whether a namespace is gone, or going. Its RoleBindings go with it, so the API server answers a
 * question about its objects with a refusal, and never says that there are none. One that is made anew
 * counts as deleted until a list in it succeeds. False if it cannot be told.
 */
export async function isNamespaceDeleted(
  client: ApiClient,
  name: string,
  signal: AbortSignal,
): Promise<boolean> {
  if (client.deletedNamespaces.has(name)) return true;
  const isDeleted = await client
    .list(NAMESPACES, { fieldSelector: `metadata.name=${name}` }, signal)
    .then(
      ({ items }) => items.every(({ metadata }) => metadata.deletionTimestamp),
      () => false,
    );
  if (isDeleted) client.deletedNamespaces.add(name);
  return isDeleted;
}
