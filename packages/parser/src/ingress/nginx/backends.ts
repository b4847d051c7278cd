// The backends that annotations ask for: with TLS, at a cluster IP, or outside the cluster.
import { hash } from 'node:crypto';
import { canonicalJson, type Backend } from '@holdfast/config';
import {
  backendEntry,
  backendKey,
  certificate,
  httpProtocol,
  plainBackend,
  quote,
  resolveCertificate,
  resolveServicePort,
  secrets,
  secretText,
  services,
  type BackendRef,
} from '../../core/index.ts';
import { fleetPart, objectKey, type FleetWriter } from '../../translation/index.ts';
import { annotationField } from './annotations.ts';
import { authority, resolveAuthority } from './authorities.ts';
import { fetched, orClosed, type Scope } from './scope.ts';

type Tls = NonNullable<Backend['tls']>;

interface Variant {
  readonly ref: BackendRef;
  readonly tls: Tls | undefined;
  readonly viaClusterIp: boolean;
}

const digest = (value: unknown): string => hash('sha256', canonicalJson(value)).slice(0, 32);
const variantKey = ({ ref, ...rest }: Variant): string => `${backendKey(ref)}/${digest(rest)}`;

const variantBackend = fleetPart('ingress-backend', variantKey, (fleet, variant: Variant, read) => {
  const { ref, tls, viaClusterIp } = variant;
  const host = viaClusterIp ? read.get(services, objectKey(ref))?.clusterIp : undefined;
  fleet.set('backends', variantKey(variant), {
    ...backendEntry(read, ref),
    ...(host && { endpoints: [{ host, port: ref.port }] }),
    ...(tls && { tls }),
  });
});

export function includeBackend(fleet: FleetWriter, variant: Variant): string {
  const plain = !variant.tls && !variant.viaClusterIp;
  return plain ? fleet.include(plainBackend, variant.ref) : fleet.include(variantBackend, variant);
}

interface External {
  readonly host: string;
  readonly port: number;
  readonly tls: Tls | undefined;
}

// No namespace has a colon, so this is no Service's key.
const externalKey = ({ host, port, tls }: External): string =>
  `${tls ? 'https' : 'http'}://${host}:${port}`;

export const externalBackend = fleetPart(
  'external-backend',
  externalKey,
  (fleet, external: External) => {
    const { host, port, tls } = external;
    fleet.set('backends', externalKey(external), {
      source: { kind: 'Host', namespace: '', name: host, section: String(port) },
      protocol: 'http1',
      endpoints: [{ host, port }],
      ...(tls && { tls }),
    });
  },
);

function backendTls(scope: Scope): Tls {
  const { read, fleet, values } = scope;
  const key = 'proxy-ssl-secret';
  const verifies = values['proxy-ssl-verify'] === 'on';
  const serverName =
    verifies || values['proxy-ssl-server-name'] === 'on' ? values['proxy-ssl-name'] : undefined;
  const tls: Tls = { serverName, verify: { by: 'nothing' } };
  if (!values[key]) return tls;

  const ref = fetched(scope, 'Secret', values[key]);
  orClosed(key, resolveAuthority(read, ref));
  if (verifies) tls.verify = { by: 'authority', authority: fleet.include(authority, ref) };
  const secret = read.get(secrets, objectKey(ref));
  if (secret && secretText(secret, 'tls.key')) {
    orClosed(key, resolveCertificate(read, ref));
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
  const secure =
    name === 'HTTPS' ||
    name === 'GRPCS' ||
    (name === 'AUTO_HTTP' && overHttps) ||
    values['ssl-passthrough'] === true;
  return includeBackend(scope.fleet, {
    ref: { ...service, protocol },
    tls: secure ? backendTls(scope) : undefined,
    viaClusterIp: values['service-upstream'] ?? false,
  });
}

/** The Service of `default-backend`, on its first port. */
export function errorService(scope: Scope): BackendRef | undefined {
  const { read, values, facts } = scope;
  const name = values['default-backend'];
  if (!name) return undefined;
  const ref = { namespace: facts.namespace, name };
  const port = read.get(services, objectKey(ref))?.ports[0]?.port ?? 80;
  const { value, refusal } = resolveServicePort(read, { ...ref, port });
  if (value) return { ...ref, port, protocol: httpProtocol(value) };
  const message = `${quote(name)} is ignored: ${refusal.message}`;
  scope.report({
    ...refusal,
    severity: 'warning',
    field: annotationField('default-backend'),
    message,
  });
  return undefined;
}
