// Where HAProxy's log lines go. Both ways outlive the agent and a reload, and HAProxy drops a line
// rather than wait for either.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, existsSync, openSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { promisify } from 'node:util';

/**
 * A way to the agent's standard output for JSON lines alone. HAProxy sends its own messages to the
 * access log too, with no option against it. They also reach its stderr, where the agent finds them.
 */
export async function openAccessLog(): Promise<Writable> {
  const filter = spawn('grep', ['--text', '--line-buffered', '^{'], {
    detached: true,
    stdio: ['pipe', 'inherit', 'ignore'],
    env: { PATH: process.env.PATH, LC_ALL: 'C' },
  });
  filter.unref();
  await once(filter, 'spawn');
  return filter.stdin;
}

/**
 * Node makes a pipe non-blocking, for every process that shares it. The filter of an HAProxy that
 * an earlier agent started would then end as soon as the pipe is full.
 */
export function keepStdoutBlocking(): void {
  const { _handle: handle } = process.stdout as { _handle?: { setBlocking(on: boolean): void } };
  handle?.setBlocking(true);
}

/** Makes a named pipe if there is none. It is opened both ways, so that neither end waits for the other. */
export async function openPipe(path: string): Promise<number> {
  if (!existsSync(path)) {
    await promisify(execFile)('mkfifo', ['-m', '600', path]).catch((error: unknown) => {
      // The other end may have been quicker.
      if (!existsSync(path)) throw error;
    });
  }
  return openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
}
