import type { V1IngressClassSpec } from '@kubernetes/client-node';
import type { FleetId, FleetOwner, ParserOptions, RawObject } from '../contract.ts';
import { classDeleted, classState, type ClassState } from '../core/class-state.ts';
import { index, memo, type Reader } from '../engine/index.ts';
import { mayListStreams } from '../fleet-config/index.ts';
import { resource, translator } from '../translation/index.ts';
import { readWaivers } from './annotations.ts';
import { ingresses } from './ingresses.ts';
import { addSharedListeners } from './listeners.ts';
import { addReservedFallbacks } from './reservations.ts';

export const FLEET_PREFIX = 'ingress/';
export const DEFAULT_ANNOTATION = 'ingressclass.kubernetes.io/is-default-class';

export interface IngressClass {
  readonly owner: FleetOwner;
  readonly state: ClassState;
  readonly controller: string | undefined;
  readonly parameters: V1IngressClassSpec['parameters'];
  /** When it was created, if it is marked as the default. */
  readonly defaultSince: string | undefined;
  readonly waivers: readonly string[];
}

export const ingressClasses = resource(
  'IngressClass',
  (object: RawObject & { spec?: V1IngressClassSpec }): IngressClass => {
    const { metadata, spec } = object;
    const { name, uid = '', generation = 1, labels = {}, creationTimestamp = '' } = metadata;
    const apiVersion = 'networking.k8s.io/v1';
    const isDefault = metadata.annotations?.[DEFAULT_ANNOTATION];
    const state = classState(object);
    const owner: FleetOwner = { kind: 'IngressClass', apiVersion, name, uid, generation, labels };
    return {
      owner: state === 'present' ? owner : { ...owner, deleted: true },
      state,
      controller: spec?.controller,
      parameters: spec?.parameters,
      defaultSince: isDefault === 'true' ? creationTimestamp : undefined,
      waivers: readWaivers(metadata),
    };
  },
);

export function isOurIngressClass(
  options: ParserOptions,
  name: string,
  controller: string | undefined,
): boolean {
  return controller === options.ingressController || name === options.adoptNginx?.className;
}

function isOurs({ options }: Reader, { owner, controller }: IngressClass): boolean {
  return isOurIngressClass(options, owner.name, controller);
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

function referenceTo(className: string | undefined): string {
  return className === undefined ? DEFAULT : `named ${className}`;
}

/** The fleet of the class with this name, or of the default class. Undefined if it is not ours. */
export const fleetOfClass = memo(referenceTo, (read, name): FleetId | undefined => {
  const found =
    name === undefined
      ? newest(read.list(defaultClasses, DEFAULT))
      : read.get(ingressClasses, name);
  return found && isOurs(read, found) ? FLEET_PREFIX + found.owner.name : undefined;
});

const ingressesByClass = index(ingresses, ({ className }) => [referenceTo(className)]);

function hasAdoptedStreams({ options: { adoptNginx } }: Reader, name: string): boolean {
  return name === adoptNginx?.className && !!(adoptNginx.tcpServices ?? adoptNginx.udpServices);
}

/**
 * A class of ours has a fleet. Once deleted, it keeps it only while an Ingress refers to it, or
 * while it is to serve TCP or UDP services, its FleetConfig's or ingress-nginx's.
 */
export function hasFleet(read: Reader, ingressClass: IngressClass): boolean {
  if (!isOurs(read, ingressClass)) return false;
  const { state, owner } = ingressClass;
  if (state === 'present' || read.has(ingressesByClass, referenceTo(owner.name))) return true;
  if (hasAdoptedStreams(read, owner.name)) return true;
  const isDefault = fleetOfClass(read, undefined) === FLEET_PREFIX + owner.name;
  if (isDefault && read.has(ingressesByClass, DEFAULT)) return true;
  return mayListStreams(read, ingressClass.parameters);
}

export const ingressFleets = translator(ingressClasses, (ingressClass, out, read) => {
  if (!isOurs(read, ingressClass)) return;
  const { owner, state } = ingressClass;
  // First, so that the fleet is held back, and not removed, while its FleetConfig is unknown.
  const fleet = out.fleet(FLEET_PREFIX + owner.name);
  if (!hasFleet(read, ingressClass)) return;
  if (state !== 'present') {
    const problem = classDeleted('IngressClass', owner.name, state, 'metadata');
    const more = hasAdoptedStreams(read, owner.name)
      ? ' Also remove --adopt-nginx-tcp-services and --adopt-nginx-udp-services, which keep it too.'
      : '';
    const listed = mayListStreams(read, ingressClass.parameters)
      ? " Also remove its FleetConfig's tcpServices and udpServices, which keep it too."
      : '';
    out.problem({ ...problem, fix: problem.fix + listed + more });
  }
  fleet.describe({ owner });
  const source = { kind: owner.kind, namespace: '', name: owner.name };
  addSharedListeners(fleet, source);
  addReservedFallbacks(read.options, fleet, source);
});
