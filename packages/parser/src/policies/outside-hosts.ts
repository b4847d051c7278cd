// The one rule for a host that a URL names: it is a Service, unless the operator has allowed others.
import { isIP } from 'node:net';
import {
  hostAndPort,
  isLocalAddress,
  MAX_REACHED_ENDPOINTS,
  serverOf,
  type Reach,
} from '@holdfast/config';
import {
  firstEndpoints,
  quote,
  refuse,
  resolveServicePort,
  type Refusal,
  type Resolved,
} from '../core/index.ts';
import type { Reader } from '../engine/index.ts';

const SERVICE_NAME = /^([^.]+)\.([^.]+)\.svc(?:\.[^.]+\.local)?$/;

/** The Service that a DNS name stands for. */
export function serviceNamed(host: string): { namespace: string; name: string } | undefined {
  const [, name, namespace] = SERVICE_NAME.exec(host) ?? [];
  return name && namespace ? { namespace, name } : undefined;
}

export function isLocalHost(host: string): boolean {
  if (isIP(host)) return isLocalAddress(host);
  // Resolvers read a name that ends in a number as an address, in forms such as 0x7f.1.
  return /(?:^|\.)(?:localhost|\d+|0x[\da-f]*)$/.test(host);
}

export function outsideRefusal(host: string): { refusal: Refusal } {
  return refuse(
    'ExternalNameNotAllowed',
    `${quote(host)} is not a Service, and other hosts are switched off`,
    'Use NAME.NAMESPACE.svc.cluster.local, or start the manager with --allow-external-name.',
  );
}

/** What a proxy's helper must know to reach a URL: nothing, or the endpoints of its Service. */
export function servicesFor(read: Reader, url: URL): Resolved<Reach['services']> {
  const { host, port } = serverOf(url);
  const service = serviceNamed(host);
  if (!service) {
    if (isLocalHost(host))
      return refuse(
        'InvalidURL',
        `${quote(host)} is a loopback or link-local address`,
        'Name a Service or another host.',
      );
    return read.options.allowExternalName ? { value: [] } : outsideRefusal(host);
  }
  const { refusal } = resolveServicePort(read, { ...service, port });
  if (refusal) return { refusal };
  const endpoints = firstEndpoints(read, { ...service, port }, MAX_REACHED_ENDPOINTS);
  return { value: [{ address: hostAndPort(url), endpoints }] };
}
