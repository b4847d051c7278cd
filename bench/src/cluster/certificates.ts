import 'reflect-metadata';
import { KeyObject, webcrypto, X509Certificate } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scratchDirectory, type Certificate } from '@holdfast/envtest';
import * as x509 from '@peculiar/x509';
import { hostOf } from './routes.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** Made in this process: thousands of runs of `openssl` would take a minute. */
export async function selfSigned(host: string): Promise<Certificate> {
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=${host}`,
    keys,
    signingAlgorithm: ALGORITHM,
    extensions: [new x509.SubjectAlternativeNameExtension([{ type: 'dns', value: host }])],
  });
  const cert = certificate.toString('pem');
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { cert, key, fingerprint: new X509Certificate(cert).fingerprint256 };
}

/** The path of a new file that holds a certificate for every route's host, and its key. */
export async function wildcardPemFile(): Promise<string> {
  const file = join(scratchDirectory('certificate'), 'wildcard.pem');
  const { cert, key } = await selfSigned(hostOf('*'));
  await writeFile(file, `${cert}\n${key}`);
  return file;
}
