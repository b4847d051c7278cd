import type { KubeObject } from '@holdfast/kube';
import type { FleetOwner } from '@holdfast/parser';

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
  readonly controller?: boolean;
}

export function ownerReferencesOf(object: KubeObject | undefined): readonly OwnerReference[] {
  const metadata: { name?: string; ownerReferences?: OwnerReference[] } = object?.metadata ?? {};
  return metadata.ownerReferences ?? [];
}

/**
 * The garbage collector deletes an object once all of its owners are gone. So an IngressClass's
 * fleet has a second owner, the ConfigMap of saved classes, and outlives the class.
 */
export function ownersFor(
  { apiVersion, kind, name, uid, deleted }: FleetOwner,
  savedClasses: OwnerReference | undefined,
): OwnerReference[] {
  return [
    // The collector would remove a reference to a deleted class as often as we put it back.
    ...(deleted ? [] : [{ apiVersion, kind, name, uid, controller: true }]),
    ...(kind === 'IngressClass' && savedClasses ? [savedClasses] : []),
  ];
}
