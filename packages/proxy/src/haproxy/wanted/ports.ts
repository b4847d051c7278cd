import type { Entrance, Port } from '../program/entrance.ts';
import { put, Uses } from './collections.ts';

function canShare({ kind }: Entrance): boolean {
  return kind !== 'http' && kind !== 'tcp';
}

function isCoherent({ entrances }: Port): boolean {
  return (
    entrances.length === 1 ||
    entrances.every((one) => canShare(one) && one.port === entrances[0].port)
  );
}

/** The ports that the listeners need, and which of them can be had. */
export class Ports {
  readonly #portMap: ReadonlyMap<number, number>;
  readonly #entrances = new Map<string, Entrance>();
  readonly #uses = new Uses();
  #refusals = new Map<Port, string>();
  #open: readonly Port[] | undefined;

  constructor(portMap: ReadonlyMap<number, number>) {
    this.#portMap = portMap;
  }

  set(listenerKey: string, entrance: Entrance | undefined): void {
    const unused = this.#uses.record(listenerKey, entrance ? [entrance.name] : []);
    const isNew = entrance && !this.#entrances.has(entrance.name);
    if (isNew) this.#entrances.set(entrance.name, entrance);
    for (const name of unused) this.#entrances.delete(name);
    if (isNew || unused.length > 0) this.#open = undefined;
  }

  listenersAt(entranceName: string): ReadonlySet<string> {
    return this.#uses.usersOf(entranceName);
  }

  /** Has the refused ports checked again. Returns whether there are any. */
  retryRefused(): boolean {
    if (this.#refusals.size > 0) this.#open = undefined;
    return this.#refusals.size > 0;
  }

  /** The ports to try binding before `open` is called, given those that HAProxy holds. */
  toCheck(held: ReadonlySet<number>): number[] {
    if (this.#stillOpen(held)) return [];
    const ports = this.#wanted().filter((port) => isCoherent(port) && !held.has(port.bound));
    return ports.map(({ bound }) => bound);
  }

  /** The ports to listen on. It is the same array until they may differ. */
  open(held: ReadonlySet<number>, bindFailures: ReadonlyMap<number, string>): readonly Port[] {
    const known = this.#stillOpen(held);
    if (known) return known;
    const ports = this.#wanted();
    this.#refusals = new Map();
    for (const port of ports) {
      const clash = `port: listeners that cannot share a port are all on port ${port.bound}`;
      put(this.#refusals, port, isCoherent(port) ? bindFailures.get(port.bound) : clash);
    }
    return (this.#open = ports.filter((port) => !this.#refusals.has(port)));
  }

  /** Each listener on a port that cannot be had, with the reason. */
  *refusals(): Iterable<[string, string]> {
    for (const [{ entrances }, reason] of this.#refusals) {
      for (const { name } of entrances) {
        for (const key of this.#uses.usersOf(name)) yield [key, reason];
      }
    }
  }

  #stillOpen(held: ReadonlySet<number>): readonly Port[] | undefined {
    return this.#open?.every(({ bound }) => held.has(bound)) ? this.#open : undefined;
  }

  #wanted(): Port[] {
    const ports = new Map<number, Port>();
    const sorted = [...this.#entrances.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entrance of sorted) {
      const bound = this.#portMap.get(entrance.port) ?? entrance.port;
      const before = ports.get(bound)?.entrances;
      ports.set(bound, { bound, entrances: before ? [...before, entrance] : [entrance] });
    }
    return [...ports.values()];
  }
}
