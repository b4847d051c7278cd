import { closedRoute, type Change, type Table, type Tables } from '@holdfast/config';
import type { Fleet, FleetId, Problem } from '../contract.ts';
import { toError } from '../engine/computation.ts';
import { equal } from '../engine/equal.ts';
import type { Reader } from '../engine/reader.ts';
import type { Hold } from '../engine/table.ts';
import {
  closingCost,
  fitsWhenClosed,
  namespaceRefusal,
  objectRefusal,
  partlyClosed,
  type Budgets,
  type Demand,
} from './budgets.ts';
import {
  LEAST_ROOM,
  ROOMS_PAST_BUDGET,
  ROOMS_WHEN_TOO_LARGE,
  ROOMS_WHEN_TRIMMED,
  type Room,
} from './closing.ts';
import { compact, NONE } from './compact.ts';
import type { Size } from './usage.ts';

/** What a fleet is, apart from its config. Each fact must come from one translator alone. */
export type FleetFacts = Partial<Omit<Fleet, 'config' | 'unknownKinds' | 'pending'>>;

/** Entries that many objects may need, made once per fleet and key. See `fleetPart`. */
export interface FleetPart<A> {
  readonly name: string;
  keyOf(argument: A): string;
  build(fleet: FleetWriter, argument: A, read: Reader): void;
}

export interface Includer {
  /** Keeps a part in the fleet without depending on what it reads. Returns the part's key. */
  include<A>(part: FleetPart<A>, argument: A): string;
}

export interface FleetWriter extends Includer {
  readonly id: FleetId;
  /** No two objects may set the same entry: what they share is a `FleetPart`. */
  set<T extends Table>(table: T, key: string, entry: Tables[T]): void;
  describe(facts: FleetFacts): void;
  /** Says how many hosts a list has that a part writes, so that its routes can be measured. */
  sizeHostList(key: string, hosts: number): void;
  /**
   * Keeps what `write` writes within the limits of budgets.ts. Past one, it stops `write` and calls
   * `close` in its place, and returns the problem, which it has also reported. `close` may be
   * called again with less room.
   */
  bounded(claimant: Claimant, write: () => void, close: Close): Problem | undefined;
}

/** Writes an object's closed form. Returns whether that takes all of the object's requests. */
type Close = (room: Room) => boolean;

type Claimant = Pick<Demand, 'namespace' | 'rank'>;

/** Is told the size so far. Returns whether writing may go on. */
type Limit = (size: Size) => boolean;

/** Ends a `write` or a `close` of `bounded`. */
class OverLimit extends Error {}

/** Takes all that one object translates into. */
export interface Writer<Status = never> {
  /** Call this as soon as the fleet is known: a hold after it holds back that fleet. */
  fleet(id: FleetId): FleetWriter;
  problem(problem: Problem): void;
  /** What we want the status to say, as plain data for the translator's `mergeStatus`. */
  status(wanted: Status): void;
  /** For an object that is held: how much of its namespace's budget it may take afterwards. */
  expect(size: Size): void;
}

export interface Inclusion {
  readonly type: 'part';
  readonly fleet: FleetId;
  readonly part: FleetPart<unknown>;
  readonly argument: unknown;
}

export type Contribution =
  | Inclusion
  | Demand
  | { readonly type: 'entry'; readonly fleet: FleetId; readonly change: Change }
  | { readonly type: 'facts'; readonly fleet: FleetId; readonly facts: FleetFacts }
  | { readonly type: 'hold'; readonly fleet: FleetId; readonly hold: Hold };

const TRANSLATION_FAILED = 'TranslationFailed';

export interface Output {
  readonly contributions: readonly Contribution[];
  readonly problems: readonly Problem[];
  readonly status: unknown;
  /** False when the translation was cut short, or rests on a copy that is being read again. */
  readonly judged: boolean;
  /** Fleets that it named and wrote nothing to: a TCPRoute is served by its listener's entry. */
  readonly alsoIn?: readonly FleetId[];
  /** While it is held, what it may come to take of its namespace's budget. */
  readonly expected?: Size;
}

export function fleetsOf({ contributions, alsoIn = [] }: Output): FleetId[] {
  return [...contributions.map(({ fleet }) => fleet), ...alsoIn];
}

export function isHeld({ judged, problems }: Output): boolean {
  return !judged && problems[0]?.reason !== TRANSLATION_FAILED;
}

const NO_OUTPUT: Output = { contributions: NONE, problems: NONE, status: undefined, judged: true };

function partId(fleet: FleetId, { name }: Pick<FleetPart<unknown>, 'name'>, key: string): string {
  return [fleet, name, key].join(' ');
}

class Draft implements Writer<unknown> {
  readonly fleets = new Set<FleetId>();
  readonly contributions: Contribution[] = [];
  readonly problems: Problem[] = [];
  wanted: unknown;
  expected: Size | undefined;
  /** Thousands of paths may include one backend. */
  #included = new Set<string>();
  readonly #hostLists = new Map<string, number>();
  /** Of what has been written within `bounded`. */
  #size: { matches: number; bytes: number; readonly limit: Limit } | undefined;

  constructor(private readonly budgets: Budgets) {}

  fleet(fleet: FleetId): FleetWriter {
    this.fleets.add(fleet);
    return {
      id: fleet,
      set: (table, key, entry) => {
        const change = [table, key, entry] as Change;
        this.#measure(change);
        this.contributions.push({ type: 'entry', fleet, change });
      },
      include: (part, argument) => {
        const key = part.keyOf(argument);
        const id = partId(fleet, part, key);
        if (!this.#included.has(id))
          this.contributions.push({ type: 'part', fleet, part, argument });
        this.#included.add(id);
        return key;
      },
      describe: (facts) => {
        this.contributions.push({ type: 'facts', fleet, facts });
      },
      sizeHostList: (key, hosts) => void this.#hostLists.set(key, hosts),
      bounded: (claimant, write, close) => this.#bounded(fleet, claimant, write, close),
    };
  }

  problem(problem: Problem): void {
    this.problems.push(problem);
  }

  status(wanted: unknown): void {
    this.wanted = wanted;
  }

  expect(size: Size): void {
    this.expected = size;
  }

  #measure([table, key, entry]: Change): void {
    const size = this.#size;
    if (!size || !entry) return;
    if (table === 'hostLists') this.#hostLists.set(key, entry.hosts.length);
    const matches =
      table === 'routes'
        ? entry.matches.length *
          (entry.hosts.length + (this.#hostLists.get(entry.hostList ?? '') ?? 0))
        : 0;
    size.matches += matches;
    size.bytes += key.length + JSON.stringify(entry).length;
    if (!size.limit(size)) throw new OverLimit();
  }

  /** The size of what `write` writes, or undefined if the limit stopped it. */
  #measured(write: () => void, limit: Limit): Size | undefined {
    const size = (this.#size = { matches: 0, bytes: 0, limit });
    try {
      write();
      return { matches: size.matches, bytes: size.bytes };
    } catch (error) {
      if (error instanceof OverLimit) return undefined;
      throw error;
    } finally {
      this.#size = undefined;
    }
  }

  #bounded(
    fleet: FleetId,
    { namespace, rank }: Claimant,
    write: () => void,
    close: Close,
  ): Problem | undefined {
    const [written, reported] = [this.contributions.length, this.problems.length];
    const included = [...this.#included];
    const undo = (): void => {
      this.contributions.length = written;
      this.#included = new Set(included);
    };
    let isWhole = true as boolean;
    const closeIn = ([room, ...smaller]: readonly Room[]): Size => {
      undo();
      const limit = room ? fitsWhenClosed : () => true;
      return (
        this.#measured(() => void (isWhole = close(room ?? LEAST_ROOM)), limit) ?? closeIn(smaller)
      );
    };
    let refusal: Problem | undefined;
    const size =
      this.#measured(write, (soFar) => !(refusal = objectRefusal(soFar))) ??
      closeIn(ROOMS_WHEN_TOO_LARGE);
    if (size.matches === 0 && !refusal) return undefined;
    const verdict = this.budgets.verdict({ fleet, namespace, rank });
    let [closing, closingRest] = [0, 0];
    if (verdict !== 'served') {
      refusal ??= namespaceRefusal({ fleet, namespace, ...size }, verdict, this.budgets.limit);
      closing = closingCost(closeIn(ROOMS_WHEN_TRIMMED));
      if (!isWhole && verdict !== 'omitted') {
        closingRest = Math.max(closingCost(closeIn(ROOMS_PAST_BUDGET)) - closing, 0);
        if (verdict === 'trimmed') closeIn(ROOMS_WHEN_TRIMMED);
      }
      if (verdict === 'omitted') undo();
    }
    if (refusal && !isWhole && verdict !== 'omitted') refusal = partlyClosed(refusal);
    if (refusal) this.problems.splice(reported, Infinity, refusal);
    this.contributions.push({
      type: 'demand',
      fleet,
      namespace,
      rank,
      ...size,
      closing,
      closingRest,
    });
    return refusal;
  }
}

function withoutHolds({ contributions }: Output): Contribution[] {
  return contributions.filter(({ type }) => type !== 'hold');
}

/** An output that is not final: it holds back the fleets that it is in, and those the draft reached. */
function held(output: Output, draft: Draft, hold: Hold): Output {
  const kept = withoutHolds(output);
  const fleets = new Set([...kept.map(({ fleet }) => fleet), ...draft.fleets]);
  const holds = [...fleets].map((fleet) => ({ type: 'hold', fleet, hold }) as const);
  return { ...output, contributions: [...kept, ...holds], judged: false, expected: draft.expected };
}

/** After an exception, every route that the object is known to claim is closed. */
function failed(previous: Output, draft: Draft, error: Error): Output {
  const byPlace = new Map<unknown, Contribution>();
  for (const item of [...withoutHolds(previous), ...draft.contributions]) {
    if (item.type === 'entry') {
      const [table, key, entry] = item.change;
      const change: Change =
        table === 'routes' && entry ? [table, key, closedRoute(entry)] : item.change;
      byPlace.set(`${item.fleet} ${table} ${key}`, { ...item, change });
    } else {
      byPlace.set(item.type === 'part' ? inclusionKey(item) : `${item.fleet} ${item.type}`, item);
    }
  }
  const problems = [translationFailed(error)];
  return { contributions: [...byPlace.values()], problems, status: undefined, judged: false };
}

export function translationFailed(error: Error): Problem {
  return {
    severity: 'error',
    reason: TRANSLATION_FAILED,
    field: 'spec',
    message: `the object could not be translated: ${error.message}`,
    fix: 'Check it with `kubectl apply --dry-run=server`. If that passes, report a bug in Holdfast.',
  };
}

export function inclusionKey({ fleet, part, argument }: Inclusion): string {
  return partId(fleet, part, part.keyOf(argument));
}

/** Runs a translation. Whatever cuts it short, the result is an output that is safe to serve. */
export function collectOutput(
  translate: (out: Writer<unknown>) => void,
  run: {
    read: Reader;
    budgets: Budgets;
    previous: Output | undefined;
    /** A review cannot wait for a hold to end, so it tells the problems that were found before it. */
    isReview: boolean;
    onError: (error: Error) => void;
  },
): Output | undefined {
  const { read, previous = NO_OUTPUT, onError } = run;
  const draft = new Draft(run.budgets);
  let error: Error | undefined;
  try {
    translate(draft);
  } catch (thrown) {
    error = toError(thrown);
  }
  if (read.hold) {
    const kept = run.isReview ? { ...previous, problems: draft.problems } : previous;
    return held(kept, draft, read.hold);
  }
  if (error) {
    onError(error);
    return failed(previous, draft, error);
  }
  const output = finished(draft, previous);
  // Fit to serve, but a new leader's predecessor may have pushed something newer.
  return read.unconfirmed ? held(output ?? NO_OUTPUT, draft, read.unconfirmed) : output;
}

/**
 * Keeps the previous object for what has not changed. All later comparisons of it are then by
 * identity, so an edit to one part of a large object does not hash its other entries again.
 */
function reusing(
  previous: readonly Contribution[],
  items: readonly Contribution[],
): Contribution[] {
  return items.map((item, position) => {
    const before = previous[position];
    return before && equal(before, item) ? before : item;
  });
}

function finished(draft: Draft, previous: Output): Output | undefined {
  const { contributions, problems, wanted: status } = draft;
  const size = contributions.length + problems.length + draft.fleets.size;
  if (size === 0 && status === undefined) return undefined;
  const output = {
    contributions: compact(reusing(previous.contributions, contributions)),
    problems: compact(problems),
    status,
    judged: true,
  };
  const alsoIn = [...draft.fleets].filter((id) => !contributions.some(({ fleet }) => fleet === id));
  return alsoIn.length > 0 ? { ...output, alsoIn } : output;
}
