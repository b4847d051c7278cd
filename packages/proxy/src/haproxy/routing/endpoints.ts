import { hash } from 'node:crypto';
import type { Content, Contents } from './contents.ts';
import { document, type Fields } from './documents.ts';
import { ID_LENGTH, idOf } from './ids.ts';
import type { Maps } from './maps.ts';

/** Depends on the backend and the address alone, so it is the same on every proxy and pool. */
function endpoint(backend: string, server: string): Fields {
  const token = idOf('endpoint', backend.slice(0, ID_LENGTH), server.split('_')[0]);
  return { server, token, seed: hash('sha256', token, 'buffer').readUIntBE(0, 6) };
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

  set(backend: string, servers: readonly string[] | undefined): void {
    const previous = this.#lists.get(backend);
    const list =
      servers && document({ endpoints: servers.toSorted().map((name) => endpoint(backend, name)) });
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
