import type { Selection } from './client.ts';
import type { ApiError } from './errors.ts';
import type { Resource } from './resource.ts';

export type SyncMode = 'auto' | 'watch' | 'poll';

/** Where a reflector's objects go. An error thrown here ends the reflector. */
export interface Sink<T> {
  /** All objects there are. Called only with a complete list. */
  replace(objects: T[]): void;
  set(object: T): void;
  remove(object: T): void;
}

export interface ReflectorOptions<T> extends Omit<Selection<T>, 'namespace'> {
  readonly resource: Resource;
  /** Left out or empty for all namespaces, and for a cluster-scoped kind. */
  readonly namespaces?: readonly string[];
  readonly sink: Sink<T>;
  readonly mode: SyncMode;
  readonly pollIntervalMs: number;
  /** About how long each watch lasts. */
  readonly watchSeconds?: number;
  /** Called on each failure, and whenever else the status changes. */
  readonly onStatus?: (status: ReflectorStatus) => void;
}

export interface ReflectorStatus {
  /** The sink has had a complete list. Never goes back to false. */
  readonly synced: boolean;
  readonly mode: 'watch' | 'poll';
  /** Set while changes may be going unseen: the latest error, and the clock at the first. */
  readonly failure: { readonly error: ApiError; readonly since: number } | undefined;
  /** Set from a break in the watch until the next list: etcd may have been restored meanwhile. */
  readonly unverifiedSince: number | undefined;
}
