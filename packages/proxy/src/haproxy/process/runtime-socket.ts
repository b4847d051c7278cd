import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long HAProxy may stay silent while it owes a reply. */
const REPLY_DEADLINE_MS = 15_000;
/** Without a prompt, HAProxy ends each reply with an empty line. */
const END_OF_REPLY = /(^|\n)\n$/;
const PROMPT = '\n> ';
/** HAProxy echoes this for each line of a payload. */
const PAYLOAD_PROMPTS = /^(?:\+ )+/;

interface Waiter {
  resolve(reply: string): void;
  reject(error: Error): void;
}

export class ConnectionEnded extends Error {
  constructor(cause?: Error) {
    super('the connection to HAProxy ended', { cause });
  }
}

/** Undefined when nothing listens at the path. */
export async function dial(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ECONNREFUSED') return undefined;
    throw error;
  }
}

export class Silence extends Error {
  constructor() {
    super(`HAProxy did not answer within ${REPLY_DEADLINE_MS / 1000} s`);
  }
}

/** A process that is being replaced drops its connections. Any other failure is a real one. */
export function ignoreReset(error: unknown): undefined {
  const { code, cause } = error as NodeJS.ErrnoException;
  if (code === 'ECONNRESET' || code === 'EPIPE') return undefined;
  if (!(error instanceof ConnectionEnded)) throw error;
  if (cause !== undefined) ignoreReset(cause);
  return undefined;
}

async function sendOnce(path: string, command: string): Promise<Socket | undefined> {
  const socket = await dial(path);
  socket?.setTimeout(REPLY_DEADLINE_MS, () => socket.destroy(new Silence()));
  return socket?.end(`${command}\n`);
}

/**
 * Runs one command on a connection of its own. This is the way to ask for anything that quotes a
 * tenant, such as a certificate's subject: on a shared connection it could pose as a prompt.
 * Rejects if the reply is cut short.
 */
export async function askOnce(
  path: string,
  command: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  signal?.throwIfAborted();
  const socket = await sendOnce(path, command);
  if (socket && signal) addAbortSignal(signal, socket);
  const reply = socket && (await text(socket));
  if (reply !== undefined && !END_OF_REPLY.test(reply)) throw new ConnectionEnded();
  return reply;
}

/** As `askOnce`, for a long reply: it is never held whole, and other work goes on meanwhile. */
export async function scanOnce(
  path: string,
  command: string,
  onLine: (line: string) => void,
): Promise<void> {
  const socket = await sendOnce(path, command);
  if (!socket) throw new ConnectionEnded();
  let unfinished = '';
  let lastLine: string | undefined;
  for await (const chunk of socket.setEncoding('latin1') as AsyncIterable<string>) {
    const lines = (unfinished + chunk).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) if (line) onLine(line);
    lastLine = lines.at(-1) ?? lastLine;
    await nextTurn();
  }
  if (lastLine !== '' || unfinished !== '') throw new ConnectionEnded();
}

/** A lasting connection to a worker's runtime API. Commands are pipelined, and answered in order. */
export class RuntimeSocket {
  /** Settles when the connection ends, for whatever reason. */
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  #waiters: Waiter[] = [];
  #answered = 0;
  #received: string[] = [];
  #tail = '';
  #unsent = '';

  /** `onDialled` gets the connection before the worker has answered anything. */
  static async open(
    path: string,
    onDialled?: (socket: RuntimeSocket) => void,
  ): Promise<RuntimeSocket | undefined> {
    const socket = await dial(path);
    if (!socket) return undefined;
    const runtime = new RuntimeSocket(socket);
    onDialled?.(runtime);
    await runtime.ask('prompt');
    return runtime;
  }

  private constructor(socket: Socket) {
    this.#socket = socket;
    let failure: Error | undefined;
    socket.setEncoding('latin1');
    socket.on('data', (chunk: string) => this.#read(chunk));
    socket.on('error', (error) => (failure = error));
    socket.on('timeout', () => socket.destroy(new Silence()));
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        const error = new ConnectionEnded(failure);
        for (const waiter of this.#waiters.slice(this.#answered)) waiter.reject(error);
        resolve();
      });
    });
  }

  get awaitsReply(): boolean {
    return this.#waiters.length > 0 && !this.#socket.destroyed;
  }

  get bytesRead(): number {
    return this.#socket.bytesRead;
  }

  /** Commands that are asked in the same turn of the event loop leave in one write. */
  ask(command: string): Promise<string> {
    const socket = this.#socket;
    if (socket.destroyed) return Promise.reject(new ConnectionEnded());
    if (this.#waiters.length === 0) socket.setTimeout(REPLY_DEADLINE_MS);
    if (this.#unsent === '') {
      process.nextTick(() => {
        socket.write(this.#unsent);
        this.#unsent = '';
      });
    }
    this.#unsent += `${command}\n`;
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
  }

  close(): void {
    this.#socket.destroy();
  }

  #read(chunk: string): void {
    // Only the new bytes are searched, so a reply of many megabytes is not scanned over and over.
    const pieces = (this.#tail + chunk).split(PROMPT);
    const unfinished = pieces.pop() ?? '';
    for (const piece of pieces) {
      const reply = this.#received.join('') + piece;
      this.#received = [];
      this.#waiters[this.#answered++]?.resolve(reply.replace(PAYLOAD_PROMPTS, '').trim());
    }
    this.#received.push(unfinished.slice(0, 1 - PROMPT.length));
    this.#tail = unfinished.slice(1 - PROMPT.length);
    if (this.#answered >= this.#waiters.length) {
      this.#waiters = [];
      this.#answered = 0;
      this.#socket.setTimeout(0);
    }
  }
}
