// Which rules an Ingress is served with: not quite those of its spec.
import { ANY_HOST, type HostPattern } from '@holdfast/config';
import { FALLBACK, hostsOf, isCatchAll, type Ingress, type IngressRoute } from '../ingresses.ts';
import { isGuest, isOldestOn } from '../owners.ts';
import type { PolicyScope } from './scope.ts';
import { hasScript, routeSnippets, serverSnippets } from './scripts.ts';
import { isSolver } from './solvers.ts';

/** The section of the rule that a host gets for the requests which no other takes. It answers 404. */
export const UNMATCHED = 'rules';

type IngressScope = Omit<PolicyScope, 'facts'>;

/** In nginx, such requests still meet the server's snippet, and the annotations of the host's oldest Ingress. */
function hostsWithUnmatched(scope: IngressScope, ingress: Ingress): HostPattern[] {
  const { read, fleetId: fleet, adoption, values } = scope;
  const { source, rank, bareHosts } = ingress;
  const isOwn = (host: HostPattern): boolean => !isGuest(read, { fleet, host }, source.namespace);
  if (hasScript(serverSnippets({ ...scope, facts: { snippetOf: '' } })))
    return [...hostsOf(ingress), ...bareHosts].filter(isOwn);
  const redirects = adoption && (values['permanent-redirect'] ?? values['temporal-redirect']);
  const answers = redirects ?? hasScript(routeSnippets(scope));
  return [
    ...(answers ? hostsOf(ingress).filter((host) => isOldestOn(read, { fleet, host }, rank)) : []),
    // A host with no paths keeps its requests from broader rules.
    ...(adoption ? bareHosts.filter(isOwn) : []),
  ];
}

export function rulesOf(scope: IngressScope, ingress: Ingress): readonly IngressRoute[] {
  const { routes } = ingress;
  if (scope.values.canary) return routes.filter(isSolver);
  // ingress-nginx gives a default backend only to the hosts of its own Ingress, if that has any.
  const isForNamedHosts =
    routes.length > 1 && routes.every((route) => route.host !== ANY_HOST || isCatchAll(route));
  const own =
    scope.adoption && isForNamedHosts ? routes.filter((route) => !isCatchAll(route)) : routes;
  const unmatched = hostsWithUnmatched(scope, ingress).map((host): IngressRoute => ({
    section: UNMATCHED,
    host,
    path: FALLBACK,
    backend: undefined,
  }));
  return [...own, ...unmatched];
}
