/**
 * A queue that serves its keys in turn, and each key's items in the order they came. The key is usually a namespace.
 * However many items one key has waiting, another key's first item waits for at most one of them.
 *
 * After `push('a', 1)`, `push('a', 2)` and `push('b', 3)`, `take()` gives 1, 3 and then 2.
 * An item is held once for each key: pushing it again leaves it in its place.
 */
export class Turns<T> {
  /** No key's set is empty. A map keeps the order of insertion, so its first key is the next to be served. */
  readonly #waiting = new Map<string, Set<T>>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  sizeOf(key: string): number {
    return this.#waiting.get(key)?.size ?? 0;
  }

  push(key: string, item: T): void {
    const items = this.#waiting.get(key) ?? new Set<T>();
    if (!items.has(item)) this.#size++;
    this.#waiting.set(key, items.add(item));
  }

  /**
   * The oldest item of the key whose turn it is. That key then goes to the back.
   * A key that `mayServe` refuses, say because its share of the workers is busy, is passed over and keeps its place.
   */
  take(mayServe: (key: string) => boolean = () => true): T | undefined {
    for (const [key, items] of this.#waiting) {
      if (!mayServe(key)) continue;
      const item = items.values().next().value as T;
      this.remove(key, item);
      if (this.#waiting.delete(key)) this.#waiting.set(key, items);
      return item;
    }
    return undefined;
  }

  /** Whether the item was waiting. */
  remove(key: string, item: T): boolean {
    const items = this.#waiting.get(key);
    if (!items?.delete(item)) return false;
    if (items.size === 0) this.#waiting.delete(key);
    this.#size--;
    return true;
  }
}
