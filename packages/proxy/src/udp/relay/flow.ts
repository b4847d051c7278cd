import type { RemoteInfo, Socket } from 'node:dgram';
import type { Endpoint } from '@holdfast/config';
import type { Counts } from '../protocol.ts';
import { addressKey, isCongested, socketFor } from './sockets.ts';

/** What a flow needs of its listener. */
export interface FlowOwner {
  readonly counts: Counts;
  /** The address and port of each of the relay's sockets. */
  readonly ownSockets: Set<string>;
  onReply(flow: Flow): void;
  end(flow: Flow): void;
}

export interface FlowEnds {
  readonly key: string;
  readonly client: RemoteInfo;
  /** The socket that the client sent to, from which it expects its replies. */
  readonly entrance: Socket;
  readonly endpoint: Endpoint;
}

/**
 * One client's exchange with one endpoint. Its socket is connected, so the kernel lets nobody but
 * that endpoint send to the client through it.
 */
export class Flow {
  readonly ends: FlowEnds;
  activeAt = performance.now();
  readonly #owner: FlowOwner;
  readonly #socket: Socket;
  #state:
    | { readonly phase: 'connecting'; readonly waiting: Buffer[] }
    | { readonly phase: 'connected'; readonly local: string } = {
    phase: 'connecting',
    waiting: [],
  };

  constructor(ends: FlowEnds, owner: FlowOwner) {
    this.ends = ends;
    this.#owner = owner;
    this.#socket = socketFor(ends.endpoint.host)
      .on('message', (datagram) => this.#reply(datagram))
      .on('error', (error) => {
        // Once connected, this is an ICMP error about an earlier datagram, and the socket still works.
        this.#onSent(error);
        if (this.#state.phase === 'connecting') process.nextTick(() => owner.end(this));
      })
      .on('listening', () => this.#socket.connect(ends.endpoint.port, ends.endpoint.host))
      .on('connect', () => this.#onConnected());
    // `connect` would bind by itself, but if no port is left for that, Node never closes the socket.
    this.#socket.bind();
  }

  forward(datagram: Buffer): void {
    const { counts } = this.#owner;
    // Connecting takes no I/O, so it has ended before the next datagram is read.
    if (this.#state.phase === 'connecting') {
      this.#state.waiting.push(datagram);
    } else if (isCongested(this.#socket)) {
      counts.dropped.send_failed++;
    } else {
      counts.toBackend++;
      this.#socket.send(datagram, this.#onSent);
    }
  }

  close(): void {
    if (this.#state.phase === 'connected') this.#owner.ownSockets.delete(this.#state.local);
    this.#socket.removeAllListeners('connect').close();
  }

  #onConnected(): void {
    const before = this.#state;
    const { address, port } = this.#socket.address();
    this.#state = { phase: 'connected', local: addressKey(address, port) };
    this.#owner.ownSockets.add(this.#state.local);
    if (before.phase === 'connecting') for (const one of before.waiting) this.forward(one);
  }

  #reply(datagram: Buffer): void {
    const { entrance, client } = this.ends;
    const { counts } = this.#owner;
    this.#owner.onReply(this);
    if (isCongested(entrance)) {
      counts.dropped.send_failed++;
    } else {
      counts.toClient++;
      entrance.send(datagram, client.port, client.address, this.#onSent);
    }
  }

  readonly #onSent = (error: Error | null): void => {
    if (error) this.#owner.counts.dropped.send_failed++;
  };
}
