import type { Flow } from './flow.ts';

/** The order of flows is kept only to this precision, which spares most datagrams the reordering. */
const PRECISION_MS = 50;
/** A flow that has been silent for this long gives way to a new one, if there is no other room. */
const EVICTABLE_AFTER_MS = 1_000;
/** A listener may hold this many times the flows that are still free: alone, two thirds of all. */
const FREE_MULTIPLE = 2;

/** Shared by all listeners. */
export interface FlowBudget {
  max: number;
  used: number;
}

/** One listener's flows, with the one that has been silent the longest first. */
export class FlowTable {
  readonly #flows = new Map<string, Flow>();
  readonly #budget: FlowBudget;

  constructor(budget: FlowBudget) {
    this.#budget = budget;
  }

  get size(): number {
    return this.#flows.size;
  }

  get(key: string): Flow | undefined {
    return this.#flows.get(key);
  }

  all(): Iterable<Flow> {
    return this.#flows.values();
  }

  /**
   * Whether another flow may be added. A DNS client uses each port once, so without eviction the
   * table would fill with flows that only wait for their timeout.
   */
  makeRoom(): boolean {
    const hasRoom = (): boolean =>
      this.size < FREE_MULTIPLE * (this.#budget.max - this.#budget.used);
    if (!hasRoom()) this.endSilent(EVICTABLE_AFTER_MS, hasRoom);
    return hasRoom();
  }

  add(flow: Flow): void {
    this.#flows.set(flow.ends.key, flow);
    this.#budget.used++;
  }

  touch(flow: Flow): void {
    const now = performance.now();
    if (now - flow.activeAt < PRECISION_MS) return;
    flow.activeAt = now;
    this.#flows.delete(flow.ends.key);
    this.#flows.set(flow.ends.key, flow);
  }

  /** Does nothing for a flow that has ended already. */
  end(flow: Flow): void {
    if (this.#flows.get(flow.ends.key) !== flow) return;
    this.#flows.delete(flow.ends.key);
    this.#budget.used--;
    flow.close();
  }

  endSilent(forMs: number, isEnough = (): boolean => false): void {
    const since = performance.now() - forMs;
    for (const flow of this.#flows.values()) {
      if (flow.activeAt > since || isEnough()) return;
      this.end(flow);
    }
  }
}
