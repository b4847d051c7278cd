import { onAbort } from '@holdfast/kube';
import { setMaxListeners } from 'node:events';

export type Task = (signal: AbortSignal) => Promise<void>;

/** Long-lived parts that start and stop by name, and fail together. */
export class TaskGroup {
  private readonly running = new Map<string, AbortController>();
  private readonly unfinished = new Set<Promise<void>>();
  private readonly failure = new AbortController();

  has(name: string): boolean {
    return this.running.has(name);
  }

  /** Stops any task of the same name first. A task's rejection after it was stopped is ignored. */
  start(name: string, task: Task): void {
    this.stop(name);
    if (this.failure.signal.aborted) return;
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    this.running.set(name, controller);
    const finished = task(controller.signal)
      .catch((error: unknown) => {
        if (!controller.signal.aborted) this.failure.abort(error);
      })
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
    for (const name of this.running.keys()) this.stop(name);
    failure.throwIfAborted();
    this.failure.abort(); // so that nothing more starts
    await Promise.all(this.unfinished);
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
