/** A readers-writer lock: any number pass at once, and one at a time can close it to them all. */
export class Gate {
  readonly #passing = new Set<Promise<unknown>>();
  #closed: Promise<unknown> | undefined;

  async pass<T>(work: () => Promise<T>): Promise<T> {
    while (this.#closed) await this.#closed;
    const passage = work();
    this.#passing.add(passage);
    return passage.finally(() => this.#passing.delete(passage));
  }

  /** Lets those who are passing finish, and keeps all others waiting until `work` is done. */
  async closedWhile<T>(work: () => Promise<T>): Promise<T> {
    while (this.#closed) await this.#closed;
    const done = Promise.allSettled(this.#passing).then(work);
    this.#closed = Promise.allSettled([done]).then(() => (this.#closed = undefined));
    return done;
  }
}
