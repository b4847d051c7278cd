import type { Socket } from 'node:dgram';
import type { QuicConnection } from '../live/quic-connections.ts';
import { openSink } from './udp-sink.ts';

/** Each takes a descriptor of the agent's. */
const MOST_CUT_PORTS = 1024;

/** Keeps one address from one port until it is lifted. */
export class Block {
  /** By the client's port, or undefined for the sink that takes its new connections. */
  readonly #sinks = new Map<number | undefined, Socket>();
  #isLifted = false;

  constructor(private readonly target: QuicConnection) {}

  get isLifted(): boolean {
    return this.#isLifted;
  }

  refuseNewConnections(): Promise<void> {
    return this.#add(undefined);
  }

  /** HAProxy also begins handshakes that arrive at the socket of an open connection. This stops those. */
  async cutOpenConnections(all: readonly QuicConnection[]): Promise<void> {
    for (const one of all) {
      if (keyOf(one) === keyOf(this.target) && this.#sinks.size <= MOST_CUT_PORTS)
        await this.#add(one.clientPort);
    }
  }

  lift(): void {
    this.#isLifted = true;
    for (const sink of this.#sinks.values()) sink.close();
    this.#sinks.clear();
  }

  async #add(clientPort: number | undefined): Promise<void> {
    if (this.#isLifted || this.#sinks.has(clientPort)) return;
    const sink = await openSink(this.target, clientPort);
    if (this.isLifted) sink.close();
    else this.#sinks.set(clientPort, sink);
  }
}

/** What one block covers. */
export function keyOf({ bound, client, local }: QuicConnection): string {
  return `${bound} ${client} ${local}`;
}
