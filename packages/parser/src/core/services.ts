import { isIP } from 'node:net';
import { dnsName, portNumber } from '@holdfast/config';
import type { V1ServiceSpec } from '@kubernetes/client-node';
import type { RawObject } from '../contract.ts';
import type { Reader } from '../engine/index.ts';
import { objectKey, resource } from '../translation/index.ts';
import { quote, refuse, type Resolved } from './refusal.ts';

export interface ServicePort {
  /** Empty for a Service's only port, if it has no name. */
  readonly name: string;
  readonly port: number;
  readonly appProtocol: string | undefined;
}

export interface Service {
  /** TCP ports only. */
  readonly ports: readonly ServicePort[];
  readonly primaryFamily: string | undefined;
  /** Undefined for a headless Service. */
  readonly clusterIp: string | undefined;
  readonly externalName: string | undefined;
}

export const services = resource(
  'Service',
  ({ spec = {} }: RawObject & { spec?: Readonly<V1ServiceSpec> }): Service => ({
    ports: (spec.ports ?? [])
      .filter(({ protocol = 'TCP', port }) => protocol === 'TCP' && isPort(port))
      .map(({ name = '', port, appProtocol }) => ({ name, port, appProtocol })),
    primaryFamily: spec.ipFamilies?.[0],
    clusterIp: isIP(spec.clusterIP ?? '') ? spec.clusterIP : undefined,
    externalName:
      spec.type === 'ExternalName' ? (spec.externalName ?? '').replace(/\.$/, '') : undefined,
  }),
);

export function isPort(port: unknown): port is number {
  return portNumber.validate(port);
}

export interface ServicePortRef {
  readonly namespace: string;
  readonly name: string;
  /** A port's number or its name. */
  readonly port: number | string;
}

export type ServiceRefusal =
  'ServiceNotFound' | 'PortNotFound' | 'ExternalNameNotAllowed' | 'InvalidExternalName';

/** Finds a Service's port. It reads no endpoints, so their changes do not reach the caller. */
export function resolveServicePort(
  read: Reader,
  ref: ServicePortRef,
): Resolved<ServicePort, ServiceRefusal> {
  const key = objectKey(ref);
  const service = read.get(services, key);
  if (!service) {
    const message = `Service ${quote(key)} does not exist`;
    return refuse('ServiceNotFound', message, 'Create the Service, or correct the name.');
  }
  const { ports, externalName } = service;
  if (externalName !== undefined && !read.options.allowExternalName) {
    return refuse(
      'ExternalNameNotAllowed',
      `Service ${quote(key)} is of type ExternalName, which is switched off`,
      'Use a Service with endpoints, or start the manager with --allow-external-name.',
    );
  }
  if (externalName !== undefined && !dnsName.validate(externalName)) {
    return refuse(
      'InvalidExternalName',
      `Service ${quote(key)} has the externalName ${quote(externalName)}, which is no DNS name`,
      "Set the Service's spec.externalName to a lower-case DNS name.",
    );
  }
  const port = ports.find(({ name, port }) => ref.port === port || ref.port === name);
  if (port) return { value: port };
  // An ExternalName Service need not list its ports.
  if (externalName !== undefined && isPort(ref.port)) {
    return { value: { name: '', port: ref.port, appProtocol: undefined } };
  }
  const choices = ports.slice(0, 10).map(({ name, port }) => (name ? `${port} (${name})` : port));
  return refuse(
    'PortNotFound',
    `Service ${quote(key)} has no TCP port ${typeof ref.port === 'string' ? quote(ref.port) : ref.port}`,
    ports.length > 0 ? `Use one of its ports: ${choices.join(', ')}.` : 'Add the port to it.',
  );
}
