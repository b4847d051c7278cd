import type { ObjectRef } from './contract.ts';

type AnyRef = Omit<ObjectRef, 'kind'> & { readonly kind: string };

/** Such as `Ingress shop/web`. Unique, so it also serves as a key. */
export function describeRef({ kind, namespace, name }: AnyRef): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}
