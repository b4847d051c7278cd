// cert-manager answers an HTTP-01 challenge from a rule of its own, or adds that rule to the
// application's Ingress. Either way the rule is served as if no annotation were there, but for address ranges.
import type { IngressRoute } from '../ingresses.ts';
import { ACME_PATH } from '../paths.ts';
import { ADDRESSES } from './table/access.ts';

/** Whether a rule is for one challenge's token, which has at least 128 bits (RFC 8555). */
export function isSolver({ path }: IngressRoute): boolean {
  const value = 'value' in path ? path.value : '';
  return (
    value.startsWith(`${ACME_PATH}/`) && /^[-\w]{22,}$/.test(value.slice(ACME_PATH.length + 1))
  );
}

/** With an exact path, which comes before every regex of its host. */
export function asExact(route: IngressRoute): IngressRoute {
  return 'value' in route.path
    ? { ...route, path: { type: 'exact', value: route.path.value } }
    : route;
}

/** Of the keys that close an Ingress, only an address range that cannot be read closes its solver. */
export function closesSolver(key: string): boolean {
  return Object.hasOwn(ADDRESSES, key);
}
