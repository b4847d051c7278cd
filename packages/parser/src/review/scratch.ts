// A review runs the usual translators on an engine of its own, which starts empty and is thrown away.
// After each round, whatever was looked for is copied from the live engine, until nothing more is:
//
//   round 1   the Ingress looks for its class, and finds none           the class is copied
//   round 2   it looks for its Service, and for rivals for its path     those are copied
//   round 3   it looks for the Service's EndpointSlices                 those are copied
//   round 4   it looks for nothing new                                  its problems are final
//
// So a review costs what the object touches, whatever the size of the cluster. The live engine is only
// read, and stored values are never modified, so a copy is one more reference to the same value.
import type { Fetched, Kind, ObjectRef, RawObject } from '../contract.ts';
import { Engine, Paused } from '../engine/engine.ts';
import { input } from '../engine/input.ts';
import { FetchedTable } from '../translation/fetched-resource.ts';
import { objectKey, objectRef, type Api, type Resource } from '../translation/index.ts';
import type { Output } from '../translation/output.ts';
import type { ResourceTable } from '../translation/resource.ts';
import { outputsOf, type Outputs } from '../translation/translator.ts';
import { keysSought, type LiveEngine } from './lookups.ts';
import { neighboursOf } from './neighbours.ts';

/** Holds the reviewed object alone, so that the others of its kind are not translated. */
const subject = input<unknown>();

interface Mirror {
  readonly live: ResourceTable<unknown>;
  readonly own: ResourceTable<unknown>;
  /** The keys that have been copied, or must not be. */
  readonly settled: Set<string>;
}

/** Translates versions of one object among copies of what they need. */
export class Scratch {
  readonly #engine: Engine;
  readonly #mirrors = new Map<Kind, Mirror>();
  readonly #outputs: Outputs[];
  readonly #toFetch: ObjectRef[] = [];

  constructor(
    private readonly live: LiveEngine,
    apis: readonly Api[],
    private readonly ref: ObjectRef,
    private readonly shouldPause?: () => boolean,
  ) {
    this.#engine = new Engine(live.options);
    for (const resource of apis.flatMap((api) => api.resources) as Resource<unknown>[]) {
      const original = live.tables.get(resource) as ResourceTable<unknown>;
      const own = this.#engine.table(resource);
      // Secrets and ConfigMaps stay pending until they are copied, and an unknown kind stays unknown.
      if (!(own instanceof FetchedTable) && !original.gap) own.replace([]);
      this.#mirrors.set(resource.kind, { live: original, own, settled: new Set() });
    }
    this.#outputs = apis
      .flatMap((api) => api.translators)
      .filter(({ resource }) => resource.kind === ref.kind)
      .map(({ translate }) =>
        outputsOf(subject, 'a reviewed object', translate, { isReview: true }),
      );
  }

  get lacksAKind(): boolean {
    return [...this.#mirrors.values()].some(({ own }) => own.gap);
  }

  /** Returns the object as the parser stores it, and the output of each translator that has one. */
  *translate(
    object: RawObject,
  ): Generator<readonly ObjectRef[], { value: unknown; outputs: Output[] }, readonly Fetched[]> {
    const key = objectKey(this.ref);
    const { own, settled } = this.#mirror(this.ref.kind);
    settled.add(key);
    own.set(object);
    const unreadable = own.unreadable.get(key);
    if (unreadable) throw unreadable;
    const value = own.peek(key);
    this.#engine.table(subject).put(key, value);
    for (const neighbour of neighboursOf(this.live, this.ref.kind, value))
      this.#copy(neighbour.kind, objectKey(neighbour));

    for (;;) {
      if (!this.#runRound()) yield [];
      else if (this.#copySought()) yield* this.#pauseIfDue();
      else if (this.#toFetch.length > 0) this.#store(yield this.#toFetch.splice(0));
      else break;
    }
    const [error] = this.#engine.finish();
    if (error) throw error;
    const outputs = this.#outputs.flatMap((one) => this.#engine.table(one).peek(key) ?? []);
    return { value, outputs };
  }

  *#pauseIfDue(): Generator<readonly ObjectRef[], void, unknown> {
    if (this.shouldPause?.()) yield [];
  }

  /** Returns false if it was paused. */
  #runRound(): boolean {
    this.#engine.beginRound(this.shouldPause);
    try {
      for (const outputs of this.#outputs) this.#engine.settled(outputs);
      return true;
    } catch (error) {
      if (error instanceof Paused) return false;
      throw error;
    }
  }

  /** Returns whether that changed anything. */
  #copySought(): boolean {
    let copied = false;
    const sought = keysSought(this.#engine, this.live, ({ kind }) => this.#mirror(kind).live);
    for (const [{ kind }, key] of sought) if (this.#copy(kind, key)) copied = true;
    return copied;
  }

  #copy(kind: Kind, key: string): boolean {
    const { live, own, settled } = this.#mirror(kind);
    if (settled.has(key)) return false;
    settled.add(key);
    const value = live.peek(key);
    if (!(own instanceof FetchedTable)) {
      own.put(key, value);
      return value !== undefined;
    }
    const ref = objectRef(kind, key);
    if (ref.namespace !== this.ref.namespace) {
      // Another namespace's Secret stays pending, so no answer depends on whether it even exists.
      if (kind === 'Secret') return false;
      if (live.fault(key)) {
        if (this.#reachesTlsPolicyOf(ref)) this.#toFetch.push(ref);
        return false;
      }
    } else if (value === undefined) {
      // Only what is in use has been fetched, and what was missing may have been applied just now.
      this.#toFetch.push(ref);
      return false;
    }
    own.answerWith(key, value);
    return true;
  }

  /** The first route to another namespace's Service needs a CA of that namespace, which nothing uses yet. */
  #reachesTlsPolicyOf({ namespace }: ObjectRef): boolean {
    const keys = this.#mirrors.get('BackendTLSPolicy')?.own.keys() ?? [];
    return [...keys].some((key) => objectRef('BackendTLSPolicy', key).namespace === namespace);
  }

  #store(answers: readonly Fetched[]): void {
    for (const { ref, object } of answers) {
      const { own } = this.#mirror(ref.kind);
      if (object) own.set(object);
      else own.remove(objectKey(ref));
    }
  }

  #mirror(kind: Kind): Mirror {
    const mirror = this.#mirrors.get(kind);
    if (!mirror) throw new Error(`${kind} is not translated`);
    return mirror;
  }
}
