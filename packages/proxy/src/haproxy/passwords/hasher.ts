import { fork, type ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';

const IDLE_MS = 60_000;
const MAX_WAITING_PER_HASH = 16;
const MAX_WAITING = 1024;

export interface Attempt {
  readonly hash: string;
  readonly passwordHex: string;
}

interface Job extends Attempt {
  readonly result: Promise<boolean | undefined>;
  settle(right: boolean | undefined): void;
}

/** Its script is beside the bundle once built, and beside this file in the source. */
function startProcess(): ChildProcess {
  const cwd = import.meta.dirname;
  const script = `${cwd}/password-hasher`;
  const built = existsSync(`${script}.js`);
  return fork(`${script}.${built ? 'js' : 'ts'}`, {
    cwd,
    execArgv: built ? [] : ['--import', 'tsx'],
    // A library's error could quote a hash.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
}

/**
 * Checks one password at a time, in a process of its own that lives only while it is needed. Hashes
 * take turns, so a flood of guesses at one user delays another by one check.
 */
export class Hasher {
  readonly #onFailure: (error: Error) => void;
  /** By hash, in the order of their turns. The first job of the first lane is being checked. */
  readonly #lanes = new Map<string, Job[]>();
  #waiting = 0;
  #process: ChildProcess | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(onFailure: (error: Error) => void) {
    this.#onFailure = onFailure;
  }

  /** Undefined if too many checks are waiting, or if this one failed. */
  async check(attempt: Attempt): Promise<boolean | undefined> {
    const lane = this.#lanes.get(attempt.hash) ?? [];
    const same = lane.find(({ passwordHex }) => passwordHex === attempt.passwordHex);
    if (same) return same.result;
    if (lane.length >= MAX_WAITING_PER_HASH || this.#waiting >= MAX_WAITING) return undefined;
    let settle: Job['settle'] = () => undefined;
    const result = new Promise<boolean | undefined>((resolve) => (settle = resolve));
    this.#lanes.set(attempt.hash, [...lane, { ...attempt, result, settle }]);
    if (++this.#waiting === 1) this.#sendNext();
    return result;
  }

  stop(): void {
    clearTimeout(this.#idle);
    for (const job of [...this.#lanes.values()].flat()) job.settle(undefined);
    this.#lanes.clear();
    this.#waiting = 0;
    this.#process?.kill();
    this.#process = undefined;
  }

  #sendNext(): void {
    clearTimeout(this.#idle);
    const [[job] = []] = this.#lanes.values();
    if (job)
      (this.#process ??= this.#start()).send({ hash: job.hash, passwordHex: job.passwordHex });
    else this.#idle = setTimeout(() => this.stop(), IDLE_MS).unref();
  }

  #finish(right: boolean | undefined): void {
    const [[job, ...rest] = []] = this.#lanes.values();
    if (!job) return;
    this.#lanes.delete(job.hash);
    if (rest.length > 0) this.#lanes.set(job.hash, rest);
    this.#waiting--;
    job.settle(right);
    this.#sendNext();
  }

  #start(): ChildProcess {
    const child = startProcess();
    const fail = (error: Error): void => {
      if (this.#process !== child) return;
      this.#process = undefined;
      child.kill();
      this.#onFailure(error);
      this.#finish(undefined);
    };
    return child
      .on('message', (right) => this.#process === child && this.#finish(right === true))
      .on('error', fail)
      .on('exit', (code, signal) => fail(new Error(`its process ended with ${signal ?? code}`)));
  }
}
