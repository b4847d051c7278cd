import type { Flow } from './flow.ts';

/** The order of flows is kept only to this precision, which spares most datagrams the reordering. */
const PRECISION_MS = 50;
/** A flow that has been silent for this long gives way to a new one, if there is no other room. */
const EVICTABLE_AFTER_MS = 1_000;
/** A listener may hold this many times the flows that are still free: alone, two thirds of all. */
const FREE_MULTIPLE = 2;
/** Whatever the others hold, a listener may have its equal share of this part of the budget. */
const ASSURED_PART = 1 / 4;
/** An address that holds more than this part of a full listener's flows must make its own room. */
const CROWDING_PART = 1 / 8;

/** Shared by all listeners. */
export interface FlowBudget {
  max: number;
  used: number;
  listeners: number;
}

/** One listener's flows. Wherever they are listed, the one that has been silent the longest is first. */
export class FlowTable {
  readonly #flows = new Map<string, Flow>();
  readonly #byAddress = new Map<string, Set<Flow>>();
  readonly #budget: FlowBudget;
  /** The address with the most flows. Once it has lost some, the next address to pass it takes over. */
  #largest = '';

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
   * Whether this client address may add a flow. A DNS client uses each port once, so without eviction
   * the table would fill with flows that only wait for their timeout.
   */
  makeRoom(address: string): boolean {
    if (this.#hasRoom()) return true;
    // Its flows give way even while in use, or a flood that never falls silent would keep all others out.
    const largest = this.#heldBy(this.#largest);
    const isOutnumbered = largest > 2 * (this.#heldBy(address) + 1);
    if (isOutnumbered && largest > this.size / 2) return this.#endOneOf(this.#largest);
    const givingWay = this.#isCrowding(address) ? this.#byAddress.get(address) : this.all();
    this.#endSilent(givingWay, EVICTABLE_AFTER_MS, () => this.#hasRoom());
    if (this.#hasRoom()) return true;
    return isOutnumbered && this.#isCrowding(this.#largest) && this.#endOneOf(this.#largest);
  }

  add(flow: Flow): void {
    const { address } = flow.ends.client;
    this.#flows.set(flow.ends.key, flow);
    this.#byAddress.set(address, (this.#byAddress.get(address) ?? new Set<Flow>()).add(flow));
    if (this.#heldBy(address) > this.#heldBy(this.#largest)) this.#largest = address;
    this.#budget.used++;
  }

  touch(flow: Flow): void {
    const now = performance.now();
    if (now - flow.activeAt < PRECISION_MS) return;
    flow.activeAt = now;
    this.#flows.delete(flow.ends.key);
    this.#flows.set(flow.ends.key, flow);
    const siblings = this.#byAddress.get(flow.ends.client.address);
    if (siblings?.delete(flow)) siblings.add(flow);
  }

  /** Does nothing for a flow that has ended already. */
  end(flow: Flow): void {
    const { key, client } = flow.ends;
    if (this.#flows.get(key) !== flow) return;
    this.#flows.delete(key);
    this.#byAddress.get(client.address)?.delete(flow);
    if (this.#heldBy(client.address) === 0) this.#byAddress.delete(client.address);
    this.#budget.used--;
    flow.close();
  }

  endSilent(forMs: number): void {
    this.#endSilent(this.all(), forMs, () => false);
  }

  #endSilent(flows: Iterable<Flow> | undefined, forMs: number, isEnough: () => boolean): void {
    const since = performance.now() - forMs;
    for (const flow of flows ?? []) {
      if (flow.activeAt > since || isEnough()) return;
      this.end(flow);
    }
  }

  #endOneOf(address: string): boolean {
    const [oldest] = this.#byAddress.get(address) ?? [];
    if (oldest) this.end(oldest);
    return oldest !== undefined;
  }

  #isCrowding(address: string): boolean {
    return this.#heldBy(address) > CROWDING_PART * this.size;
  }

  #hasRoom(): boolean {
    const { max, used, listeners } = this.#budget;
    return this.size < Math.max(FREE_MULTIPLE * (max - used), (ASSURED_PART * max) / listeners);
  }

  #heldBy(address: string): number {
    return this.#byAddress.get(address)?.size ?? 0;
  }
}
