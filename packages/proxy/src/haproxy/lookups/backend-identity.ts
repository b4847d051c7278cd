// HAProxy checks a backend's certificate against one DNS name, and only against the SNI if it sends
// one. For any other list of names the agent looks at each endpoint's certificate itself, admits
// those that match, and leaves HAProxy the strictest check that such a certificate passes.
import type { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect, type TLSSocket } from 'node:tls';
import { dnsName, type Endpoint } from '@holdfast/config';
import { altNames, SYSTEM_AUTHORITIES } from '../wanted/pem.ts';
import type { Answers, Identity, SubjectAltNames } from '../wanted/questions.ts';

const HANDSHAKE_DEADLINE_MS = 3_000;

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

export async function inspectCertificate(
  endpoint: Endpoint,
  identity: Identity,
): Promise<Answers['certificate']> {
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
  return inspectCertificate(endpoint, { ...identity, serverName: undefined });
}
