/** Each map refers only to those before it. */
export const MAP_NAMES = [
  'sources',
  'protocols',
  'namespaces',
  'documents',
  'values',
  'endpoints',
  'tunings',
  'policies',
  'links',
  'paths',
  'sites',
  'listeners',
] as const;
export type MapName = (typeof MAP_NAMES)[number];

/** Keys and values need no escaping, and together fit in the smallest runtime buffer. */
export type MapEdit = {
  readonly map: MapName;
  readonly key: string;
  /** Whether every lookup that began before the earlier edits must end before this one is made. */
  readonly waits: boolean;
} & ({ readonly op: 'add' | 'set'; readonly value: string } | { readonly op: 'del' });

/** What the maps should hold, and the edits that led there, in order. */
export class Maps {
  readonly #contents = Object.fromEntries(MAP_NAMES.map((name) => [name, new Map()])) as Record<
    MapName,
    Map<string, string>
  >;
  #edits: MapEdit[] = [];
  #nextWaits = false;
  #referencesEdited = false;

  entries(map: MapName): ReadonlyMap<string, string> {
    return this.#contents[map];
  }

  /** Undefined removes the key. */
  write(map: MapName, key: string, value: string | undefined): void {
    const entries = this.#contents[map];
    const previous = entries.get(key);
    if (previous === value) return;
    // Lua starts again if a document has gone, but a native rule would go on without its value.
    if (map === 'values' && value === undefined && this.#referencesEdited) this.awaitLookups();
    this.#referencesEdited ||= map !== 'values' && map !== 'documents';
    const waits = this.#nextWaits;
    this.#nextWaits = false;
    if (value === undefined) {
      entries.delete(key);
      this.#edits.push({ op: 'del', map, key, waits });
    } else {
      entries.set(key, value);
      this.#edits.push({ op: previous === undefined ? 'add' : 'set', map, key, value, waits });
    }
  }

  /** Makes the next edit one that `waits`. */
  awaitLookups(): void {
    this.#nextWaits = true;
    this.#referencesEdited = false;
  }

  takeEdits(): MapEdit[] {
    const edits = this.#edits;
    this.#edits = [];
    return edits;
  }
}
