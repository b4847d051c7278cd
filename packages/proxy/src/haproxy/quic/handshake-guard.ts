// HAProxy 3.0 runs no rule until a QUIC handshake is done, so it cannot stop one client from taking
// all of a port's handshake slots. The agent lists them instead. When a port is full at two looks in
// a row, it blocks the address that has the most, for longer each time.
import type { Socket } from 'node:dgram';
import type { Logger } from '@holdfast/telemetry';
import type { Handshake } from '../live/quic-handshakes.ts';
import type { Worker } from '../live/worker.ts';
import { fullSockets, ofLargestClient } from './crowding.ts';
import { openSink } from './udp-sink.ts';

/** The first block is short, since it may have met a burst of honest clients behind one NAT. */
const FIRST_BLOCK_TICKS = 4;
const BLOCK_GROWTH = 4;
const LONGEST_BLOCK_TICKS = 60;
/** An address starts afresh once it has been left alone for this long. */
const MEMORY_TICKS = 60;
const MOST_BLOCKS = 256;
/** Handshakes are listed from this part of the slots on. It is well below full, since it meets an estimate. */
const WORTH_LISTING = 1 / 2;

export interface HandshakeGuardOptions {
  readonly worker: () =>
    Pick<Worker, 'quicPorts' | 'estimateQuicHandshakes' | 'quicHandshakes'> | undefined;
  /** The slots of each port and address family, when this many ports take QUIC. */
  readonly slots: (ports: number) => number;
  readonly onBlocked: (bound: number) => void;
  readonly logger: Logger;
}

/** An address's latest block, which is remembered for a while after its sink is closed. */
interface Block {
  readonly ticks: number;
  readonly until: number;
  sink: Socket | undefined;
}

const blockKey = ({ bound, client, local }: Handshake): string => `${bound} ${client} ${local}`;

function lift(block: Block): void {
  block.sink?.close();
  block.sink = undefined;
}

export class HandshakeGuard {
  readonly #options: HandshakeGuardOptions;
  readonly #blocks = new Map<string, Block>();
  #fullBefore = new Set<string>();
  #ticks = 0;
  #releases = 0;
  #isLooking = false;

  constructor(options: HandshakeGuardOptions) {
    this.#options = options;
  }

  /** To be called at every tick. It waits for no change, since a reload may be waiting for handshakes. */
  tick(): void {
    this.#ticks++;
    for (const [key, block] of this.#blocks) {
      if (this.#ticks >= block.until) lift(block);
      if (this.#ticks >= block.until + MEMORY_TICKS) this.#blocks.delete(key);
    }
    if (this.#isLooking) return;
    this.#isLooking = true;
    void this.#look()
      // A reload may have taken the worker away.
      .catch((error: unknown) => this.#options.logger.debug('Cannot list handshakes', { error }))
      .finally(() => (this.#isLooking = false));
  }

  /** Lifts all blocks. They hold their ports, which the next worker or the UDP relay may need to bind. */
  release(): void {
    this.#blocks.forEach(lift);
    this.#releases++;
  }

  async #look(): Promise<void> {
    const worker = this.#options.worker();
    if (!worker?.quicPorts.length) return;
    const releases = this.#releases;
    // The list has a line for every QUIC connection, so it is read only when a port may be full.
    // Retries do not tell: a client that acknowledges a handshake packet proves its address without one.
    const slots = this.#options.slots(worker.quicPorts.length);
    const mayBeFull = (await worker.estimateQuicHandshakes()) >= WORTH_LISTING * slots;
    const full = fullSockets(mayBeFull ? await worker.quicHandshakes() : [], slots);
    const found = [...full].flatMap(([socket, taken]) =>
      this.#fullBefore.has(socket) ? ofLargestClient(taken, slots) : [],
    );
    this.#fullBefore = new Set(full.keys());
    for (const [key, handshake] of new Map(found.map((one) => [blockKey(one), one]))) {
      const last = this.#blocks.get(key);
      if (last ? last.sink : this.#blocks.size >= MOST_BLOCKS) continue;
      const ticks = last
        ? Math.min(BLOCK_GROWTH * last.ticks, LONGEST_BLOCK_TICKS)
        : FIRST_BLOCK_TICKS;
      const sink = await this.#block(handshake, ticks);
      if (releases !== this.#releases) sink?.close();
      else if (sink) this.#blocks.set(key, { ticks, until: this.#ticks + ticks, sink });
    }
  }

  async #block(handshake: Handshake, seconds: number): Promise<Socket | undefined> {
    const { logger, onBlocked } = this.#options;
    const { client, bound: port } = handshake;
    try {
      const sink = await openSink(handshake);
      onBlocked(port);
      logger.warn('Ignoring new QUIC connections of a client that crowds out others', {
        client,
        port,
        seconds,
      });
      return sink;
    } catch (error) {
      logger.warn('Cannot block a client that crowds out others', { client, port, error });
      return undefined;
    }
  }
}
