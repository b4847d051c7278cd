import {
  EVENTS,
  LEASES,
  qualifiedName,
  type Permission,
  type Resource,
  type Verb,
} from '@holdfast/kube';
import { KINDS, namespacesFor, readVerbs, resourceOf, WATCHED_KINDS } from '../caches/kinds.ts';
import { savedClassesKey } from '../classes/saved-classes.ts';
import { leaseKey, type ManagerOptions } from '../options.ts';
import {
  DEPLOYMENTS,
  DISRUPTION_BUDGETS,
  PODS,
  SECRETS,
  SERVICES,
} from '../provisioning/resources.ts';
import { WEBHOOK_CONFIGURATIONS, webhookNames } from '../webhook/registration.ts';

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

  const kinds = WATCHED_KINDS.flatMap((kind) => {
    const { source, scope, status } = KINDS[kind];
    const required = options.requiredCrds.includes(qualifiedName(KINDS[kind]));
    if (source === 'custom' && !required) return [];
    const [resource, namespaces] = [resourceOf(kind), namespacesFor(scope, options)];
    const verbs = readVerbs(kind).filter((verb) => verb !== 'watch' || options.syncMode !== 'poll');
    const writes: Verb[] = status && source !== 'custom' ? ['patch'] : [];
    return [
      ...grants(verbs, resource, namespaces),
      ...grants(writes, resource, namespaces, { subresource: 'status' }),
    ];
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
    ...kinds,
    ...grants(['create', 'patch'], EVENTS, watched),
    ...(options.election ? election : []),
    ...(options.provisioning ? provisioning : []),
  ];
}

/** What the admission webhook needs. A manager that lacks these says so, and runs. */
export function webhookPermissions(options: ManagerOptions): Permission[] {
  if (!options.webhook) return [];
  const follow: Verb[] = options.syncMode === 'poll' ? ['list'] : ['list', 'watch'];
  const { configuration, secret } = webhookNames(options);
  return [
    ...grants([...follow, 'patch'], WEBHOOK_CONFIGURATIONS, [], configuration),
    ...grants(['create'], SECRETS, [secret.namespace]),
    ...grants(['patch'], SECRETS, [secret.namespace], { name: secret.name }),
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
