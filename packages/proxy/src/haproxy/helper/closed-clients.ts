// HAProxy does not read an HTTP/1 connection while a rule waits, so it cannot tell the helper that
// such a client has left. The kernel can: it lists the connection as CLOSE_WAIT.
import { readFile } from 'node:fs/promises';
import { endianness } from 'node:os';
import { setTimeout } from 'node:timers/promises';

const TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];
const CLOSE_WAIT = /^ *\d+: \w+:(\w+) (\w+):(\w+) 08 /gm;
const IPV4_IN_IPV6 = /^0{20}ffff/;

/** Most queries are answered sooner, and never cause a look. */
const MIN_PAUSE_MS = 500;
/** The tables list every connection, so the longer a look takes, the rarer they are. */
const PAUSE_PER_LOOK = 20;

/** As lua/helper.lua writes it: the client's address in hex, its port, and the port that it called. */
function connectionName([, localPort = '', address = '', port = '']: readonly string[]): string {
  const words = Buffer.from(address, 'hex');
  const digits = (endianness() === 'LE' ? words.swap32() : words).toString('hex');
  return `${digits.replace(IPV4_IN_IPV6, '')}:${parseInt(port, 16)}:${parseInt(localPort, 16)}`;
}

/** A table can skip a line while it changes, so a connection that is missing proves nothing. */
async function closedConnections(): Promise<Set<string>> {
  // A kernel without IPv6 has no second table.
  const tables = await Promise.all(TABLES.map((path) => readFile(path, 'latin1').catch(() => '')));
  return new Set(tables.flatMap((table) => [...table.matchAll(CLOSE_WAIT)].map(connectionName)));
}

export class ClosedClients {
  readonly #watched = new Map<AbortController, string>();
  #isLooking = false;

  /** Aborts `gone` once the client has closed that connection. Aborting it ends the watch. */
  watch(connection: string, gone: AbortController): void {
    if (gone.signal.aborted) return;
    this.#watched.set(gone, connection);
    gone.signal.addEventListener('abort', () => this.#watched.delete(gone));
    if (!this.#isLooking) void this.#keepLooking();
  }

  async #keepLooking(): Promise<void> {
    this.#isLooking = true;
    await setTimeout(MIN_PAUSE_MS);
    while (this.#watched.size > 0) {
      const started = performance.now();
      // Taken first, since a later connection could have the name of one that is listed now.
      const watched = [...this.#watched];
      const closed = await closedConnections();
      for (const [gone, connection] of watched) if (closed.has(connection)) gone.abort();
      await setTimeout(Math.max(MIN_PAUSE_MS, PAUSE_PER_LOOK * (performance.now() - started)));
    }
    this.#isLooking = false;
  }
}
