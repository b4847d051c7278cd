import { hash } from 'node:crypto';
import type { Content, Contents } from './contents.ts';
import { document, type Fields } from './documents.ts';
import { ID_LENGTH, idOf } from './ids.ts';
import type { Maps } from './maps.ts';

/** An endpoint's slow start, in milliseconds of the wall clock. */
export interface Ramp {
  readonly begins: number;
  readonly ends: number;
}

/** By their names, each with its slow start if it has had one. */
export type SteeredServers = ReadonlyMap<string, Ramp | undefined>;

/** Its token depends on the backend and the address alone, so it is the same on every proxy and pool. */
function endpoint(backend: string, server: string, ramp: Ramp | undefined): Fields {
  const token = idOf('endpoint', backend.slice(0, ID_LENGTH), server.split('_')[0]);
  return { server, token, seed: hash('sha256', token, 'buffer').readUIntBE(0, 6), ...ramp };
}

/** Tells lua/endpoints.lua the servers of each backend that it steers requests within. */
export class Endpoints {
  readonly #maps: Maps;
  readonly #contents: Contents;
  readonly #lists = new Map<string, Content>();

  constructor(maps: Maps, contents: Contents) {
    this.#maps = maps;
    this.#contents = contents;
  }

  set(backend: string, servers: SteeredServers | undefined): void {
    const previous = this.#lists.get(backend);
    const names = [...(servers?.keys() ?? [])].sort();
    const endpoints = names.map((name) => endpoint(backend, name, servers?.get(name)));
    const list = servers && document({ endpoints });
    if (list) {
      this.#contents.hold([list]);
      this.#lists.set(backend, list);
    } else {
      this.#lists.delete(backend);
    }
    this.#maps.write('endpoints', backend, list?.id);
    if (previous) this.#contents.release([previous]);
  }
}
