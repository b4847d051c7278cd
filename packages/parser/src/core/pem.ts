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

/** About the smallest keys that OpenSSL rates at 112 bits of security, which is Debian's minimum. */
const LEAST_BITS = { modulus: 1960, curve: 224 };

/** HAProxy refuses a chain in which any certificate has such a key, even a root that clients ignore. */
export function hasWeakKey(certificate: X509Certificate): boolean {
  try {
    const { modulusLength = Infinity, namedCurve = '' } =
      certificate.publicKey.asymmetricKeyDetails ?? {};
    const curveBits = Number(/\d{3}/.exec(namedCurve)?.[0] ?? Infinity);
    return modulusLength < LEAST_BITS.modulus || curveBits < LEAST_BITS.curve;
  } catch {
    // A key of a type that Node does not know, which HAProxy's OpenSSL may.
    return false;
  }
}

/** Undefined for a key that is damaged or encrypted. The cause is dropped, as it might quote it. */
export function parsePrivateKey(text: string): KeyObject | undefined {
  try {
    return createPrivateKey(text);
  } catch {
    return undefined;
  }
}
