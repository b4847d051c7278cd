// `slowStart` for requests that Lua places by a hash. HAProxy's own ramp cannot serve for them: it
// rises in steps, so two new endpoints would take keys from each other in turn.
import { addressOfServer } from '../program/servers.ts';
import type { Servers } from './servers.ts';

/** Remembers when each endpoint came, for the backends that have a `slowStart`. */
export class Ramps {
  /** By backend and address, ` BEGIN END` in milliseconds of the wall clock, or else nothing. */
  readonly #spans = new Map<string, ReadonlyMap<string, string>>();

  /** A backend's first endpoints count as warm, as do all that a new agent finds. */
  update(key: string, servers: Servers | undefined, slowStartMs: number | undefined): void {
    if (!servers || !slowStartMs) return void this.#spans.delete(key);
    const before = this.#spans.get(key);
    if (!before && !servers.complete) return;
    const now = Date.now();
    const span = before ? ` ${now} ${now + slowStartMs}` : '';
    const addresses = [...servers.byName.keys()].map(addressOfServer);
    this.#spans.set(key, new Map(addresses.map((one) => [one, before?.get(one) ?? span])));
  }

  /** For lua/endpoints.lua: each server's name, followed by its ramp if it has had one. */
  list(key: string, { byName }: Servers): string[] {
    const [names, spans] = [[...byName.keys()], this.#spans.get(key)];
    return spans ? names.map((name) => name + (spans.get(addressOfServer(name)) ?? '')) : names;
  }
}
