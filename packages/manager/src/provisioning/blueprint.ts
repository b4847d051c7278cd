import { SETTINGS_KEY, type SettingsEntry } from '@holdfast/config';
import type { KubeObject, ObjectMeta } from '@holdfast/kube';
import type { Fleet, FleetDeployment, FleetId, FleetOwner } from '@holdfast/parser';
import type { ManagerOptions } from '../options.ts';
import { FLEET_ID_ANNOTATION, FLEET_LABEL, homeOf, INSTANCE_LABEL, type Home } from './naming.ts';
import { ownersFor, type OwnerReference } from './owners.ts';

type Strings = Readonly<Record<string, string>>;

/** Kubernetes' controllers write these, and would undo ours without end. */
const CONTROLLERS_ANNOTATION = /^deployment\.kubernetes\.io\/|^deprecated\.daemonset\./;

export interface ListenerPort {
  readonly port: number;
  readonly protocol: 'TCP' | 'UDP';
  /** A UDP port that is there for the HTTPS listeners of the same number. */
  readonly isQuic: boolean;
  /** Whether only ListenerSets of other namespaces than the Gateway's have its TCP port. */
  readonly isGuests: boolean;
}

/** All that a fleet's objects are made from. No route is in it, so no route can restart a pod. */
export interface Blueprint {
  readonly id: FleetId;
  readonly instance: string;
  readonly home: Home;
  readonly owner: FleetOwner;
  readonly ownerReferences: readonly OwnerReference[];
  readonly deployment: FleetDeployment;
  readonly infrastructure: Fleet['infrastructure'];
  readonly ports: readonly ListenerPort[];
  readonly settings: SettingsEntry | undefined;
  readonly streams?: Fleet['streams'];
}

/** The part of it that is known as soon as the fleet has an owner. */
export type Identity = Pick<Blueprint, 'id' | 'instance' | 'home' | 'owner' | 'ownerReferences'>;

type Labelled = Identity & Partial<Pick<Blueprint, 'infrastructure'>>;

/** An object as we apply it. */
export interface Manifest<Spec> extends KubeObject {
  readonly spec: Spec;
}

function listenerPorts({ config, owner }: Fleet): ListenerPort[] {
  const hasHttp3 = config.table('settings').get(SETTINGS_KEY)?.http3 !== undefined;
  const numbers = { TCP: new Set<number>(), UDP: new Set<number>() };
  const relayed = new Set<number>();
  const own = new Set<number>();
  for (const listener of config.table('listeners').values()) {
    const { port, protocol, source } = listener;
    const isGuest = source.kind === 'ListenerSet' && source.namespace !== owner?.namespace;
    if (protocol !== 'udp' && !isGuest) own.add(port);
    numbers[protocol === 'udp' ? 'UDP' : 'TCP'].add(port);
    if (protocol === 'udp') relayed.add(port);
    // One that validates clients stays on TCP.
    if (protocol === 'https' && hasHttp3 && !listener.termination.clientValidation)
      numbers.UDP.add(port);
  }
  return (['TCP', 'UDP'] as const).flatMap((protocol) =>
    [...numbers[protocol]]
      .sort((a, b) => a - b)
      .map((port) => ({
        port,
        protocol,
        isQuic: protocol === 'UDP' && !relayed.has(port),
        isGuests: !own.has(port),
      })),
  );
}

export function identityOf(
  id: FleetId,
  owner: FleetOwner,
  options: ManagerOptions,
  savedClasses?: OwnerReference,
): Identity {
  const ownerReferences = ownersFor(owner, savedClasses);
  return { id, instance: options.instance, home: homeOf(id, options), owner, ownerReferences };
}

/** Undefined while it cannot be told how the fleet is to run. */
export function blueprintOf(
  id: FleetId,
  fleet: Fleet,
  options: ManagerOptions,
  savedClasses?: OwnerReference,
): Blueprint | undefined {
  const { owner, deployment, infrastructure } = fleet;
  if (fleet.unknownKinds.length > 0 || fleet.pending) return undefined;
  if (!owner || !deployment || (owner.kind === 'Gateway' && !infrastructure)) return undefined;
  return {
    ...identityOf(id, owner, options, savedClasses),
    deployment,
    infrastructure,
    ports: listenerPorts(fleet),
    settings: fleet.config.table('settings').get(SETTINGS_KEY),
    streams: fleet.streams,
  };
}

export function selectorOf({ instance, home }: Identity): Strings {
  return { [INSTANCE_LABEL]: instance, [FLEET_LABEL]: home.name };
}

export function labelsOf(blueprint: Labelled, more: Strings = {}): Strings {
  const { owner, infrastructure } = blueprint;
  const named = owner.kind === 'Gateway' && owner.name.length <= 63;
  return {
    ...infrastructure?.labels,
    ...more,
    ...(named && { 'gateway.networking.k8s.io/gateway-name': owner.name }),
    'app.kubernetes.io/name': 'holdfast',
    'app.kubernetes.io/component': 'proxy',
    'app.kubernetes.io/managed-by': 'holdfast',
    ...selectorOf(blueprint),
  };
}

export function metadataOf(
  blueprint: Labelled,
  annotations: Strings = {},
): ObjectMeta & { readonly ownerReferences: readonly object[] } {
  const requested = Object.entries(blueprint.infrastructure?.annotations ?? {});
  return {
    ...blueprint.home,
    labels: labelsOf(blueprint),
    annotations: {
      ...Object.fromEntries(requested.filter(([name]) => !CONTROLLERS_ANNOTATION.test(name))),
      ...annotations,
      [FLEET_ID_ANNOTATION]: blueprint.id,
    },
    ownerReferences: blueprint.ownerReferences,
  };
}
