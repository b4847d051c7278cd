import { Inliner, ProxyConfig, readEntry, type Change } from '@holdfast/config';
import { APIS } from '../../src/apis.ts';
import type { Kind, ObjectRef, ParserOptions, RawObject } from '../../src/index.ts';
import { IncrementalTranslator } from '../../src/translation/incremental-translator.ts';
import { objectKey, type Api } from '../../src/translation/index.ts';

export const OPTIONS: ParserOptions = {
  ingressController: 'holdfast.dev/ingress-controller',
  gatewayController: 'holdfast.dev/gateway-controller',
  namespace: 'holdfast',
  allowExternalName: false,
};
export const NOW = '2026-01-01T00:00:00Z';

const CLUSTER_SCOPED = ['IngressClass', 'GatewayClass', 'Namespace'];
const FETCHED = ['Secret', 'ConfigMap'];

export type TestObject = RawObject & { readonly kind: string };
export type Objects = TestObject | readonly TestObject[];

export function refOf({ kind, metadata }: TestObject): ObjectRef {
  const { name, namespace = 'default' } = metadata;
  return { kind: kind as Kind, ...(!CLUSTER_SCOPED.includes(kind) && { namespace }), name };
}

const idOf = (ref: ObjectRef) => `${ref.kind}/${objectKey(ref)}`;

export interface ClusterOptions extends Partial<ParserOptions> {
  /** Kinds that stay unknown until `list`. */
  readonly unknown?: readonly Kind[];
  readonly apis?: readonly Api[];
}

/**
 * Drives a translator as a manager does. Each flush checks that all entries are valid, that every
 * shared entry that a route names is there and can be given to a proxy of release 0.1, and that what
 * was reported as changed is enough to keep a copy of the configs and problems up to date.
 */
export class Cluster {
  readonly translator: IncrementalTranslator;
  readonly kinds: Kind[];
  readonly objects = new Map<string, TestObject>();
  readonly referenced = new Map<string, ObjectRef>();
  /** While false, referenced Secrets and ConfigMaps stay pending. */
  fetching = true;
  /** The time that each flush is given. Without one, nothing is kept for a grace period. */
  nowMs: number | undefined;
  readonly #unanswered = new Map<string, ObjectRef>();
  readonly #configs = new Map<string, ProxyConfig>();
  readonly #inliners = new Map<string, Inliner>();
  readonly #problems = new Map<string, unknown>();
  readonly #statuses = new Map<string, ObjectRef>();

  constructor(objects: readonly Objects[] = [], options: ClusterOptions = {}) {
    const { unknown = [], apis = APIS, ...parserOptions } = options;
    this.translator = new IncrementalTranslator({ ...OPTIONS, ...parserOptions }, apis);
    this.kinds = apis
      .flatMap((api) => api.resources.map(({ kind }) => kind))
      .filter((kind) => !FETCHED.includes(kind));
    for (const object of objects.flat()) this.#store(object);
    for (const kind of this.kinds) if (!unknown.includes(kind)) this.list(kind);
  }

  /** Lists a kind anew, which makes it known. */
  list(kind: Kind) {
    const objects = [...this.objects.values()].filter((object) => object.kind === kind);
    this.translator.replace(kind, objects);
    return this;
  }

  set(...objects: Objects[]) {
    for (const object of objects.flat()) this.#deliver(refOf(this.#store(object)));
    return this;
  }

  remove(...objects: Objects[]) {
    for (const ref of objects.flat().map(refOf)) {
      this.objects.delete(idOf(ref));
      this.#deliver(ref);
    }
    return this;
  }

  /** Flushes and fetches until all is quiet, and returns the config changes. */
  flush(): Change[] {
    const all: Change[] = [];
    do {
      if (this.fetching) for (const ref of this.#unanswered.values()) this.#deliver(ref);
      all.push(...this.#flushOnce());
    } while (this.fetching && this.#unanswered.size > 0);
    return all;
  }

  /** How many function runs a change takes, and what it changes. */
  cost(change: (cluster: this) => unknown) {
    this.flush();
    const before = this.translator.evaluations;
    change(this);
    const changes = this.flush().map(([table, key]) => `${table}/${key}`);
    return { evaluations: this.translator.evaluations - before, changes: changes.sort() };
  }

  fleet(id = 'ingress/holdfast') {
    this.flush();
    return this.translator.fleet(id);
  }

  /** A fleet's config with the shared entries written into the routes that use them. */
  inlined(id = 'ingress/holdfast') {
    return new ProxyConfig(new Inliner().apply(this.fleet(id).config.snapshot()));
  }

  problems(object: TestObject) {
    this.flush();
    return this.translator.problems(refOf(object));
  }

  /** Reviews an object as a manager does, over the version that is stored. */
  review(object: TestObject) {
    this.flush();
    const ref = refOf(object);
    const review = this.translator.review({
      kind: ref.kind,
      object: { ...object, metadata: { ...object.metadata, namespace: ref.namespace } },
      stored: this.objects.get(idOf(ref)),
      shouldPause: () => true,
    });
    const asked: ObjectRef[] = [];
    let step = review.next([]);
    while (!step.done) {
      asked.push(...step.value);
      const wanted = this.fetching ? step.value : [];
      step = review.next(wanted.map((one) => ({ ref: one, object: this.objects.get(idOf(one)) })));
    }
    return { ...step.value, asked };
  }

  /** The status that would be written, if any. */
  status(object: TestObject) {
    this.flush();
    return this.translator.statusUpdate(refOf(object), NOW)?.status;
  }

  /** All that the translator has to say, by sorted keys. */
  outcome() {
    this.flush();
    const { translator } = this;
    const byId = <T>(refs: ObjectRef[], value: (ref: ObjectRef) => T) =>
      sorted(refs.map((ref) => [idOf(ref), value(ref)] as const));
    const statusOf = (ref: ObjectRef) => translator.statusUpdate(ref, NOW)?.status;
    const problems = byId(translator.objectsWithProblems(), (ref) => translator.problems(ref));
    const statuses = byId(translator.objectsWithStatus(), statusOf);
    expect(sorted([...this.#problems])).toEqual(problems);
    expect(byId([...this.#statuses.values()], statusOf)).toEqual(statuses);
    const fleets = [...new Set([...translator.fleetIds(), ...this.#configs.keys()])].map((id) => {
      const { config, ...facts } = translator.fleet(id);
      expect(config.hash).toBe((this.#configs.get(id) ?? new ProxyConfig()).hash);
      return [id, { ...facts, config: config.snapshot() }] as const;
    });
    return {
      fleets: sorted(fleets.filter(([, { owner, config }]) => owner ?? config.length > 0)),
      problems,
      statuses,
      referenced: [...this.referenced.keys()].sort(),
    };
  }

  #flushOnce(): Change[] {
    const { fleets, problems, statuses, referenced, released, errors } = this.translator.flush(
      this.nowMs,
    );
    if (errors[0]) throw errors[0];
    for (const ref of referenced) {
      this.referenced.set(idOf(ref), ref);
      this.#unanswered.set(idOf(ref), ref);
    }
    for (const ref of released) {
      this.referenced.delete(idOf(ref));
      this.#unanswered.delete(idOf(ref));
    }
    for (const ref of statuses) this.#statuses.set(idOf(ref), ref);
    for (const ref of problems) {
      const current = this.translator.problems(ref);
      if (current.length > 0) this.#problems.set(idOf(ref), current);
      else this.#problems.delete(idOf(ref));
    }
    for (const [id, changes] of fleets) {
      const refusal = changes.map((change) => readEntry(change).refusal).find(Boolean);
      if (refusal) throw new Error(`a proxy would refuse an entry of ${id}: ${refusal}`);
      const config = this.#configs.get(id) ?? new ProxyConfig();
      this.#configs.set(id, config);
      expect(config.apply(changes)).toHaveLength(changes.length);
      this.#inline(id, changes);
    }
    return [...fleets.values()].flat();
  }

  #inline(id: string, changes: readonly Change[]) {
    const inliner = this.#inliners.get(id) ?? new Inliner();
    this.#inliners.set(id, inliner);
    inliner.apply(changes);
    // A fleet is not published while a kind is unknown.
    if (this.translator.fleet(id).unknownKinds.length > 0) return;
    expect([...inliner.refused()]).toEqual([]);
  }

  #store(object: TestObject): TestObject {
    const ref = refOf(object);
    const stored = { ...object, metadata: { ...object.metadata, namespace: ref.namespace } };
    this.objects.set(idOf(ref), stored);
    return stored;
  }

  #deliver(ref: ObjectRef) {
    const id = idOf(ref);
    if (FETCHED.includes(ref.kind)) {
      if (!this.referenced.has(id)) return;
      this.#unanswered.set(id, ref);
      if (!this.fetching) return;
      this.#unanswered.delete(id);
    }
    const object = this.objects.get(id);
    if (object) this.translator.set(ref.kind, object);
    else this.translator.remove(ref);
  }
}

function sorted<T>(entries: (readonly [string, T])[]): Record<string, T> {
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}
