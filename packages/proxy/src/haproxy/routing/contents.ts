import { idOf } from './ids.ts';
import type { MapName, Maps } from './maps.ts';

/**
 * Map entries whose keys begin with a digest of them all. They never change: an edit adds other
 * entries, switches what refers to them, and then removes these. So no request meets half of either.
 */
export interface Content {
  readonly id: string;
  readonly map: MapName;
  entries(): [key: string, value: string][];
}

/** For the `values` map. Each key is put after the id. */
export function fixedContent(entries: readonly [key: string, value: string][]): Content {
  const id = idOf('values', ...entries.flat());
  return { id, map: 'values', entries: () => entries.map(([key, value]) => [id + key, value]) };
}

/** Keeps content in its map for as long as anything holds it. */
export class Contents {
  readonly #maps: Maps;
  readonly #holders = new Map<string, number>();

  constructor(maps: Maps) {
    this.#maps = maps;
  }

  hold(contents: readonly Content[]): void {
    for (const content of contents) {
      const holders = this.#holders.get(content.id) ?? 0;
      this.#holders.set(content.id, holders + 1);
      if (holders > 0) continue;
      for (const [key, value] of content.entries()) this.#maps.write(content.map, key, value);
    }
  }

  release(contents: readonly Content[]): void {
    for (const content of contents) {
      const holders = (this.#holders.get(content.id) ?? 0) - 1;
      this.#holders.set(content.id, holders);
      if (holders > 0) continue;
      this.#holders.delete(content.id);
      for (const [key] of content.entries()) this.#maps.write(content.map, key, undefined);
    }
  }
}
