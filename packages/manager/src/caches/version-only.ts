import type { KubeObject } from '@holdfast/kube';

/** All that is needed of an object to know that it has changed. */
export function versionOnly({ metadata }: KubeObject): KubeObject {
  const { namespace, name, resourceVersion } = metadata;
  return { metadata: { namespace, name, resourceVersion } };
}
