// The backends of a rule, as its annotations have them spoken to.
import type { Problem } from '../../contract.ts';
import {
  certificate,
  httpProtocol,
  placed,
  quote,
  resolveCertificate,
  resolveServicePort,
  secrets,
  secretText,
  services,
  type BackendRef,
} from '../../core/index.ts';
import {
  authority,
  includeBackend,
  orClosed,
  requireAuthority,
  type BackendTls,
} from '../../policies/index.ts';
import { objectKey } from '../../translation/index.ts';
import { annotationField } from './annotations.ts';
import { referent, type Scope } from './scope.ts';

function backendTls(scope: Scope): BackendTls {
  const { read, fleet, values } = scope;
  const key = 'proxy-ssl-secret';
  const verifies = values['proxy-ssl-verify'] === 'on';
  const serverName =
    verifies || values['proxy-ssl-server-name'] === 'on' ? values['proxy-ssl-name'] : undefined;
  const tls: BackendTls = { serverName, verify: { by: 'nothing' } };
  if (!values[key]) return tls;

  const ref = referent(values[key], scope.facts);
  requireAuthority(read, annotationField(key), ref);
  if (verifies) tls.verify = { by: 'authority', authority: fleet.include(authority, ref) };
  const secret = read.get(secrets, objectKey(ref));
  if (secret && secretText(secret, 'tls.key')) {
    orClosed(annotationField(key), resolveCertificate(read, ref));
    tls.clientCertificate = fleet.include(certificate, ref);
  }
  return tls;
}

/** The key of a Service's backend, as it is spoken to for a request over HTTPS or not. */
export function ruleBackend(scope: Scope, service: BackendRef, overHttps: boolean): string {
  const { values, adoption } = scope;
  // ingress-nginx does not read `appProtocol`.
  const name = values['backend-protocol'] ?? (adoption && 'HTTP');
  const protocol = name ? (name.startsWith('GRPC') ? 'http2' : 'http1') : service.protocol;
  const secure = name === 'HTTPS' || name === 'GRPCS' || (name === 'AUTO_HTTP' && overHttps);
  return includeBackend(scope.fleet, {
    ref: { ...service, protocol },
    tls: secure ? backendTls(scope) : undefined,
    viaClusterIp: values['service-upstream'] ?? false,
  });
}

/** The Service of `default-backend`, on its first port. */
export function errorService({ read, values, facts }: Pick<Scope, 'read' | 'values' | 'facts'>): {
  service?: BackendRef;
  problem?: Problem;
} {
  const name = values['default-backend'];
  if (!name) return {};
  const ref = { namespace: facts.namespace, name };
  const port = read.get(services, objectKey(ref))?.ports[0]?.port ?? 80;
  const { value, refusal } = resolveServicePort(read, { ...ref, port });
  if (value) return { service: { ...ref, port, protocol: httpProtocol(value) } };
  const message = `${quote(name)} is ignored: ${refusal.message}`;
  const at = placed(annotationField('default-backend'), refusal.subject);
  return { problem: { ...refusal, severity: 'warning', ...at, message } };
}
