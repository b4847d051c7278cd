/** Something that must run again when what it read changes. */
export interface Watcher {
  wake(): void;
}

/** One key and those who read it. Most keys have one reader, which spares a Set each. */
export class Watch {
  #watchers: Watcher | Set<Watcher>;

  constructor(
    private readonly owner: Watchers,
    private readonly key: string,
    first: Watcher,
  ) {
    this.#watchers = first;
  }

  add(watcher: Watcher): void {
    if (this.#watchers instanceof Set) this.#watchers.add(watcher);
    else if (this.#watchers !== watcher) this.#watchers = new Set([this.#watchers, watcher]);
  }

  remove(watcher: Watcher): void {
    if (this.#watchers instanceof Set && this.#watchers.size > 1) this.#watchers.delete(watcher);
    else this.owner.forget(this.key);
  }

  wake(): void {
    if (this.#watchers instanceof Set) for (const watcher of this.#watchers) watcher.wake();
    else this.#watchers.wake();
  }
}

/** Who has read which key of one table. */
export class Watchers {
  readonly #watches = new Map<string, Watch>();

  /** `onInterest` hears of a key when it gains its first reader or loses its last. */
  constructor(private readonly onInterest?: (key: string, watched: boolean) => void) {}

  has(key: string): boolean {
    return this.#watches.has(key);
  }

  add(key: string, watcher: Watcher): Watch {
    let watch = this.#watches.get(key);
    if (watch) {
      watch.add(watcher);
    } else {
      this.#watches.set(key, (watch = new Watch(this, key, watcher)));
      this.onInterest?.(key, true);
    }
    return watch;
  }

  forget(key: string): void {
    this.#watches.delete(key);
    this.onInterest?.(key, false);
  }

  wake(key: string): void {
    this.#watches.get(key)?.wake();
  }

  wakeAll(): void {
    for (const watch of this.#watches.values()) watch.wake();
  }
}
