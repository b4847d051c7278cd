import {
  ApiClient,
  ApiError,
  isApiError,
  LEASES,
  type KubeObject,
  type ObjectList,
  type Resource,
  type Selection,
} from '@holdfast/kube';
import { resourceOf } from './caches/kinds.ts';
import { aborted } from './task-group.ts';

export const SYSTEM_NAMESPACE = 'kube-system';

/** A cluster is known by its `kube-system` Namespace: an etcd restore keeps that, a new etcd does not. */
export interface ClusterIdentity {
  readonly id: string;
  readonly createdAtMs: number;
}

type Request = Parameters<ApiClient['json']>[0];
type WatchOptions<T> = Selection<T> & Omit<Parameters<ApiClient['watch']>[1], 'transform'>;
type Events<T extends KubeObject> = Awaited<ReturnType<typeof ApiClient.prototype.watch<T>>>;

/**
 * A client that reads from one cluster only: the first that it finds. If etcd is replaced by an
 * empty one, a list would say "there are no Ingresses", and within a millisecond every route would
 * be gone. So an answer that could take something away is handed over only after a later request
 * has found the same cluster. If that finds another, the caller gets no answer at all, and
 * `clusterReplaced` aborts.
 *
 * Events on an open watch need no check, so an ordinary change or deletion waits for nothing.
 */
export class PinnedClient extends ApiClient {
  private pinned: ClusterIdentity | undefined;
  private readonly replaced = new AbortController();
  /** Requests that failed and watches that broke: each may be the API server being replaced. */
  private breaks = 0;
  private breaksAtLastCheck = 0;

  /** Undefined until the first list has been answered. */
  get cluster(): ClusterIdentity | undefined {
    return this.pinned;
  }

  get clusterReplaced(): AbortSignal {
    return this.replaced.signal;
  }

  /** By a list, since RBAC lets a manager list Namespaces but not get one. */
  async namespace(name: string, signal: AbortSignal): Promise<KubeObject | undefined> {
    const selection = { fieldSelector: `metadata.name=${name}`, metadataOnly: true };
    return (await super.list(resourceOf('Namespace'), selection, signal)).items[0];
  }

  override async list<T extends KubeObject>(
    resource: Resource,
    selection: Selection<T>,
    signal: AbortSignal,
  ): Promise<ObjectList<T>> {
    const list = await super.list(resource, selection, signal);
    if (resource !== LEASES) await this.checkCluster(signal);
    return list;
  }

  override async watch<T extends KubeObject>(
    resource: Resource,
    options: WatchOptions<T>,
    signal: AbortSignal,
  ): Promise<Events<T>> {
    const startedAt = this.clock.now();
    const events = await super.watch(resource, options, signal).catch((error: unknown) => {
      this.noteFailure(error);
      throw error;
    });
    if (resource === LEASES) return events;
    // A watch that is resumed on another cluster is not refused: it delivers that one's events.
    if (this.inDoubt) await this.checkCluster(signal);
    return this.notingBreak(events, startedAt + options.timeoutSeconds * 900);
  }

  override async json(request: Request, signal: AbortSignal): Promise<object> {
    // The election has deadlines of its own, and takes nothing away from a config.
    const isRead = request.verb === 'get' && !request.path.startsWith(`/apis/${LEASES.group}/`);
    const answer = await super.json(request, signal).catch(async (error: unknown) => {
      this.noteFailure(error);
      if (isRead && isApiError(error, 'absent')) await this.checkCluster(signal);
      throw error;
    });
    // Discovery says that a kind is absent by leaving its group out of `/apis`.
    if (isRead && (this.inDoubt || request.path === '/apis')) await this.checkCluster(signal);
    return answer;
  }

  private get inDoubt(): boolean {
    return this.breaks > this.breaksAtLastCheck;
  }

  private noteFailure(error: unknown): void {
    if (isApiError(error, 'network', 'unavailable')) this.breaks++;
  }

  private async *notingBreak<E>(events: AsyncIterable<E>, earliestEnd: number): AsyncGenerator<E> {
    try {
      yield* events;
    } catch (error) {
      this.noteFailure(error);
      throw error;
    }
    if (this.clock.now() < earliestEnd) this.breaks++;
  }

  private async checkCluster(signal: AbortSignal): Promise<void> {
    const { breaks } = this;
    const { uid, creationTimestamp = '' } =
      (await this.namespace(SYSTEM_NAMESPACE, signal))?.metadata ?? {};
    if (uid === undefined) {
      const message = `cannot tell which cluster this is: it has no Namespace ${SYSTEM_NAMESPACE} yet`;
      throw new ApiError('unavailable', message);
    }
    this.pinned ??= { id: uid, createdAtMs: Date.parse(creationTimestamp) };
    if (uid !== this.pinned.id) this.replaced.abort();
    if (this.replaced.signal.aborted) await aborted(signal);
    signal.throwIfAborted();
    this.breaksAtLastCheck = Math.max(this.breaksAtLastCheck, breaks);
  }
}
