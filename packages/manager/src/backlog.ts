import { Turns } from '@holdfast/config';
import type { Clock } from '@holdfast/kube';
import type { Kind, ObjectRef, RawObject } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';

/** A shorter turn holds nobody back for long, and is free. */
const COSTLY_TURN_MS = 100;
/** A namespace's costly turns may take one part in this many of the time. */
const SHARE = 4;
/** It may first run up a debt of this much, which is a second of costly turns. */
const ALLOWANCE_MS = SHARE * 1_000;
const LONGEST_REST_MS = 10_000;

/** The latest version of an object, or with none its deletion. */
export interface ObjectChange {
  readonly ref: ObjectRef;
  readonly object: RawObject | undefined;
}

/**
 * The objects that wait to be translated, each in its latest version only. Namespaces take turns,
 * and one that keeps making costly changes rests between its turns.
 */
export class Backlog {
  /** Oldest first. `number` counts the objects that joined before it. */
  private readonly waiting = new Map<string, ObjectChange & { readonly number: number }>();
  private readonly turns = new Turns<string>();
  /** By namespace, the time at which its debt will be paid off. */
  private readonly debts = new Map<string, number>();
  private joined = 0;
  private hurriedUpTo = 0;

  constructor(private readonly clock: Clock) {}

  add(change: ObjectChange): void {
    const key = describeRef(change.ref);
    this.waiting.set(key, { ...change, number: this.waiting.get(key)?.number ?? this.joined++ });
    this.turns.push(change.ref.namespace ?? '', key);
  }

  /** For when a list of the kind has come, which is newer than all that waits. */
  drop(kind: Kind): void {
    for (const [key, { ref }] of this.waiting) {
      if (ref.kind !== kind) continue;
      this.waiting.delete(key);
      this.turns.remove(ref.namespace ?? '', key);
    }
  }

  /** The next change of the namespace whose turn it is, or of the one that is given. */
  take(of?: string): ObjectChange | undefined {
    const key = this.turns.take((namespace) =>
      of === undefined ? this.restMs(namespace) === 0 : namespace === of,
    );
    if (key === undefined) return undefined;
    const change = this.waiting.get(key);
    this.waiting.delete(key);
    return change;
  }

  /** Lets no namespace rest until all that waits now is taken. Returns a test of whether it is. */
  hurry(): () => boolean {
    const upTo = (this.hurriedUpTo = this.joined);
    return () => this.oldest >= upTo;
  }

  charge(namespace: string, turnMs: number): void {
    if (turnMs < COSTLY_TURN_MS || namespace === '') return;
    const now = this.clock.now();
    for (const [debtor, paidAt] of this.debts) if (paidAt <= now) this.debts.delete(debtor);
    const paidAt = (this.debts.get(namespace) ?? now - turnMs) + SHARE * turnMs;
    this.debts.set(namespace, Math.min(paidAt, now + ALLOWANCE_MS + LONGEST_REST_MS));
  }

  restMs(namespace: string): number {
    const paidAt = this.debts.get(namespace);
    if (paidAt === undefined || this.oldest < this.hurriedUpTo) return 0;
    return Math.max(0, paidAt - ALLOWANCE_MS - this.clock.now());
  }

  /** How long until there is a change to take. Infinity if none waits. */
  waitMs(): number {
    let [soonest, ofDebtors] = [Infinity, 0];
    for (const namespace of this.debts.keys()) {
      const count = this.turns.sizeOf(namespace);
      if (count > 0) soonest = Math.min(soonest, this.restMs(namespace));
      ofDebtors += count;
    }
    return this.turns.size > ofDebtors ? 0 : soonest;
  }

  private get oldest(): number {
    return this.waiting.values().next().value?.number ?? Infinity;
  }
}
