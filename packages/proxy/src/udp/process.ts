import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findScript } from '../haproxy/helper/scripts.ts';
import { poll, waitUntil } from '../haproxy/process/polling.ts';
import { Processes, signal } from '../haproxy/process/processes.ts';
import { RelayConnection } from './connection.ts';
import { RELAY_SOCKET } from './protocol.ts';

const LOG_FILE = 'relay.log';
const KILL_DEADLINE_MS = 5_000;
const MAX_LOG_CHARACTERS = 2_000;
/** It tells a relay from any other process in its directory. */
const MARK = '--holdfast-udp-relay';

/** The relay that runs in one directory, whoever started it. */
export class RelayProcess {
  readonly #directory: string;
  readonly #processes: Processes;

  constructor(directory: string) {
    this.#directory = directory;
    this.#processes = new Processes(directory, MARK);
  }

  /** Undefined if none is running. */
  connect(): Promise<RelayConnection | undefined> {
    return RelayConnection.open(join(this.#directory, RELAY_SOCKET));
  }

  /** Ends any relay that is left, and starts a new one. */
  async start(): Promise<RelayConnection> {
    await this.kill();
    await mkdir(this.#directory, { recursive: true, mode: 0o700 });
    const { path, built } = findScript(import.meta.dirname, 'udp-relay');
    // A file, since a pipe would end with the agent.
    await using stderr = await open(join(this.#directory, LOG_FILE), 'w', 0o600);
    const loader = built ? [] : ['--import', 'tsx'];
    const child = spawn(process.execPath, [...loader, path, this.#directory, MARK], {
      cwd: import.meta.dirname,
      // In a session of its own, it gets none of the signals that are meant for the agent.
      detached: true,
      stdio: ['ignore', 'ignore', stderr.fd],
      env: {},
    });
    child.unref();
    await once(child, 'spawn').catch((cause: unknown) => {
      throw new Error('cannot start the UDP relay', { cause });
    });
    try {
      return await poll('starting the UDP relay', async () => {
        if ((child.exitCode ?? child.signalCode) === null) return this.connect();
        throw new Error(`the UDP relay ended as it started: ${await this.lastWords()}`);
      });
    } catch (error) {
      child.kill('SIGKILL');
      throw error;
    }
  }

  async kill(): Promise<void> {
    for (const relay of this.#processes.discover()) signal(relay, 'SIGKILL');
    await waitUntil(() => this.#processes.list().length === 0, KILL_DEADLINE_MS);
  }

  /** The end of what it wrote to stderr. */
  async lastWords(): Promise<string> {
    const text = await readFile(join(this.#directory, LOG_FILE), 'utf8').catch(() => '');
    return text.trim().slice(-MAX_LOG_CHARACTERS);
  }
}
