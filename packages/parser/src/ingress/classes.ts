import type { V1IngressClassSpec } from '@kubernetes/client-node';
import type { FleetId, FleetOwner, RawObject } from '../contract.ts';
import { index, memo, type Reader } from '../engine/index.ts';
import { resource, translator } from '../translation/index.ts';
import { addSharedListeners } from './listeners.ts';
import { readWaivers } from './nginx/waivers.ts';

export const FLEET_PREFIX = 'ingress/';

export interface IngressClass {
  readonly owner: FleetOwner;
  readonly controller: string | undefined;
  readonly parameters: V1IngressClassSpec['parameters'];
  /** When it was created, if it is marked as the default. */
  readonly defaultSince: string | undefined;
  readonly waivers: readonly string[];
}

export const ingressClasses = resource(
  'IngressClass',
  ({ metadata, spec }: RawObject & { spec?: V1IngressClassSpec }): IngressClass => {
    const { name, uid = '', generation = 1, labels = {}, creationTimestamp = '' } = metadata;
    const apiVersion = 'networking.k8s.io/v1';
    const isDefault = metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'];
    return {
      owner: { kind: 'IngressClass', apiVersion, name, uid, generation, labels },
      controller: spec?.controller,
      parameters: spec?.parameters,
      defaultSince: isDefault === 'true' ? creationTimestamp : undefined,
      waivers: readWaivers(metadata),
    };
  },
);

export function isOurs({ options }: Reader, { owner, controller }: IngressClass): boolean {
  return controller === options.ingressController || owner.name === options.adoptNginx?.className;
}

export function isAdopted({ options: { adoptNginx } }: Reader, fleet: FleetId): boolean {
  return adoptNginx !== undefined && fleet === FLEET_PREFIX + adoptNginx.className;
}

const DEFAULT = 'default';
const defaultClasses = index(ingressClasses, ({ defaultSince }) =>
  defaultSince === undefined ? [] : [DEFAULT],
);

/** Of several defaults, the API server's admission picks the newest, and then the first by name. */
function newest(classes: readonly IngressClass[]): IngressClass | undefined {
  return classes.reduce<IngressClass | undefined>(
    (best, next) => (best && (best.defaultSince ?? '') >= (next.defaultSince ?? '') ? best : next),
    undefined,
  );
}

/** The fleet of the class with this name, or of the default class. Undefined if it is not ours. */
export const fleetOfClass = memo(
  (name: string | undefined) => (name === undefined ? DEFAULT : `named ${name}`),
  (read, name): FleetId | undefined => {
    const found =
      name === undefined
        ? newest(read.list(defaultClasses, DEFAULT))
        : read.get(ingressClasses, name);
    return found && isOurs(read, found) ? FLEET_PREFIX + found.owner.name : undefined;
  },
);

export const ingressFleets = translator(ingressClasses, (ingressClass, out, read) => {
  if (!isOurs(read, ingressClass)) return;
  const { owner } = ingressClass;
  const fleet = out.fleet(FLEET_PREFIX + owner.name);
  fleet.describe({ owner });
  addSharedListeners(fleet, { kind: owner.kind, namespace: '', name: owner.name });
});
