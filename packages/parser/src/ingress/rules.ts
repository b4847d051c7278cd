// What the routes of every Ingress have in common, with annotations or without.
import type { Action, Source } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import {
  expectsTls,
  hasEndpoints,
  httpProtocol,
  noEndpoints,
  quote,
  resolveServicePort,
  services,
  type BackendRef,
} from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { backendField, type IngressRoute } from './ingresses.ts';

export const UNAVAILABLE: Action = { type: 'respond', status: 503 };

export function routeKey(
  { kind, namespace, name }: Source,
  { section, host, path }: IngressRoute,
): string {
  return [kind, namespace, name, section, ...(path.type === 'fallback' ? [host] : [])].join('/');
}

/** ingress-nginx also finds a port by its `targetPort`, and dials that of an ExternalName. */
function portAsNginxFinds(read: Reader, key: string, wanted: number | string): number | string {
  const { ports = [], externalName } = read.get(services, key) ?? {};
  if (externalName === undefined)
    return (
      ports.find(({ port, targetPort, name }) => [port, targetPort, name].includes(wanted))?.port ??
      wanted
    );
  const target = ports.find(({ port, name }) => [port, name].includes(wanted))?.targetPort;
  return typeof target === 'number' ? target : wanted;
}

export function resolveBackend(
  read: Reader,
  namespace: string,
  route: IngressRoute,
  { protocolIsSet = false, isAdopted = false } = {},
): { backend?: BackendRef; problem?: Problem } {
  if (!route.backend) return {};
  const { name, port: written } = route.backend;
  const wanted = isAdopted
    ? portAsNginxFinds(read, objectKey({ namespace, name }), written)
    : written;
  const field = (part: string): string => `${backendField(route)}.service.${part}`;
  const { value: port, refusal } = resolveServicePort(read, { namespace, name, port: wanted });
  if (refusal) {
    const part = refusal.reason === 'PortNotFound' ? 'port' : 'name';
    return { problem: { ...refusal, severity: 'error', field: field(part) } };
  }
  const backend = { namespace, name, port: port.port, protocol: httpProtocol(port) };
  // Only a warning: the Ingress API gives appProtocol no meaning, so the mark may well be wrong.
  if (!protocolIsSet && !isAdopted && expectsTls(port)) {
    const problem: Problem = {
      severity: 'warning',
      reason: 'UnsupportedProtocol',
      field: field('port'),
      message: `port ${port.port} of Service ${quote(objectKey(backend))} has the appProtocol ${quote(port.appProtocol ?? '')}, but is sent plain HTTP`,
      fix: 'Annotate the Ingress with nginx.ingress.kubernetes.io/backend-protocol: HTTPS, or correct the appProtocol.',
    };
    return { backend, problem };
  }
  if (hasEndpoints(read, backend)) return { backend };
  return { backend, problem: noEndpoints(field('name'), backend) };
}
