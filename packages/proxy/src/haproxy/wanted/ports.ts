import { bindFailure } from '../process/port-check.ts';
import type { Entrance, Port } from '../program/entrance.ts';
import { put, Uses } from './collections.ts';

function canShare({ kind }: Entrance): boolean {
  return kind !== 'http' && kind !== 'tcp';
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

  /** Has the next `open` try the refused ports again. Returns whether there are any. */
  retryRefused(): boolean {
    if (this.#refusals.size > 0) this.#open = undefined;
    return this.#refusals.size > 0;
  }

  /** The ports to listen on, given those that HAProxy holds. The same array until they may differ. */
  async open(held: ReadonlySet<number>): Promise<readonly Port[]> {
    if (this.#open?.every(({ bound }) => held.has(bound))) return this.#open;
    const ports = this.#wanted();
    const refusals = new Map<Port, string>();
    for (const port of ports) {
      const { bound, entrances } = port;
      const compatible = entrances.every((one) => canShare(one) && one.port === entrances[0].port);
      if (entrances.length > 1 && !compatible) {
        refusals.set(port, `port: listeners that cannot share a port are all on port ${bound}`);
      } else if (!held.has(bound)) {
        put(refusals, port, await bindFailure(bound));
      }
    }
    this.#refusals = refusals;
    return (this.#open = ports.filter((port) => !refusals.has(port)));
  }

  /** Each listener on a port that cannot be had, with the reason. */
  *refusals(): Iterable<[string, string]> {
    for (const [{ entrances }, reason] of this.#refusals) {
      for (const { name } of entrances) {
        for (const key of this.#uses.usersOf(name)) yield [key, reason];
      }
    }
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
