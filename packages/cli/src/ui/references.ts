import { fingerprint, isApiError, withoutBookkeeping, type KubeObject } from '@holdfast/kube';
import type { CacheContext, KindSink } from '@holdfast/manager/caches';
import { KINDS, namespacesFor, resourceOf } from '@holdfast/manager/kinds';
import type { Kind, ObjectRef, Translation, Translator } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';

const FETCHED_AT_ONCE = 16;

interface Reference {
  readonly ref: ObjectRef;
  /** The fingerprint of the translator's copy, if it has one. */
  version?: string;
  isBeingFetched?: boolean;
}

/** Fetches the Secrets and ConfigMaps that routes use, and again when their metadata shows a change. */
export class References {
  /** Those that the user may not read. They stay pending, never missing. */
  readonly withheld = new Set<string>();
  private readonly all = new Map<string, Reference>();
  private readonly owed = new Set<Reference>();

  constructor(
    private readonly context: CacheContext,
    private readonly translator: Translator,
    private readonly onOwed: () => void,
  ) {}

  get areFetched(): boolean {
    return this.owed.size === 0;
  }

  follow({ referenced, released }: Translation): void {
    for (const key of released.map(describeRef)) {
      const reference = this.all.get(key);
      if (reference) this.owed.delete(reference);
      this.all.delete(key);
      this.withheld.delete(key);
    }
    for (const ref of referenced) {
      const reference = { ref };
      this.all.set(describeRef(ref), reference);
      this.owed.add(reference);
    }
  }

  /** For the metadata of all objects of a kind. */
  sink(kind: Kind): KindSink {
    const keyOf = ({ metadata }: KubeObject): string => describeRef({ kind, ...metadata });
    return {
      set: (object) => this.saw(keyOf(object), fingerprint(object)),
      remove: (object) => this.saw(keyOf(object), undefined),
      replace: (objects) => {
        const versions = new Map(objects.map((one) => [keyOf(one), fingerprint(one)]));
        for (const [key, { ref }] of this.all)
          if (ref.kind === kind) this.saw(key, versions.get(key));
      },
    };
  }

  /** Fetches what is owed. It rejects with the first failure, and what is left stays owed. */
  async fetch(signal: AbortSignal): Promise<void> {
    const queue = [...this.owed].values();
    const work = async (): Promise<void> => {
      for (const reference of queue) await this.fetchOne(reference, signal);
    };
    const results = await Promise.allSettled(Array.from({ length: FETCHED_AT_ONCE }, work));
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  private saw(key: string, version: string | undefined): void {
    const reference = this.all.get(key);
    if (!reference) return;
    // A fetch that is under way may be answered with the version before this one.
    if (reference.version === version && !reference.isBeingFetched) return;
    this.owed.add(reference);
    this.onOwed();
  }

  private async fetchOne(reference: Reference, signal: AbortSignal): Promise<void> {
    const { client, options } = this.context;
    const { ref } = reference;
    const watched = namespacesFor(KINDS[ref.kind].scope, options);
    const isVisible = watched.length === 0 || watched.includes(ref.namespace ?? '');
    this.owed.delete(reference);
    reference.isBeingFetched = true;
    try {
      const object = isVisible ? await client.get(resourceOf(ref.kind), ref, signal) : undefined;
      reference.version = object && fingerprint(object);
      this.withheld.delete(describeRef(ref));
      if (object) this.translator.set(ref.kind, withoutBookkeeping(object));
      else this.translator.remove(ref);
    } catch (error) {
      if (!isApiError(error, 'forbidden')) {
        this.owed.add(reference);
        throw error;
      }
      this.withheld.add(describeRef(ref));
    } finally {
      reference.isBeingFetched = false;
    }
  }
}
