/** Remembers which named things are under way, and when each last ended. */
export class Timeline {
  readonly #underWay = new Set<readonly string[]>();
  /** By `performance.now()`. */
  readonly #endedAt = new Map<string, number>();

  async during<T>(names: readonly string[], work: () => Promise<T>): Promise<T> {
    const entry = [...names];
    this.#underWay.add(entry);
    try {
      return await work();
    } finally {
      this.#underWay.delete(entry);
      for (const name of names) this.#endedAt.set(name, performance.now());
    }
  }

  /** Those that were under way at any moment from `time` until now. */
  since(time: number): string[] {
    const ended = [...this.#endedAt].filter(([, at]) => at >= time).map(([name]) => name);
    return [...new Set([...[...this.#underWay].flat(), ...ended])];
  }
}
