import {
  EVENTS,
  LEASES,
  qualifiedName,
  type Permission,
  type Resource,
  type Verb,
} from '@holdfast/kube';
import { KINDS, namespacesFor, resourceOf, WATCHED_KINDS } from '../caches/kinds.ts';
import { savedClassesKey } from '../classes/saved-classes.ts';
import { leaseKey, type ManagerOptions } from '../options.ts';
import {
  DEPLOYMENTS,
  DISRUPTION_BUDGETS,
  PODS,
  SECRETS,
  SERVICES,
} from '../provisioning/resources.ts';

function grants(
  verbs: readonly Verb[],
  { group, plural }: Resource,
  namespaces: readonly string[],
  narrowed: Pick<Permission, 'subresource' | 'name'> = {},
): Permission[] {
  const scopes = namespaces.length > 0 ? namespaces : [undefined];
  return scopes.flatMap((namespace) =>
    verbs.map((verb) => ({ verb, group, plural, namespace, ...narrowed })),
  );
}

/**
 * What the manager cannot work without. A custom kind is left out unless its CRD is required: if it
 * may not be read it stays unknown, which holds back only the fleets that depend on it.
 */
export function requiredPermissions(options: ManagerOptions): Permission[] {
  const watch: Verb[] = options.syncMode === 'poll' ? [] : ['watch'];
  const follow: Verb[] = ['list', ...watch];
  const watched = namespacesFor('watched', options);
  const own = namespacesFor('own', options);
  const { namespace, name } = leaseKey(options);

  const reads = WATCHED_KINDS.flatMap((kind) => {
    const { source, scope } = KINDS[kind];
    const required = options.requiredCrds.includes(qualifiedName(KINDS[kind]));
    if (source === 'custom' && !required) return [];
    const verbs: Verb[] = source === 'referenced' ? ['get', ...follow] : follow;
    return grants(verbs, resourceOf(kind), namespacesFor(scope, options));
  });
  const election = [
    ...grants(['get', 'update'], LEASES, [namespace], { name }),
    ...grants(['create'], LEASES, [namespace]),
  ];
  const provisioning = [
    ...grants(follow, PODS, own),
    ...[DEPLOYMENTS, SERVICES, DISRUPTION_BUDGETS, SECRETS].flatMap((resource) =>
      grants([...follow, 'create', 'patch', 'delete'], resource, own),
    ),
  ];
  return [
    ...reads,
    ...grants(['patch'], resourceOf('Ingress'), watched, { subresource: 'status' }),
    ...grants(['create', 'patch'], EVENTS, watched),
    ...(options.election ? election : []),
    ...(options.provisioning ? provisioning : []),
  ];
}

/** What protects fleets from a deleted class. A manager that lacks these says so, and runs. */
export function recommendedPermissions(options: ManagerOptions): Permission[] {
  const watch: Verb[] = options.syncMode === 'poll' ? [] : ['watch'];
  const { namespace, name } = savedClassesKey(options);
  return [
    ...grants(['list', ...watch, 'create', 'patch'], resourceOf('ConfigMap'), [namespace], {
      name,
    }),
    ...grants(['patch'], resourceOf('GatewayClass'), []),
  ];
}
