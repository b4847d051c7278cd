// HAProxy checks a backend's certificate against one DNS name, and only against the SNI if it sends
// one. For any other list of names the agent looks at each endpoint's certificate itself, admits
// those that match, and leaves HAProxy the strictest check that such a certificate passes.
import type { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect, type TLSSocket } from 'node:tls';
import { dnsName, type Backend, type Endpoint } from '@holdfast/config';
import { digest } from '../names.ts';
import type { Question } from './lookups.ts';
import { altNames, SYSTEM_AUTHORITIES, type Pem } from './pem.ts';

const HANDSHAKE_DEADLINE_MS = 3_000;

type SubjectAltNames = NonNullable<NonNullable<Backend['tls']>['subjectAltNames']>;

/** What a backend's `tls` asks for, with its references resolved. */
export interface Identity {
  readonly serverName: string | undefined;
  readonly names: SubjectAltNames;
  /** Undefined when nothing is verified. */
  readonly authority: Pem | undefined;
  readonly clientCertificate: Pem | undefined;
}

/** The name that HAProxy sends and checks, or the name that it only checks. */
export interface NameCheck {
  readonly sni?: string | undefined;
  readonly verifyHost?: string | undefined;
}

/** The check that HAProxy can make by itself, if there is one that says the same. */
export function nativeCheck({ serverName, names, authority }: Identity): NameCheck | undefined {
  const onlyServerName = names.every(({ type, value }) => type === 'dns' && value === serverName);
  return !authority || onlyServerName ? { sni: serverName } : undefined;
}

function hasDnsName(certificate: X509Certificate, name: string): boolean {
  if (altNames(certificate, 'DNS').includes(name)) return true;
  return isDnsName(name) && certificate.checkHost(name, { subject: 'never' }) !== undefined;
}

function isDnsName(name: string): boolean {
  return dnsName.safeParse(name).success;
}

function matchingNames(certificate: X509Certificate, names: SubjectAltNames): SubjectAltNames {
  return names.filter(({ type, value }) =>
    type === 'dns' ? hasDnsName(certificate, value) : altNames(certificate, 'URI').includes(value),
  );
}

/** Connects as HAProxy would, but admits any certificate: `authorized` has the verdict. */
export function connectAs(
  { serverName, authority, clientCertificate }: Identity,
  { host, port }: Endpoint,
  protocols?: string[],
): TLSSocket {
  return connect({
    host,
    port,
    servername: serverName,
    ALPNProtocols: protocols,
    ca: authority === SYSTEM_AUTHORITIES ? undefined : authority?.text,
    cert: clientCertificate?.text,
    key: clientCertificate?.text,
    // The caller reads the verdict, to tell a bad certificate from an endpoint that is down.
    rejectUnauthorized: false,
    checkServerIdentity: () => undefined,
  });
}

/** The endpoint's certificate, if it chains to the authority. */
async function trustedCertificate(
  endpoint: Endpoint,
  identity: Identity,
): Promise<X509Certificate | undefined> {
  const socket = connectAs(identity, endpoint);
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(HANDSHAKE_DEADLINE_MS) });
    return socket.authorized ? socket.getPeerX509Certificate() : undefined;
  } finally {
    socket.destroy();
  }
}

async function inspect(endpoint: Endpoint, identity: Identity): Promise<NameCheck | 'impostor'> {
  const { serverName, names } = identity;
  const certificate = await trustedCertificate(endpoint, identity);
  const matching = certificate ? matchingNames(certificate, names) : [];
  if (!certificate || matching.length === 0) return 'impostor';
  if (serverName === undefined) {
    return {
      verifyHost: matching.find(({ type, value }) => type === 'dns' && isDnsName(value))?.value,
    };
  }
  if (hasDnsName(certificate, serverName)) return { sni: serverName };
  // HAProxy would refuse this certificate if it sent the SNI, so see what it gets without.
  return inspect(endpoint, { ...identity, serverName: undefined });
}

export function identityOf(
  endpoint: Endpoint,
  identity: Identity,
): Question<NameCheck | 'impostor'> {
  const { serverName, names, authority, clientCertificate } = identity;
  const terms = digest(
    JSON.stringify([serverName, names, authority?.path, clientCertificate?.path]),
  );
  return {
    key: `certificate of ${endpoint.host} port ${endpoint.port} (${terms})`,
    ask: () => inspect(endpoint, identity),
  };
}
