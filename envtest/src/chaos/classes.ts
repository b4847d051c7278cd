import { ApiError } from '../cluster/api.ts';
import type { KubeObject } from '../cluster/kinds.ts';
import type { World } from './world.ts';

/** Deletes a class and, after `meanwhile`, applies it again. A finalizer is taken off by force. */
export async function replaceClass(
  world: World,
  replaced: KubeObject,
  meanwhile: () => Promise<unknown>,
): Promise<void> {
  await world.ask(`delete the ${replaced.kind}`, async (api) => {
    await api.delete(replaced);
    await api.patch(replaced, { metadata: { finalizers: null } }).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    });
  });
  await meanwhile();
  await world.ask(`make the ${replaced.kind} again`, (api) => api.apply(replaced));
}
