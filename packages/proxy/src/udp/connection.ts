import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { hasCode } from '../system.ts';
import { onLines } from './lines.ts';
import type { Report, Request } from './protocol.ts';

/** The agent's connection to a relay. */
export class RelayConnection {
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  readonly #waiting: ((report: Report | undefined) => void)[] = [];
  #silentChecks = 0;

  private constructor(socket: Socket) {
    this.#socket = socket.on('error', () => socket.destroy());
    onLines(socket, (line) => {
      this.#silentChecks = 0;
      this.#waiting.shift()?.(JSON.parse(line) as Report);
    });
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        for (const answer of this.#waiting.splice(0)) answer(undefined);
        resolve();
      });
    });
  }

  /** Undefined if no relay listens there. */
  static async open(path: string): Promise<RelayConnection | undefined> {
    const socket = connect(path);
    try {
      await once(socket, 'connect');
    } catch (error) {
      if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].some((code) => hasCode(error, code))) return;
      throw error;
    }
    return new RelayConnection(socket);
  }

  /** Undefined if the connection closes first. */
  ask(request: Request): Promise<Report | undefined> {
    if (this.#socket.destroyed) return Promise.resolve(undefined);
    this.#socket.write(`${JSON.stringify(request)}\n`);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** How many calls in a row have found a report overdue. Time that the agent is stopped adds none. */
  countSilence(): number {
    return this.#waiting.length > 0 ? ++this.#silentChecks : 0;
  }

  close(): void {
    this.#socket.destroy();
  }
}
