import type { Server, Socket } from 'node:net';

function peerOf({ remoteAddress, remotePort }: Socket): string {
  return `${remoteAddress ?? ''} ${remotePort ?? ''}`;
}

/**
 * Bounds a server's connections whose clients have yet to prove who they are. One more closes the
 * oldest of the address that has the most, since a plain limit would let any pod keep all others out.
 */
export class Strangers {
  /** By peer, the oldest first. */
  readonly #waiting = new Map<string, { readonly socket: Socket; readonly address: string }>();

  constructor(server: Server, limit: number) {
    server.on('connection', (socket) => {
      const peer = peerOf(socket);
      this.#waiting.set(peer, { socket, address: socket.remoteAddress ?? '' });
      socket.once('close', () => {
        if (this.#waiting.get(peer)?.socket === socket) this.#waiting.delete(peer);
      });
      if (this.#waiting.size > limit) this.#closeOne();
    });
  }

  /** It also takes the TLS socket that wraps a connection. */
  admit(socket: Socket): void {
    this.#waiting.delete(peerOf(socket));
  }

  #closeOne(): void {
    const counts = new Map<string, number>();
    for (const { address } of this.#waiting.values())
      counts.set(address, (counts.get(address) ?? 0) + 1);
    const most = Math.max(...counts.values());
    for (const [peer, { socket, address }] of this.#waiting) {
      if (counts.get(address) !== most) continue;
      this.#waiting.delete(peer);
      socket.destroy();
      return;
    }
  }
}
