import { Turns } from '@holdfast/config';

/** A queue from which only so much work is taken at each tick, for each namespace in turn. */
export class Rota<T> {
  readonly #turns = new Turns<T>();
  readonly #budget: number;
  /** What each namespace has taken and later ticks have not paid off. Past one budget, it waits. */
  readonly #debts = new Map<string, number>();

  constructor(budget: number) {
    this.#budget = budget;
  }

  push(namespace: string, item: T): void {
    this.#turns.push(namespace, item);
  }

  remove(namespace: string, item: T): void {
    this.#turns.remove(namespace, item);
  }

  /** One tick's work. The last item may overrun the budget, which only its own namespace pays for. */
  take(describe: (item: T) => { readonly namespace: string; readonly cost: number }): T[] {
    const debts = this.#debts;
    for (const [namespace, debt] of debts) {
      if (debt > this.#budget) debts.set(namespace, debt - this.#budget);
      else debts.delete(namespace);
    }
    const taken: T[] = [];
    for (let spent = 0; spent < this.#budget;) {
      const item = this.#turns.take((namespace) => (debts.get(namespace) ?? 0) < this.#budget);
      if (item === undefined) break;
      const { namespace, cost } = describe(item);
      debts.set(namespace, (debts.get(namespace) ?? 0) + cost);
      spent += cost;
      taken.push(item);
    }
    return taken;
  }
}
