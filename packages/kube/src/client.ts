import type { Clock, Log } from './environment.ts';
import { ApiError, foreignAnswer, isApiError } from './errors.ts';
import { History } from './history.ts';
import type { ClusterAccess } from './kubeconfig.ts';
import {
  apiVersionOf,
  isAddressable,
  pathOf,
  type KubeObject,
  type ObjectKey,
  type Resource,
} from './resource.ts';
import {
  describeRequest,
  Transport,
  type ApiRequest,
  type CallOptions,
  type TransportOptions,
} from './transport.ts';
import { parseAnswer, readEvents, type WatchEvent } from './watch-stream.ts';

export interface ClientOptions extends TransportOptions {
  /** The owner of the fields that this client writes. By default the User-Agent's product. */
  readonly fieldManager?: string;
}

export interface Selection<T> {
  /** By default all. */
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
  readonly metadataOnly?: boolean;
  /** Applied to each object as it arrives, so that what it drops never piles up. */
  readonly transform?: (object: T) => T;
}

export interface WatchOptions<T> extends Selection<T> {
  readonly resourceVersion: string;
  /** When the server is to end the watch. One that outlasts this in silence is dead, and fails. */
  readonly timeoutSeconds: number;
}

export interface ObjectList<T> {
  readonly items: T[];
  readonly resourceVersion: string;
}

interface Page {
  readonly kind?: string;
  readonly metadata?: { readonly resourceVersion?: string; readonly continue?: string };
  readonly items?: KubeObject[] | null;
}

const PAGE_SIZE = 500;
const WATCH_GRACE_MS = 4_000;

function acceptMetadata(as: 'PartialObjectMetadata' | 'PartialObjectMetadataList'): string {
  return `application/json;as=${as};g=meta.k8s.io;v=v1`;
}

/** Items of a list name no type, and metadata names its own; all should name the resource's. */
function typed<T extends KubeObject>(
  resource: Resource,
  object: KubeObject,
  how?: Selection<T>,
): T {
  const type = { apiVersion: apiVersionOf(resource), kind: resource.kind };
  // Not a spread: Node 20 would give each copy a hidden class of its own, and slow every reader.
  const whole = Object.assign({}, object, type) as T;
  return how?.transform ? how.transform(whole) : whole;
}

/** The Kubernetes API. Every call fails with an `ApiError`, or with the reason of its signal. */
export class ApiClient {
  readonly clock: Clock;
  readonly logger: Log;
  readonly history = new History();
  /** Those that were found deleted, and in which nothing has been listed since: see namespaces.ts. */
  readonly deletedNamespaces = new Set<string>();
  private readonly transport: Transport;
  private readonly fieldManager: string;

  constructor(access: ClusterAccess, options: ClientOptions) {
    this.clock = options.clock;
    this.logger = options.logger;
    this.transport = new Transport(access, options);
    this.fieldManager = options.fieldManager ?? options.userAgent.replace(/\/.*/, '');
  }

  /** Undefined only if there is certainly no such object. */
  async get<T extends KubeObject>(
    resource: Resource,
    key: ObjectKey,
    signal: AbortSignal,
    { metadataOnly, ...call }: CallOptions & { readonly metadataOnly?: boolean } = {},
  ): Promise<T | undefined> {
    if (!isAddressable(key)) return undefined;
    const accept = metadataOnly ? acceptMetadata('PartialObjectMetadata') : undefined;
    const request: ApiRequest = { ...call, verb: 'get', path: pathOf(resource, key), accept };
    try {
      return await this.object<T>(resource, request, signal);
    } catch (error) {
      if (isApiError(error, 'absent')) return undefined;
      throw error;
    }
  }

  /** Every page of one consistent snapshot, or an error: never a part of it. */
  async list<T extends KubeObject>(
    resource: Resource,
    selection: Selection<T>,
    signal: AbortSignal,
  ): Promise<ObjectList<T>> {
    const { namespace, labelSelector, fieldSelector, metadataOnly } = selection;
    const items: T[] = [];
    for (let next: string | undefined; ;) {
      const request: ApiRequest = {
        verb: 'list',
        path: pathOf(resource, { namespace }),
        query: { labelSelector, fieldSelector, limit: PAGE_SIZE, continue: next },
        accept: metadataOnly ? acceptMetadata('PartialObjectMetadataList') : undefined,
      };
      const page: Page = await this.json(request, signal);
      const resourceVersion = page.metadata?.resourceVersion;
      if (!resourceVersion || page.items === undefined)
        throw foreignAnswer(describeRequest(request));
      for (const item of page.items ?? []) items.push(typed(resource, item, selection));
      next = page.metadata.continue;
      if (!next) return { items, resourceVersion };
    }
  }

  /** Resolves once the watch is open. The caller must read the events, or abort. */
  async watch<T extends KubeObject>(
    resource: Resource,
    options: WatchOptions<T>,
    signal: AbortSignal,
  ): Promise<AsyncIterable<WatchEvent<T>>> {
    const { namespace, metadataOnly, labelSelector, fieldSelector } = options;
    const { resourceVersion, timeoutSeconds } = options;
    const request: ApiRequest = {
      verb: 'watch',
      path: pathOf(resource, { namespace }),
      query: {
        watch: true,
        allowWatchBookmarks: true,
        resourceVersion,
        timeoutSeconds,
        labelSelector,
        fieldSelector,
      },
      accept: metadataOnly ? acceptMetadata('PartialObjectMetadata') : undefined,
      timeoutMs: timeoutSeconds * 1000 + WATCH_GRACE_MS,
    };
    const body = await this.transport.stream(request, signal);
    return readEvents(describeRequest(request), body, this.clock, (object) =>
      typed(resource, object, options),
    );
  }

  create<T extends KubeObject>(
    resource: Resource,
    object: T,
    signal: AbortSignal,
    call?: CallOptions,
  ): Promise<T> {
    const path = pathOf(resource, { namespace: object.metadata.namespace });
    const body = typed(resource, object);
    return this.write(resource, { ...call, verb: 'create', path, body }, signal);
  }

  /** A `conflict` unless the stored object still has this one's resource version. */
  update<T extends KubeObject>(
    resource: Resource,
    object: T,
    signal: AbortSignal,
    call?: CallOptions,
  ): Promise<T> {
    const path = pathOf(resource, object.metadata);
    const body = typed(resource, object);
    return this.write(resource, { ...call, verb: 'update', path, body }, signal);
  }

  /** A JSON merge patch. Put `metadata.resourceVersion` in it to make it conditional. */
  patch<T extends KubeObject>(
    resource: Resource,
    key: ObjectKey,
    body: object,
    signal: AbortSignal,
  ): Promise<T> {
    const path = pathOf(resource, key);
    const contentType = 'application/merge-patch+json';
    return this.write(resource, { verb: 'patch', path, contentType, body }, signal);
  }

  /** Server-side apply, taking over any field that another manager holds. */
  apply<T extends KubeObject>(resource: Resource, object: T, signal: AbortSignal): Promise<T> {
    const request: ApiRequest = {
      verb: 'patch',
      path: pathOf(resource, object.metadata),
      query: { force: true },
      contentType: 'application/apply-patch+yaml',
      body: typed(resource, object),
    };
    return this.write(resource, request, signal);
  }

  /** Replaces the whole status; a `conflict` if the object has changed since `resourceVersion`. */
  writeStatus<T extends KubeObject>(
    resource: Resource,
    key: ObjectKey,
    { resourceVersion, status }: { readonly resourceVersion?: string; readonly status: object },
    signal: AbortSignal,
  ): Promise<T> {
    const guard = { op: 'replace', path: '/metadata/resourceVersion', value: resourceVersion };
    const request: ApiRequest = {
      verb: 'patch',
      path: `${pathOf(resource, key)}/status`,
      contentType: 'application/json-patch+json',
      body: [...(resourceVersion ? [guard] : []), { op: 'add', path: '/status', value: status }],
    };
    return this.write(resource, request, signal);
  }

  /** Says whether there was such an object. With `uid`, a namesake is a `conflict` and stays. */
  async delete(
    resource: Resource,
    key: ObjectKey & { readonly uid?: string },
    signal: AbortSignal,
  ): Promise<boolean> {
    // Without a name, the path would be the whole collection's.
    if (!isAddressable(key)) throw new ApiError('invalid', `delete: "${key.name}" is not a name`);
    const body = { propagationPolicy: 'Background', preconditions: { uid: key.uid } };
    try {
      await this.json({ verb: 'delete', path: pathOf(resource, key), body }, signal);
      return true;
    } catch (error) {
      if (isApiError(error, 'absent')) return false;
      throw error;
    }
  }

  /** Resolves if the API server says that it is ready. */
  async checkReady(signal: AbortSignal, call?: CallOptions): Promise<void> {
    const request: ApiRequest = { ...call, verb: 'get', path: '/readyz', accept: '*/*' };
    const answer = await this.transport.text(request, signal);
    if (answer.trim() !== 'ok') throw foreignAnswer(describeRequest(request));
  }

  /** For paths that are no resource's. */
  async json(request: ApiRequest, signal: AbortSignal): Promise<object> {
    return parseAnswer(describeRequest(request), await this.transport.text(request, signal));
  }

  close(): void {
    this.transport.close();
  }

  private write<T extends KubeObject>(
    resource: Resource,
    request: ApiRequest,
    signal: AbortSignal,
  ): Promise<T> {
    const query = { ...request.query, fieldManager: this.fieldManager };
    return this.object(resource, { ...request, query }, signal);
  }

  private async object<T extends KubeObject>(
    resource: Resource,
    request: ApiRequest,
    signal: AbortSignal,
  ): Promise<T> {
    const answer: Partial<KubeObject> = await this.json(request, signal);
    if (!answer.metadata?.name) throw foreignAnswer(describeRequest(request));
    return typed<T>(resource, answer as KubeObject);
  }
}
