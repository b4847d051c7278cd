// Policies, whatever syntax they were written in. A front end (annotations, Gateway API filters)
// reads its own syntax into a `PolicySpec`, and then:
//
//   const policy = buildPolicy(read, 'Ingress/shop/web/basicAuth', spec, overLimit);
//   const uses = store.use([policy]); // for each route; undefined closes it
//
// Following references, checking limits, storing once and failing closed all happen here.
export { authority, requireAuthority, resolveAuthority } from './authorities.ts';
export { includeBackend, type BackendTls } from './backends.ts';
export { attempt, Closed, closedAt, orClosed, requireFetched } from './closing.ts';
export { headersBeyond, lastOfEachName } from './headers.ts';
export { limitRefusal } from './limits.ts';
export { isLocalHost, serviceNamed, servicesFor } from './outside-hosts.ts';
export { buildPolicy, sharedPolicy, type OverLimit, type Policy } from './policy.ts';
export type { BasicAuthSpec, Callee, ForwardAuthSpec, PolicySpec } from './spec.ts';
export { PolicyStore } from './store.ts';
