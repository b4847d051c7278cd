import type { KeyObject } from 'node:crypto';
import {
  certificate as certificateSchema,
  MIN_RSA_BITS,
  Redacted,
  type Certificate,
} from '@holdfast/config';
import { memo, type Reader } from '../engine/index.ts';
import { fleetPart, objectKey } from '../translation/index.ts';
import { hasWeakKey, parseCertificates, parsePrivateKey, toPem } from './pem.ts';
import { about, aboutMissing, quote, refuse, type Resolved } from './refusal.ts';
import { secrets, secretText } from './secrets.ts';

export interface SecretRef {
  readonly namespace: string;
  readonly name: string;
}

export type CertificateRefusal = 'SecretNotFound' | 'InvalidCertificate';

interface Loaded {
  readonly entry: Certificate;
  readonly dnsNames: readonly string[];
}

/** What OpenSSL loads at Debian's security level, and TLS clients can negotiate. */
function isServable({
  asymmetricKeyType: type,
  asymmetricKeyDetails: details,
}: KeyObject): boolean {
  if (type === 'rsa' || type === 'rsa-pss') return (details?.modulusLength ?? 0) >= MIN_RSA_BITS;
  if (type === 'ec') return /^(prime256v1|secp384r1|secp521r1)$/.test(details?.namedCurve ?? '');
  return type === 'ed25519' || type === 'ed448';
}

const load = memo(objectKey, (read, ref: SecretRef): Resolved<Loaded, CertificateRefusal> => {
  const named = `Secret ${quote(objectKey(ref))}`;
  const invalid = (flaw: string, fix: string): Resolved<Loaded, CertificateRefusal> =>
    refuse('InvalidCertificate', `${named}: ${flaw}`, fix, about('Secret', ref));

  const secret = read.get(secrets, objectKey(ref));
  if (!secret) {
    const fix = 'Create it with `kubectl create secret tls`, or correct the name.';
    return refuse('SecretNotFound', `${named} does not exist`, fix, aboutMissing('Secret', ref));
  }
  const chain = parseCertificates(secretText(secret, 'tls.crt') ?? '');
  if (!chain) {
    return invalid('tls.crt is missing or damaged', 'Put a PEM chain in tls.crt, the leaf first.');
  }
  const key = parsePrivateKey(secretText(secret, 'tls.key') ?? '');
  if (!key) {
    return invalid('tls.key is missing or damaged', 'Put an unencrypted PEM key in tls.key.');
  }
  if (!chain[0].checkPrivateKey(key)) {
    return invalid(
      'tls.key is not the key of the first certificate in tls.crt',
      'Store the matching key, and put the leaf first in the chain.',
    );
  }
  if (!isServable(key)) {
    return invalid(
      'the key is too weak, or of a type that TLS does not use',
      `Use RSA of ${MIN_RSA_BITS} bits or more, ECDSA on P-256, P-384 or P-521, or Ed25519.`,
    );
  }
  const weak = chain.findIndex(hasWeakKey);
  if (weak >= 0) {
    return invalid(
      `certificate ${weak + 1} in tls.crt has a key that is too weak`,
      'Leave it out if it is the root, or else have the chain issued by a stronger CA.',
    );
  }
  const entry = {
    source: { kind: 'Secret', namespace: ref.namespace, name: ref.name },
    chain: toPem(chain),
    privateKey: new Redacted(key.export({ type: 'pkcs8', format: 'pem' }).toString()),
  };
  if (!certificateSchema.validate(entry)) {
    return invalid('tls.crt is larger than 1 MiB', 'Keep only the leaf and its intermediates.');
  }
  const names = (chain[0].subjectAltName ?? '').toLowerCase().split(', ');
  const dnsNames = names.filter((name) => name.startsWith('dns:')).map((name) => name.slice(4));
  return { value: { entry, dnsNames } };
});

/** Checks a TLS Secret, and gives its DNS names. A mere renewal does not reach the caller. */
export const resolveCertificate: (
  read: Reader,
  ref: SecretRef,
) => Resolved<{ readonly dnsNames: readonly string[] }, CertificateRefusal> = memo(
  objectKey,
  (read, ref: SecretRef) => {
    const { value, refusal } = load(read, ref);
    return value ? { value: { dnsNames: value.dnsNames } } : { refusal };
  },
);

/** The certificate of a Secret that `resolveCertificate` has accepted. */
export const certificate = fleetPart('certificate', objectKey, (fleet, ref: SecretRef, read) => {
  const { value } = load(read, ref);
  if (value) fleet.set('certificates', objectKey(ref), value.entry);
});
