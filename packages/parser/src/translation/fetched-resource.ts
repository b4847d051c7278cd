import type { Kind, RawObject } from '../contract.ts';
import { Hold } from '../engine/table.ts';
import { ResourceTable, type Resource } from './resource.ts';

/** A kind whose objects are fetched one by one, and held only while something reads them. */
export class FetchedTable<T> extends ResourceTable<T> {
  readonly #pending = new Hold(this.kind, 'pending');
  readonly #answered = new Set<string>();
  /** Answers that stay in use, although newer ones have been asked for. */
  readonly #unconfirmed = new Set<string>();
  readonly #referenced = new Set<string>();
  readonly #toReview = new Set<string>();
  /** All objects were given at once, as from files: none is pending, and none is dropped. */
  #listed = false;

  constructor(kind: Kind, pick: (object: RawObject) => T) {
    super(kind, pick);
    this.setGap(undefined);
  }

  override fault(key: string): Error | undefined {
    return this.#listed || this.#answered.has(key) ? undefined : this.#pending;
  }

  override unconfirmed(key: string): Hold | undefined {
    return this.#unconfirmed.has(key) ? this.#pending : undefined;
  }

  override replace(objects: Iterable<RawObject>): void {
    this.#unconfirmed.clear();
    super.replace(objects);
    if (!this.#listed) this.watchers.wakeAll();
    this.#listed = true;
  }

  /** Puts every answer in doubt. It is still the best there is: dropping it would close routes. */
  override suspend(): void {
    this.#listed = false;
    for (const key of this.#answered) this.#unconfirmed.add(key);
    this.watchers.wakeAll();
  }

  doubt(key: string): void {
    if (!this.#answered.has(key) || this.#unconfirmed.has(key)) return;
    this.#unconfirmed.add(key);
    this.watchers.wake(key);
  }

  override set(object: RawObject): string {
    const key = super.set(object);
    this.#answer(key);
    return key;
  }

  override remove(key: string): void {
    super.remove(key);
    this.#answer(key);
  }

  /** As `set` or `remove`, for a value that another table has already picked. */
  answerWith(key: string, value: T | undefined): void {
    this.put(key, value);
    this.#answer(key);
  }

  /** Drops what nothing reads, and tells which keys began or ceased to be read. */
  review(): { referenced: string[]; released: string[] } {
    const changes = { referenced: [] as string[], released: [] as string[] };
    for (const key of this.#toReview) {
      if (this.watchers.has(key)) {
        if (!this.#referenced.has(key)) changes.referenced.push(key);
        this.#referenced.add(key);
      } else {
        if (this.#referenced.delete(key)) changes.released.push(key);
        if (!this.#listed) super.remove(key);
        this.#answered.delete(key);
        this.#unconfirmed.delete(key);
      }
    }
    this.#toReview.clear();
    return changes;
  }

  protected override onInterest(key: string): void {
    this.#toReview.add(key);
  }

  #answer(key: string): void {
    if (this.#unconfirmed.delete(key) || this.fault(key)) this.watchers.wake(key);
    this.#answered.add(key);
    this.#toReview.add(key);
  }
}

/** Like `resource`, for a kind that is read by key alone and fetched on first use. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- inferred from `pick`
export function fetchedResource<Raw extends RawObject, T>(
  kind: Kind,
  pick: (object: Raw) => T,
): Resource<T> {
  return { kind, create: () => new FetchedTable(kind, pick as (object: RawObject) => T) };
}
