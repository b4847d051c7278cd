// Which rules an Ingress is served with: not quite those of its spec.
import type { HostPattern } from '@holdfast/config';
import {
  FALLBACK,
  hostsOf,
  routesWhenAdopted,
  type Ingress,
  type IngressRoute,
} from '../ingresses.ts';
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
  const own = scope.adoption ? routesWhenAdopted(ingress) : routes;
  const unmatched = hostsWithUnmatched(scope, ingress).map((host): IngressRoute => ({
    section: UNMATCHED,
    host,
    path: FALLBACK,
    backend: undefined,
  }));
  return [...own, ...unmatched];
}
