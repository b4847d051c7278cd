import type { RemoteInfo, Socket } from 'node:dgram';
import { once } from 'node:events';
import type { Counts, DropReason, PortReport, Share } from '../protocol.ts';
import { Balancer, type Pool } from './balancer.ts';
import { FlowTable, type FlowBudget } from './flow-table.ts';
import { Flow, type FlowOwner } from './flow.ts';
import { addressKey, socketFor } from './sockets.ts';

/** How long replies are still awaited from an endpoint that has left, and during a drain. */
const LAST_REPLY_MS = 2_000;
/** Room for a burst while the relay is busy. The kernel caps it at `net.core.rmem_max`. */
const RECEIVE_BUFFER_BYTES = 4 * 2 ** 20;

/** What all of a relay's listeners share. */
export interface Shared {
  readonly budget: FlowBudget;
  readonly ownSockets: Set<string>;
  /** By backend. */
  readonly pools: Map<string, Pool>;
  idleMs: number;
  isDraining: boolean;
}

/**
 * One UDP port. It has a socket for each of the host's addresses: Node cannot tell to which address
 * a wildcard socket's datagram was sent, and a client ignores a reply that comes from another.
 */
export class Listener implements FlowOwner {
  readonly counts: Counts = {
    flows: 0,
    toBackend: 0,
    toClient: 0,
    dropped: { no_endpoint: 0, flow_limit: 0, loop: 0, bad_source: 0, draining: 0, send_failed: 0 },
  };
  readonly ownSockets: Set<string>;
  readonly #port: number;
  readonly #shared: Shared;
  readonly #flows: FlowTable;
  readonly #sockets = new Map<string, Socket>();
  /** Flows whose endpoint has left the config, and since when. They only deliver its last replies. */
  readonly #retired = new Map<Flow, number>();
  #balancer = new Balancer([], new Map());
  #bindError: string | undefined;

  constructor(port: number, shared: Shared) {
    this.#port = port;
    this.#shared = shared;
    this.#flows = new FlowTable(shared.budget);
    this.ownSockets = shared.ownSockets;
  }

  get backends(): readonly string[] {
    return this.#balancer.backends;
  }

  report(): PortReport {
    const { counts } = this;
    return { port: this.#port, bindError: this.#bindError, openFlows: this.#flows.size, counts };
  }

  setShares(shares: readonly Share[]): void {
    this.#balancer = new Balancer(shares, this.#shared.pools);
    for (const flow of this.#flows.all()) {
      if (this.#balancer.has(flow.ends.endpoint)) this.#retired.delete(flow);
      else if (!this.#retired.has(flow)) this.#retired.set(flow, performance.now());
    }
  }

  /** Closes the sockets of other addresses. If one of the new ones is taken, none of them is kept. */
  async bindTo(addresses: ReadonlySet<string>): Promise<void> {
    for (const address of this.#sockets.keys()) if (!addresses.has(address)) this.#unbind(address);
    const fresh = [...addresses].filter((address) => !this.#sockets.has(address));
    const errors = await Promise.all(fresh.map((address) => this.#bind(address)));
    // A new IPv6 address cannot be bound until the kernel has found that no other host has it.
    this.#bindError = errors.find((code) => code !== undefined && code !== 'EADDRNOTAVAIL');
    if (this.#bindError) for (const address of fresh) this.#unbind(address);
  }

  endSilentFlows(): void {
    const { idleMs, isDraining } = this.#shared;
    this.#flows.endSilent(isDraining ? Math.min(idleMs, LAST_REPLY_MS) : idleMs);
    for (const [flow, since] of this.#retired)
      if (performance.now() - since >= LAST_REPLY_MS) this.end(flow);
  }

  onReply(flow: Flow): void {
    this.#flows.touch(flow);
  }

  end(flow: Flow): void {
    this.#retired.delete(flow);
    this.#flows.end(flow);
  }

  /** Gives the code of the error, if it fails. */
  async #bind(address: string): Promise<string | undefined> {
    const socket = socketFor(address);
    const listening = once(socket, 'listening');
    socket.bind(this.#port, address);
    try {
      await listening;
    } catch (error) {
      socket.close();
      return (error as NodeJS.ErrnoException).code ?? 'unknown error';
    }
    socket.setRecvBufferSize(RECEIVE_BUFFER_BYTES);
    socket.on('message', (datagram, client) => this.#receive(datagram, client, address, socket));
    socket.on('error', () => this.counts.dropped.send_failed++);
    this.#sockets.set(address, socket);
    this.ownSockets.add(addressKey(address, this.#port));
    return undefined;
  }

  #unbind(address: string): void {
    const socket = this.#sockets.get(address);
    if (!socket) return;
    for (const flow of this.#flows.all()) if (flow.ends.entrance === socket) this.end(flow);
    this.#sockets.delete(address);
    this.ownSockets.delete(addressKey(address, this.#port));
    socket.close();
  }

  #receive(datagram: Buffer, client: RemoteInfo, address: string, entrance: Socket): void {
    const key = `${client.address} ${client.port} ${address}`;
    const known = this.#flows.get(key);
    if (known && !this.#retired.has(known)) {
      this.#flows.touch(known);
      known.forward(datagram);
      return;
    }
    if (known) this.end(known);
    const flow = this.#shared.isDraining && !known ? 'draining' : this.#open(key, client, entrance);
    if (flow instanceof Flow) flow.forward(datagram);
    else this.counts.dropped[flow]++;
  }

  #open(key: string, client: RemoteInfo, entrance: Socket): Flow | DropReason {
    // No reply can be sent to port 0.
    if (client.port === 0) return 'bad_source';
    const from = addressKey(client.address, client.port);
    if (this.ownSockets.has(from)) return 'loop';
    const endpoint = this.#balancer.pick(from);
    if (!endpoint) return 'no_endpoint';
    if (!this.#flows.makeRoom(client.address)) return 'flow_limit';
    const flow = new Flow({ key, client, entrance, endpoint }, this);
    this.#flows.add(flow);
    this.counts.flows++;
    return flow;
  }
}
