import type { Backend, EndpointList } from './backend.ts';
import type { Change } from './proxy-config.ts';
import { References } from './references.ts';

/** The backend with the endpoints of its lists after its own. */
export function withLists(backend: Backend, lists: readonly EndpointList[]): Backend {
  if (lists.length === 0) return backend;
  return { ...backend, endpoints: backend.endpoints.concat(...lists.map((one) => one.endpoints)) };
}

/** For a proxy that has no endpoint lists: a change to one comes out as a change to its backend. */
export class EndpointFolder {
  readonly #backends = new Map<string, Backend>();
  readonly #lists = new Map<string, EndpointList>();
  /** From a list's key to its backend's. */
  readonly #owners = new References();

  apply(changes: Iterable<Change>): Change[] {
    const out: Change[] = [];
    const changed = new Set<string>();
    for (const change of changes) {
      const [table, key, entry] = change;
      if (table === 'backends') {
        if (entry) this.#backends.set(key, entry);
        else this.#backends.delete(key);
        changed.add(key);
      } else if (table === 'endpointLists') {
        if (entry) this.#lists.set(key, entry);
        else this.#lists.delete(key);
        const owners = entry ? [entry.backend] : [];
        for (const owner of [...this.#owners.targetsOf(key), ...owners]) changed.add(owner);
        this.#owners.set(key, owners);
      } else {
        out.push(change);
      }
    }
    for (const key of changed) out.push(['backends', key, this.#folded(key)]);
    return out;
  }

  #folded(key: string): Backend | null {
    const backend = this.#backends.get(key);
    // Sorted, so that the result does not depend on the order of the changes.
    const lists = [...this.#owners.usersOf(key)]
      .sort()
      .flatMap((one) => this.#lists.get(one) ?? []);
    return backend ? withLists(backend, lists) : null;
  }
}
