// The backends that policies ask for: with TLS, at a cluster IP, or outside the cluster.
import { hash } from 'node:crypto';
import { isIP } from 'node:net';
import { canonicalJson, type Backend } from '@holdfast/config';
import {
  setBackend,
  backendKey,
  plainBackend,
  resolveServicePort,
  services,
  type BackendRef,
  type Resolved,
} from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { fleetPart, objectKey, type Includer } from '../translation/index.ts';
import { outsideRefusal, serviceNamed } from './outside-hosts.ts';

export type BackendTls = NonNullable<Backend['tls']>;

interface Variant {
  readonly ref: BackendRef;
  readonly tls: BackendTls | undefined;
  readonly viaClusterIp: boolean;
}

const digest = (value: unknown): string => hash('sha256', canonicalJson(value)).slice(0, 32);
const variantKey = ({ ref, ...rest }: Variant): string => `${backendKey(ref)}/${digest(rest)}`;

const variantBackend = fleetPart('variant-backend', variantKey, (fleet, variant: Variant, read) => {
  const { ref, tls, viaClusterIp } = variant;
  const host = viaClusterIp ? read.get(services, objectKey(ref))?.clusterIp : undefined;
  const endpoints = host ? [{ host, port: ref.port }] : undefined;
  setBackend(fleet, read, variantKey(variant), ref, { tls, endpoints });
});

export function includeBackend(fleet: Includer, variant: Variant): string {
  const plain = !variant.tls && !variant.viaClusterIp;
  return plain ? fleet.include(plainBackend, variant.ref) : fleet.include(variantBackend, variant);
}

interface External {
  readonly caller: string;
  readonly host: string;
  readonly port: number;
  readonly tls: BackendTls | undefined;
}

// No namespace has a colon, so this is no Service's key.
const externalKey = ({ caller, host, port, tls }: External): string =>
  `${caller && `${caller}/`}${tls ? 'https' : 'http'}://${host}:${port}`;

const externalBackend = fleetPart('external-backend', externalKey, (fleet, external: External) => {
  const { caller, host, port, tls } = external;
  fleet.set('backends', externalKey(external), {
    source: { kind: 'Host', namespace: caller, name: host, section: String(port) },
    protocol: 'http1',
    endpoints: [{ host, port }],
    ...(tls && { tls }),
  });
});

/** A server that a proxy calls for a policy, as a URL names it. Its certificate is not verified. */
export interface Server {
  readonly host: string;
  readonly port: number;
  readonly secure: boolean;
  /** Lets it be outside the cluster even without `--allow-external-name`. */
  readonly mayBeExternal: boolean;
  /** The namespace whose budgets a host outside the cluster counts for. Empty for a whole class's. */
  readonly caller: string;
}

/** Returns the key of its backend. The DNS name of a Service stands for that Service's endpoints. */
export function includeServer(
  read: Reader,
  fleet: Includer,
  { host, port, secure, mayBeExternal, caller }: Server,
): Resolved<string> {
  const tls = secure
    ? { serverName: isIP(host) ? undefined : host, verify: { by: 'nothing' } as const }
    : undefined;
  const service = serviceNamed(host);
  if (service) {
    const { refusal } = resolveServicePort(read, { ...service, port });
    if (refusal) return { refusal };
    const ref = { ...service, port, protocol: 'http1' } as const;
    return { value: includeBackend(fleet, { ref, tls, viaClusterIp: false }) };
  }
  if (mayBeExternal || read.options.allowExternalName)
    return { value: fleet.include(externalBackend, { caller, host, port, tls }) };
  return outsideRefusal(host);
}
