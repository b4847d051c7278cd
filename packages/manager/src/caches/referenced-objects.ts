import {
  Notifier,
  fingerprint,
  isApiError,
  isNamespaceDeleted,
  withoutBookkeeping,
  type KubeObject,
} from '@holdfast/kube';
import type { Kind, ObjectRef } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import type { Context } from '../context.ts';
import { runTogether } from '../task-group.ts';
import { WorkQueue } from '../work-queue.ts';
import type { KindSink } from './kind-cache.ts';
import { KINDS, namespacesFor, resourceOf } from './kinds.ts';

interface Reference {
  readonly ref: ObjectRef;
  /** The fingerprint of the copy that the parser has: undefined for none, null while a fetch is owed. */
  version: string | undefined | null;
}

/**
 * Gives the parser the Secrets and ConfigMaps that it refers to, and holds no others. Metadata
 * only prompts a fetch: an object counts as missing when the API server says so of that object.
 */
export class ReferencedObjects {
  private readonly references = new Map<string, Reference>();
  private readonly fetches: WorkQueue<ObjectRef>;
  private readonly fetched: Notifier;

  constructor(private readonly context: Context) {
    this.fetched = new Notifier(context.clock);
    this.fetches = new WorkQueue<ObjectRef>(context, {
      name: 'fetching a referenced object',
      concurrency: 16,
      key: describeRef,
      namespace: ({ namespace }) => namespace,
      handle: (ref, signal) => this.fetch(ref, signal),
    });
  }

  /** For the metadata of all objects of a kind. */
  sink(kind: Kind): KindSink {
    const keyOf = ({ metadata }: KubeObject): string => describeRef({ kind, ...metadata });
    return {
      set: (object) => this.saw(keyOf(object), fingerprint(object)),
      remove: (object) => this.saw(keyOf(object), undefined),
      replace: (objects) => {
        const versions = new Map(objects.map((one) => [keyOf(one), fingerprint(one)]));
        for (const [key, { ref }] of this.references)
          if (ref.kind === kind) this.saw(key, versions.get(key));
      },
      suspend: () => this.distrust(kind),
    };
  }

  run(signal: AbortSignal): Promise<void> {
    // A fingerprint is weaker for an object without managed fields, so take no chances.
    const unfollow = this.context.client.history.follow(() => {
      for (const reference of this.references.values()) this.refetch(reference);
    });
    return runTogether(signal, {
      fetches: (signal) => this.fetches.run(signal),
      references: (signal) =>
        this.context.translation.follow(signal, ({ referenced, released }) => {
          for (const ref of released) this.references.delete(describeRef(ref));
          for (const ref of referenced) this.track(ref);
        }),
    }).finally(unfollow);
  }

  /** Resolves once no fetch is owed, or the time is up and the copies in doubt are marked so. */
  async catchUp(withinMs: number, signal: AbortSignal): Promise<void> {
    const { clock } = this.context;
    const deadline = clock.now() + withinMs;
    const owed = (): Kind[] =>
      [...this.references.values()].flatMap(({ ref, version }) =>
        version === null ? ref.kind : [],
      );
    while (owed().length > 0 && clock.now() < deadline)
      await this.fetched.wait(signal, deadline - clock.now());
    for (const kind of new Set(owed())) this.distrust(kind);
  }

  /** The copies of the kind stay in use, but their fleets are pending until each is fetched anew. */
  private distrust(kind: Kind): void {
    this.context.translation.change((inputs) => inputs.suspend(kind));
    for (const { ref } of this.references.values()) if (ref.kind === kind) this.track(ref);
  }

  /** Starts afresh, so that the answer to a fetch that is already under way is ignored. */
  private track(ref: ObjectRef): void {
    this.references.set(describeRef(ref), { ref, version: null });
    this.fetches.add(ref);
  }

  private saw(key: string, version: string | undefined): void {
    const reference = this.references.get(key);
    if (reference && reference.version !== version) this.refetch(reference);
  }

  private refetch(reference: Reference): void {
    this.owe(reference);
    this.fetches.add(reference.ref);
  }

  /** The copy stays in use until the fetch is done, but nothing that rests on it is called live. */
  private owe(reference: Reference): void {
    if (reference.version === null) return;
    reference.version = null;
    const { ref } = reference;
    this.context.translation.change((inputs) => inputs.doubt(ref), ref.namespace);
  }

  /** A namespace's RoleBindings go with it, so its objects are then refused and never said to be missing. */
  private async get(ref: ObjectRef, signal: AbortSignal): Promise<KubeObject | undefined> {
    const { client } = this.context;
    try {
      return await client.get(resourceOf(ref.kind), ref, signal);
    } catch (error) {
      const isGone =
        isApiError(error, 'forbidden') &&
        (await isNamespaceDeleted(client, ref.namespace ?? '', signal));
      if (!isGone) throw error;
      return undefined;
    }
  }

  private async fetch(ref: ObjectRef, signal: AbortSignal): Promise<number | undefined> {
    const { options, translation } = this.context;
    const reference = this.references.get(describeRef(ref));
    if (!reference) return undefined;
    const restMs = translation.restMs(ref.namespace ?? '');
    if (restMs > 0) return restMs;
    this.owe(reference);
    const watched = namespacesFor(KINDS[ref.kind].scope, options);
    const visible = watched.length === 0 || watched.includes(ref.namespace ?? '');
    const object = visible ? await this.get(ref, signal) : undefined;
    if (this.references.get(describeRef(ref)) !== reference) return undefined;
    reference.version = object && fingerprint(object);
    translation.change(
      (inputs) => (object ? inputs.set(ref.kind, withoutBookkeeping(object)) : inputs.remove(ref)),
      ref.namespace,
    );
    this.fetched.notify();
    return undefined;
  }
}
