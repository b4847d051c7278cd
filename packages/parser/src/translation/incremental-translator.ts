import { ProxyConfig } from '@holdfast/config';
import type {
  Fleet,
  FleetId,
  FleetObservation,
  Kind,
  ObjectRef,
  ParserOptions,
  Placement,
  Problem,
  RawObject,
  Review,
  ReviewRequest,
  StatusUpdate,
  Translation,
  Translator,
} from '../contract.ts';
import { deadlines } from '../engine/deadlines.ts';
import { Engine, Paused } from '../engine/engine.ts';
import { review } from '../review/review.ts';
import { budgets, type Spenders } from './budgets.ts';
import { FetchedTable } from './fetched-resource.ts';
import { Fleets, type Summary } from './fleets.ts';
import type { Output } from './output.ts';
import { PartCounts, partOutputs } from './parts.ts';
import { Reports } from './reports.ts';
import { objectKey, objectRef, type Resource } from './resource.ts';
import { observations, type Api, type Outputs } from './translator.ts';

/** Runs the translators of some APIs on the engine, and sums their outputs up. */
export class IncrementalTranslator implements Translator {
  readonly #engine: Engine;
  readonly #parts: PartCounts;
  readonly #outputs: Outputs[];
  readonly #kinds = new Map<Kind, Reports>();
  readonly #fleets = new Fleets((id) => this.#summary(id));
  /** As of the last flush, so that a fleet never looks ready before its config is. */
  #known: ReadonlySet<Kind> = new Set();

  constructor(
    options: ParserOptions,
    private readonly apis: readonly Api[],
  ) {
    const engine = (this.#engine = new Engine(options));
    const translators = apis.flatMap((api) => api.translators);
    for (const resource of apis.flatMap((api) => api.resources)) {
      if (this.#kinds.has(resource.kind)) throw new Error(`${resource.kind} is defined twice`);
      const own = translators.filter((translator) => translator.resource === resource);
      const objects = engine.table(resource as Resource<unknown>);
      this.#kinds.set(resource.kind, new Reports(engine, objects, own));
    }
    this.#parts = new PartCounts(engine);
    this.#outputs = [...translators.map(({ outputs }) => outputs), partOutputs];
    for (const { resource, outputs } of translators) {
      const table = engine.table(outputs);
      const spenders = { objects: engine.table(resource), stale: table.stale };
      table.follow((key, before, after) => {
        this.#exchange(before, after, key, spenders);
        if (before?.expected) engine.table(budgets).countHeld(before.expected, -1, key, spenders);
        if (after?.expected) engine.table(budgets).countHeld(after.expected, 1, key, spenders);
      });
    }
    engine.table(partOutputs).follow((key, before, after) => this.#exchange(before, after, key));
  }

  /** How many times a function has been run on a key. */
  get evaluations(): number {
    return this.#engine.evaluations;
  }

  replace(kind: Kind, objects: Iterable<RawObject>): void {
    this.#kinds.get(kind)?.objects.replace(objects);
  }

  suspend(kind: Kind): void {
    this.#kinds.get(kind)?.objects.suspend();
  }

  doubt(ref: ObjectRef): void {
    const objects = this.#kinds.get(ref.kind)?.objects;
    if (objects instanceof FetchedTable) objects.doubt(objectKey(ref));
  }

  set(kind: Kind, object: RawObject): void {
    this.#kinds.get(kind)?.objects.set(object);
  }

  remove(ref: ObjectRef): void {
    this.#kinds.get(ref.kind)?.objects.remove(objectKey(ref));
  }

  observe(fleet: FleetId, observation: FleetObservation): void {
    const empty = Object.values(observation).every((value) => value === undefined);
    this.#engine.table(observations).put(fleet, empty ? undefined : observation);
  }

  prepare(nowMs: number | undefined, shouldPause?: () => boolean): boolean {
    if (nowMs !== undefined) this.#engine.table(deadlines).advance(nowMs);
    try {
      do {
        this.#engine.beginRound(shouldPause);
        for (const outputs of this.#outputs) this.#engine.settled(outputs);
      } while (this.#engine.table(budgets).commit() || this.#parts.commit());
      return true;
    } catch (error) {
      if (error instanceof Paused) return false;
      throw error;
    }
  }

  flush(nowMs?: number): Translation {
    this.prepare(nowMs);
    // Only now: while a translation is paused, a fleet that it has not reached is unknown, not empty.
    this.#noteKnownKinds();
    const errors = this.#engine.finish();
    const kinds = [...this.#kinds.values()];
    return {
      ...this.#fleets.commit(),
      ...this.#reviewReferences(),
      statuses: kinds.flatMap((kind) => kind.takeChangedStatuses()),
      problems: kinds.flatMap((kind) => kind.takeChangedProblems()),
      errors,
      nextDeadline: this.#engine.table(deadlines).next,
    };
  }

  fleetIds(): FleetId[] {
    return [...this.#fleets.states.keys()].filter((id) => this.#fleets.summary(id).owner);
  }

  fleet(id: FleetId): Fleet {
    const config = this.#fleets.states.get(id)?.config ?? new ProxyConfig();
    return { ...this.#fleets.summary(id), config };
  }

  identify(ref: ObjectRef): { apiVersion: string; uid: string } | undefined {
    const envelope = this.#kinds.get(ref.kind)?.objects.envelopes.get(objectKey(ref));
    return envelope && { apiVersion: envelope.apiVersion, uid: envelope.uid };
  }

  placement(ref: ObjectRef): Placement | undefined {
    return this.#kinds.get(ref.kind)?.placement(objectKey(ref));
  }

  objectsWithStatus(): ObjectRef[] {
    return [...this.#kinds.values()].flatMap((kind) => kind.withStatus());
  }

  statusUpdate(ref: ObjectRef, now: string): StatusUpdate | undefined {
    return this.#kinds.get(ref.kind)?.statusUpdate(objectKey(ref), now);
  }

  objectsWithProblems(): ObjectRef[] {
    return [...this.#kinds.values()].flatMap((kind) => kind.withProblems());
  }

  problems(ref: ObjectRef): readonly Problem[] {
    return this.#kinds.get(ref.kind)?.problems(objectKey(ref)) ?? [];
  }

  review(request: ReviewRequest): Review {
    return review(this.#engine, this.apis, request);
  }

  #exchange(
    before: Output | undefined,
    after: Output | undefined,
    key: string,
    spenders?: Spenders,
  ): void {
    const namespaces = this.#engine.table(budgets);
    const [old, fresh] = [before?.contributions ?? [], after?.contributions ?? []];
    for (const [at, item] of old.entries()) {
      if (item === fresh[at]) continue;
      this.#fleets.touch(item.fleet).withdraw(item);
      if (item.type === 'part') this.#parts.count(item, -1);
      if (item.type === 'demand' && spenders) namespaces.count(item, -1, key, spenders);
    }
    for (const [at, item] of fresh.entries()) {
      if (item === old[at]) continue;
      this.#fleets.touch(item.fleet).add(item);
      if (item.type === 'part') this.#parts.count(item, 1);
      if (item.type === 'demand' && spenders) namespaces.count(item, 1, key, spenders);
    }
  }

  #summary(id: FleetId): Summary {
    const { facts, holds = [] } = this.#fleets.states.get(id) ?? {};
    const needed = this.apis.flatMap(({ fleets }) =>
      fleets && id.startsWith(fleets.prefix) ? fleets.kinds : [],
    );
    const unknown = new Set([
      ...needed.filter((kind) => !this.#known.has(kind)),
      ...holds.filter(({ state }) => state === 'unknown').map(({ kind }) => kind),
    ]);
    // A hold outlasts its cause while another unknown kind keeps it from being looked at again.
    const causes = [...unknown].filter((kind) => !this.#known.has(kind));
    return {
      owner: undefined,
      ...facts,
      unknownKinds: (causes.length > 0 ? causes : [...unknown]).sort(),
      pending: holds.some(({ state }) => state === 'pending'),
    };
  }

  #noteKnownKinds(): void {
    const known = [...this.#kinds].filter(([, { objects }]) => !objects.gap).map(([kind]) => kind);
    if (known.length === this.#known.size && known.every((kind) => this.#known.has(kind))) return;
    for (const id of this.#fleets.states.keys()) this.#fleets.touch(id);
    this.#known = new Set(known);
  }

  #reviewReferences(): Pick<Translation, 'referenced' | 'released'> {
    const refs = { referenced: [] as ObjectRef[], released: [] as ObjectRef[] };
    for (const [kind, { objects }] of this.#kinds) {
      if (!(objects instanceof FetchedTable)) continue;
      const { referenced, released } = objects.review();
      for (const key of referenced) refs.referenced.push(objectRef(kind, key));
      for (const key of released) refs.released.push(objectRef(kind, key));
    }
    return refs;
  }
}
