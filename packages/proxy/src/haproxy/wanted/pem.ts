import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { dnsName, MIN_RSA_BITS, reveal, type Authority, type Certificate } from '@holdfast/config';
import { digest, pemPath } from '../names.ts';

/** Certificates as HAProxy stores them: a chain with its key, or a bundle of authorities. */
export interface Pem {
  readonly kind: 'cert' | 'ca-file';
  readonly path: string;
  /** Encoded afresh, so it holds nothing but PEM blocks. */
  readonly text: string;
  /** The SHA-1 of each certificate that HAProxy shows when asked: the leaf, or every authority. Undefined if what it shows cannot be read. */
  readonly fingerprints: string | undefined;
  /** Set when the path is fixed and its content changes. Otherwise the path is a digest. */
  readonly refilled?: true;
}

export interface KeyPair extends Pem {
  readonly keyType: string;
  /** The leaf's DNS names, among them wildcards such as `*.example`. */
  readonly names: ReadonlySet<string>;
}

/** HAProxy reads these from the system itself, and only when it starts or reloads. */
export const SYSTEM_AUTHORITIES: Pem = {
  kind: 'ca-file',
  path: '@system-ca',
  text: '',
  fingerprints: '',
};

/** What is wrong with a PEM. It never quotes the PEM. */
export class InvalidPem extends Error {}

const CERTIFICATE_BLOCK = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

function readCertificates(field: string, text: string): [X509Certificate, ...X509Certificate[]] {
  const [first, ...rest] = (text.match(CERTIFICATE_BLOCK) ?? []).map((block, index) => {
    try {
      return new X509Certificate(block);
    } catch {
      throw new InvalidPem(`${field}: certificate ${index + 1} is damaged`);
    }
  });
  if (!first) throw new InvalidPem(`${field}: holds no PEM certificate`);
  return [first, ...rest];
}

function readKey(text: string): KeyObject {
  try {
    return createPrivateKey(text);
  } catch {
    throw new InvalidPem('privateKey: holds no unencrypted PEM private key');
  }
}

function fingerprint(certificate: X509Certificate): string {
  return certificate.fingerprint.replaceAll(':', '');
}

/** Half of the smallest runtime buffer, which must hold the names and then the fingerprint. */
const MAX_SHOWN_NAME_BYTES = 8192;

/** HAProxy shows no fingerprint for other types of key, and shows a subject's newlines as they are. */
function isShownPlainly(certificate: X509Certificate): boolean {
  const { subject, issuer, subjectAltName = '' } = certificate;
  if (subjectAltName.length > MAX_SHOWN_NAME_BYTES) return false;
  if ([subject, issuer, subjectAltName].join().includes('FingerPrint')) return false;
  try {
    return ['rsa', 'ec', 'dsa'].includes(certificate.publicKey.asymmetricKeyType ?? '');
  } catch {
    // A key of a type that Node does not know.
    return false;
  }
}

function fingerprintsOf(all: readonly X509Certificate[]): string | undefined {
  return all.every(isShownPlainly) ? all.map(fingerprint).sort().join() : undefined;
}

/** The certificate's alternative names of one type. Node quotes those that hold odd characters. */
export function altNames(certificate: X509Certificate, type: 'DNS' | 'URI'): string[] {
  return (certificate.subjectAltName ?? '')
    .split(', ')
    .filter((entry) => entry.startsWith(`${type}:`))
    .map((entry) => entry.slice(type.length + 1))
    .map((name) => (name.startsWith('"') ? (JSON.parse(name) as string) : name));
}

export function readKeyPair({ chain, privateKey }: Omit<Certificate, 'source'>): KeyPair {
  const certificates = readCertificates('chain', chain);
  const [leaf] = certificates;
  const key = readKey(reveal(privateKey));
  if (!leaf.checkPrivateKey(key)) {
    throw new InvalidPem('privateKey: is not the key of the first certificate in the chain');
  }
  if ((key.asymmetricKeyDetails?.modulusLength ?? MIN_RSA_BITS) < MIN_RSA_BITS) {
    throw new InvalidPem(`privateKey: is too weak; use ${MIN_RSA_BITS} bits or more`);
  }
  const text = certificates.join('') + key.export({ type: 'pkcs8', format: 'pem' }).toString();
  const names = altNames(leaf, 'DNS')
    .map((name) => name.toLowerCase())
    .filter((name) => dnsName.safeParse(name.replace(/^\*\./, '')).success);
  return {
    kind: 'cert',
    path: pemPath(digest(text)),
    text,
    fingerprints: fingerprintsOf([leaf]),
    keyType: key.asymmetricKeyType ?? '',
    names: new Set(names),
  };
}

export function readBundle({ bundle }: Authority): Pem {
  const distinct = new Map(readCertificates('bundle', bundle).map((ca) => [fingerprint(ca), ca]));
  const text = [...distinct.values()].join('');
  return {
    kind: 'ca-file',
    path: pemPath(digest(text)),
    text,
    fingerprints: fingerprintsOf([...distinct.values()]),
  };
}
