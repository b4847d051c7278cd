/** A map that remembers which keys have changed, so that its reader need not visit the others. */
export class TrackedMap<V> {
  readonly #entries = new Map<string, V>();
  #before = new Map<string, V | undefined>();

  get current(): ReadonlyMap<string, V> {
    return this.#entries;
  }

  /** Undefined removes the key. */
  put(key: string, value: V | undefined): void {
    if (!this.#before.has(key)) this.#before.set(key, this.#entries.get(key));
    put(this.#entries, key, value);
  }

  /** The keys that were put since the last call, each with the value that it had then. */
  takeChanged(): ReadonlyMap<string, V | undefined> {
    const changed = this.#before;
    this.#before = new Map();
    return changed;
  }
}

/** Sets of strings, by key. An empty set takes no room. */
export class Groups {
  readonly #groups = new Map<string, Set<string>>();

  of(key: string): ReadonlySet<string> {
    return this.#groups.get(key) ?? new Set();
  }

  add(key: string, member: string): void {
    this.#groups.set(key, (this.#groups.get(key) ?? new Set<string>()).add(member));
  }

  delete(key: string, member: string): void {
    const group = this.#groups.get(key);
    if (group?.delete(member) && group.size === 0) this.#groups.delete(key);
  }
}

/** Who uses what, so that a change revisits its users and nothing else. */
export class Uses {
  readonly #users = new Groups();
  readonly #used = new Map<string, readonly string[]>();

  usersOf(thing: string): ReadonlySet<string> {
    return this.#users.of(thing);
  }

  /** Replaces all that `user` uses. Returns what it used before and nobody uses now. */
  record(user: string, things: readonly string[]): string[] {
    const before = this.#used.get(user) ?? [];
    if (before.length + things.length === 0) return [];
    for (const thing of before) this.#users.delete(thing, user);
    for (const thing of things) this.#users.add(thing, user);
    put(this.#used, user, things.length > 0 ? things : undefined);
    return before.filter((thing) => this.usersOf(thing).size === 0);
  }
}

/** Sets a key, or removes it when there is no value. */
export function put<K, V>(map: Map<K, V>, key: K, value: V | null | undefined): void {
  if (value === undefined || value === null) map.delete(key);
  else map.set(key, value);
}

/** Has `make` run once for each object. Its result is kept for as long as that object is. */
export function onceEach<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, make(key));
    return results.get(key) as V;
  };
}
