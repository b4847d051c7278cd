import type { RefusedEntry, Source } from '@holdfast/config';
import type { Clock } from '../system.ts';
import { defaultOldWorkerCap, type OldWorkers, type Usage } from './process/old-workers.ts';
import type { Need } from './wanted/deferrals.ts';

/** So many reloads at once, and then one in each interval. */
interface Rate {
  readonly burst: number;
  readonly intervalMs: number;
}

export interface ReloadLimits {
  readonly namespace: Rate;
  /** For all namespaces together. It lies above what one can use, so one cannot use it up. */
  readonly fleet: Rate;
  readonly oldWorkers: Usage;
}

export function defaultReloadLimits(): ReloadLimits {
  return {
    namespace: { burst: 10, intervalMs: 60_000 },
    fleet: { burst: 30, intervalMs: 5_000 },
    oldWorkers: defaultOldWorkerCap(),
  };
}

/** A reload that may go ahead. */
export interface Reload {
  readonly reloadReason: string;
  /** The accounts that it is charged to. None for a repair, for growth, or for the fleet's owner. */
  readonly payers?: readonly string[];
}

/** The account of the reloads that give header names rules. No namespace has a space in its name. */
export const HEADER_NAMES = 'header names';
const FLEET = 'whole fleet';

/** Whoever can edit these can delete the fleet, so a budget would protect nobody from them. */
const OWNER_KINDS = ['Gateway', 'IngressClass'];

/** A config that is larger than any before it by this factor and this many slots grows its pools free. */
const FREE_GROWTH = { factor: 9 / 8, slots: 16 };

/** Decides which reloads go ahead, so that a namespace which keeps causing them alone has to wait. */
export class ReloadBudget {
  readonly #limits: ReloadLimits;
  readonly #oldWorkers: OldWorkers;
  readonly #clock: Clock;
  /** By account, when it will have its whole burst again. */
  readonly #fullAtMs = new Map<string, number>();
  /** The most slots that any worker has started with in use. */
  #mostSlots = 0;

  constructor(limits: ReloadLimits, oldWorkers: OldWorkers, clock: Clock) {
    this.#limits = limits;
    this.#oldWorkers = oldWorkers;
    this.#clock = clock;
  }

  /** Whether it has used up its own budget, whatever the others have done. */
  isSpent(account: string): boolean {
    return !this.#has(account, this.#limits.namespace) || !this.#oldWorkers.hasRoomFor(account);
  }

  allows(account: string): boolean {
    return this.#has(FLEET, this.#limits.fleet) && !this.isSpent(account);
  }

  /** Growth is geometric, so the reloads that it takes are few without any budget. */
  isGrowth(slots: number): boolean {
    return slots > this.#mostSlots * FREE_GROWTH.factor + FREE_GROWTH.slots;
  }

  /** The reload that some need may have now, if any. It then meets all the needs. */
  reloadFor(needs: readonly Need[], slots: number): Reload | undefined {
    const free = needs.find(
      ({ source, growsPool }) => isOwners(source) || (growsPool && this.isGrowth(slots)),
    );
    if (free) return { reloadReason: free.cause };
    const causes = new Map(needs.map(({ source, cause }) => [source?.namespace ?? '', cause]));
    const payers = [...causes.keys()].filter((namespace) => this.allows(namespace));
    const reloadReason = payers[0] === undefined ? undefined : causes.get(payers[0]);
    return reloadReason === undefined ? undefined : { reloadReason, payers };
  }

  /** To be called after each start and reload, with the number of slots in use. */
  charge(payers: readonly string[], slots: number): void {
    const now = this.#clock.now();
    const spend = (account: string, { intervalMs }: Rate): void => {
      this.#fullAtMs.set(account, (this.#fullAtMs.get(account) ?? now) + intervalMs);
    };
    for (const [account, at] of this.#fullAtMs) if (at <= now) this.#fullAtMs.delete(account);
    for (const payer of payers) spend(payer, this.#limits.namespace);
    if (payers.length > 0) spend(FLEET, this.#limits.fleet);
    this.#mostSlots = Math.max(this.#mostSlots, slots);
  }

  #has(account: string, { burst, intervalMs }: Rate): boolean {
    const fullAt = this.#fullAtMs.get(account) ?? -Infinity;
    return fullAt - this.#clock.now() <= (burst - 1) * intervalMs;
  }
}

/** What a worker's update asks of the budget. */
export type ReloadPolicy = Pick<ReloadBudget, 'isSpent' | 'isGrowth' | 'reloadFor'>;

/** While HAProxy refuses reloads, every need waits. But routes must not move to a backend that has no slot. */
export const WHILE_REFUSED: ReloadPolicy = {
  isSpent: () => false,
  isGrowth: () => false,
  reloadFor(needs) {
    const need = needs.find(({ waiting }) => waiting?.table === 'backends');
    return need && { reloadReason: need.cause };
  },
};

function isOwners(source: Source | undefined): boolean {
  return !source || OWNER_KINDS.includes(source.kind);
}

/** Tells the owners of the entries that wait. The text is constant, since each new one is an Event. */
export function* waitingEntries(needs: readonly Need[]): Iterable<RefusedEntry> {
  for (const { source, cause, waiting } of needs) {
    if (!waiting) continue;
    const reason =
      `${waiting.field}: waits for a reload of HAProxy, because ${cause}, and the budget for ` +
      `reloads of namespace ${source?.namespace ?? ''} is used up. Until then ${waiting.meanwhile}. ` +
      'It goes live by itself; make such changes less often, or several at once';
    for (const key of waiting.keys) yield { table: waiting.table, key, reason };
  }
}
