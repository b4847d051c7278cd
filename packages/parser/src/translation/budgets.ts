// How much of a fleet's config one object, and one namespace, may take. A proxy holds each match of
// a route once for each of its hosts, so that product is what is counted, besides the bytes.
import type { Problem } from '../contract.ts';
import { closes, placed, type Place } from '../core/refusal.ts';
import type { Definition } from '../engine/engine.ts';
import { Table } from '../engine/table.ts';
import { objectRef, type ResourceTable } from './resource.ts';
import { describeUsage, type Size } from './usage.ts';

const MIB = 2 ** 20;
const MAX_OBJECT: Size = { matches: 32_768, bytes: 8 * MIB };
/** Closed matches have no backends or policies, and an object that has just outgrown its limit can keep them all. */
const MAX_CLOSED: Size = { matches: 2 * MAX_OBJECT.matches, bytes: 32 * MIB };
const MAX_NAMESPACE: Size = { matches: 131_072, bytes: 64 * MIB };

const count = (number: number): string => number.toLocaleString('en-US');

export function tooLarge(field: Place, message: string, fix: string): Problem {
  return {
    severity: 'error',
    reason: 'TooLarge',
    ...placed(field),
    ...closes('the routes', message),
    fix,
  };
}

/** Why an object cannot be served, once it has this size. */
export function objectRefusal({ matches, bytes }: Size): Problem | undefined {
  if (matches > MAX_OBJECT.matches) {
    const message = `its paths or matches times their hosts are more than ${count(MAX_OBJECT.matches)}`;
    const fix = 'Split it into several objects, or use fewer hostnames, aliases or listeners.';
    return tooLarge('spec.rules', message, fix);
  }
  if (bytes <= MAX_OBJECT.bytes) return undefined;
  const message = `its routes and their policies take more than ${MAX_OBJECT.bytes / MIB} MiB`;
  const fix =
    'Split it into several objects, or shorten the policies that differ from path to path.';
  return tooLarge('spec.rules', message, fix);
}

/** Whether the closed form of an object fits. */
export function fitsWhenClosed({ matches, bytes }: Size): boolean {
  return matches <= MAX_CLOSED.matches && bytes <= MAX_CLOSED.bytes;
}

/** What a closed object takes of the budget for those, in matches. A long match counts as several. */
export function closingCost({ matches, bytes }: Size): number {
  return Math.max(matches, Math.floor(bytes / (MAX_NAMESPACE.bytes / MAX_NAMESPACE.matches)));
}

/**
 * Past its namespace's budget an object is closed. Closed routes have a budget of the same size,
 * and where that has no room for all of an object's paths, it is trimmed to its first, or omitted.
 */
export type Verdict = 'served' | 'closed' | 'trimmed' | 'omitted';

/** For an object whose closed form lacks some of its matches. */
export function partlyClosed(problem: Problem): Problem {
  const message = `${problem.message}. There is no room to close its last paths or matches on every host that it shares with another namespace, so their requests go to the next rule that matches`;
  return { ...problem, message };
}

export function namespaceRefusal(
  { fleet, namespace, matches, bytes }: Size & Pick<Demand, 'fleet' | 'namespace'>,
  verdict: Verdict,
  limit: Size,
): Problem {
  const cause = `namespace ${namespace} may have ${count(limit.matches)} matches and ${count(limit.bytes / MIB)} MiB in the fleet ${fleet}, and its older objects leave no room for this one's ${count(matches)} matches and ${count(Math.ceil(bytes / 1024))} KiB`;
  const problem = tooLarge(
    { field: 'spec.rules', subject: { budgetIn: fleet } },
    cause,
    "Make the namespace's routes smaller, or move some to another. `holdfast check` names the largest.",
  );
  return verdict !== 'omitted'
    ? problem
    : { ...problem, message: `leaves out the routes: ${cause}` };
}

/** What one object would take of one fleet, whatever its verdict is. */
export interface Demand extends Size {
  readonly type: 'demand';
  readonly fleet: string;
  readonly namespace: string;
  readonly rank: string;
  /** Its `closingCost` when trimmed. That is worked out only once it is past the budget, and is 0 until then. */
  readonly closing: number;
  /** How much more it costs to close it in full. */
  readonly closingRest: number;
}

/** The objects of a kind that takes part in budgets, and the keys that are to be translated again. */
export interface Spenders {
  readonly objects: ResourceTable<unknown>;
  readonly stale: Set<string>;
}

interface Account {
  readonly namespace: string;
  /** Each with the key of its object. */
  readonly demands: Map<Demand, readonly [key: string, Spenders]>;
  matches: number;
  bytes: number;
  /** By rank. Empty while the namespace is within its budget. */
  verdicts: ReadonlyMap<string, Verdict>;
  /** What fills it, in words. Set with `verdicts`. */
  usage?: string;
}

const accountKey = ({ fleet, namespace }: Pick<Demand, 'fleet' | 'namespace'>): string =>
  `${fleet} ${namespace}`;

/**
 * Serves a namespace's objects from the oldest on, as far as they fit. Translators read a verdict
 * without recording that, which would take memory for every object. `commit` wakes them instead.
 */
export class Budgets extends Table {
  readonly #accounts = new Map<string, Account>();
  readonly #touched = new Set<string>();
  /** By namespace, what its held objects may come to take. Their demands are old or missing. */
  readonly #held = new Map<string, Size>();
  /** The ranks of the objects whose statuses were asked for while their account was in doubt. */
  readonly #postponed = new Map<string, Set<string>>();

  constructor(readonly limit = MAX_NAMESPACE) {
    super();
  }

  verdict(demand: Pick<Demand, 'fleet' | 'namespace' | 'rank'>): Verdict {
    return this.#accounts.get(accountKey(demand))?.verdicts.get(demand.rank) ?? 'served';
  }

  /** Undefined for a demand that is served. */
  usage(demand: Demand): string | undefined {
    const account = this.#accounts.get(accountKey(demand));
    return account?.verdicts.has(demand.rank) ? account.usage : undefined;
  }

  count(demand: Demand, step: 1 | -1, key: string, spenders: Spenders): void {
    const id = accountKey(demand);
    const account: Account = this.#accounts.get(id) ?? {
      namespace: demand.namespace,
      demands: new Map(),
      matches: 0,
      bytes: 0,
      verdicts: new Map(),
    };
    this.#accounts.set(id, account);
    if (step > 0) account.demands.set(demand, [key, spenders]);
    else account.demands.delete(demand);
    account.matches += step * demand.matches;
    account.bytes += step * demand.bytes;
    this.#touched.add(id);
  }

  countHeld(expected: Size, step: 1 | -1, key: string, { objects }: Spenders): void {
    const { namespace = '' } = objectRef(objects.kind, key);
    const { matches = 0, bytes = 0 } = this.#held.get(namespace) ?? {};
    // No object takes more than its closed form may.
    const held = {
      matches: matches + step * Math.min(expected.matches, MAX_CLOSED.matches),
      bytes: bytes + step * Math.min(expected.bytes, MAX_CLOSED.bytes),
    };
    if (held.matches > 0 || held.bytes > 0) this.#held.set(namespace, held);
    else this.#held.delete(namespace);
  }

  /** Whether a status must wait, since held objects may yet change this verdict. It is announced again after that. */
  postpones(demand: Demand): boolean {
    const id = accountKey(demand);
    const account = this.#accounts.get(id);
    if (!account || !this.#isInDoubt(account)) return false;
    this.#postponed.set(id, (this.#postponed.get(id) ?? new Set<string>()).add(demand.rank));
    return true;
  }

  /** Returns whether any verdict changed, which takes another round to translate. */
  commit(): boolean {
    let changed = false;
    for (const id of this.#touched) {
      const account = this.#accounts.get(id);
      if (!account) continue;
      if (account.demands.size === 0) this.#accounts.delete(id);
      const { verdicts: before, usage } = account;
      if (before.size === 0 && this.#fits(account)) continue;
      const oldestFirst = [...account.demands].sort(([a], [b]) => (a.rank < b.rank ? -1 : 1));
      account.verdicts = this.#judge(oldestFirst.map(([demand]) => demand));
      account.usage = describeUsage(
        account,
        this.limit,
        oldestFirst.map(([size, [key, { objects }]]) => ({ size, kind: objects.kind, key })),
      );
      for (const [{ rank }, [key, { objects, stale }]] of account.demands) {
        const [was, is] = [before.get(rank), account.verdicts.get(rank)];
        if (was !== is || (is && usage !== account.usage)) objects.rejudged.add(key);
        if (was === is) continue;
        stale.add(key);
        changed = true;
      }
    }
    this.#touched.clear();
    this.#resumeStatuses();
    return changed;
  }

  #isInDoubt({ namespace, matches, bytes }: Account): boolean {
    const held = this.#held.get(namespace);
    return !!held && !this.#fits({ matches: matches + held.matches, bytes: bytes + held.bytes });
  }

  #resumeStatuses(): void {
    for (const [id, ranks] of this.#postponed) {
      const account = this.#accounts.get(id);
      if (account && this.#isInDoubt(account)) continue;
      this.#postponed.delete(id);
      for (const [{ rank }, [key, { objects }]] of account?.demands ?? [])
        if (ranks.has(rank)) objects.restatused?.add(key);
    }
  }

  #fits({ matches, bytes }: Size): boolean {
    return matches <= this.limit.matches && bytes <= this.limit.bytes;
  }

  #judge(oldestFirst: readonly Demand[]): Map<string, Verdict> {
    const verdicts = new Map<string, Verdict>();
    let served: Size = { matches: 0, bytes: 0 };
    let closed = 0;
    let spare = this.limit.matches;
    for (const { rank, matches, bytes, closing } of oldestFirst) {
      const total = { matches: served.matches + matches, bytes: served.bytes + bytes };
      if (this.#fits(total)) served = total;
      else if ((closed += closing) > this.limit.matches) verdicts.set(rank, 'omitted');
      else {
        verdicts.set(rank, 'trimmed');
        spare -= closing;
      }
    }
    // Only now, so that one large object does not take the room in which many small ones are closed.
    for (const { rank, closingRest } of oldestFirst) {
      if (verdicts.get(rank) !== 'trimmed' || closingRest > spare) continue;
      verdicts.set(rank, 'closed');
      spare -= closingRest;
    }
    return verdicts;
  }
}

export const budgets: Definition<Budgets> = {
  create: ({ options }) => new Budgets(options.namespaceBudget),
};
