/** Something that must run again when what it read changes. */
export interface Watcher {
  wake(): void;
}

/** Most keys have one or two readers, and a Set costs several times what a short array does. */
const MAX_LISTED = 8;

/** One key and those who read it. */
export class Watch {
  #watchers: readonly Watcher[] | Set<Watcher> = [];

  constructor(
    private readonly owner: Watchers,
    private readonly key: string,
  ) {}

  add(watcher: Watcher): void {
    const watchers = this.#watchers;
    if (watchers instanceof Set) watchers.add(watcher);
    else if (watchers.length === MAX_LISTED) this.#watchers = new Set(watchers).add(watcher);
    else if (!watchers.includes(watcher)) this.#watchers = watchers.toSpliced(0, 0, watcher);
  }

  remove(watcher: Watcher): void {
    const watchers = this.#watchers;
    const count = watchers instanceof Set ? watchers.size : watchers.length;
    if (count === 1) this.owner.forget(this.key);
    else if (watchers instanceof Set) watchers.delete(watcher);
    else this.#watchers = watchers.toSpliced(watchers.indexOf(watcher), 1);
  }

  wake(): void {
    for (const watcher of this.#watchers) watcher.wake();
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

  keys(): Iterable<string> {
    return this.#watches.keys();
  }

  add(key: string, watcher: Watcher): Watch {
    let watch = this.#watches.get(key);
    if (!watch) {
      this.#watches.set(key, (watch = new Watch(this, key)));
      this.onInterest?.(key, true);
    }
    watch.add(watcher);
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
