import { hash } from 'node:crypto';
import { document, type Document, type Documents, type Fields } from './documents.ts';
import { ID_LENGTH, idOf } from './ids.ts';
import type { Maps } from './maps.ts';

/** Depends on the backend and the address alone, so it is the same on every proxy and pool. */
function endpoint(backend: string, server: string): Fields {
  const token = idOf('endpoint', backend.slice(0, ID_LENGTH), server.split('_')[0]);
  return { server, token, seed: hash('sha256', token, 'buffer').readUIntBE(0, 6) };
}

/** Tells lua/policies/affinity.lua the servers of each backend that it steers requests within. */
export class Endpoints {
  readonly #maps: Maps;
  readonly #documents: Documents;
  readonly #lists = new Map<string, Document>();

  constructor(maps: Maps, documents: Documents) {
    this.#maps = maps;
    this.#documents = documents;
  }

  set(backend: string, servers: readonly string[] | undefined): void {
    const previous = this.#lists.get(backend);
    const list =
      servers && document({ endpoints: servers.toSorted().map((name) => endpoint(backend, name)) });
    if (list) {
      this.#documents.hold(list);
      this.#lists.set(backend, list);
    } else {
      this.#lists.delete(backend);
    }
    this.#maps.write('endpoints', backend, list?.id);
    if (previous) this.#documents.release(previous);
  }
}
