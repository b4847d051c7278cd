import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { onCleanUp } from './clean-up.ts';

const KEPT_LINES = 5000;
const watched = new Set<Child>();

export interface ChildOptions {
  readonly env?: Readonly<Record<string, string>>;
  /** Keeps its log out of other failures' messages. */
  readonly quiet?: boolean;
  /** Linux shares a core among sessions first, and only then among each session's processes. */
  readonly ownSession?: boolean;
}

/** An exit code, or the name of the signal that ended a program. */
export type Exit = number | NodeJS.Signals;

interface Run {
  readonly process: ChildProcess;
  readonly exited: Promise<Exit>;
}

export function toFlags(values: Record<string, string | number>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}

/** A program that the harness started. Set `ENVTEST_LOGS=1` to see logs as they are written. */
export class Child {
  /** Standard output and standard error, interleaved, of every run. */
  readonly lines: string[] = [];
  readonly #pipes: Readable[] = [];
  #run: Run;

  constructor(
    readonly name: string,
    private readonly command: readonly [string, ...string[]],
    private readonly options: ChildOptions = {},
  ) {
    this.#run = this.#spawn();
    if (!options.quiet) watched.add(this);
    onCleanUp(async () => {
      await this.kill();
      watched.delete(this);
      for (const pipe of this.#pipes) pipe.destroy();
    });
  }

  #spawn(): Run {
    const [program, ...args] = this.command;
    const env = { ...process.env, ...this.options.env };
    const detached = this.options.ownSession ?? false;
    const child = spawn(program, args, { env, detached, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const input of [child.stdout, child.stderr]) {
      this.#pipes.push(input);
      createInterface({ input }).on('line', (line) => this.#record(line));
    }
    const exited = new Promise<Exit>((resolve) => {
      child.once('error', (error) => {
        this.#record(String(error));
        resolve(127);
      });
      child.once('exit', (code, signal) => {
        const done = (): void => resolve(signal ?? code ?? 1);
        // Wait for the last lines, but not for good: an orphan, such as HAProxy, may hold the pipes.
        child.once('close', done);
        setTimeout(done, 250).unref();
      });
    });
    return { process: child, exited };
  }

  #record(line: string): void {
    if (this.lines.push(line) > 2 * KEPT_LINES) this.lines.splice(0, KEPT_LINES);
    if (process.env.ENVTEST_LOGS && !this.options.quiet) {
      process.stderr.write(`[${this.name}] ${line}\n`);
    }
  }

  /** Runs the same command again, as a kubelet would. Kills it first if it still runs. */
  async restart(): Promise<void> {
    await this.kill();
    this.#run = this.#spawn();
  }

  get exited(): Promise<Exit> {
    return this.#run.exited;
  }

  get pid(): number {
    if (this.#run.process.pid === undefined)
      throw new Error(`${this.name} did not start: ${this.log}`);
    return this.#run.process.pid;
  }

  get running(): boolean {
    return this.#run.process.exitCode === null && this.#run.process.signalCode === null;
  }

  get log(): string {
    return this.lines.join('\n');
  }

  signal(signal: NodeJS.Signals): void {
    // A program that could not be started has no pid, and a signal to none goes to our own group.
    if (this.#run.process.pid !== undefined) this.#run.process.kill(signal);
  }

  stop(): Promise<Exit> {
    this.signal('SIGTERM');
    return this.exited;
  }

  kill(): Promise<Exit> {
    this.signal('SIGKILL');
    return this.exited;
  }

  /** The end of its log under a heading, for an error message. */
  tail(): string {
    const state = this.running
      ? 'running'
      : (this.#run.process.signalCode ?? this.#run.process.exitCode);
    const lines = this.lines.slice(-20).map((line) => line.slice(0, 600));
    return `\n--- ${this.name} (${String(state)})\n${lines.join('\n')}`;
  }
}

export function recentLogs(): string {
  return [...watched].map((child) => child.tail()).join('');
}
