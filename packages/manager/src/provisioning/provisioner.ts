import { isApiError, type KubeObject } from '@holdfast/kube';
import type { Fleet, FleetId, FleetOwner, Translation } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry';
import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../context.ts';
import { isHandRun, type ProvisioningOptions } from '../options.ts';
import type { ProxyTarget } from '../publishing/admin-client.ts';
import type { FleetObserver } from '../publishing/fleet-observer.ts';
import type { Publisher } from '../publishing/publisher.ts';
import { announce } from '../reporting/announce.ts';
import { runTogether } from '../task-group.ts';
import { pinned, pinToKeep } from '../upgrades/pin.ts';
import type { Plans } from '../upgrades/plans.ts';
import { WorkQueue } from '../work-queue.ts';
import { observeAddresses, usesNodes } from './addresses.ts';
import { AdminAuthority, proxyName } from './admin-authority.ts';
import { blueprintOf, identityOf, metadataOf, type Blueprint, type Identity } from './blueprint.ts';
import { FleetObjects, homeKey, homeKeyOf } from './fleet-objects.ts';
import { contains } from './contains.ts';
import { autoscalerManifest, budgetManifest, workloadManifest } from './manifests.ts';
import {
  ADMIN_PORT,
  FLEET_ID_ANNOTATION,
  homeOf,
  SETTINGS_ANNOTATION,
  STREAMS_ANNOTATION,
  type Home,
} from './naming.ts';
import { ownerReferencesOf, type OwnerReference } from './owners.ts';
import { DEPLOYMENTS } from './resources.ts';
import { outdatedService, serviceManifest } from './service.ts';
import { isServing, workloadTrouble } from './troubles.ts';
import { canTakeOver } from './workload.ts';
import { Zones } from './zones.ts';

/** Nothing watches the CA's Secret, so this is how soon its replacement is noticed. */
const RECHECK_MS = 5 * 60_000;
/** The parser tells nothing of a fleet that it has never had, not even that its kinds are known. */
const ORPHAN_RECHECK_MS = 1_000;

/** Keeps the objects that run each fleet, and tells the publisher of its pods. */
export class Provisioner {
  readonly objects: FleetObjects;
  private readonly authority: AdminAuthority;
  private readonly zones: Zones;
  private readonly queue: WorkQueue<FleetId>;
  /** What each fleet was like when last queued, so that a change of routes alone costs nothing. */
  private readonly queued = new Map<FleetId, Omit<Fleet, 'config'>>();
  /** The fleets by their homes, since a pod names its fleet only by that. */
  private readonly residents = new Map<string, FleetId>();
  /** What was last said to be wrong with each fleet's pods, so that it is said once. */
  private readonly troubles = new Map<FleetId, string | undefined>();
  /** The same of each fleet's Service. */
  private readonly outdated = new Map<FleetId, string | undefined>();
  private savedClasses: OwnerReference | undefined;

  constructor(
    private readonly context: Context,
    readonly options: ProvisioningOptions,
    private readonly publisher: Publisher,
    private readonly observer: FleetObserver,
    private readonly plans: Plans,
  ) {
    this.objects = new FleetObjects(context, (object) => this.objectChanged(object));
    this.authority = new AdminAuthority(context, options.certificateLifetimeMs);
    this.zones = new Zones(context, () => this.objectChanged(undefined));
    this.queue = new WorkQueue<FleetId>(context, {
      name: 'provisioning',
      concurrency: 4,
      key: (id) => id,
      namespace: (id) => context.translation.outputs.fleet(id).owner?.namespace,
      handle: (id, signal) => this.reconcile(id, signal),
    });
  }

  run(signal: AbortSignal): Promise<void> {
    return runTogether(signal, {
      objects: (signal) => this.objects.run(signal),
      fleets: (signal) =>
        this.context.translation.follow(signal, (changed) => this.fleetsChanged(changed)),
      plans: (signal) => this.plans.follow(signal, () => this.objectChanged(undefined)),
      zones: (signal) => this.zones.run(signal),
      queue: (signal) => this.queue.run(signal),
    });
  }

  /** Names the ConfigMap that owns each IngressClass's fleet together with the class. */
  savedClassesAreIn(configMap: KubeObject | undefined): void {
    const { name = '', uid } = configMap?.metadata ?? {};
    if (uid === this.savedClasses?.uid) return;
    this.savedClasses = uid ? { apiVersion: 'v1', kind: 'ConfigMap', name, uid } : undefined;
    this.objectChanged(undefined);
  }

  private fleetsChanged({ fleets }: Translation): void {
    for (const [id, changes] of fleets) {
      const { config, ...facts } = this.context.translation.outputs.fleet(id);
      const beyondRoutes = changes.some(([table]) => table === 'listeners' || table === 'settings');
      if (beyondRoutes || !isDeepStrictEqual(facts, this.queued.get(id))) this.queue.add(id);
      if (facts.owner) this.queued.set(id, facts);
      else this.queued.delete(id);
    }
  }

  private objectChanged(object: KubeObject | undefined): void {
    // Those of fleets that nothing asks for any longer are found by their annotation.
    const objects = object ? [object] : this.objects.applied.flatMap((owned) => owned.all());
    for (const one of objects) {
      const id = one.metadata.annotations?.[FLEET_ID_ANNOTATION];
      // Anyone can annotate a pod of their own, with a made-up id whose home is another's fleet.
      if (id !== undefined && homeKey(homeOf(id, this.context.options)) === homeKeyOf(one))
        this.queue.add(id);
    }
    const ids = object
      ? [this.residents.get(homeKeyOf(object))]
      : this.context.translation.outputs.fleetIds();
    for (const id of ids) if (id !== undefined) this.queue.add(id);
  }

  private async reconcile(id: FleetId, signal: AbortSignal): Promise<number | undefined> {
    const { translation, options } = this.context;
    if (isHandRun(options, id)) return undefined;
    const fleet = translation.outputs.fleet(id);
    const { owner } = fleet;
    const home = homeOf(id, options);
    if (owner) this.residents.set(homeKey(home), id);
    else this.residents.delete(homeKey(home));
    const proxies = owner ? this.proxiesOf(id, owner, signal) : [];
    this.publisher.setProxies(id, proxies);
    if (!owner) return this.reconcileOwnerless(id, fleet, signal);
    if (proxies.length === 0 && this.objects.pods.synced) this.observer.reportUnserved(id);
    if (!this.objects.secrets.synced) return undefined;

    const savedClasses = this.savedClassesOwner(home);
    const identity = identityOf(id, owner, options, savedClasses);
    const { synced } = this.objects;
    const { [SETTINGS_ANNOTATION]: recordedSettings, [STREAMS_ANNOTATION]: recordedStreams } =
      this.objects.workload(home, fleet.deployment)?.metadata.annotations ?? {};
    if (synced) this.observer.report(id, owner.uid, { recordedSettings, recordedStreams });
    // A part that is unknown may hold listeners, and a port missing from the Service is an outage.
    const blueprint = synced ? blueprintOf(id, fleet, options, savedClasses) : undefined;
    if (!blueprint && !this.objects.applied.some((owned) => owned.get(home))) return undefined;

    try {
      // Proxies that already run need these two even while the rest has to be left as it is.
      await this.keepOwners(identity, signal);
      const renewInMs = await this.keepSecret(identity, signal);
      if (blueprint && this.knowsKindsOf(blueprint)) {
        await this.keepObjects(blueprint, signal);
        this.observe(blueprint);
      }
      return Math.min(renewInMs, RECHECK_MS);
    } catch (error) {
      const passing =
        signal.aborted ||
        (isApiError(error) && (error.transient || error.errorClass === 'conflict'));
      if (!passing) this.reportFailure(identity, describeError(error));
      throw error;
    }
  }

  /** Removes a fleet that nothing asks for. While that cannot be told, it only renews its certificate. */
  private async reconcileOwnerless(
    id: FleetId,
    { unknownKinds, pending }: Fleet,
    signal: AbortSignal,
  ): Promise<number | undefined> {
    const { applied, secrets } = this.objects;
    const home = homeOf(id, this.context.options);
    this.troubles.delete(id);
    this.outdated.delete(id);
    // If an object of it turns up, that queues it again.
    if (!applied.some((owned) => owned.get(home))) return undefined;
    if (unknownKinds.length > 0 || pending) {
      const stored = secrets.get(home)?.data;
      const renewed = stored && (await this.authority.renewedCredentials(stored, signal));
      if (renewed && !contains(stored, renewed.data))
        await secrets.patch(home, { data: renewed.data }, signal);
      return ORPHAN_RECHECK_MS;
    }
    if (this.objects.synced) for (const owned of applied) await owned.delete(home, signal);
    return undefined;
  }

  /** Until the ConfigMap has been seen, a fleet keeps the reference to it that it has. */
  private savedClassesOwner(home: Home): OwnerReference | undefined {
    const stored = this.objects.applied.flatMap((owned) => ownerReferencesOf(owned.get(home)));
    return this.savedClasses ?? stored.find(({ kind }) => kind === 'ConfigMap');
  }

  private async keepOwners(identity: Identity, signal: AbortSignal): Promise<void> {
    const { owner, home, ownerReferences } = identity;
    if (owner.kind !== 'IngressClass') return;
    for (const owned of this.objects.applied)
      await owned.setOwners(home, [owner.kind, 'ConfigMap'], ownerReferences, signal);
  }

  /** Resolves with the time until the fleet's admin certificate is to be renewed. */
  private async keepSecret(identity: Identity, signal: AbortSignal): Promise<number> {
    const { secrets } = this.objects;
    const stored = secrets.get(identity.home)?.data;
    const name = proxyName(identity.owner, stored);
    const { data, renewInMs } = await this.authority.fleetCredentials(name, stored, signal);
    // A Gateway's own annotations stay off the Secret: some would have it copied to other namespaces.
    await secrets.keep({ metadata: metadataOf(identity), type: 'kubernetes.io/tls', data }, signal);
    return renewInMs;
  }

  private knowsKindsOf({ deployment: { scale } }: Blueprint): boolean {
    if (scale.type !== 'cpu' && scale.type !== 'each-node') return true;
    const { synced, failure, resource } =
      this.objects[scale.type === 'cpu' ? 'autoscalers' : 'daemonSets'];
    if (failure) throw new Error(`cannot list ${resource.plural}`, { cause: failure });
    return synced;
  }

  private async keepObjects(blueprint: Blueprint, signal: AbortSignal): Promise<void> {
    const { services } = this.objects;
    const { home, ports } = blueprint;
    await this.keepWorkload(blueprint, signal);
    await this.keepScale(blueprint, signal);
    // A Service must have a port. One that exists stays as it is, and so keeps its address.
    if (ports.length === 0) return;
    await services.keep(serviceManifest(blueprint, services.get(home)), signal);
  }

  private async keepWorkload(blueprint: Blueprint, signal: AbortSignal): Promise<void> {
    const { home, deployment } = blueprint;
    const [wanted, other] = this.objects.workloadsFor(deployment);
    const pin = pinToKeep(
      this.plans,
      blueprint,
      this.options,
      this.objects.workload(home, deployment),
    );
    await wanted.keep(pinned(workloadManifest(blueprint), pin), signal, wanted.get(home));
    const [next, old] = [wanted.get(home), other.get(home)];
    if (next && old && canTakeOver(next, old)) await other.delete(home, signal);
  }

  private async keepScale(blueprint: Blueprint, signal: AbortSignal): Promise<void> {
    const { deployments, autoscalers, budgets } = this.objects;
    const { home } = blueprint;
    const { scale } = blueprint.deployment;
    const current = deployments.get(home)?.spec?.replicas;
    const scaleTo = (replicas: number): Promise<unknown> =>
      this.context.client.patch(DEPLOYMENTS, home, { spec: { replicas } }, signal);
    if (scale.type === 'cpu') await autoscalers.keep(autoscalerManifest(blueprint, scale), signal);
    else await autoscalers.delete(home, signal);
    if (scale.type === 'fixed' && current !== scale.replicas) await scaleTo(scale.replicas);
    // An autoscaler leaves a Deployment with no replicas alone.
    if (scale.type === 'cpu' && (current ?? 0) < scale.min) await scaleTo(scale.min);
    // Kubernetes cannot work out `maxUnavailable` for a DaemonSet, and would refuse every eviction.
    if (scale.type === 'each-node') await budgets.delete(home, signal);
    else await budgets.keep(budgetManifest(blueprint), signal);
  }

  /** Reports the fleet's addresses, and the first thing that keeps it from serving. */
  private observe(blueprint: Blueprint): void {
    const { id, owner, home } = blueprint;
    const { services } = this.objects;
    const pods = this.objects.pods.of(home);
    const trouble = workloadTrouble(this.objects.workload(home, blueprint.deployment), pods);
    if (trouble && trouble !== this.troubles.get(id)) {
      const what = { type: 'Warning', reason: 'ProxiesUnavailable', message: trouble } as const;
      announce(this.context, owner, what);
    }
    this.troubles.set(id, trouble);
    const message = outdatedService(blueprint, services.get(home));
    if (message && message !== this.outdated.get(id))
      announce(this.context, owner, { type: 'Warning', reason: 'ServiceOutdated', message });
    this.outdated.set(id, message);

    // Pods that are not listed yet are not missing, and addresses may come from them.
    if (!this.objects.pods.synced && usesNodes(blueprint.deployment)) return;
    const observation = observeAddresses(blueprint, services.get(home), pods);
    const down = trouble !== undefined && this.objects.pods.synced && !pods.some(isServing);
    const failure = down ? { reason: 'NoResources', message: trouble } : observation.failure;
    this.observer.report(id, owner.uid, { ...observation, failure });
  }

  /** Ready or not: a proxy becomes Ready by being given a config. */
  private proxiesOf(id: FleetId, owner: FleetOwner, signal: AbortSignal): ProxyTarget[] {
    const { options, translation } = this.context;
    const home = homeOf(id, options);
    // Looked up for each call, since a link to a pod can outlast the owner that it was made for.
    const servername = (): string =>
      proxyName(translation.outputs.fleet(id).owner ?? owner, this.objects.secrets.get(home)?.data);
    return this.objects.pods.of(home).flatMap((pod) => {
      const { metadata, spec, status } = pod;
      if (!status?.podIP || status.phase === 'Succeeded' || status.phase === 'Failed') return [];
      const node = spec?.nodeName;
      return {
        name: metadata.name,
        address: { type: 'tcp', host: status.podIP, port: ADMIN_PORT },
        pod: { ready: isServing(pod), node, zone: node && this.zones.of(node) },
        credentials: () => this.authority.clientCredentials(servername(), signal),
      };
    });
  }

  private reportFailure({ id, owner }: Identity, cause: string): void {
    const message = `cannot provision the proxies: ${cause}`;
    announce(this.context, owner, { type: 'Warning', reason: 'ProvisioningFailed', message });
    this.observer.report(id, owner.uid, { failure: { reason: 'NoResources', message } });
  }
}
