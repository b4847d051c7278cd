import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '@holdfast/telemetry';
import { CONFIG_FILE, LOG_FILE, MASTER_SOCKET, WORKER_SOCKET } from '../names.ts';
import { GLIBC_TUNABLES } from './glibc.ts';
import { ProcessLog } from './process-log.ts';
import { askOnce, ConnectionEnded, dial, RuntimeSocket } from './runtime-socket.ts';

const LOAD_DEADLINE_MS = 120_000;
const KILL_DEADLINE_MS = 5_000;
const MIN_POLL_MS = 3;
/** The size of `sun_path`, less its terminator. */
const MAX_SOCKET_PATH_BYTES = 107;

interface Processes {
  readonly master: number;
  readonly worker: number | undefined;
  /** Reloads that were refused since the last that was not. */
  readonly refusals: number;
}

/** HAProxy would not run the files that it was given. A worker that was running still is. */
export class LoadRefused extends Error {}

async function poll<T>(what: string, attempt: () => Promise<T | undefined>): Promise<T> {
  const start = performance.now();
  for (let waited = 0; waited < LOAD_DEADLINE_MS; waited = performance.now() - start) {
    const result = await attempt();
    if (result !== undefined) return result;
    await sleep(MIN_POLL_MS + waited / 100);
  }
  throw new Error(`${what} took longer than ${LOAD_DEADLINE_MS / 1000} s`);
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** The HAProxy that runs in one directory, whoever started it. It is known by its sockets alone. */
export class Master {
  readonly log: ProcessLog;
  readonly workerSocket: string;
  readonly #masterSocket: string;
  readonly #directory: string;

  constructor(directory: string, logger: Logger) {
    this.#directory = directory;
    this.#masterSocket = join(directory, MASTER_SOCKET);
    this.workerSocket = join(directory, WORKER_SOCKET);
    this.log = new ProcessLog(join(directory, LOG_FILE), logger);
    if (Buffer.byteLength(this.#masterSocket) > MAX_SOCKET_PATH_BYTES) {
      throw new Error(
        `${this.#masterSocket} is longer than a socket's path may be (${MAX_SOCKET_PATH_BYTES} bytes): choose a shorter state directory`,
      );
    }
  }

  /** Connects to the current worker. Undefined if HAProxy is not running. */
  async connect(): Promise<RuntimeSocket | undefined> {
    const found = await poll("reaching HAProxy's worker", async () => {
      const processes = await this.#processes();
      const socket = await RuntimeSocket.open(this.workerSocket).catch(ignoreReset);
      if (!socket) return (await this.#workerListens()) ? undefined : 'none';
      // Around a reload, the worker that is on its way out still accepts on the same socket.
      const info = await socket.ask('show info').catch(ignoreReset);
      if (processes && info?.includes(`\nPid: ${String(processes.worker)}\n`)) return socket;
      socket.close();
      return undefined;
    });
    return found === 'none' ? undefined : found;
  }

  async start(): Promise<void> {
    // A master whose worker has died is on its way out, and must not take the new sockets along.
    await this.stop(0);
    await this.log.forward();
    const stderr = await this.log.open();
    const child = spawn(
      'haproxy',
      ['-W', '-S', `unix@${MASTER_SOCKET},mode,600`, '-f', CONFIG_FILE],
      {
        cwd: this.#directory,
        // In a session of its own, HAProxy gets none of the signals that are meant for the agent.
        detached: true,
        stdio: ['ignore', 'inherit', stderr.fd],
        env: { PATH: `${process.env.PATH ?? ''}:/usr/local/sbin:/usr/sbin`, GLIBC_TUNABLES },
      },
    );
    child.unref();
    try {
      await once(child, 'spawn');
    } catch (cause) {
      throw new Error('cannot run haproxy: install HAProxy 2.6 or later', { cause });
    } finally {
      await stderr.close();
    }
    try {
      await poll('starting HAProxy', async () => {
        if ((child.exitCode ?? child.signalCode) !== null) throw await this.#refusal('to start');
        // From 3.1 on, the master lists a worker that is still reading its files.
        const worker = (await this.#processes())?.worker;
        return worker !== undefined && (await this.#workerListens()) ? worker : undefined;
      });
    } catch (error) {
      child.kill('SIGKILL');
      throw error;
    }
  }

  /** Starts a new worker from the files. It inherits the listening sockets, so none is ever shut. */
  async reload(): Promise<void> {
    await this.log.forward();
    const before = await this.#whenMasterAnswers(() => true);
    await askOnce(this.#masterSocket, 'reload').catch(ignoreReset);
    const after = await this.#whenMasterAnswers(
      ({ worker, refusals }) => worker !== before.worker || refusals > before.refusals,
    );
    if (after.worker === before.worker) throw await this.#refusal('to reload');
  }

  /** Closes the listeners, gives open connections this long to finish, and ends HAProxy. */
  async stop(graceMs: number): Promise<void> {
    const processes = await this.#processes();
    const witness = processes && (await dial(this.#masterSocket));
    if (!witness) return;
    const gone = new Promise((resolve) =>
      witness.on('error', resolve).on('close', resolve).resume(),
    );
    const timers = [
      setTimeout(signal, graceMs, processes.master, 'SIGTERM'),
      setTimeout(signal, graceMs + KILL_DEADLINE_MS, processes.master, 'SIGKILL'),
    ];
    signal(processes.master, 'SIGUSR1');
    await gone;
    timers.forEach(clearTimeout);
  }

  #whenMasterAnswers(wanted: (processes: Processes) => boolean): Promise<Processes> {
    return poll('reloading HAProxy', async () => {
      const processes = await this.#processes();
      if (processes) return wanted(processes) ? processes : undefined;
      if (await this.#workerListens()) return undefined;
      throw new Error('HAProxy ended during a reload');
    });
  }

  /** Undefined while the master does not answer, as it does not when it reads the files. */
  async #processes(): Promise<Processes | undefined> {
    const listing = (await askOnce(this.#masterSocket, 'show proc').catch(ignoreReset)) ?? '';
    const master = /^(\d+) +master +\d+ \[failed: (\d+)\]/m.exec(listing);
    const worker = /^# workers\n(\d+) /m.exec(listing);
    if (!master) return undefined;
    return {
      master: Number(master[1]),
      refusals: Number(master[2]),
      worker: worker ? Number(worker[1]) : undefined,
    };
  }

  async #workerListens(): Promise<boolean> {
    const socket = await dial(this.workerSocket);
    socket?.destroy();
    return socket !== undefined;
  }

  async #refusal(what: string): Promise<LoadRefused> {
    return new LoadRefused(`HAProxy refused ${what}: ${(await this.log.alerts()).join('\n')}`);
  }
}

/** A process that is being replaced drops its connections. Any other failure is a real one. */
function ignoreReset(error: unknown): undefined {
  const { code, cause } = error as NodeJS.ErrnoException;
  if (code === 'ECONNRESET' || code === 'EPIPE') return undefined;
  if (!(error instanceof ConnectionEnded)) throw error;
  if (cause !== undefined) ignoreReset(cause);
  return undefined;
}
