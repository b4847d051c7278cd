import {
  PROTOCOL_VERSION,
  type PortReport,
  type Report,
  type Request,
  type Update,
} from '../protocol.ts';
import { poolOf } from './balancer.ts';
import { Listener, type Shared } from './listener.ts';
import { ownAddresses } from './sockets.ts';

const NO_ADDRESSES: ReadonlySet<string> = new Set();

/** All of a relay's listeners. Calls that return a promise must not overlap. */
export class Relay {
  readonly #listeners = new Map<number, Listener>();
  readonly #shared: Shared = {
    budget: { max: 0, used: 0, listeners: 0 },
    ownSockets: new Set(),
    pools: new Map(),
    idleMs: 0,
    isDraining: false,
  };

  get hasListeners(): boolean {
    return this.#listeners.size > 0;
  }

  async answer(request: Request): Promise<Report> {
    if (request.type === 'update') await this.#update(request);
    if (request.type === 'drain') this.#shared.isDraining = true;
    // A port may have been freed since the last try, and must not be reported as taken then.
    if (request.type === 'report' && this.#reports().some(({ bindError }) => bindError))
      await this.bind();
    return { version: PROTOCOL_VERSION, ports: this.#reports() };
  }

  /** Follows the host's addresses, and tries again the ports that were taken. */
  async bind(): Promise<void> {
    const addresses = ownAddresses();
    for (const listener of this.#listeners.values()) await listener.bindTo(addresses);
  }

  endSilentFlows(): void {
    for (const listener of this.#listeners.values()) listener.endSilentFlows();
  }

  #reports(): PortReport[] {
    return [...this.#listeners.values()].map((listener) => listener.report());
  }

  async #update({ limits, ports, targets, shares }: Update): Promise<void> {
    const { budget, pools } = this.#shared;
    budget.max = limits.maxFlows;
    budget.listeners = ports.length;
    this.#shared.idleMs = limits.idleMs;
    this.#shared.isDraining = false;
    const kept = new Set(ports);
    for (const [port, listener] of this.#listeners) {
      if (kept.has(port)) continue;
      this.#listeners.delete(port);
      await listener.bindTo(NO_ADDRESSES);
    }
    for (const { backend, target, isProvisional } of targets)
      if (!isProvisional || !pools.has(backend)) pools.set(backend, poolOf(target));
    for (const [port, ofPort] of shares) {
      const listener = this.#listeners.get(port) ?? new Listener(port, this.#shared);
      this.#listeners.set(port, listener);
      listener.setShares(ofPort);
    }
    const used = new Set([...this.#listeners.values()].flatMap(({ backends }) => backends));
    for (const backend of pools.keys()) if (!used.has(backend)) pools.delete(backend);
    await this.bind();
  }
}
