import { isApiError, type Resource } from '@holdfast/kube';
import type { ObjectRef } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import type { Context } from '../context.ts';
import { runTogether } from '../task-group.ts';
import { WorkQueue } from '../work-queue.ts';

/** A change goes to the proxies first, without our write competing for the CPU or the API server. */
const RIGHT_OF_WAY_MS = 50;
/** How long to give the cache to show our own write, should nothing else prompt another look. */
const ECHO_WAIT_MS = 1_000;

/** Keeps the stored statuses of one kind equal to the parser's, writing only what differs. */
export function writeStatuses(
  context: Context,
  resource: Resource,
  signal: AbortSignal,
): Promise<void> {
  const { client, clock, translation } = context;
  /** The version that our last write replaced. A write based on it could only conflict. */
  const replaced = new Map<string, string | undefined>();

  async function write(ref: ObjectRef, signal: AbortSignal): Promise<number | undefined> {
    const key = describeRef(ref);
    const now = clock
      .date()
      .toISOString()
      .replace(/\.\d+Z$/, 'Z');
    const update = translation.outputs.statusUpdate(ref, now);
    if (update && replaced.has(key) && replaced.get(key) === update.resourceVersion)
      return ECHO_WAIT_MS;
    replaced.delete(key);
    if (!update) return undefined;
    try {
      const { metadata } = await client.writeStatus(resource, ref, update, signal);
      if (metadata.resourceVersion !== update.resourceVersion)
        replaced.set(key, update.resourceVersion);
    } catch (error) {
      if (!isApiError(error, 'absent')) throw error;
    }
    return undefined;
  }

  const queue = new WorkQueue(context, {
    name: 'writing status',
    concurrency: 8,
    key: describeRef,
    handle: write,
  });
  const enqueue = (refs: readonly ObjectRef[]): void => {
    const ours = refs.filter(({ kind }) => kind === resource.kind);
    if (ours.length > 0) clock.after(RIGHT_OF_WAY_MS, () => ours.forEach((ref) => queue.add(ref)));
  };
  enqueue([...translation.outputs.objectsWithStatus()]);
  return runTogether(signal, {
    changes: (signal) => translation.follow(signal, ({ statuses }) => enqueue(statuses)),
    writes: (signal) => queue.run(signal),
  });
}
