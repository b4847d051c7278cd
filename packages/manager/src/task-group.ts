import { onAbort, unlessAborted, untilAborted } from '@holdfast/kube';
import { setMaxListeners } from 'node:events';

export type Task = (signal: AbortSignal) => Promise<void>;

/** Long-lived parts that start and stop by name, and fail together. */
export class TaskGroup {
  private readonly running = new Map<string, AbortController>();
  private readonly unfinished = new Set<Promise<void>>();
  private readonly failure = new AbortController();
  private ended = false;

  /** Stops any task of the same name first. A task may end by rejecting with its abort. */
  start(name: string, task: Task): void {
    this.stop(name);
    if (this.ended) return;
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    this.running.set(name, controller);
    const { signal } = controller;
    const finished = untilAborted(signal, () => task(signal))
      .catch((error: unknown) => this.failure.abort(error))
      .finally(() => {
        this.unfinished.delete(finished);
        if (this.running.get(name) === controller) this.running.delete(name);
      });
    this.unfinished.add(finished);
  }

  stop(name: string): void {
    this.running.get(name)?.abort();
    this.running.delete(name);
  }

  /**
   * Resolves once the signal has aborted and every task has ended. Rejects as soon as one fails,
   * having told the others to stop: a failure must not wait for a clean-up that may hang.
   */
  async run(signal: AbortSignal): Promise<void> {
    const failure = this.failure.signal;
    await Promise.race([aborted(signal), aborted(failure)]);
    this.ended = true;
    for (const name of this.running.keys()) this.stop(name);
    await unlessAborted(Promise.all(this.unfinished), failure);
  }
}

/** Runs tasks side by side, until the signal aborts or one of them fails. */
export function runTogether(
  signal: AbortSignal,
  tasks: Readonly<Record<string, Task>>,
): Promise<void> {
  const group = new TaskGroup();
  for (const [name, task] of Object.entries(tasks)) group.start(name, task);
  return group.run(signal);
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => onAbort(signal, resolve));
}
