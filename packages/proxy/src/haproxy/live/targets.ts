import { RETIRED_SUFFIX } from '../names.ts';
import type { Program } from '../program/program.ts';
import type { Target } from '../wanted/backends.ts';
import { put } from '../wanted/collections.ts';
import type { Pem } from '../wanted/pem.ts';
import type { Wanted } from '../wanted/wanted.ts';

/**
 * The backends that the current worker must have slots for: the wanted ones, and those of old workers.
 *
 * A reload closes the old worker's relay along with its ports, so the auth subrequests, mirrors,
 * error pages and metered bodies of requests that it had begun go through the new worker's relay.
 * They name backends of the old config. Each such backend is kept until that old worker has ended,
 * under an id with `RETIRED_SUFFIX`, which only requests from old workers can reach.
 */
export class Targets {
  readonly #wanted: Wanted;
  /** What was wanted when the current worker was last up to date. */
  readonly #served = new Map<string, Target>();
  /** The ids at which `#served` may differ from what is wanted. */
  readonly #unsettled = new Set<string>();
  readonly #byOldWorker = new Map<number, ReadonlyMap<string, Target>>();
  readonly #released = new Set<string>();

  constructor(wanted: Wanted) {
    this.#wanted = wanted;
  }

  /** What to keep of a backend that is no longer wanted, by its id without the suffix. */
  retired(id: string): Target | undefined {
    if (this.#current.has(id)) return undefined;
    return [...this.#byOldWorker.values()].findLast((targets) => targets.has(id))?.get(id);
  }

  /** By their keys in the slot map. */
  all(): ReadonlyMap<string, Target> {
    return this.#byOldWorker.size === 0
      ? this.#current
      : new Map([...this.#current, ...this.#kept()]);
  }

  /** Every PEM in use, by its path. */
  pems(program: Program): Map<string, Pem> {
    const pems = this.#wanted.pems(program);
    for (const [, { servers }] of this.#kept()) {
      for (const pem of servers.pems) if (!pems.has(pem.path)) pems.set(pem.path, pem);
    }
    return pems;
  }

  /** The ids whose target may have changed since the last call. */
  takeChanged(): Set<string> {
    const ids = new Set([...this.#wanted.backends.targets.takeChanged().keys(), ...this.#released]);
    this.#released.clear();
    for (const id of ids) this.#unsettled.add(id);
    return ids;
  }

  /** To be called once the current worker has all the changes that were taken. */
  settle(): void {
    for (const id of this.#unsettled) put(this.#served, id, this.#current.get(id));
    this.#unsettled.clear();
  }

  /** To be called before the current worker, which has this pid, is replaced. */
  keepFor(pid: number): void {
    this.#byOldWorker.set(pid, new Map(this.#served));
  }

  /** Stops keeping backends for the workers that are picked. Returns whether a slot is to be freed. */
  release(picks: (pid: number) => boolean): boolean {
    for (const [pid, targets] of this.#byOldWorker) {
      if (!picks(pid)) continue;
      this.#byOldWorker.delete(pid);
      for (const id of targets.keys()) if (!this.#current.has(id)) this.#released.add(id);
    }
    return this.#released.size > 0;
  }

  get #current(): ReadonlyMap<string, Target> {
    return this.#wanted.backends.targets.current;
  }

  *#kept(): Iterable<[string, Target]> {
    for (const targets of this.#byOldWorker.values()) {
      for (const [id, target] of targets) {
        if (!this.#current.has(id)) yield [id + RETIRED_SUFFIX, target];
      }
    }
  }
}
