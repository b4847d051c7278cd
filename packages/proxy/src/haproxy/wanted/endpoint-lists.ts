import type { Backend, EndpointList } from '@holdfast/config';
import { Groups, put } from './collections.ts';
import type { Credentials } from './credentials.ts';
import type { Asker, OpenLookups } from './open-lookups.ts';
import { serversOf, type Servers } from './servers.ts';

/** Tells a list from a backend among the users of lookups. */
const PREFIX = 'list ';

/** Keeps the servers of each endpoint list, so that a change to one list costs only its own size. */
export class EndpointLists {
  readonly #credentials: Credentials;
  readonly #lookups: OpenLookups;
  readonly #lists = new Map<string, EndpointList>();
  readonly #ofBackend = new Groups();
  readonly #servers = new Map<string, Servers | undefined>();

  constructor(credentials: Credentials, lookups: OpenLookups) {
    this.#credentials = credentials;
    this.#lookups = lookups;
  }

  /** Returns the backends that gain or lose endpoints. */
  set(key: string, list: EndpointList | null): string[] {
    const id = PREFIX + key;
    const before = this.#lists.get(id);
    if (before) this.#ofBackend.delete(before.backend, id);
    if (list) this.#ofBackend.add(list.backend, id);
    else this.#lookups.forget(id);
    put(this.#lists, id, list);
    this.#servers.delete(id);
    return [before, list].flatMap((one) => one?.backend ?? []);
  }

  /** For when the way to reach a backend has changed, or it is gone. */
  backendChanged(key: string): void {
    for (const id of this.#ofBackend.of(key)) this.#servers.delete(id);
  }

  /** For a user of a lookup that has a new answer. Returns its backend, if it is a list. */
  answerChanged(user: string): string | undefined {
    this.#servers.delete(user);
    return this.#lists.get(user)?.backend;
  }

  serversOf(asker: Asker, backend: Backend | undefined): Servers[] {
    return [...this.#ofBackend.of(asker.backend)].flatMap((id) => {
      if (!this.#servers.has(id)) {
        const endpoints = this.#lists.get(id)?.endpoints ?? [];
        const servers = this.#lookups.track(
          id,
          asker,
          (ask) => backend && serversOf({ ...backend, endpoints }, this.#credentials, ask),
        );
        this.#servers.set(id, servers);
      }
      return this.#servers.get(id) ?? [];
    });
  }
}
