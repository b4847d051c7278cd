import { createReadStream } from 'node:fs';
import { open, stat, truncate, type FileHandle } from 'node:fs/promises';
import { text as readText } from 'node:stream/consumers';
import type { Logger } from '@holdfast/telemetry';

const MESSAGE = /^\[(ALERT|WARNING)\] +\(\d+\) : (.*)$/gm;
/** HAProxy warns of each of these, though they are what it was asked to do. */
const ROUTINE =
  /maintenance|no server available|Proxy \S+ stopped|worker .* code (0|143) |Exiting|Reloading/;
/** HAProxy ends a Lua action with this error when the action waits for a client that has left. */
const CLIENT_LEFT = /: yield not allowed\.$/;
/** Clients can cause a message with each request, so this many different ones are logged at a time. */
const MAX_MESSAGES = 20;
/** Of a file that has grown while no agent ran, only the end is read. */
const MAX_READ_BYTES = 4 * 2 ** 20;

interface Message {
  readonly level: string;
  readonly text: string;
}

function messagesIn(stderr: string): Message[] {
  return [...stderr.matchAll(MESSAGE)]
    .map(([, level = '', text = '']) => ({ level, text }))
    .filter(({ text }) => !ROUTINE.test(text) && !CLIENT_LEFT.test(text));
}

export function alertsIn(stderr: string): string[] {
  return messagesIn(stderr)
    .filter(({ level }) => level === 'ALERT')
    .map(({ text }) => text);
}

/**
 * HAProxy's stderr. It is a file, not a pipe, so that it outlives the agent, and so that an agent
 * which adopts HAProxy can still learn why a reload was refused.
 */
export class ProcessLog {
  readonly #path: string;
  readonly #logger: Logger;

  constructor(path: string, logger: Logger) {
    this.#path = path;
    this.#logger = logger;
  }

  open(): Promise<FileHandle> {
    return open(this.#path, 'a', 0o600);
  }

  /** Logs the messages that deserve attention, each once. */
  async forward(): Promise<void> {
    const counts = new Map<string, number>();
    for (const { text } of messagesIn(await this.#take()))
      counts.set(text, (counts.get(text) ?? 0) + 1);
    for (const [text, times] of [...counts].slice(0, MAX_MESSAGES))
      this.#logger.warn('HAProxy reports', { text, ...(times > 1 && { times }) });
    if (counts.size > MAX_MESSAGES)
      this.#logger.warn('HAProxy reports more', { leftOut: counts.size - MAX_MESSAGES });
  }

  /** The errors since the file was last emptied. */
  async alerts(): Promise<string[]> {
    return alertsIn(await this.#take());
  }

  async #take(): Promise<string> {
    const size = await stat(this.#path).then(
      (file) => file.size,
      () => 0,
    );
    if (size === 0) return '';
    try {
      const start = Math.max(0, size - MAX_READ_BYTES);
      const content = await readText(createReadStream(this.#path, { start, end: size }));
      await truncate(this.#path);
      return content;
    } catch (error) {
      this.#logger.warn("Cannot read HAProxy's messages", { error });
      return '';
    }
  }
}
