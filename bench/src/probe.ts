import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 60_000;

/**
 * Asks a proxy for a host again and again, on one connection. It shares the machine's cores with
 * what it times, so it does without an HTTP client, which costs more per request than HAProxy does.
 */
export class Probe implements Disposable {
  private socket: Socket | undefined;

  constructor(private readonly port: number) {}

  /** Pauses for 1 ms after each miss. */
  async untilAnswers(host: string, status: number): Promise<void> {
    const deadline = performance.now() + PATIENCE_MS;
    while ((await this.statusOf(host)) !== status) {
      if (performance.now() > deadline) throw new Error(`${host} never answered ${status}.`);
      await sleep(1);
    }
  }

  [Symbol.dispose](): void {
    this.socket?.destroy();
    this.socket = undefined;
  }

  private async statusOf(host: string): Promise<number> {
    this.socket ??= connect({ host: '127.0.0.1', port: this.port, noDelay: true }).setEncoding(
      'latin1',
    );
    this.socket.write(`HEAD / HTTP/1.1\r\nhost: ${host}\r\n\r\n`);
    let head = '';
    while (!head.endsWith('\r\n\r\n')) head += ((await once(this.socket, 'data')) as [string])[0];
    // A worker that a reload has replaced closes the connection after one more answer.
    if (/^connection: close/im.test(head)) this[Symbol.dispose]();
    return Number(head.split(' ', 2)[1]);
  }
}
