import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, Hopeless, type Truthy } from '../eventually.ts';
import { Timeline } from './timeline.ts';

const RECENT_LINES = 60;

/** What happens in one storm, and how it ends: the first failure stops everything. */
export class Run {
  readonly counts: Record<string, number> = {};
  /** By the parts that they strike. */
  readonly faults = new Timeline();
  /** The tenant's, by name. */
  readonly acts = new Timeline();
  readonly #lines: string[] = [];
  readonly #over = new AbortController();
  #reject: (error: unknown) => void = () => undefined;
  /** Rejects with the first failure. */
  readonly failed = new Promise<never>((_, reject) => (this.#reject = reject));

  get over(): boolean {
    return this.#over.signal.aborted;
  }

  get recent(): string {
    return this.#lines.join('\n');
  }

  count(what: string, times = 1): void {
    this.counts[what] = (this.counts[what] ?? 0) + times;
  }

  /** Keeps the highest value among the counts. */
  peak(what: string, value: number): void {
    this.counts[what] = Math.max(this.counts[what] ?? 0, Math.round(value));
  }

  /** The time is as in the product's logs, so that the two can be read side by side. */
  note(line: string): void {
    const stamped = `${new Date().toISOString().slice(11, 23)} ${line}`;
    if (this.#lines.push(stamped) > RECENT_LINES) this.#lines.shift();
    if (process.env.ENVTEST_LOGS) process.stderr.write(`[storm] ${stamped}\n`);
  }

  fail(error: unknown): void {
    if (!this.over) this.#reject(error);
    this.end();
  }

  end(): void {
    this.#over.abort();
  }

  /** Repeats `step` in the background until the storm is over. */
  keep(step: () => Promise<void>): void {
    const loop = async (): Promise<void> => {
      while (!this.over) await step();
    };
    loop().catch((error: unknown) => this.fail(error));
  }

  /** Repeats each step for as long as `work` takes, and then lets each finish. */
  async alongside(work: Promise<unknown>, steps: readonly (() => Promise<void>)[]): Promise<void> {
    let done = false;
    const repeat = async (step: () => Promise<void>): Promise<void> => {
      while (!done) await step();
    };
    await Promise.all([work.finally(() => (done = true)), ...steps.map(repeat)]);
  }

  async sleep(milliseconds: number): Promise<void> {
    await sleep(milliseconds);
    this.#over.signal.throwIfAborted();
  }

  /** As `eventually`, but no longer than the storm. */
  until<T>(what: string, check: () => T | Promise<T>): Promise<Truthy<T>> {
    const attempt = async (): Promise<T> => {
      if (this.over) throw new Hopeless('The storm is over.');
      const result = await check();
      if (!result) throw new Error('it is not so');
      return result;
    };
    return eventually(attempt, { timeout: 90_000 }).catch((error: unknown) => {
      throw new Error(`Waited in vain until ${what}. ${String(error).split('\n--- ')[0] ?? ''}`);
    });
  }
}
