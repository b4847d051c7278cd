import { qualifiedName, type Resource } from './resource.ts';

/** The latest resource version that was seen of one kind. */
export interface Sighting {
  readonly resource: Resource;
  /** One in which the kind may be listed. Undefined if it is cluster-scoped, or has no objects. */
  readonly namespace: string | undefined;
  readonly resourceVersion: string;
}

/**
 * What is known of etcd's history, shared by everything that uses one client. A restore replaces
 * that history: resource versions go back, and are then given out again for other contents.
 */
export class History {
  private readonly latest = new Map<string, Sighting>();
  private readonly followers = new Set<() => void>();
  private outdatedSince: number | undefined;

  /** Set while the API server's watch cache still holds the history from before a restore. */
  get watchCacheOutdatedSince(): number | undefined {
    return this.outdatedSince;
  }

  get sightings(): Sighting[] {
    return [...this.latest.values()];
  }

  saw(resource: Resource, namespace: string | undefined, resourceVersion: string): void {
    const name = qualifiedName(resource);
    namespace ??= this.latest.get(name)?.namespace;
    this.latest.set(name, { resource, namespace, resourceVersion });
  }

  /** Calls `follower` whenever remembered versions become worthless. Returns how to stop. */
  follow(follower: () => void): () => void {
    this.followers.add(follower);
    return () => this.followers.delete(follower);
  }

  /** Reports a restore, or that the watch cache has become outdated or current. */
  replaced(watchCacheOutdatedSince?: number): void {
    this.latest.clear();
    this.outdatedSince = watchCacheOutdatedSince;
    for (const follower of this.followers) follower();
  }
}
