import { Worker } from 'node:worker_threads';
import { FairQueue, type QueueLimits } from '../helper/fair-queue.ts';
import type { Answerer } from '../helper/protocol.ts';
import { findScript } from '../helper/scripts.ts';

/** A tenant has one check running, so however many it has waiting, it takes one share of the thread. */
const LIMITS: QueueLimits = { running: 32, runningPerTenant: 1, openPerMaterial: 16 };

export interface Attempt {
  readonly id: number;
  readonly hash: string;
  readonly passwordHex: string;
}

/** A library's message could quote a hash, so of an error there is only the name. */
export type Outcome = { readonly right: boolean } | { readonly errorName: string };

function startThread(): Worker {
  const { path, built } = findScript(import.meta.dirname, 'password-hasher');
  if (built) return new Worker(path);
  // A thread does not inherit the process's TypeScript loader.
  return new Worker(`require('tsx/cjs'); require(${JSON.stringify(path)});`, { eval: true });
}

/**
 * Checks passwords in one thread of its own, since a check can take seconds. The checks that run at
 * once share it in slices of at most 100 ms, so a quick one does not wait for a slow one to end.
 */
class Hasher {
  readonly #running = new Map<number, (outcome: Outcome) => void>();
  #lastId = 0;
  #thread: Worker | undefined;

  check(hash: string, passwordHex: string): Promise<Outcome> {
    const id = ++this.#lastId;
    (this.#thread ??= this.#start()).postMessage({ id, hash, passwordHex } satisfies Attempt);
    return new Promise((resolve) => this.#running.set(id, resolve));
  }

  #finish(id: number, outcome: Outcome): void {
    this.#running.get(id)?.(outcome);
    this.#running.delete(id);
  }

  #start(): Worker {
    return startThread()
      .on('message', ([id, outcome]: [number, Outcome]) => this.#finish(id, outcome))
      .once('error', ({ name }: Error) => {
        this.#thread = undefined;
        for (const id of this.#running.keys()) this.#finish(id, { errorName: name });
      });
  }
}

export function passwordAnswerer(onFailure: (problem: string) => void): Answerer<'password'> {
  const hasher = new Hasher();
  const queue = new FairQueue<string | undefined>(LIMITS);
  const answer: Answerer<'password'>['answer'] = ({ hash }, asker) =>
    queue.run(asker, async () => {
      const outcome = await hasher.check(hash, asker.query);
      if ('right' in outcome) return outcome.right ? 'right' : 'wrong';
      onFailure(`checking a password failed with ${outcome.errorName}`);
      return undefined;
    });
  return { answer };
}
