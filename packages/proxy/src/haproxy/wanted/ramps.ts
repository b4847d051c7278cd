// `slowStart` for requests that Lua places by a hash. HAProxy's own ramp cannot serve for them: it
// rises in steps, so two new endpoints would take keys from each other in turn.
import { addressOfServer } from '../program/servers.ts';
import type { Ramp, SteeredServers } from '../routing/index.ts';
import type { Servers } from './servers.ts';

/** Remembers when each endpoint came, for the backends that have a `slowStart`. */
export class Ramps {
  /** By backend and address. An endpoint that was warm from the start has no ramp. */
  readonly #ramps = new Map<string, ReadonlyMap<string, Ramp | undefined>>();

  /** A backend's first endpoints count as warm, as do all that a new agent finds. */
  update(key: string, servers: Servers | undefined, slowStartMs: number | undefined): void {
    if (!servers || !slowStartMs) return void this.#ramps.delete(key);
    const before = this.#ramps.get(key);
    if (!before && !servers.complete) return;
    const now = Date.now();
    const fresh = before && { begins: now, ends: now + slowStartMs };
    const rampOf = (address: string): Ramp | undefined =>
      before?.has(address) ? before.get(address) : fresh;
    const addresses = [...servers.byName.keys()].map(addressOfServer);
    this.#ramps.set(key, new Map(addresses.map((address) => [address, rampOf(address)])));
  }

  list(key: string, { byName }: Servers): SteeredServers {
    const ramps = this.#ramps.get(key);
    return new Map([...byName.keys()].map((name) => [name, ramps?.get(addressOfServer(name))]));
  }
}
