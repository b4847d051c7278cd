// HAProxy 3.0 runs no rule until a QUIC handshake is done, so it cannot stop one client from taking
// all of a port's handshake slots. The agent lists them instead. When a port stays full from look to
// look, it blocks the address that has the most, for longer each time.
import type { Logger } from '@holdfast/telemetry';
import type { Clock } from '../../system.ts';
import type { QuicConnection } from '../live/quic-connections.ts';
import type { Worker } from '../live/worker.ts';
import { QUIC_HANDSHAKE_MS } from '../program/quic.ts';
import { Block, keyOf } from './block.ts';
import { finishesHandshakes, fullSockets, ofLargestClient } from './crowding.ts';

/** A look that finds a port full adds one to its strain, and any other takes one off. This much leads to a block. */
const STRAIN_TO_BLOCK = 2;
/** The same for the first block of an address that finishes handshakes. A busy NAT fills a port now and then. */
const MOST_STRAIN = 4;
/** The first block is short, since it may have met a burst of honest clients behind one NAT. */
const FIRST_BLOCK_TICKS = 4;
const BLOCK_GROWTH = 4;
const LONGEST_BLOCK_TICKS = 60;
/** An address starts afresh once it has been left alone for this long. */
const MEMORY_TICKS = 60;
const MOST_OFFENDERS = 256;
/** A handshake that is listed this long after its address was blocked has got past the block. */
const LINGER_MS = QUIC_HANDSHAKE_MS + 500;
/** Handshakes are listed from this part of the slots on. It is well below full, since it meets an estimate. */
const WORTH_LISTING = 1 / 2;

export interface HandshakeGuardOptions {
  readonly worker: () =>
    Pick<Worker, 'quicPorts' | 'estimateQuicHandshakes' | 'quicConnections'> | undefined;
  /** The slots of each port and address family, when this many ports take QUIC. */
  readonly slots: (ports: number) => number;
  readonly clock: Pick<Clock, 'now'>;
  readonly onBlocked: (bound: number) => void;
  readonly logger: Logger;
}

/** An address and its latest block. It is remembered for a while after that is lifted. */
interface Offender {
  readonly block: Block;
  readonly blockedAt: number;
  readonly ticks: number;
  readonly untilTick: number;
  /** Whether it has got past a block, and so loses its open connections too. */
  evades: boolean;
}

export class HandshakeGuard {
  readonly #options: HandshakeGuardOptions;
  readonly #offenders = new Map<string, Offender>();
  /** By listening socket. */
  readonly #strain = new Map<string, number>();
  #ticks = 0;
  #releases = 0;
  #isLooking = false;

  constructor(options: HandshakeGuardOptions) {
    this.#options = options;
  }

  /** To be called at every tick. It waits for no change, since a reload may be waiting for handshakes. */
  tick(): void {
    this.#ticks++;
    for (const [key, { block, untilTick }] of this.#offenders) {
      if (this.#ticks >= untilTick) block.lift();
      if (this.#ticks >= untilTick + MEMORY_TICKS) this.#offenders.delete(key);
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
    for (const { block } of this.#offenders.values()) block.lift();
    this.#releases++;
  }

  async #look(): Promise<void> {
    const { worker: current, slots: slotsAmong, logger } = this.#options;
    const [worker, releases] = [current(), this.#releases];
    if (!worker?.quicPorts.length) return;
    // The list has every QUIC connection, so it is read only when a port may be full.
    // Retries do not tell: a client that acknowledges a handshake packet proves its address without one.
    const slots = slotsAmong(worker.quicPorts.length);
    const mayBeFull = (await worker.estimateQuicHandshakes()) >= WORTH_LISTING * slots;
    const all = mayBeFull ? await worker.quicConnections() : [];
    const full = fullSockets(all, slots);
    for (const [socket, strain] of this.#strain)
      if (!full.has(socket)) this.#strain.set(socket, Math.max(0, strain - 1));
    const found = [...full].flatMap(([socket, taken]) => {
      const strain = Math.min((this.#strain.get(socket) ?? 0) + 1, MOST_STRAIN);
      this.#strain.set(socket, strain);
      const largest = ofLargestClient(taken, slots);
      const isKnown = largest.some((one) => this.#offenders.has(keyOf(one)));
      const mayBeNat = !isKnown && finishesHandshakes(largest, all);
      return strain >= (mayBeNat ? MOST_STRAIN : STRAIN_TO_BLOCK) ? largest : [];
    });
    for (const one of new Map(found.map((one) => [keyOf(one), one])).values()) {
      if (releases !== this.#releases) return;
      await this.#stop(one, all).catch((error: unknown) =>
        logger.warn('Cannot block a client that crowds out others', { ...fieldsOf(one), error }),
      );
    }
  }

  async #stop(handshake: QuicConnection, all: readonly QuicConnection[]): Promise<void> {
    const { clock, logger } = this.#options;
    let offender = this.#offenders.get(keyOf(handshake));
    if (!offender && this.#offenders.size >= MOST_OFFENDERS) return;
    if (!offender || offender.block.isLifted) offender = await this.#block(handshake, offender);
    if (!offender.evades && clock.now() - offender.blockedAt > LINGER_MS) {
      offender.evades = true;
      logger.warn(
        'A blocked client still begins QUIC handshakes; ignoring its open connections too',
        fieldsOf(handshake),
      );
    }
    if (offender.evades) await offender.block.cutOpenConnections(all);
  }

  async #block(handshake: QuicConnection, last: Offender | undefined): Promise<Offender> {
    const { clock, logger, onBlocked } = this.#options;
    const ticks = last
      ? Math.min(BLOCK_GROWTH * last.ticks, LONGEST_BLOCK_TICKS)
      : FIRST_BLOCK_TICKS;
    const offender = {
      block: new Block(handshake),
      blockedAt: clock.now(),
      ticks,
      untilTick: this.#ticks + ticks,
      evades: last?.evades ?? false,
    };
    this.#offenders.set(keyOf(handshake), offender);
    await offender.block.refuseNewConnections();
    onBlocked(handshake.bound);
    logger.warn('Ignoring new QUIC connections of a client that crowds out others', {
      ...fieldsOf(handshake),
      seconds: ticks,
    });
    return offender;
  }
}

function fieldsOf({ client, bound }: QuicConnection): { client: string; port: number } {
  return { client, port: bound };
}
