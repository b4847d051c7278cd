// While a worker runs, what is wanted stays within what that worker can be given at run time, so
// that a change which waits for a reload holds no other back. Each part that falls short is a need.
//
// Say a host starts to ask for client certificates. That takes a new `bind`, and so a reload. Its
// listener is replaced by one that serves nothing, and the round reports the need. If the reload
// budget allows, the deferral is lifted and HAProxy reloaded, and the stand-in was never sent.
import { isDeepStrictEqual } from 'node:util';
import type { Source, Table, TcpBasedListener } from '@holdfast/config';
import { entranceOf, type Entrance } from '../program/entrance.ts';
import type { Program } from '../program/program.ts';
import { put } from './collections.ts';
import type { Credentials } from './credentials.ts';
import type { Ports } from './ports.ts';

/** Something that is wanted, and that only a reload can give. */
export interface Need {
  /** The object whose namespace pays for the reload. */
  readonly source: Source | undefined;
  readonly cause: string;
  /** Set when all it takes is more slots in a pool that exists. */
  readonly growsPool?: boolean;
  /** The entries that are not served as they were sent until then. */
  readonly waiting?: {
    readonly table: Table;
    readonly keys: Iterable<string>;
    readonly field: string;
    readonly meanwhile: string;
  };
}

function entrancesOf({ ports }: Program): Map<string, Entrance> {
  return new Map(ports.flatMap(({ entrances }) => entrances.map((one) => [one.name, one])));
}

/** Whether a port whose entrances stay as they are is to start or stop taking QUIC. */
function changesQuic(running: Program, wanted: Program): boolean {
  const before = new Map(running.ports.map((port) => [port.bound, port]));
  return wanted.ports.some(({ bound, entrances, quic }) => {
    const port = before.get(bound);
    return !quic !== !port?.quic && isDeepStrictEqual(port?.entrances, entrances);
  });
}

/** It keeps the host from falling through to a broader listener, on every kind of port. */
function closed({ source, port, hostname }: TcpBasedListener): TcpBasedListener {
  return { source, port, hostname, protocol: 'tls', streams: [] };
}

/** Closes the listeners that the running worker has no `bind` for, or one with an outdated CA. */
export class Deferrals {
  readonly #credentials: Credentials;
  readonly #ports: Ports;
  readonly #listeners = new Map<string, TcpBasedListener>();
  readonly #closed = new Set<string>();
  readonly #stale = new Set<string>();
  /** The listeners that have been at a running entrance, and have changed since. */
  readonly #onceServed = new Set<string>();
  #running: { program: Program; entrances: ReadonlyMap<string, Entrance> } | undefined;
  /** The running entrances whose clients' authority has changed. */
  #outdated = new Set<string>();
  /** By running entrance, the last listener to leave it. */
  readonly #lastUsers = new Map<string, Source>();

  constructor(credentials: Credentials, ports: Ports) {
    this.#credentials = credentials;
    this.#ports = ports;
  }

  set(key: string, listener: TcpBasedListener | null): void {
    const before = this.#listeners.get(key);
    const left = before && entranceOf(before).name;
    if (left && this.#running?.entrances.has(left)) {
      this.#lastUsers.set(left, before.source);
      this.#onceServed.add(key);
    }
    if (!listener) this.#onceServed.delete(key);
    put(this.#listeners, key, listener);
    this.#ports.set(key, listener ? entranceOf(listener) : undefined);
    this.#stale.add(key);
  }

  /** For a worker that holds all that is wanted. It has no effect again until after `lift`. */
  limitTo(program: Program): void {
    if (this.#running) return;
    this.#running = { program, entrances: entrancesOf(program) };
    for (const { name, validation } of this.#running.entrances.values()) {
      if (!validation) continue;
      const authority = this.#credentials.clientAuthority(validation.authority);
      this.#credentials.boundAuthorities.set(name, authority);
    }
  }

  /**
   * For a worker that is about to start, and so can be given anything. Returns how to undo that if
   * HAProxy refuses the reload, unless the running worker would have to close a listener that it serves.
   */
  lift(): (() => void) | undefined {
    const running = this.#running?.program;
    const [closed, lastUsers, onceServed] = [
      [...this.#closed],
      [...this.#lastUsers],
      [...this.#onceServed],
    ];
    const closesServed = this.#outdated.size > 0 || closed.some((key) => this.#onceServed.has(key));
    this.#running = undefined;
    this.#lastUsers.clear();
    this.#onceServed.clear();
    this.#credentials.boundAuthorities.clear();
    for (const key of closed) this.#stale.add(key);
    if (!running || closesServed) return undefined;
    return () => {
      this.limitTo(running);
      for (const key of closed) this.#stale.add(key);
      for (const [name, source] of lastUsers) this.#lastUsers.set(name, source);
      for (const key of onceServed) this.#onceServed.add(key);
    };
  }

  /** The changes of listeners since the last call, as the running worker can take them. */
  takeListeners(): (readonly ['listeners', string, TcpBasedListener | null])[] {
    const before = this.#outdated;
    this.#outdated = new Set(this.#findOutdated());
    for (const name of new Set([...before, ...this.#outdated])) {
      if (before.has(name) === this.#outdated.has(name)) continue;
      for (const key of this.#ports.listenersAt(name)) this.#stale.add(key);
    }
    const keys = [...this.#stale];
    this.#stale.clear();
    return keys.map((key) => {
      const listener = this.#listeners.get(key) ?? null;
      this.#closed.delete(key);
      if (!listener || !this.#whyNot(entranceOf(listener).name))
        return ['listeners', key, listener];
      this.#closed.add(key);
      return ['listeners', key, closed(listener)];
    });
  }

  /** The program to go on with. Settings never wait: they are the fleet's own, and may protect it. */
  runnable(wanted: Program): Program {
    const running = this.#running?.program;
    if (!running || running.id === wanted.id) return wanted;
    const isAlike =
      running.resources === wanted.resources &&
      isDeepStrictEqual(running.settings, wanted.settings);
    return isAlike ? running : wanted;
  }

  *needs(wanted: Program): Iterable<Need> {
    const running = this.#running;
    if (!running || (running.program === wanted && this.#outdated.size === 0)) return;
    const entrances = entrancesOf(wanted);
    for (const name of entrances.keys()) {
      const { field, cause } = this.#whyNot(name) ?? {};
      if (!field || !cause) continue;
      for (const key of this.#ports.listenersAt(name)) {
        const meanwhile = 'the listener is closed';
        const waiting = { table: 'listeners', keys: [key], field, meanwhile } as const;
        yield { source: this.#listeners.get(key)?.source, cause, waiting };
      }
    }
    if (running.program.id === wanted.id) return;
    if (changesQuic(running.program, wanted))
      yield { source: undefined, cause: 'HTTP/3 gains or loses a UDP port' };
    // An entrance with no listener serves nothing, so nobody need be told that it is still there.
    for (const name of running.entrances.keys()) {
      if (entrances.has(name)) continue;
      yield { source: this.#lastUsers.get(name), cause: 'a port or a kind of listener is gone' };
    }
  }

  #whyNot(entrance: string): { field: string; cause: string } | undefined {
    if (this.#running && !this.#running.entrances.has(entrance)) {
      return { field: 'port', cause: 'the port, or this kind of listener on it, is new' };
    }
    if (!this.#outdated.has(entrance)) return undefined;
    return { field: 'termination.clientValidation', cause: "the clients' authorities changed" };
  }

  *#findOutdated(): Iterable<string> {
    for (const [name, bound] of this.#credentials.boundAuthorities) {
      const key = this.#running?.entrances.get(name)?.validation?.authority;
      if (key && this.#credentials.clientAuthority(key).text !== bound.text) yield name;
    }
  }
}
