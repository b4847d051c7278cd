import { combineHashes, ProxyConfig, type Change } from '@holdfast/config';
import { referencesIn } from '../inspection/needed-entries.ts';
import { Batch, idOf, type Edit } from './batch.ts';
import { stepsOf } from './steps.ts';

/** In the unit of batch.ts. A batch of up to twice this goes whole. */
const STEP_COST = 250;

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

function referencesOf(entry: unknown): string[] {
  return [...referencesIn(entry)].map(([table, key]) => idOf({ table, key }));
}

/** A batch that is not sent in full yet. */
class Delayed {
  /** The entries that its old versions refer to. */
  private needed: Set<string> | undefined;

  /** The proxy has every change from before `since`, as far as this batch goes. */
  constructor(
    readonly batch: Batch,
    readonly since: number,
  ) {}

  /** Whether a later batch must stay behind this one. Endpoints never wait for their own namespace. */
  holdsBack({ edits, namespaces }: Batch): boolean {
    const isOwn = [...namespaces].some((namespace) => this.batch.namespaces.has(namespace));
    return [...edits.values()].some((edit) => {
      const { table, before, after } = edit;
      if (this.batch.edits.has(idOf(edit))) return true;
      const movesEndpoints = table === 'endpointLists' || (table === 'backends' && before && after);
      if (isOwn && !movesEndpoints) return true;
      return after ? referencesOf(after.entry).some((id) => this.creates(id)) : this.needs(edit);
    });
  }

  private creates(id: string): boolean {
    const edit = this.batch.edits.get(id);
    return edit !== undefined && !edit.before;
  }

  private needs(edit: Edit): boolean {
    if (edit.table === 'routes' || edit.table === 'listeners') return false;
    this.needed ??= new Set(
      [...this.batch.edits.values()].flatMap(({ before }) => referencesOf(before?.entry)),
    );
    return this.needed.has(idOf(edit));
  }
}

export interface Delta {
  readonly changes: readonly Change[];
  /** Of the proxy's config once it has them. */
  readonly hash: string;
}

/**
 * What one proxy has yet to be sent. A small batch goes with the next push. A large one goes step by
 * step, at least one with every other push, and further ones are merged while they wait for it.
 */
export class Outbox {
  private express = new Batch();
  /** By namespace, its part of the cost of `express`. Many small batches are one large one. */
  private readonly expressCosts = new Map<string, number>();
  private running: { readonly delayed: Delayed; readonly steps: Batch[] } | undefined;
  private waiting: Delayed | undefined;
  /** The batch of `waiting`, once that is this outbox's own. */
  private merged: Batch | undefined;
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
    return this.running !== undefined;
  }

  /** Undefined if all has been taken. Otherwise, every change from before this time has. */
  get behindSince(): number | undefined {
    return (this.running?.delayed ?? this.waiting)?.since;
  }

  add(batch: Batch): void {
    if (batch.edits.size === 0) return;
    const [namespace = ''] = batch.namespaces;
    const cost = (this.expressCosts.get(namespace) ?? 0) + batch.cost;
    const { running, waiting } = this;
    if (this.isSmall(cost) && !running?.delayed.holdsBack(batch) && !waiting?.holdsBack(batch)) {
      this.express.append(batch);
      this.expressCosts.set(namespace, cost);
    } else if (!waiting) {
      this.waiting = new Delayed(batch, this.lastTakenAt);
    } else {
      // The first may be other proxies' too, and is not to be changed.
      const merged =
        this.merged === waiting.batch ? waiting.batch : new Batch().append(waiting.batch);
      this.merged = merged.append(batch);
      this.waiting = new Delayed(merged, waiting.since);
    }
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
    const step = this.running?.steps.at(-1);
    if (step) differenceOf(step);
  }

  private nextStep(): Batch {
    if (!this.running && this.waiting) {
      const { batch } = this.waiting;
      const steps =
        knownSteps.get(batch) ??
        (this.isSmall(batch.cost) ? [batch] : stepsOf(batch, this.stepCost));
      knownSteps.set(batch, steps);
      this.running = { delayed: this.waiting, steps: steps.toReversed() };
      this.waiting = this.merged = undefined;
    }
    const step = this.running?.steps.pop();
    if (this.running?.steps.length === 0) this.running = undefined;
    return step ?? new Batch();
  }

  private isSmall(cost: number): boolean {
    return cost <= 2 * this.stepCost;
  }
}
