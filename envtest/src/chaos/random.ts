import { hash } from 'node:crypto';

/** The same choices for the same seed. Streams with different names do not disturb each other. */
export class Random {
  #drawn = 0;

  constructor(
    private readonly seed: number,
    private readonly stream: string,
  ) {}

  /** A whole number, `least` and `most` included. */
  between(least: number, most: number): number {
    const digest = hash('sha256', `${this.seed}/${this.stream}/${this.#drawn++}`, 'buffer');
    return least + (digest.readUIntBE(0, 6) % (most - least + 1));
  }

  oneIn(chances: number): boolean {
    return this.between(1, chances) === 1;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  letters(length: number): string {
    const draw = (): string => String.fromCharCode(this.between(97, 122));
    return Array.from({ length }, draw).join('');
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length - 1), 1));
  }
}
