import { canonicalJson, entryId, ProxyConfig, type Change } from '@holdfast/config';
import type { Fleet, FleetId, Translation } from '../contract.ts';
import { equal } from '../engine/equal.ts';
import type { Hold } from '../engine/table.ts';
import type { Contribution, FleetFacts } from './output.ts';

export type Summary = Omit<Fleet, 'config'>;

/** A config keeps the entry that it has if a new one differs only in fields that are undefined. */
function isSameEntry(a: unknown, b: unknown): boolean {
  return equal(a, b) || canonicalJson(a) === canonicalJson(b);
}

/** The sum of all contributions to one fleet. */
export class FleetState {
  readonly config = new ProxyConfig();
  readonly #facts = new Set<FleetFacts>();
  readonly #holds = new Map<Hold, number>();
  readonly #staged = new Map<string, Change>();
  #contributions = 0;

  get facts(): FleetFacts {
    return Object.assign({}, ...this.#facts) as FleetFacts;
  }

  get holds(): Hold[] {
    return [...this.#holds.keys()];
  }

  get unused(): boolean {
    return this.#contributions === 0;
  }

  add(item: Contribution): void {
    this.#contributions++;
    if (item.type === 'entry') this.#staged.set(entryId(item.change), item.change);
    else if (item.type === 'facts') this.#facts.add(item.facts);
    else if (item.type === 'hold') this.#holds.set(item.hold, this.#count(item.hold) + 1);
  }

  withdraw(item: Contribution): void {
    this.#contributions--;
    if (item.type === 'entry') {
      const [table, key, entry] = item.change;
      // An entry can pass from one object to another, and the new holder may have come first.
      if (isSameEntry(this.#current(item.change), entry)) {
        this.#staged.set(entryId(item.change), [table, key, null]);
      }
    } else if (item.type === 'facts') {
      this.#facts.delete(item.facts);
    } else if (item.type === 'hold') {
      if (this.#count(item.hold) > 1) this.#holds.set(item.hold, this.#count(item.hold) - 1);
      else this.#holds.delete(item.hold);
    }
  }

  /** Applies what was staged, and returns the net changes. `replaced` gets what they replace. */
  commit(replaced: Map<Change, Change[2]>): Change[] {
    const changes: Change[] = [];
    for (const change of this.#staged.values()) {
      const before = this.config.table(change[0]).get(change[1]);
      if (before === change[2]) continue;
      changes.push(change);
      if (before) replaced.set(change, before);
    }
    this.#staged.clear();
    return this.config.apply(changes);
  }

  #count(hold: Hold): number {
    return this.#holds.get(hold) ?? 0;
  }

  #current(change: Change): unknown {
    const staged = this.#staged.get(entryId(change));
    return staged ? staged[2] : this.config.table(change[0]).get(change[1]);
  }
}

/** Every fleet that anything contributes to. */
export class Fleets {
  readonly states = new Map<FleetId, FleetState>();
  /** The fleets touched since the last commit, as they were before. */
  readonly #touched = new Map<FleetId, Summary>();

  /** `summarise` gives all that is reported of a fleet apart from its config. */
  constructor(private readonly summarise: (id: FleetId) => Summary) {}

  /** As of the last commit, like the fleet's config. */
  summary(id: FleetId): Summary {
    return this.#touched.get(id) ?? this.summarise(id);
  }

  /** Must be called before anything that may change a fleet's summary. */
  touch(id: FleetId): FleetState {
    if (!this.#touched.has(id)) this.#touched.set(id, this.summarise(id));
    const state = this.states.get(id) ?? new FleetState();
    this.states.set(id, state);
    return state;
  }

  /** Returns the fleets that changed in any way, with the changes to their configs. */
  commit(): Pick<Translation, 'fleets' | 'replaced'> {
    const replaced = new Map<Change, Change[2]>();
    const changed = new Map<FleetId, Change[]>();
    for (const [id, before] of this.#touched) {
      const state = this.touch(id);
      const changes = state.commit(replaced);
      if (changes.length > 0 || !equal(before, this.summarise(id))) {
        changed.set(id, changes);
      }
      if (state.unused) this.states.delete(id);
    }
    this.#touched.clear();
    return { fleets: changed, replaced };
  }
}
