import type { Binding } from '../names.ts';
import { bindingsOf, type Entrance, type Port } from '../program/entrance.ts';
import { quicEntrance } from '../program/quic.ts';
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
  /** The bound port of each `udp` listener. */
  readonly #relayed = new Uses();
  #refusals = new Map<Port, string>();
  #open: readonly Port[] | undefined;
  #takesQuic = false;
  #quicRefusals: string[] = [];
  #settledQuic: ReadonlySet<number> = new Set();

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

  setQuic(takesQuic: boolean): void {
    if (takesQuic !== this.#takesQuic) this.#open = undefined;
    this.#takesQuic = takesQuic;
  }

  /** QUIC leaves a `udp` listener its port. The parser sends none that should give way. */
  setRelayed(listenerKey: string, port: number | undefined): void {
    const bound = port === undefined ? [] : [String(this.#portMap.get(port) ?? port)];
    const isNew = bound.some((one) => this.#relayed.usersOf(one).size === 0);
    const freed = this.#relayed.record(listenerKey, bound);
    if (this.#takesQuic && (isNew || freed.length > 0)) this.#open = undefined;
  }

  /** Whether HTTP/3 has come to want this bound port since `settleQuic`. */
  isNewToQuic(bound: number): boolean {
    return !this.#settledQuic.has(bound) && this.#quicPorts().has(bound);
  }

  /** To be called once HAProxy has taken all changes. */
  settleQuic(): void {
    this.#settledQuic = this.#quicPorts();
  }

  listenersAt(entranceName: string): ReadonlySet<string> {
    return this.#uses.usersOf(entranceName);
  }

  /** Has the refused ports checked again. Returns whether there are any. */
  retryRefused(): boolean {
    const hasRefused = this.#refusals.size > 0 || this.#quicRefusals.length > 0;
    if (hasRefused) this.#open = undefined;
    return hasRefused;
  }

  /** The ports to try binding before `open` is called, given those that HAProxy holds. */
  toCheck(held: ReadonlySet<Binding>): Binding[] {
    if (this.#stillOpen(held)) return [];
    const bindings = this.#wanted().filter(isCoherent).flatMap(bindingsOf);
    return bindings.filter((binding) => !held.has(binding));
  }

  /** The ports to listen on. It is the same array until they may differ. */
  open(held: ReadonlySet<Binding>, bindFailures: ReadonlyMap<Binding, string>): readonly Port[] {
    const known = this.#stillOpen(held);
    if (known) return known;
    const ports = this.#wanted();
    this.#refusals = new Map();
    for (const port of ports) {
      const clash = `port: listeners that cannot share a port are all on port ${port.bound}`;
      put(this.#refusals, port, isCoherent(port) ? bindFailures.get(`tcp/${port.bound}`) : clash);
    }
    const open = ports.filter((port) => !this.#refusals.has(port));
    const udpFailure = ({ bound }: Port): string | undefined => bindFailures.get(`udp/${bound}`);
    this.#quicRefusals = open.flatMap((port) => udpFailure(port) ?? []);
    return (this.#open = open.map((port) =>
      udpFailure(port) ? { ...port, quic: undefined } : port,
    ));
  }

  /** Why a port that is open over TCP takes no QUIC, for each whose UDP port cannot be had. */
  get quicRefusals(): readonly string[] {
    return this.#quicRefusals;
  }

  /** Each listener on a port that cannot be had, with the reason. */
  *refusals(): Iterable<[string, string]> {
    for (const [{ entrances }, reason] of this.#refusals) {
      for (const { name } of entrances) {
        for (const key of this.#uses.usersOf(name)) yield [key, reason];
      }
    }
  }

  /** The bound ports that would take QUIC if no `udp` listener had them. */
  #quicPorts(): Set<number> {
    const ports = this.#takesQuic ? (this.#open ?? this.#wanted()) : [];
    return new Set(ports.filter((port) => quicEntrance(port)).map(({ bound }) => bound));
  }

  #stillOpen(held: ReadonlySet<Binding>): readonly Port[] | undefined {
    return this.#open?.flatMap(bindingsOf).every((one) => held.has(one)) ? this.#open : undefined;
  }

  #wanted(): Port[] {
    const ports = new Map<number, Port>();
    const sorted = [...this.#entrances.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entrance of sorted) {
      const bound = this.#portMap.get(entrance.port) ?? entrance.port;
      const before = ports.get(bound)?.entrances;
      ports.set(bound, { bound, entrances: before ? [...before, entrance] : [entrance] });
    }
    return [...ports.values()].map((port) =>
      this.#takesQuic && this.#relayed.usersOf(String(port.bound)).size === 0
        ? { ...port, quic: quicEntrance(port) }
        : port,
    );
  }
}
