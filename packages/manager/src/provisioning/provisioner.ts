import { isApiError, type KubeObject } from '@holdfast/kube';
import type { Fleet, FleetId, FleetOwner, Translation } from '@holdfast/parser';
import { describeError } from '@holdfast/telemetry';
import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../context.ts';
import type { ProvisioningOptions } from '../options.ts';
import type { ProxyTarget } from '../publishing/admin-client.ts';
import type { FleetObserver } from '../publishing/fleet-observer.ts';
import type { Publisher } from '../publishing/publisher.ts';
import { announce } from '../reporting/announce.ts';
import { runTogether } from '../task-group.ts';
import { pinned, pinToKeep } from '../upgrades/pin.ts';
import type { Plans } from '../upgrades/plans.ts';
import { WorkQueue } from '../work-queue.ts';
import { observeAddresses } from './addresses.ts';
import { AdminAuthority } from './admin-authority.ts';
import { blueprintOf, metadataOf, type Blueprint } from './blueprint.ts';
import { FleetObjects, homeKey, homeKeyOf } from './fleet-objects.ts';
import { budgetManifest, deploymentManifest, serviceManifest } from './manifests.ts';
import { ADMIN_PORT, FLEET_ID_ANNOTATION, homeOf, SETTINGS_ANNOTATION } from './naming.ts';
import { DEPLOYMENTS } from './resources.ts';

/** Nothing watches the CA's Secret, so this is how soon its replacement is noticed. */
const RECHECK_MS = 5 * 60_000;
/** The parser tells nothing of a fleet that it has never had, not even that its kinds are known. */
const ORPHAN_RECHECK_MS = 1_000;

/** Keeps the objects that run each fleet, and tells the publisher of its pods. */
export class Provisioner {
  readonly objects: FleetObjects;
  private readonly authority: AdminAuthority;
  private readonly queue: WorkQueue<FleetId>;
  /** What each fleet was like when last queued, so that a change of routes alone costs nothing. */
  private readonly queued = new Map<FleetId, Omit<Fleet, 'config'>>();
  /** The fleets by their homes, since a pod names its fleet only by that. */
  private readonly residents = new Map<string, FleetId>();

  constructor(
    private readonly context: Context,
    readonly options: ProvisioningOptions,
    private readonly publisher: Publisher,
    private readonly observer: FleetObserver,
    private readonly plans: Plans,
  ) {
    this.objects = new FleetObjects(context, (object) => this.objectChanged(object));
    this.authority = new AdminAuthority(context, options.certificateLifetimeMs);
    this.queue = new WorkQueue<FleetId>(context, {
      name: 'provisioning',
      concurrency: 4,
      key: (id) => id,
      handle: (id, signal) => this.reconcile(id, signal),
    });
  }

  run(signal: AbortSignal): Promise<void> {
    return runTogether(signal, {
      objects: (signal) => this.objects.run(signal),
      fleets: (signal) =>
        this.context.translation.follow(signal, (changed) => this.fleetsChanged(changed)),
      plans: (signal) => this.plans.follow(signal, () => this.objectChanged(undefined)),
      queue: (signal) => this.queue.run(signal),
    });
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
    for (const { metadata } of objects) {
      const id = metadata.annotations?.[FLEET_ID_ANNOTATION];
      if (id !== undefined) this.queue.add(id);
    }
    const ids = object
      ? [this.residents.get(homeKeyOf(object))]
      : this.context.translation.outputs.fleetIds();
    for (const id of ids) if (id !== undefined) this.queue.add(id);
  }

  private async reconcile(id: FleetId, signal: AbortSignal): Promise<number | undefined> {
    const { translation, options } = this.context;
    if (options.handRunProxies.some(({ fleet }) => fleet === id)) return undefined;
    const fleet = translation.outputs.fleet(id);
    const { owner } = fleet;
    const home = homeOf(id, options);
    if (owner) this.residents.set(homeKey(home), id);
    else this.residents.delete(homeKey(home));
    this.publisher.setProxies(id, owner ? this.proxiesOf(id, owner, signal) : []);

    if (!this.objects.applied.every(({ synced }) => synced)) return undefined;
    const recordedSettings =
      this.objects.deployments.get(home)?.metadata.annotations?.[SETTINGS_ANNOTATION];
    if (owner) this.observer.report(id, owner.uid, { recordedSettings });
    // A part that is unknown may hold listeners, and a port missing from the Service is an outage.
    if (fleet.unknownKinds.length > 0 || fleet.pending)
      return owner ? RECHECK_MS : ORPHAN_RECHECK_MS;
    if (!owner) for (const owned of this.objects.applied) await owned.delete(home, signal);
    const blueprint = blueprintOf(id, fleet, options);
    if (!owner || !blueprint) return undefined;

    try {
      const renewInMs = await this.keepObjects(blueprint, signal);
      const { services, pods } = this.objects;
      this.observer.report(
        id,
        owner.uid,
        observeAddresses(blueprint, services.get(home), pods.of(home)),
      );
      return Math.min(renewInMs, RECHECK_MS);
    } catch (error) {
      const passing =
        signal.aborted ||
        (isApiError(error) && (error.transient || error.errorClass === 'conflict'));
      if (!passing) this.reportFailure(blueprint, describeError(error));
      throw error;
    }
  }

  /** Resolves with the time until the fleet's admin certificate is to be renewed. */
  private async keepObjects(blueprint: Blueprint, signal: AbortSignal): Promise<number> {
    const { secrets, deployments, budgets, services } = this.objects;
    const { owner, home, ports } = blueprint;
    const { data, renewInMs } = await this.authority.fleetCredentials(
      owner,
      secrets.get(home)?.data,
      signal,
    );
    // A Gateway's own annotations stay off the Secret: some would have it copied to other namespaces.
    const metadata = metadataOf({ ...blueprint, infrastructure: undefined });
    await secrets.keep({ metadata, type: 'kubernetes.io/tls', data }, signal);
    const stored = deployments.get(home);
    const pin = pinToKeep(this.plans, blueprint, this.options, stored);
    await deployments.keep(pinned(deploymentManifest(blueprint), pin), signal, stored);
    const { replicas } = blueprint.deployment;
    if (replicas !== 'autoscaled' && replicas !== deployments.get(home)?.spec?.replicas)
      await this.context.client.patch(DEPLOYMENTS, home, { spec: { replicas } }, signal);
    await budgets.keep(budgetManifest(blueprint), signal);
    // A Service must have a port. One that exists stays as it is, and so keeps its address.
    if (ports.length > 0) await services.keep(serviceManifest(blueprint), signal);
    return renewInMs;
  }

  /** Ready or not: a proxy becomes Ready by being given a config. */
  private proxiesOf(id: FleetId, owner: FleetOwner, signal: AbortSignal): ProxyTarget[] {
    return this.objects.pods
      .of(homeOf(id, this.context.options))
      .flatMap(({ metadata, status }) => {
        if (!status?.podIP || status.phase === 'Succeeded' || status.phase === 'Failed') return [];
        return {
          name: metadata.name,
          address: { type: 'tcp', host: status.podIP, port: ADMIN_PORT },
          credentials: () => this.authority.clientCredentials(owner, signal),
        };
      });
  }

  private reportFailure({ id, owner }: Blueprint, cause: string): void {
    const message = `cannot provision the proxies: ${cause}`;
    announce(this.context, owner, { type: 'Warning', reason: 'ProvisioningFailed', message });
    this.observer.report(id, owner.uid, { failure: { reason: 'NoResources', message } });
  }
}
