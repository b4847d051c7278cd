import * as http from 'node:http';
import * as https from 'node:https';
import { connect, type Socket } from 'node:net';
import * as env from '@holdfast/envtest';
import { until } from '../clock.ts';
import { hostOf, MATCHED_HEADER, PATH } from '../cluster/routes.ts';
import type { Door } from '../contenders/running.ts';

const SILENCE_MILLISECONDS = 60_000;

/** One request to a route, with a full HTTP client. */
export function ask(
  { port, tls }: Door,
  name: string,
  extras?: Partial<env.RequestOptions>,
): Promise<env.Reply> {
  const headers = { [MATCHED_HEADER.name]: MATCHED_HEADER.value };
  return env.request({ port, tls, host: hostOf(name), path: PATH, headers, ...extras });
}

/** Waits for a proxy that was just spawned to answer for a route. */
export function untilServes(child: env.Child, door: Door, name: string): Promise<void> {
  const serves = (): Promise<boolean> => {
    if (!child.running) throw new Error(`${child.name} ended before it served.${child.tail()}`);
    return ask(door, name).then(
      ({ status }) => status === 200,
      () => false,
    );
  };
  return until(`${child.name} serves`, serves, 20);
}

/** Asks for each route once, with no second try. */
export async function requireServed(door: Door, names: readonly string[]): Promise<void> {
  // Over TLS each host needs a connection of its own.
  const agent = door.tls ? new https.Agent() : new http.Agent({ keepAlive: true });
  try {
    // The newest come first, since they are the likeliest to be missing.
    for (const name of names.toReversed()) {
      const { status } = await ask(door, name, { agent });
      if (status !== 200) throw new Error(`${hostOf(name)} answers ${status}.${env.recentLogs()}`);
    }
  } finally {
    agent.destroy();
  }
}

/**
 * Asks a proxy for routes, one at a time on one connection. It shares the machine's cores with
 * what it times, so it does without an HTTP client, which costs more per request than HAProxy does.
 */
export class Probe implements Disposable {
  #socket: Socket | undefined;
  #waiting: { resolve(status: number): void; reject(error: Error): void } | undefined;

  constructor(private readonly port: number) {}

  untilAnswers(name: string, status: number, pause?: number): Promise<void> {
    const answers = async (): Promise<boolean> => (await this.statusOf(name)) === status;
    return until(`${name} answers ${status}`, answers, pause);
  }

  statusOf(name: string): Promise<number> {
    this.#socket ??= this.#connect();
    this.#socket.write(`HEAD ${PATH} HTTP/1.1\r\nhost: ${hostOf(name)}\r\n\r\n`);
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  [Symbol.dispose](): void {
    this.#socket?.destroy();
    this.#socket = undefined;
  }

  #connect(): Socket {
    const socket = connect({ host: '127.0.0.1', port: this.port, noDelay: true });
    const fail = (error: Error): void => {
      this[Symbol.dispose]();
      this.#waiting?.reject(error);
    };
    let head = '';
    return socket
      .setEncoding('latin1')
      .setTimeout(SILENCE_MILLISECONDS, () => fail(new Error('The proxy is silent.')))
      .on('error', fail)
      .on('end', () => fail(new Error('The proxy closed the connection without an answer.')))
      .on('data', (text: string) => {
        head += text;
        if (!head.endsWith('\r\n\r\n')) return;
        // A worker that a reload has replaced closes the connection after one more answer.
        if (/^connection: close/im.test(head)) this[Symbol.dispose]();
        this.#waiting?.resolve(Number(head.split(' ', 2)[1]));
        head = '';
      });
  }
}
