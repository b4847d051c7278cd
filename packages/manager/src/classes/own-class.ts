import { apiVersionOf, type KubeObject, type Resource } from '@holdfast/kube';
import { resourceOf } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import { controllerNames, type GatewayClassOptions } from '../options.ts';
import { contains } from '../provisioning/contains.ts';
import { announce } from '../reporting/announce.ts';
import { runTogether } from '../task-group.ts';
import { WorkQueue } from '../work-queue.ts';
import { setFinalizer } from './finalizer.ts';
import { followClasses } from './follow-classes.ts';

const CLUSTER_ROLES: Resource = {
  group: 'rbac.authorization.k8s.io',
  version: 'v1',
  kind: 'ClusterRole',
  plural: 'clusterroles',
};

async function ensure(
  context: Context,
  resource: Resource,
  { name, owner, parameters }: GatewayClassOptions,
  signal: AbortSignal,
): Promise<undefined> {
  const { client, options } = context;
  const role =
    owner === undefined ? undefined : await client.get(CLUSTER_ROLES, { name: owner }, signal);
  // Without its owner, as during an uninstall, the class is meant to go.
  if (owner !== undefined && (!role || role.metadata.deletionTimestamp))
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
  const stored = await client.get<typeof wanted & KubeObject>(resource, { name }, signal);
  if (stored && stored.spec.controllerName !== wanted.spec.controllerName) {
    const message = `spec.controllerName: this class belongs to ${stored.spec.controllerName}, so Holdfast leaves it alone. Delete it to have Holdfast's made, or change --gateway-class`;
    const subject = { apiVersion: apiVersionOf(resource), kind: resource.kind, ...stored.metadata };
    announce(context, subject, { type: 'Warning', reason: 'ClassNameTaken', message });
  } else if (stored?.metadata.deletionTimestamp) {
    // A deletion cannot be undone, so it is let through. The class's fleets are kept meanwhile.
    await setFinalizer(context, resource, stored, false, signal);
  } else if (!contains(stored, wanted) || (stored?.spec.parametersRef && !parameters))
    await client.apply(resource, wanted, signal);
}

/**
 * Creates the installation's GatewayClass, which Helm cannot do if the CRD comes after it, and
 * creates it again whenever it is deleted.
 */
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
  await runTogether(signal, {
    classes: (signal) =>
      followClasses(context, signal, (classes) => {
        const own = classes.find(
          ({ kind, object }) =>
            kind === 'GatewayClass' && object.metadata.name === gatewayClass.name,
        )?.object;
        if (!own || own.missing || own.metadata.deletionTimestamp) queue.add(gatewayClass);
      }),
    queue: (signal) => queue.run(signal),
  });
}
