import * as x509 from '@peculiar/x509';
import { createPrivateKey, KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import type { KeyPair } from './validity.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
/** Nodes' clocks differ. */
const BACKDATE_MS = 5 * 60_000;

export interface Validity {
  readonly now: number;
  readonly lifetimeMs: number;
}

function period({ now, lifetimeMs }: Validity): { notBefore: Date; notAfter: Date } {
  const backdate = Math.min(BACKDATE_MS, lifetimeMs / 10);
  return { notBefore: new Date(now - backdate), notAfter: new Date(now + lifetimeMs) };
}

function newKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

async function importKeys({ cert, key }: KeyPair): Promise<webcrypto.CryptoKeyPair> {
  const pkcs8 = createPrivateKey(key).export({ type: 'pkcs8', format: 'der' });
  const spki = new x509.X509Certificate(cert).publicKey.rawData;
  return {
    privateKey: await webcrypto.subtle.importKey('pkcs8', pkcs8, ALGORITHM, true, ['sign']),
    publicKey: await webcrypto.subtle.importKey('spki', spki, ALGORITHM, true, ['verify']),
  };
}

function toPem(certificate: x509.X509Certificate, keys: webcrypto.CryptoKeyPair): KeyPair {
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return { cert: `${certificate.toString('pem')}\n`, key: key.toString() };
}

/** Renewing `previous` keeps its key, so that everything it has issued stays valid. */
export async function makeAuthority(
  subject: string,
  validity: Validity,
  previous?: KeyPair,
): Promise<KeyPair> {
  const keys = await (previous ? importKeys(previous) : newKeys());
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=${subject}`,
    keys,
    signingAlgorithm: ALGORITHM,
    ...period(validity),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });
  return toPem(certificate, keys);
}

/** A certificate has one role, so a proxy's own can never act as a manager's. */
export async function issue(
  authority: KeyPair,
  role: 'serverAuth' | 'clientAuth',
  host: string,
  validity: Validity,
): Promise<KeyPair> {
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.create({
    subject: `CN=${host}`,
    issuer: new x509.X509Certificate(authority.cert).subjectName,
    publicKey: keys.publicKey,
    signingKey: (await importKeys(authority)).privateKey,
    signingAlgorithm: ALGORITHM,
    ...period(validity),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage[role]]),
      new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
    ],
  });
  return toPem(certificate, keys);
}
