import { SETTINGS_KEY, type SettingsEntry } from '@holdfast/config';
import type { KubeObject, ObjectMeta } from '@holdfast/kube';
import type { Fleet, FleetDeployment, FleetId, FleetOwner } from '@holdfast/parser';
import type { ManagerOptions } from '../options.ts';
import { FLEET_ID_ANNOTATION, FLEET_LABEL, homeOf, INSTANCE_LABEL, type Home } from './naming.ts';

type Strings = Readonly<Record<string, string>>;

/** All that a fleet's objects are made from. No route is in it, so no route can restart a pod. */
export interface Blueprint {
  readonly id: FleetId;
  readonly instance: string;
  readonly home: Home;
  readonly owner: FleetOwner;
  readonly deployment: FleetDeployment;
  readonly infrastructure: Fleet['infrastructure'];
  readonly ports: readonly number[];
  readonly settings: SettingsEntry | undefined;
}

/** An object as we apply it. */
export interface Manifest<Spec> extends KubeObject {
  readonly spec: Spec;
}

function listenerPorts({ config }: Fleet): number[] {
  const ports = new Set([...config.table('listeners').values()].map(({ port }) => port));
  return [...ports].sort((a, b) => a - b);
}

/** Undefined while it cannot be told how the fleet is to run. */
export function blueprintOf(
  id: FleetId,
  fleet: Fleet,
  options: ManagerOptions,
): Blueprint | undefined {
  const { owner, deployment, infrastructure } = fleet;
  if (fleet.unknownKinds.length > 0 || fleet.pending) return undefined;
  if (!owner || !deployment || (owner.kind === 'Gateway' && !infrastructure)) return undefined;
  return {
    id,
    instance: options.instance,
    home: homeOf(id, options),
    owner,
    deployment,
    infrastructure,
    ports: listenerPorts(fleet),
    settings: fleet.config.table('settings').get(SETTINGS_KEY),
  };
}

export function selectorOf({ instance, home }: Blueprint): Strings {
  return { [INSTANCE_LABEL]: instance, [FLEET_LABEL]: home.name };
}

export function labelsOf(blueprint: Blueprint): Strings {
  const { owner, infrastructure } = blueprint;
  const named = owner.kind === 'Gateway' && owner.name.length <= 63;
  return {
    ...infrastructure?.labels,
    ...(named && { 'gateway.networking.k8s.io/gateway-name': owner.name }),
    'app.kubernetes.io/name': 'holdfast',
    'app.kubernetes.io/component': 'proxy',
    'app.kubernetes.io/managed-by': 'holdfast',
    ...selectorOf(blueprint),
  };
}

export function metadataOf(
  blueprint: Blueprint,
  annotations: Strings = {},
): ObjectMeta & { readonly ownerReferences: readonly object[] } {
  const { apiVersion, kind, name, uid } = blueprint.owner;
  return {
    ...blueprint.home,
    labels: labelsOf(blueprint),
    annotations: {
      ...blueprint.infrastructure?.annotations,
      ...annotations,
      [FLEET_ID_ANNOTATION]: blueprint.id,
    },
    ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
  };
}
