import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { reveal, type Route } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import { hashId } from '../routing/index.ts';
import { Uses } from '../wanted/collections.ts';
import { Hasher } from './hasher.ts';

/**
 * Holds the routes' password hashes, which HAProxy never sees, and answers its questions: a line
 * with a hash's id and a password in hex gets `right`, `wrong` or `unsure`.
 */
export class Passwords {
  readonly #path: string;
  readonly #hashes = new Map<string, string>();
  readonly #uses = new Uses();
  readonly #hasher: Hasher;
  #server: Server | undefined;

  constructor(socketPath: string, logger: Logger) {
    this.#path = socketPath;
    this.#hasher = new Hasher((error) => logger.error('Cannot check a password', { error }));
  }

  setRoute(key: string, route: Route | null): void {
    const ids = (route?.policies?.access?.basicAuth?.users ?? []).map((user) => {
      const id = hashId(user);
      this.#hashes.set(id, reveal(user.hash));
      return id;
    });
    for (const id of this.#uses.record(key, ids)) this.#hashes.delete(id);
  }

  /** Starts to answer, once there is anything to ask about. */
  async listen(): Promise<void> {
    if (this.#server || this.#hashes.size === 0) return;
    await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 });
    await rm(this.#path, { force: true });
    const server = createServer((socket) => this.#serve(socket)).listen(this.#path);
    await once(server, 'listening');
    this.#server = server;
  }

  close(): void {
    this.#server?.close();
    this.#hasher.stop();
  }

  #serve(socket: Socket): void {
    // HAProxy hangs up when its client does.
    const hangUp = (): void => void socket.destroy();
    createInterface(socket.on('error', hangUp))
      .on('error', hangUp)
      .once('line', (line) => {
        void this.#verdict(line).then((verdict) => socket.end(`${verdict}\n`), hangUp);
      });
  }

  async #verdict(question: string): Promise<string> {
    const [id = '', passwordHex = ''] = question.split(' ');
    const hash = this.#hashes.get(id);
    const right = hash === undefined ? undefined : await this.#hasher.check({ hash, passwordHex });
    return right === undefined ? 'unsure' : right ? 'right' : 'wrong';
  }
}
