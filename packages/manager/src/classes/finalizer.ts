import { isApiError, type Resource } from '@holdfast/kube';
import type { RawObject } from '@holdfast/parser';
import type { Context } from '../context.ts';
import { runTogether } from '../task-group.ts';
import { WorkQueue } from '../work-queue.ts';
import { followClasses, ourClasses } from './follow-classes.ts';

const FINALIZER = 'gateway-exists-finalizer.gateway.networking.k8s.io';

/** Adds or removes our finalizer. It conflicts if the class has changed, so others' are never lost. */
export async function setFinalizer(
  { client }: Context,
  resource: Resource,
  { metadata }: RawObject,
  wanted: boolean,
  signal: AbortSignal,
): Promise<void> {
  const { name, resourceVersion, finalizers: stored = [], deletionTimestamp } = metadata;
  // The API server refuses a new finalizer on an object that is being deleted.
  if (stored.includes(FINALIZER) === wanted || (wanted && deletionTimestamp)) return;
  const finalizers = wanted ? [...stored, FINALIZER] : stored.filter((one) => one !== FINALIZER);
  try {
    await client.patch(resource, { name }, { metadata: { resourceVersion, finalizers } }, signal);
  } catch (error) {
    if (!isApiError(error, 'absent')) throw error;
  }
}

/** Keeps the Gateway API's finalizer on each GatewayClass of ours for as long as it has Gateways. */
export function keepFinalizers(
  context: Context,
  resource: Resource,
  signal: AbortSignal,
): Promise<void> {
  const queue = new WorkQueue<string>(context, {
    name: 'setting the finalizer of a GatewayClass',
    concurrency: 1,
    key: (name) => name,
    async handle(name, signal): Promise<undefined> {
      const found = ourClasses(context).find(
        ({ kind, object }) => kind === 'GatewayClass' && object.metadata.name === name,
      );
      if (found && !found.object.missing && found.use !== 'unknown')
        await setFinalizer(context, resource, found.object, found.use === 'used', signal);
    },
  });
  return runTogether(signal, {
    classes: (signal) =>
      followClasses(context, signal, (classes) => {
        for (const { kind, object } of classes)
          if (kind === 'GatewayClass') queue.add(object.metadata.name);
      }),
    queue: (signal) => queue.run(signal),
  });
}
