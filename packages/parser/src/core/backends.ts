import type { Backend } from '@holdfast/config';
import { memo, type Reader } from '../engine/index.ts';
import { fleetPart } from '../translation/index.ts';
import { endpointsOf } from './endpoints.ts';
import type { ServicePort } from './services.ts';

/** A Service port that `resolveServicePort` has found, and the protocol to speak to it. */
export interface BackendRef {
  readonly namespace: string;
  readonly name: string;
  readonly port: number;
  readonly protocol: Backend['protocol'];
}

export function backendKey({ namespace, name, port, protocol }: BackendRef): string {
  return [namespace, name, port, protocol].join('/');
}

/** WebSocket (`kubernetes.io/ws`) needs nothing special: it starts as HTTP/1.1. */
export function httpProtocol({ appProtocol }: ServicePort): 'http1' | 'http2' {
  return ['kubernetes.io/h2c', 'h2c', 'grpc'].includes(appProtocol ?? '') ? 'http2' : 'http1';
}

/** Whether the port's appProtocol says that it expects TLS. */
export function expectsTls({ appProtocol = '' }: ServicePort): boolean {
  return /^(?:kubernetes\.io\/wss|wss|https|grpcs|tls)$/i.test(appProtocol);
}

/** A backend without TLS. A part that needs TLS adds it to this, in place of `plainBackend`. */
export function backendEntry(read: Reader, ref: BackendRef): Backend {
  const { namespace, name, port, protocol } = ref;
  return {
    source: { kind: 'Service', namespace, name, section: String(port) },
    protocol,
    endpoints: endpointsOf(read, ref),
  };
}

export const plainBackend = fleetPart('backend', backendKey, (fleet, ref: BackendRef, read) => {
  fleet.set('backends', backendKey(ref), backendEntry(read, ref));
});

/** Its callers run again only when the last endpoint goes or the first one comes. */
export const hasEndpoints = memo(
  backendKey,
  (read, ref: BackendRef) => endpointsOf(read, ref, 1).length > 0,
);
