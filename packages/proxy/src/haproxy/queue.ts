export type Enqueue = <T>(task: () => T | Promise<T>) => Promise<T>;

/** Runs tasks one at a time, in the order in which they came. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  readonly enqueue: Enqueue = (task) => {
    const done = this.#last.then(task);
    // A failure is for the task's caller to handle, and must not fail the next task.
    this.#last = done.catch(() => undefined);
    return done;
  };

  /** Resolves once no task is left, counting those that are added meanwhile. */
  async idle(): Promise<void> {
    for (let awaited; awaited !== this.#last;) await (awaited = this.#last);
  }
}
