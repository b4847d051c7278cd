import { KeyObject, webcrypto } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Redacted } from '@holdfast/config';
import { InvalidPem, readKeyPair, type KeyPair } from './wanted/pem.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

async function generate(): Promise<string> {
  // Loaded here, since it is large and an agent needs it once in its state directory's life.
  await import('reflect-metadata');
  const { X509CertificateGenerator } = await import('@peculiar/x509');
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const certificate = await X509CertificateGenerator.createSelfSigned({
    name: 'CN=Holdfast default certificate',
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 3650 * DAY_MS),
    signingAlgorithm: ALGORITHM,
    keys,
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return `${certificate.toString('pem')}\n${key.toString()}`;
}

/** The certificate of last resort. It is kept on disk, so that a new agent has nothing to change. */
export async function selfSignedCertificate(path: string): Promise<KeyPair> {
  try {
    const stored = await readFile(path, 'utf8');
    return readKeyPair({ chain: stored, privateKey: new Redacted(stored) });
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    if (!missing && !(error instanceof InvalidPem)) throw error;
  }
  const text = await generate();
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, text, { mode: 0o600 });
  return readKeyPair({ chain: text, privateKey: new Redacted(text) });
}
