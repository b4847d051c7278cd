import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';

const CERTIFICATE_START = /(?=-----BEGIN CERTIFICATE-----)/;

/** The certificates in a PEM text. Undefined if there is none, or if any is damaged. */
export function parseCertificates(
  text: string,
): [X509Certificate, ...X509Certificate[]] | undefined {
  const blocks = text.split(CERTIFICATE_START).filter((block) => CERTIFICATE_START.test(block));
  try {
    const [first, ...rest] = blocks.map((block) => new X509Certificate(block));
    return first && [first, ...rest];
  } catch {
    return undefined;
  }
}

/** Writes certificates anew, so that no stray text around them travels on. */
export function toPem(certificates: readonly X509Certificate[]): string {
  return certificates.map((certificate) => certificate.toString()).join('');
}

/** Undefined for a key that is damaged or encrypted. The cause is dropped, as it might quote it. */
export function parsePrivateKey(text: string): KeyObject | undefined {
  try {
    return createPrivateKey(text);
  } catch {
    return undefined;
  }
}
