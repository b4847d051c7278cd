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
/** After this the echo is given up on: an etcd restore may have undone the write. */
const LONGEST_ECHO_MS = 10_000;
/** Between writes of one object. Or a Gateway would be written for every route that it counts. */
const REST_MS = 250;

interface Written {
  /** The version that the write replaced. A write based on it could only conflict. */
  readonly replaced: string | undefined;
  readonly at: number;
}

/** Keeps the stored statuses of one kind equal to the parser's, writing only what differs. */
export function writeStatuses(
  context: Context,
  resource: Resource,
  signal: AbortSignal,
): Promise<void> {
  const { client, clock, translation } = context;
  /** Kept until the object, having rested, needs no other write. */
  const lastWrites = new Map<string, Written>();

  async function write(ref: ObjectRef, signal: AbortSignal): Promise<number | undefined> {
    const key = describeRef(ref);
    const last = lastWrites.get(key);
    const restLeftMs = last ? last.at + REST_MS - clock.now() : 0;
    if (restLeftMs > 0) return restLeftMs;
    if (translation.busy) return RIGHT_OF_WAY_MS;
    const now = clock
      .date()
      .toISOString()
      .replace(/\.\d+Z$/, 'Z');
    const update = translation.outputs.statusUpdate(ref, now);
    const awaitsEcho = last?.replaced && last.replaced === update?.resourceVersion;
    if (awaitsEcho && clock.now() - last.at < LONGEST_ECHO_MS) return ECHO_WAIT_MS;
    lastWrites.delete(key);
    if (!update) return undefined;
    try {
      const { metadata } = await client.writeStatus(resource, ref, update, signal);
      if (metadata.resourceVersion === update.resourceVersion) return undefined;
      lastWrites.set(key, { replaced: update.resourceVersion, at: clock.now() });
      return REST_MS;
    } catch (error) {
      if (!isApiError(error, 'absent')) throw error;
      return undefined;
    }
  }

  const queue = new WorkQueue(context, {
    name: 'writing status',
    concurrency: 8,
    key: describeRef,
    namespace: ({ namespace }) => namespace,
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
