// HAProxy checks a backend's certificate against one DNS name, and only against the SNI if it sends
// one. For any other list of names the agent looks at each endpoint's certificate itself, admits
// those that match, and leaves HAProxy the strictest check that such a certificate passes.
import type { X509Certificate } from 'node:crypto';
import { dnsName } from '@holdfast/config';
import { altNames } from '../wanted/pem.ts';
import type { Answers, Identity, SubjectAltNames, Target } from '../wanted/open-lookups.ts';
import { dialTls } from './dial.ts';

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

/** The endpoint's certificate, if it chains to the authority. */
async function trustedCertificate(
  target: Target,
  identity: Identity,
): Promise<X509Certificate | undefined> {
  const socket = await dialTls(target, identity, AbortSignal.timeout(HANDSHAKE_DEADLINE_MS));
  try {
    return socket.authorized ? socket.getPeerX509Certificate() : undefined;
  } finally {
    socket.destroy();
  }
}

export async function inspectCertificate(
  target: Target,
  identity: Identity,
): Promise<Answers['certificate']> {
  const { serverName, names } = identity;
  const certificate = await trustedCertificate(target, identity);
  const matching = certificate ? matchingNames(certificate, names) : [];
  if (!certificate || matching.length === 0) return 'impostor';
  if (serverName === undefined) {
    return {
      verifyHost: matching.find(({ type, value }) => type === 'dns' && isDnsName(value))?.value,
    };
  }
  if (hasDnsName(certificate, serverName)) return { sni: serverName };
  // HAProxy would refuse this certificate if it sent the SNI, so see what it gets without.
  return inspectCertificate(target, { ...identity, serverName: undefined });
}
