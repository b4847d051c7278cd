import { apiVersionOf, type Resource } from '@holdfast/kube';
import { resourceOf } from './caches/kinds.ts';
import type { Context } from './context.ts';
import { controllerNames, type GatewayClassOptions } from './options.ts';
import { holds } from './provisioning/holds.ts';
import { WorkQueue } from './work-queue.ts';

const CLUSTER_ROLES: Resource = {
  group: 'rbac.authorization.k8s.io',
  version: 'v1',
  kind: 'ClusterRole',
  plural: 'clusterroles',
};

async function ensure(
  { client, options }: Context,
  resource: Resource,
  { name, owner, parameters }: GatewayClassOptions,
  signal: AbortSignal,
): Promise<undefined> {
  const role =
    owner === undefined ? undefined : await client.get(CLUSTER_ROLES, { name: owner }, signal);
  if (owner !== undefined && !role)
    throw new Error(`--gateway-class-owner: there is no ClusterRole ${owner}`);
  const { group, kind } = resourceOf('FleetConfig');
  const wanted = {
    metadata: {
      name,
      ownerReferences: role && [
        {
          apiVersion: apiVersionOf(CLUSTER_ROLES),
          kind: CLUSTER_ROLES.kind,
          name: owner,
          uid: role.metadata.uid,
        },
      ],
    },
    spec: {
      controllerName: controllerNames(options.instance).gatewayController,
      parametersRef: parameters && { group, kind, namespace: options.namespace, name: parameters },
    },
  };
  const stored = await client.get<typeof wanted>(resource, { name }, signal);
  if (!holds(stored, wanted) || (stored?.spec.parametersRef && !parameters))
    await client.apply(resource, wanted, signal);
}

/** Creates the installation's GatewayClass, which Helm cannot do if the CRD comes after it. */
export async function keepGatewayClass(
  context: Context,
  resource: Resource,
  signal: AbortSignal,
): Promise<void> {
  const { gatewayClass } = context.options;
  if (!gatewayClass) return;
  const queue = new WorkQueue<GatewayClassOptions>(context, {
    name: 'creating the GatewayClass',
    concurrency: 1,
    key: ({ name }) => name,
    handle: (wanted, signal) => ensure(context, resource, wanted, signal),
  });
  queue.add(gatewayClass);
  await queue.run(signal);
}
