import { canonicalJson } from '@holdfast/config';
import { Reflector, withoutBookkeeping, type KubeObject, type Resource } from '@holdfast/kube';
import type {
  V1Pod,
  V1PodDisruptionBudget,
  V1Secret,
  V1Service,
  V2HorizontalPodAutoscaler,
} from '@kubernetes/client-node';
import { hash } from 'node:crypto';
import { namespacesFor } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import { TaskGroup } from '../task-group.ts';
import type { Blueprint } from './blueprint.ts';
import { contains } from './contains.ts';
import { FLEET_LABEL, INSTANCE_LABEL, type Home } from './naming.ts';
import { ownerReferencesOf, type OwnerReference } from './owners.ts';
import {
  AUTOSCALERS,
  DAEMON_SETS,
  DEPLOYMENTS,
  DISRUPTION_BUDGETS,
  PODS,
  SECRETS,
  SERVICES,
} from './resources.ts';
import type { Workload } from './workload.ts';

/** Changes when a field is no longer wanted, which comparing with the stored object cannot show. */
const APPLIED_ANNOTATION = 'holdfast.dev/applied';

export type Stored<T> = Omit<T, 'metadata'> & KubeObject;

export function homeKey({ namespace, name }: Partial<Home>): string {
  return `${namespace ?? ''}/${name ?? ''}`;
}

export function homeKeyOf({ metadata }: KubeObject): string {
  return homeKey({ namespace: metadata.namespace, name: metadata.labels?.[FLEET_LABEL] });
}

function digestOf(object: KubeObject): string {
  return hash('sha256', canonicalJson(object)).slice(0, 16);
}

/** The objects of one resource that carry our labels, by the fleet that they belong to. */
export class Owned<T extends KubeObject> {
  private readonly byName = new Map<string, T>();
  private readonly byHome = new Map<string, Map<string, T>>();
  /**
   * A digest of what each of our applies led to, in which the API server may have respelled it.
   * Not its resourceVersion, which after an etcd restore can name other contents.
   */
  private readonly appliedVersions = new Map<string, string>();
  /** The objects whose apply is under way, and which have not been deleted meanwhile. */
  private readonly applying = new Set<string>();
  private readonly reflector: Reflector<T>;

  constructor(
    private readonly context: Context,
    readonly resource: Resource,
    onChange: (object: KubeObject | undefined) => void,
  ) {
    const { client, options } = context;
    this.reflector = new Reflector<T>(client, {
      resource,
      namespaces: namespacesFor('own', options),
      labelSelector: `${INSTANCE_LABEL}=${options.instance},${FLEET_LABEL}`,
      transform: withoutBookkeeping,
      mode: options.syncMode,
      pollIntervalMs: options.pollIntervalMs,
      onStatus: () => onChange(undefined),
      sink: {
        replace: (objects) => {
          this.byName.clear();
          this.byHome.clear();
          for (const object of objects) this.store(object);
          for (const key of this.appliedVersions.keys())
            if (!this.byName.has(key)) this.appliedVersions.delete(key);
          onChange(undefined);
        },
        set: (object) => {
          const before = this.store(object);
          // A new label takes it from another fleet.
          if (before) onChange(before);
          onChange(object);
        },
        remove: (object) => {
          this.appliedVersions.delete(homeKey(object.metadata));
          this.applying.delete(homeKey(object.metadata));
          onChange(this.forget(object) ?? object);
        },
      },
    });
  }

  get synced(): boolean {
    return this.reflector.status.synced;
  }

  /** Why it cannot be listed, if that has failed and has never worked. */
  get failure(): Error | undefined {
    return this.synced ? undefined : this.reflector.status.failure?.error;
  }

  run(signal: AbortSignal): Promise<void> {
    return this.reflector.run(signal);
  }

  all(): T[] {
    return [...this.byName.values()];
  }

  of(home: Home): T[] {
    return [...(this.byHome.get(homeKey(home))?.values() ?? [])];
  }

  /** The one that has the fleet's own name. */
  get(home: Partial<Home>): T | undefined {
    return this.byHome.get(homeKey(home))?.get(home.name ?? '');
  }

  /**
   * Server-side apply, but only if the stored object is not as wanted. A manifest that is made
   * from the stored object names it as its `basis`, and conflicts if that has changed.
   */
  async keep(manifest: T, signal: AbortSignal, basis?: T): Promise<void> {
    const { metadata } = manifest;
    const digest = digestOf(manifest);
    const annotations = { ...metadata.annotations, [APPLIED_ANNOTATION]: digest };
    const wanted = { ...manifest, metadata: { ...metadata, annotations } };
    const stored = this.get(metadata);
    const asWeLeftIt =
      stored?.metadata.annotations?.[APPLIED_ANNOTATION] === digest &&
      digestOf(stored) === this.appliedVersions.get(homeKey(metadata));
    if (asWeLeftIt || contains(stored, wanted)) return;
    const resourceVersion = basis?.metadata.resourceVersion;
    const guarded = { ...wanted, metadata: { ...wanted.metadata, resourceVersion } };
    const key = homeKey(metadata);
    this.applying.add(key);
    try {
      const reply = await this.context.client.apply(this.resource, guarded, signal);
      // The watch can tell of an object's whole life before this reply is read.
      if (!this.applying.has(key)) return;
      const applied = withoutBookkeeping(reply);
      this.appliedVersions.set(key, digestOf(applied));
      if (this.get(metadata) === stored) this.store(applied);
    } finally {
      this.applying.delete(key);
    }
  }

  /** Merges a change into the fleet's object, if it has one. It conflicts if that has changed. */
  async patch(
    home: Home,
    change: Readonly<Record<string, object>>,
    signal: AbortSignal,
  ): Promise<void> {
    const stored = this.get(home);
    if (!stored) return;
    const metadata = { ...change.metadata, resourceVersion: stored.metadata.resourceVersion };
    const body = { ...change, metadata };
    const patched = await this.context.client.patch<T>(this.resource, home, body, signal);
    if (this.get(home) === stored) this.store(withoutBookkeeping(patched));
  }

  /** Replaces the object's owners of these kinds, and leaves any others. */
  async setOwners(
    home: Home,
    kinds: readonly string[],
    wanted: readonly OwnerReference[],
    signal: AbortSignal,
  ): Promise<void> {
    const stored = ownerReferencesOf(this.get(home));
    const others = stored.filter(({ kind }) => !kinds.includes(kind));
    if (stored.length === others.length + wanted.length && contains(stored, wanted)) return;
    await this.patch(home, { metadata: { ownerReferences: [...wanted, ...others] } }, signal);
  }

  async delete(home: Home, signal: AbortSignal): Promise<void> {
    const metadata = this.get(home)?.metadata;
    if (metadata && !metadata.deletionTimestamp)
      await this.context.client.delete(this.resource, metadata, signal);
  }

  /** Returns the version that it replaces. */
  private store(object: T): T | undefined {
    const before = this.forget(object);
    this.byName.set(homeKey(object.metadata), object);
    const siblings = this.byHome.get(homeKeyOf(object)) ?? new Map<string, T>();
    this.byHome.set(homeKeyOf(object), siblings.set(object.metadata.name, object));
    return before;
  }

  private forget({ metadata }: T): T | undefined {
    const stored = this.byName.get(homeKey(metadata));
    if (!stored) return undefined;
    this.byName.delete(homeKey(metadata));
    const siblings = this.byHome.get(homeKeyOf(stored));
    siblings?.delete(metadata.name);
    if (siblings?.size === 0) this.byHome.delete(homeKeyOf(stored));
    return stored;
  }
}

/** Everything in the cluster that belongs to this instance's fleets. */
export class FleetObjects {
  readonly pods: Owned<Stored<V1Pod>>;
  readonly secrets: Owned<Stored<V1Secret>>;
  readonly services: Owned<Stored<V1Service>>;
  readonly deployments: Owned<Workload>;
  readonly daemonSets: Owned<Workload>;
  readonly autoscalers: Owned<Stored<V2HorizontalPodAutoscaler>>;
  readonly budgets: Owned<Stored<V1PodDisruptionBudget>>;

  /** `onChange` gets no object when any of them may have changed. */
  constructor(context: Context, onChange: (object: KubeObject | undefined) => void) {
    this.pods = new Owned(context, PODS, onChange);
    this.secrets = new Owned(context, SECRETS, onChange);
    this.services = new Owned(context, SERVICES, onChange);
    this.deployments = new Owned(context, DEPLOYMENTS, onChange);
    this.daemonSets = new Owned(context, DAEMON_SETS, onChange);
    this.autoscalers = new Owned(context, AUTOSCALERS, onChange);
    this.budgets = new Owned(context, DISRUPTION_BUDGETS, onChange);
  }

  /** Those that we apply, in the order in which to delete them. */
  get applied(): readonly Pick<
    Owned<KubeObject>,
    'all' | 'get' | 'setOwners' | 'delete' | 'run'
  >[] {
    const { services, budgets, autoscalers, deployments, daemonSets, secrets } = this;
    return [services, budgets, autoscalers, deployments, daemonSets, secrets];
  }

  /**
   * Whether the kinds that every fleet has are listed. Only a fleet that uses DaemonSets or autoscalers
   * waits for those, since a manager with release 0.1's permissions can never list them.
   */
  get synced(): boolean {
    return [this.services, this.budgets, this.deployments, this.secrets].every((one) => one.synced);
  }

  /** The kind that a fleet's pods are to belong to, and then the other. */
  workloadsFor(
    deployment: Blueprint['deployment'] | undefined,
  ): [Owned<Workload>, Owned<Workload>] {
    return deployment?.scale.type === 'each-node'
      ? [this.daemonSets, this.deployments]
      : [this.deployments, this.daemonSets];
  }

  /** A fleet has two only while it changes from one kind to the other. */
  workload(home: Home, deployment: Blueprint['deployment'] | undefined): Workload | undefined {
    const [wanted, other] = this.workloadsFor(deployment);
    return wanted.get(home) ?? other.get(home);
  }

  run(signal: AbortSignal): Promise<void> {
    const tasks = new TaskGroup();
    [this.pods, ...this.applied].forEach((owned, index) =>
      tasks.start(String(index), (signal) => owned.run(signal)),
    );
    return tasks.run(signal);
  }
}
