import { hash } from 'node:crypto';
import type { SecretEntry } from './access.ts';
import type { Backend, EndpointList } from './backend.ts';
import { canonicalJson } from './canonical-json.ts';
import type { Listener } from './listener.ts';
import type { Policies } from './policies.ts';
import type { HostList, Route } from './route.ts';
import type { SettingsEntry } from './settings.ts';
import type { Authority, Certificate } from './tls.ts';

/** The tables of a config, and the entry that each holds. */
export interface Tables {
  settings: SettingsEntry;
  authorities: Authority;
  certificates: Certificate;
  backends: Backend;
  endpointLists: EndpointList;
  secrets: SecretEntry;
  /** A key names where a policy comes from, not what it says, so an edit changes no route. */
  policies: Policies;
  hostLists: HostList;
  routes: Route;
  listeners: Listener;
}
export type Table = keyof Tables;

/** Sets one entry, or removes it with null. */
export type Change = { [T in Table]: readonly [T, string, Tables[T] | null] }[Table];

/** A change as it travels and is stored: a newer manager may know tables and fields we do not. */
export type RawChange = readonly [table: string, key: string, value: unknown];

function digest(change: RawChange): bigint {
  return change[2] === null ? 0n : BigInt(`0x${hash('sha256', canonicalJson(change))}`);
}

function formatHash(sum: bigint): string {
  return sum.toString(16).padStart(64, '0');
}

/** The hash of two configs' entries together, where an entry that both have cancels out. */
export function combineHashes(a: string, b: string): string {
  return formatHash(BigInt(`0x${a}`) ^ BigInt(`0x${b}`));
}

function byKey([a]: readonly [string, unknown], [b]: readonly [string, unknown]): number {
  return a < b ? -1 : 1;
}

/**
 * All that a fleet's proxies must know, as tables of small entries. Its hash is the XOR of the
 * entries' digests, so a change costs what it touches and the order of changes leaves no trace.
 */
export class ProxyConfig<C extends RawChange = Change> {
  readonly #tables = new Map<string, Map<string, unknown>>();
  #sum = 0n;

  constructor(changes: Iterable<C> = []) {
    this.apply(changes);
  }

  get hash(): string {
    return formatHash(this.#sum);
  }

  table<T extends C[0]>(name: T): ReadonlyMap<string, EntryOf<C, T>> {
    return (this.#tables.get(name) ?? new Map()) as ReadonlyMap<string, EntryOf<C, T>>;
  }

  /** Returns the changes that made a difference. Entries must not be modified afterwards. */
  apply(changes: Iterable<C>): C[] {
    const effective: C[] = [];
    for (const change of changes) {
      const difference = this.#difference(change);
      if (difference === 0n) continue;
      const [name, key, value] = change;
      const table = this.#tables.get(name) ?? new Map<string, unknown>();
      this.#tables.set(name, table);
      if (value === null) table.delete(key);
      else table.set(key, value);
      this.#sum ^= difference;
      effective.push(change);
    }
    return effective;
  }

  /** The changes that build this config from nothing, sorted by table and key. */
  snapshot(): C[] {
    return [...this.#tables]
      .sort(byKey)
      .flatMap(([name, table]) =>
        [...table].sort(byKey).map(([key, value]) => [name, key, value] as RawChange as C),
      );
  }

  /** The removals that, with a snapshot itself, turn this config into that snapshot. */
  removalsFor(snapshot: readonly C[]): C[] {
    const kept = new Set(snapshot.map(entryId));
    return this.snapshot()
      .filter((change) => !kept.has(entryId(change)))
      .map(([name, key]) => [name, key, null] as RawChange as C);
  }

  #difference(change: C): bigint {
    const [name, key] = change;
    return digest(change) ^ digest([name, key, this.#tables.get(name)?.get(key) ?? null]);
  }
}

type EntryOf<C extends RawChange, T> = [C] extends [Change] ? Tables[T & Table] : unknown;

/** Names an entry across all tables. */
export function entryId([table, key]: RawChange): string {
  return `${table}/${key}`;
}
