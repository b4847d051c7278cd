import { Turns } from '@holdfast/config';

/** Runs a bounded number of tasks at once, and a smaller number for one namespace. The rest take turns. */
export class FairLimit {
  readonly #inAll: number;
  readonly #perNamespace: number;
  readonly #waiting = new Turns<() => void>();
  readonly #runningFor = new Map<string, number>();
  #running = 0;

  constructor(inAll: number, perNamespace: number) {
    this.#inAll = inAll;
    this.#perNamespace = perNamespace;
  }

  async run<T>(namespace: string, task: () => Promise<T>): Promise<T> {
    await new Promise<void>((resolve) => {
      this.#waiting.push(namespace, () => {
        this.#count(namespace, 1);
        resolve();
      });
      this.#startNext();
    });
    try {
      return await task();
    } finally {
      this.#count(namespace, -1);
      this.#startNext();
    }
  }

  #startNext(): void {
    if (this.#running >= this.#inAll) return;
    this.#waiting.take((key) => (this.#runningFor.get(key) ?? 0) < this.#perNamespace)?.();
  }

  #count(namespace: string, change: number): void {
    const count = (this.#runningFor.get(namespace) ?? 0) + change;
    this.#running += change;
    if (count > 0) this.#runningFor.set(namespace, count);
    else this.#runningFor.delete(namespace);
  }
}
