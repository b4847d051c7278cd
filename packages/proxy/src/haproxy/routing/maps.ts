/** Each map refers only to those before it. */
export const MAP_NAMES = [
  'sources',
  'protocols',
  'documents',
  'endpoints',
  'links',
  'paths',
  'sites',
  'listeners',
] as const;
export type MapName = (typeof MAP_NAMES)[number];

/** Keys and values need no escaping, and together fit in the smallest runtime buffer. */
export type MapEdit =
  | {
      readonly op: 'add' | 'set';
      readonly map: MapName;
      readonly key: string;
      readonly value: string;
    }
  | { readonly op: 'del'; readonly map: MapName; readonly key: string };

/** What the maps should hold, and the edits that led there, in order. */
export class Maps {
  readonly #contents = Object.fromEntries(MAP_NAMES.map((name) => [name, new Map()])) as Record<
    MapName,
    Map<string, string>
  >;
  #edits: MapEdit[] = [];

  entries(map: MapName): ReadonlyMap<string, string> {
    return this.#contents[map];
  }

  /** Undefined removes the key. */
  write(map: MapName, key: string, value: string | undefined): void {
    const entries = this.#contents[map];
    const previous = entries.get(key);
    if (previous === value) return;
    if (value === undefined) {
      entries.delete(key);
      this.#edits.push({ op: 'del', map, key });
    } else {
      entries.set(key, value);
      this.#edits.push({ op: previous === undefined ? 'add' : 'set', map, key, value });
    }
  }

  takeEdits(): MapEdit[] {
    const edits = this.#edits;
    this.#edits = [];
    return edits;
  }
}
