import { authority as authoritySchema } from '@holdfast/config';
import {
  about,
  aboutMissing,
  parseCertificates,
  quote,
  refuse,
  secrets,
  secretText,
  toPem,
  type Place,
  type Resolved,
  type SecretRef,
} from '../core/index.ts';
import { memo, type Reader } from '../engine/index.ts';
import { fleetPart, objectKey } from '../translation/index.ts';
import { orClosed, requireFetched } from './closing.ts';

type Refused = 'SecretNotFound' | 'InvalidCertificate';

const bundleOf = memo(objectKey, (read, ref: SecretRef): Resolved<string, Refused> => {
  const named = `Secret ${quote(objectKey(ref))}`;
  const secret = read.get(secrets, objectKey(ref));
  const fix = 'Put PEM certificates under its key ca.crt.';
  if (!secret)
    return refuse('SecretNotFound', `${named} does not exist`, fix, aboutMissing('Secret', ref));
  if (secretText(secret, 'ca.crl')) {
    const message = `${named} has a ca.crl, and revocation lists are not supported`;
    return refuse(
      'InvalidCertificate',
      message,
      'Change to a CA that has revoked nothing.',
      about('Secret', ref),
    );
  }
  const certificates = parseCertificates(secretText(secret, 'ca.crt') ?? '');
  if (!certificates)
    return refuse(
      'InvalidCertificate',
      `${named}: ca.crt is missing or damaged`,
      fix,
      about('Secret', ref),
    );
  const bundle = toPem(certificates);
  if (authoritySchema.validate({ bundle })) return { value: bundle };
  const message = `${named}: ca.crt is larger than 1 MiB`;
  return refuse(
    'InvalidCertificate',
    message,
    'Keep only the CAs that are needed.',
    about('Secret', ref),
  );
});

/** Checks a Secret's `ca.crt`. A change within the bundle does not reach the caller. */
export const resolveAuthority = memo(
  objectKey,
  (read, ref: SecretRef): Resolved<SecretRef, Refused> => {
    const { refusal } = bundleOf(read, ref);
    return refusal ? { refusal } : { value: ref };
  },
);

/** Throws `Closed` unless the Secret has been fetched and its CAs can be used. */
export function requireAuthority(read: Reader, field: Place, ref: SecretRef): void {
  requireFetched(read, 'Secret', ref);
  orClosed(field, resolveAuthority(read, ref));
}

export const authority = fleetPart('secret-authority', objectKey, (fleet, ref: SecretRef, read) => {
  const { value: bundle } = bundleOf(read, ref);
  if (bundle) fleet.set('authorities', objectKey(ref), { bundle });
});
