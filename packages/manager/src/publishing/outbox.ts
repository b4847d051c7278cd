import { isDeepStrictEqual } from 'node:util';
import { combineHashes, ProxyConfig, type Change } from '@holdfast/config';
import { Batch } from './batch.ts';
import { Delayed } from './delayed.ts';
import { stepsOf } from './steps.ts';

/** In the unit of batch.ts. A batch of up to twice this goes whole. */
const STEP_COST = 250;
/** Past this many, batches are merged whoever they are from. No more than this are under way at once. */
const MAX_DELAYED = 32;

/** What is worked out once for a batch, however many proxies get it. */
const knownSteps = new WeakMap<Batch, readonly Batch[]>();
const knownDifferences = new WeakMap<Batch, string>();

/** What a batch does to a config's hash. */
function differenceOf(batch: Batch): string {
  const hashOf = (side: 'before' | 'after'): string =>
    new ProxyConfig(
      [...batch.edits.values()].flatMap(({ table, key, [side]: version }) =>
        version ? [[table, key, version.entry] as Change] : [],
      ),
    ).hash;
  const difference =
    knownDifferences.get(batch) ?? combineHashes(hashOf('before'), hashOf('after'));
  knownDifferences.set(batch, difference);
  return difference;
}

export interface Delta {
  readonly changes: readonly Change[];
  /** Of the proxy's config once it has them. */
  readonly hash: string;
}

/**
 * What one proxy has yet to be sent. A small batch goes with the next push. Large ones take turns to
 * go step by step, at least one step with every other push. A batch waits only for those that it
 * depends on, and is merged meanwhile with later ones of its own namespace.
 */
export class Outbox {
  private express = new Batch();
  /** By namespace, its part of the cost of `express`. Many small batches are one large one. */
  private readonly expressCosts = new Map<string, number>();
  /** The oldest first. */
  private delayed: Delayed[] = [];
  private turns = 0;
  private lastTakenAt: number;
  /** The last push left a step out, so that its small changes did not wait for it. */
  private owesStep = false;

  /** `base` is the hash of what has been sent, by `now`. */
  constructor(
    public base: string,
    now: number,
    private readonly stepCost = STEP_COST,
  ) {
    this.lastTakenAt = now;
  }

  /** Whether the proxy is between two steps of a batch, and so holds interim entries. */
  get midway(): boolean {
    return this.delayed.some(({ steps }) => steps);
  }

  /** Undefined if all has been taken. Otherwise, every change from before this time has. */
  get behindSince(): number | undefined {
    return this.delayed[0]?.since;
  }

  /** Whether all that the next `take` would do is to cut a large batch into steps, which takes long. */
  get isAboutToCut(): boolean {
    const next = this.express.edits.size === 0 ? this.nextInTurn() : undefined;
    return next !== undefined && !next.steps && !this.isSmall(next.batch.cost);
  }

  add(batch: Batch): void {
    for (const part of Delayed.partsOf(batch, this.delayed))
      if (part.edits.size > 0) this.enqueue(part);
  }

  /** The next push. `latest` is the hash of the config with every batch so far. */
  take(latest: string, now: number): Delta {
    const { express } = this;
    this.express = new Batch();
    this.expressCosts.clear();
    this.lastTakenAt = now;
    this.owesStep = !this.owesStep && express.edits.size > 0 && this.behindSince !== undefined;
    const step = this.owesStep ? new Batch() : this.nextStep();
    this.base =
      this.behindSince === undefined
        ? latest
        : [express, step].map(differenceOf).reduce((a, b) => combineHashes(a, b), this.base);
    return { changes: new Batch().append(express).append(step).changes, hash: this.base };
  }

  /** Does now what the next `take` would have to. For the time in which the proxy is busy. */
  prepare(): void {
    const step = this.nextInTurn()?.steps?.at(-1);
    if (step) differenceOf(step);
  }

  private enqueue(batch: Batch): void {
    const [namespace = ''] = batch.namespaces;
    const cost = (this.expressCosts.get(namespace) ?? 0) + batch.cost;
    const isLarge = !this.isSmall(cost);
    const blockers = this.delayed.filter((earlier) => earlier.holdsBack(batch, isLarge));
    if (blockers.length === 0 && !isLarge) {
      this.express.append(batch);
      this.expressCosts.set(namespace, cost);
      return;
    }
    let delayed = this.mergeTarget(batch, blockers);
    if (delayed) delayed.merge(batch);
    else {
      delayed = new Delayed(batch, this.lastTakenAt);
      // If newcomers went first, a stream of them would keep the others waiting for ever.
      delayed.lastTurn = this.turns;
      this.delayed.push(delayed);
    }
    for (const blocker of blockers) if (blocker !== delayed) delayed.blockers.add(blocker);
  }

  /** One that has not begun, and that comes no earlier than any of the blockers. */
  private mergeTarget(batch: Batch, blockers: readonly Delayed[]): Delayed | undefined {
    const from = this.delayed.findLastIndex((each) => blockers.includes(each));
    const isFull = this.delayed.length >= MAX_DELAYED;
    return this.delayed
      .slice(Math.max(from, 0))
      .findLast(
        (each) =>
          !each.steps && (isFull || isDeepStrictEqual(each.batch.namespaces, batch.namespaces)),
      );
  }

  private nextInTurn(): Delayed | undefined {
    const begun = this.delayed.filter(({ steps }) => steps);
    const free =
      begun.length < MAX_DELAYED
        ? this.delayed.filter(({ blockers }) => blockers.size === 0)
        : begun;
    return free.sort((a, b) => a.lastTurn - b.lastTurn)[0];
  }

  private nextStep(): Batch {
    const next = this.nextInTurn();
    if (!next) return new Batch();
    next.lastTurn = ++this.turns;
    const step = (next.steps ??= this.stepsOf(next.batch).toReversed()).pop();
    if (next.steps.length === 0) {
      this.delayed = this.delayed.filter((each) => each !== next);
      for (const { blockers } of this.delayed) blockers.delete(next);
    }
    return step ?? new Batch();
  }

  private stepsOf(batch: Batch): readonly Batch[] {
    const steps =
      knownSteps.get(batch) ?? (this.isSmall(batch.cost) ? [batch] : stepsOf(batch, this.stepCost));
    knownSteps.set(batch, steps);
    return steps;
  }

  private isSmall(cost: number): boolean {
    return cost <= 2 * this.stepCost;
  }
}
