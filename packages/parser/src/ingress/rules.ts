// What the routes of every Ingress have in common, with annotations or without.
import type { Action, Source } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import {
  expectsTls,
  hasEndpoints,
  httpProtocol,
  quote,
  resolveServicePort,
  type BackendRef,
} from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { backendField, DEFAULT_BACKEND, type IngressRoute } from './ingresses.ts';

export const UNAVAILABLE: Action = { type: 'respond', status: 503 };

export function routeKey(
  { kind, namespace, name }: Source,
  { section, host }: IngressRoute,
): string {
  return [kind, namespace, name, section, ...(section === DEFAULT_BACKEND ? [host] : [])].join('/');
}

export function resolveBackend(
  read: Reader,
  namespace: string,
  route: IngressRoute,
  { protocolIsSet = false } = {},
): { backend?: BackendRef; problem?: Problem } {
  if (!route.backend) return {};
  const { name, port: wanted } = route.backend;
  const field = (part: string): string => `${backendField(route)}.service.${part}`;
  const { value: port, refusal } = resolveServicePort(read, { namespace, name, port: wanted });
  if (refusal) {
    const part = refusal.reason === 'PortNotFound' ? 'port' : 'name';
    return { problem: { ...refusal, severity: 'error', field: field(part) } };
  }
  const backend = { namespace, name, port: port.port, protocol: httpProtocol(port) };
  // Only a warning: the Ingress API gives appProtocol no meaning, so the mark may well be wrong.
  if (!protocolIsSet && expectsTls(port)) {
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
  const problem: Problem = {
    severity: 'warning',
    reason: 'NoEndpoints',
    field: field('name'),
    message: `Service ${quote(objectKey(backend))} has no ready endpoint for port ${port.port}`,
    fix: "Check that its selector matches pods, that they are Ready, and the port's targetPort.",
  };
  return { backend, problem };
}
