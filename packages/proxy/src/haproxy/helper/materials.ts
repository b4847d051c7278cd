import { isDeepStrictEqual } from 'node:util';
import {
  entryId,
  isTooSlow,
  reveal,
  revealedJson,
  type Change,
  type Policies,
  type User,
} from '@holdfast/config';
import { hashId, loginId, storeId } from '../routing/ids.ts';
import { onceEach, Uses } from '../wanted/collections.ts';
import type { Material, Revealed } from './protocol.ts';

type Entry = [id: string, material: Material];

/** A hash that is too slow closes its routes, and must not be run for any other. */
function passwords(users: readonly User[]): Entry[] {
  return users
    .filter(({ hash }) => !isTooSlow(reveal(hash)))
    .map((user) => [hashId(user), { kind: 'password', data: { hash: reveal(user.hash) } }]);
}

function revealed<T>(value: T): Revealed<T> {
  return JSON.parse(revealedJson(value)) as Revealed<T>;
}

function materialOf(policies: Policies | null | undefined): Entry[] {
  const { login, rateLimits } = policies ?? {};
  const store = rateLimits?.store;
  const entries: Entry[] = [];
  if (login) entries.push([loginId(login), { kind: 'login', data: revealed(login) }]);
  if (store) entries.push([storeId(store), { kind: 'store', data: revealed(store) }]);
  return entries;
}

function policiesIn([table, , entry]: Change): Policies | null | undefined {
  if (table === 'routes') return entry?.policies;
  return table === 'policies' ? entry : undefined;
}

/** Without its passwords. */
function materialIn(change: Change): Entry[] {
  const [table, , entry] = change;
  if (table !== 'settings') return materialOf(policiesIn(change));
  return entry?.tracing ? [['tracing', { kind: 'tracing', data: entry.tracing }]] : [];
}

/** All that the helper must hold for the config's routes, shared policies and settings. */
export class HelperMaterials {
  readonly #byId = new Map<string, Material>();
  readonly #uses = new Uses();
  /** Thousands of policies may share a password file. They use the file, which uses its hashes. */
  readonly #fileUses = new Uses();
  readonly #nameOfFile = onceEach<readonly User[], string>(() => `file/${++this.#files}`);
  #files = 0;
  readonly #dropped = new Set<string>();

  get all(): ReadonlyMap<string, Material> {
    return this.#byId;
  }

  /** Returns what is new or has changed. What the changes no longer use stays until `removeUnused`. */
  add(changes: readonly Change[]): Entry[] {
    const added: Entry[] = [];
    const record = (user: string, entries: readonly Entry[]): void => {
      for (const [id, material] of entries) {
        if (!isDeepStrictEqual(this.#byId.get(id), material)) added.push([id, material]);
        this.#byId.set(id, material);
      }
      const ids = entries.map(([id]) => id);
      for (const id of this.#uses.record(user, ids)) this.#dropped.add(id);
    };
    for (const change of changes) {
      const [user, users] = [entryId(change), policiesIn(change)?.access?.basicAuth?.users];
      record(user, materialIn(change));
      const file = users && this.#nameOfFile(users);
      if (file && this.#fileUses.usersOf(file).size === 0) record(file, passwords(users));
      for (const unused of this.#fileUses.record(user, file ? [file] : [])) record(unused, []);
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
