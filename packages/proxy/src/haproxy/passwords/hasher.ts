import { Worker } from 'node:worker_threads';
import type { Answerer } from '../helper/protocol.ts';
import { findScript } from '../helper/scripts.ts';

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

function startThread(): Worker {
  const { path, built } = findScript(import.meta.dirname, 'password-hasher');
  if (built) return new Worker(path);
  // A thread does not inherit the process's TypeScript loader.
  return new Worker(`require('tsx/cjs'); require(${JSON.stringify(path)});`, { eval: true });
}

/**
 * Checks one password at a time, in a thread of its own, since a check can take seconds. Hashes take
 * turns, so a flood of guesses at one user delays another by one check.
 */
class Hasher {
  readonly #onFailure: (problem: string) => void;
  /** By hash, in the order of their turns. The first job of the first lane is being checked. */
  readonly #lanes = new Map<string, Job[]>();
  #waiting = 0;
  #thread: Worker | undefined;

  constructor(onFailure: (problem: string) => void) {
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

  #sendNext(): void {
    const [[job] = []] = this.#lanes.values();
    if (!job) return;
    (this.#thread ??= this.#start()).postMessage({ hash: job.hash, passwordHex: job.passwordHex });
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

  #start(): Worker {
    return startThread()
      .on('message', (right) => this.#finish(right === true))
      .once('error', ({ name }: Error) => {
        this.#thread = undefined;
        // A library's message could quote a hash.
        this.#onFailure(`checking a password failed with ${name}`);
        this.#finish(undefined);
      });
  }
}

export function passwordAnswerer(onFailure: (problem: string) => void): Answerer<'password'> {
  const hasher = new Hasher(onFailure);
  return async ({ hash }, passwordHex) => {
    const right = await hasher.check({ hash, passwordHex });
    return right === undefined ? undefined : right ? 'right' : 'wrong';
  };
}
