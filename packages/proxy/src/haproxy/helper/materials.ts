import { isDeepStrictEqual } from 'node:util';
import {
  isTooSlow,
  reveal,
  revealedJson,
  type Change,
  type Policies,
  type User,
} from '@holdfast/config';
import { hashId, loginId, storeId } from '../routing/ids.ts';
import { Uses } from '../wanted/collections.ts';
import type { Material, Revealed } from './protocol.ts';

type Entry = [id: string, material: Material];

/** A hash that is too slow closes its routes, and must not be run for any other. */
function passwords(users: readonly User[] = []): Entry[] {
  return users
    .filter(({ hash }) => !isTooSlow(reveal(hash)))
    .map((user) => [hashId(user), { kind: 'password', data: { hash: reveal(user.hash) } }]);
}

function revealed<T>(value: T): Revealed<T> {
  return JSON.parse(revealedJson(value)) as Revealed<T>;
}

function materialOf(policies: Policies | null | undefined): Entry[] {
  const { access, login, rateLimits } = policies ?? {};
  const store = rateLimits?.store;
  const entries = passwords(access?.basicAuth?.users);
  if (login) entries.push([loginId(login), { kind: 'login', data: revealed(login) }]);
  if (store) entries.push([storeId(store), { kind: 'store', data: revealed(store) }]);
  return entries;
}

/** Undefined for the tables that never have any. */
function materialIn([table, , entry]: Change): Entry[] | undefined {
  if (table === 'settings')
    return entry?.tracing ? [['tracing', { kind: 'tracing', data: entry.tracing }]] : [];
  if (table === 'routes') return materialOf(entry?.policies);
  return table === 'policies' ? materialOf(entry) : undefined;
}

/** All that the helper must hold for the config's routes, shared policies and settings. */
export class HelperMaterials {
  readonly #byId = new Map<string, Material>();
  readonly #uses = new Uses();
  readonly #dropped = new Set<string>();

  get all(): ReadonlyMap<string, Material> {
    return this.#byId;
  }

  /** Returns what is new or has changed. What the changes no longer use stays until `removeUnused`. */
  add(changes: readonly Change[]): Entry[] {
    const added: Entry[] = [];
    for (const change of changes) {
      const [[table, key], entries] = [change, materialIn(change)];
      if (!entries) continue;
      for (const [id, material] of entries) {
        if (!isDeepStrictEqual(this.#byId.get(id), material)) added.push([id, material]);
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
