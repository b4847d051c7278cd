import type { Endpoint, Listener } from '@holdfast/config';
import { put, Uses, type TrackedMap } from './collections.ts';

type UdpListener = Extract<Listener, { protocol: 'udp' }>;

/** Where a `udp` backend's flows may go. All hosts are IP addresses. It is the same object until it changes. */
export interface UdpTarget {
  /** For new flows. */
  readonly endpoints: readonly Endpoint[];
  /** The backend's endpoints in other zones or on other nodes. They keep the flows that they have. */
  readonly distant: readonly Endpoint[];
  /** False while one of the backend's DNS names has never been resolved. */
  readonly complete: boolean;
}

const NO_TARGET: UdpTarget = { endpoints: [], distant: [], complete: true };

/** A share whose backend has no endpoints drops its part of the flows. */
export interface Share {
  readonly weight: number;
  readonly backend: string;
}

/** A listener as the relay is to serve it. It is the same object until it changes. */
export interface UdpPort {
  readonly key: string;
  /** The listener's own, before any mapping. */
  readonly port: number;
  readonly shares: readonly Share[];
  /** By the backends that its shares name. */
  readonly targets: ReadonlyMap<string, UdpTarget>;
}

/** The `udp` listeners, which are the relay's, and of which HAProxy is told nothing. */
export class UdpListeners {
  readonly #portMap: ReadonlyMap<number, number>;
  readonly #targets: TrackedMap<UdpTarget>;
  readonly #entries = new Map<string, UdpListener>();
  readonly #derived = new Map<string, UdpPort>();
  readonly #backends = new Uses();
  #placed: { ports: Map<number, UdpPort>; refusals: Map<string, string> } | undefined;

  constructor(targets: TrackedMap<UdpTarget>, portMap: ReadonlyMap<number, number>) {
    this.#targets = targets;
    this.#portMap = portMap;
  }

  /** Takes listeners of every protocol, since one may replace a `udp` listener. */
  set(key: string, listener: Listener | null): void {
    const udp = listener?.protocol === 'udp' ? listener : undefined;
    if (udp || this.#entries.has(key)) this.#placed = undefined;
    put(this.#entries, key, udp);
    this.#backends.record(key, udp?.streams.flatMap(({ backend }) => backend ?? []) ?? []);
    this.#derived.delete(key);
  }

  /** The ports of the listeners that send flows to this backend. */
  portsOf(backend: string): number[] {
    return [...this.#backends.usersOf(backend)].flatMap(
      (key) => this.#entries.get(key)?.port ?? [],
    );
  }

  /** By the port to bind. It is the same map until it may differ. */
  ports(): ReadonlyMap<number, UdpPort> {
    return this.#place().ports;
  }

  refusals(): ReadonlyMap<string, string> {
    return this.#place().refusals;
  }

  #bound(port: number): number {
    return this.#portMap.get(port) ?? port;
  }

  #place(): { ports: Map<number, UdpPort>; refusals: Map<string, string> } {
    for (const backend of this.#targets.takeChanged().keys()) {
      for (const key of this.#backends.usersOf(backend)) {
        this.#derived.delete(key);
        this.#placed = undefined;
      }
    }
    if (this.#placed) return this.#placed;
    const ports = new Map<number, UdpPort>();
    const refusals = new Map<string, string>();
    for (const [key, listener] of [...this.#entries].sort(([, a], [, b]) => a.port - b.port)) {
      const bound = this.#bound(listener.port);
      if (ports.has(bound)) {
        refusals.set(
          key,
          `port: another listener is mapped to UDP port ${bound}; map it elsewhere`,
        );
      } else {
        ports.set(bound, this.#derive(key, listener));
      }
    }
    return (this.#placed = { ports, refusals });
  }

  #derive(key: string, { port, streams }: UdpListener): UdpPort {
    const known = this.#derived.get(key);
    if (known) return known;
    const shares = streams.map(({ weight, backend = '' }) => ({ weight, backend }));
    const targets = new Map(
      shares.map(({ backend }) => [backend, this.#targets.current.get(backend) ?? NO_TARGET]),
    );
    const derived = { key, port, shares, targets };
    this.#derived.set(key, derived);
    return derived;
  }
}
