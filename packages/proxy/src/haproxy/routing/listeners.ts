import { ANY_HOST, hostBreadth, type Listener } from '@holdfast/config';
import { hostKey, idOf, tableId } from './ids.ts';
import type { Maps } from './maps.ts';

/** A listener's table and, unless it may share connections with others, its own name. */
function realm(listener: Listener): string {
  const own = idOf('listener', listener.hostname);
  if (!('table' in listener)) return `${own}/stream`;
  const validates = listener.protocol === 'https' && listener.termination.clientValidation;
  return tableId(listener.table) + (validates ? `/${own}` : '');
}

/** No table has this id. */
export const NO_TABLE = 'none';

/** It holds a copy of the port's own entry in the `listeners` map, and spares each request a lookup. */
export function tableVariable(port: number | string): string {
  return `proc.table_${port}`;
}

/** The variable that copies an entry of the `listeners` map, if any does, and its new value. */
export function copyOfEntry(
  key: string,
  value = NO_TABLE,
): [variable: string, sample: string] | undefined {
  return /^\d+$/.test(key) ? [tableVariable(key), `str(${value})`] : undefined;
}

/**
 * Keeps the `listeners` map. A port on which every host leads to the same realm also gets an entry
 * under its bare number, which spares its requests the search by Host and the 421 check.
 */
export class Listeners {
  readonly #maps: Maps;
  readonly #listeners = new Map<string, Listener>();
  /** By port, how many listeners each realm has. */
  readonly #realms = new Map<number, Map<string, number>>();

  constructor(maps: Maps) {
    this.#maps = maps;
  }

  apply(changes: ReadonlyMap<string, Listener | null>): void {
    const set: Listener[] = [];
    const removed: Listener[] = [];
    for (const [key, listener] of changes) {
      const previous = this.#listeners.get(key);
      if (previous) this.#count(previous, -1);
      if (listener) {
        this.#count(listener, 1);
        this.#listeners.set(key, listener);
        set.push(listener);
      } else if (previous) {
        this.#listeners.delete(key);
        removed.push(previous);
      }
    }
    set.sort((a, b) => hostBreadth(a.hostname) - hostBreadth(b.hostname));
    removed.sort((a, b) => hostBreadth(b.hostname) - hostBreadth(a.hostname));
    for (const listener of set) this.#write(listener, realm(listener));
    for (const listener of removed) this.#write(listener, undefined);
    // Until now a port's old shortcut has hidden these edits, so its requests switch all at once.
    for (const { port } of [...set, ...removed]) this.#writeShortcut(port);
  }

  #count(listener: Listener, by: number): void {
    const realms = this.#realms.get(listener.port) ?? new Map<string, number>();
    const name = realm(listener);
    const count = (realms.get(name) ?? 0) + by;
    if (count > 0) realms.set(name, count);
    else realms.delete(name);
    if (realms.size > 0) this.#realms.set(listener.port, realms);
    else this.#realms.delete(listener.port);
  }

  #write({ hostname, port }: Listener, value: string | undefined): void {
    this.#maps.write('listeners', hostKey(hostname, port), value);
  }

  #writeShortcut(port: number): void {
    const anyHost = this.#maps.entries('listeners').get(hostKey(ANY_HOST, port));
    const table = this.#realms.get(port)?.size === 1 ? anyHost?.split('/')[0] : undefined;
    this.#maps.write('listeners', String(port), table);
  }
}
