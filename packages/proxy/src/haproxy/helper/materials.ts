import { isTooSlow, reveal, type Change, type Policies, type User } from '@holdfast/config';
import { hashId } from '../routing/index.ts';
import { Uses } from '../wanted/collections.ts';
import type { Material } from './protocol.ts';

type Entry = [id: string, material: Material];

/** A hash that is too slow closes its routes, and must not be run for any other. */
function passwords(users: readonly User[] = []): Entry[] {
  return users
    .filter(({ hash }) => !isTooSlow(reveal(hash)))
    .map((user) => [hashId(user), { kind: 'password', data: { hash: reveal(user.hash) } }]);
}

function materialOf(policies: Policies | null | undefined): Entry[] {
  return passwords(policies?.access?.basicAuth?.users);
}

/** All that the helper must hold for the config's routes and shared policies. */
export class HelperMaterials {
  readonly #byId = new Map<string, Material>();
  readonly #uses = new Uses();
  readonly #dropped = new Set<string>();

  get all(): ReadonlyMap<string, Material> {
    return this.#byId;
  }

  /** Returns what is new. What the changes no longer use stays until `removeUnused`. */
  add(changes: readonly Change[]): Entry[] {
    const added: Entry[] = [];
    for (const [table, key, entry] of changes) {
      if (table !== 'routes' && table !== 'policies') continue;
      const entries = materialOf(table === 'routes' ? entry?.policies : entry);
      for (const [id, material] of entries) {
        if (!this.#byId.has(id)) added.push([id, material]);
        this.#byId.set(id, material);
      }
      const ids = entries.map(([id]) => id);
      for (const id of this.#uses.record(`${table}/${key}`, ids)) this.#dropped.add(id);
    }
    return added;
  }

  /** Returns the ids that it removed. */
  removeUnused(): string[] {
    const unused = [...this.#dropped].filter((id) => this.#uses.usersOf(id).size === 0);
    for (const id of unused) this.#byId.delete(id);
    this.#dropped.clear();
    return unused;
  }
}
