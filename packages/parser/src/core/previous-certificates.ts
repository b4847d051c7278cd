// Naming a new Secret usually comes before its issuer has filled it. So that clients see no gap,
// the Secret that was served until then stands in:
//
//   secretName: old    old is served
//   secretName: new    new is missing, so old is still served, with a warning
//   new is issued      new is served, and old is forgotten
//
// The memory of `old` is in this process alone. A manager that starts in between does not have it.
import type { Problem } from '../contract.ts';
import type { Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { resolveCertificate, type SecretRef } from './certificates.ts';
import { placed, quote, type Place } from './refusal.ts';

/** Leaves time for a DNS-01 challenge, or for a person to act on the warning. */
export const CERTIFICATE_GRACE_MS = 3_600_000;
const GRACE = { ms: CERTIFICATE_GRACE_MS, inWords: 'an hour' };

/** The Secrets of one place that presents certificates, such as a host or a listener. */
export interface CertificateChoice {
  /** Those that it names, by whether they can be served. */
  readonly usable: readonly SecretRef[];
  readonly awaited: readonly SecretRef[];
  /** Those that it named before, and which are served in place of the awaited ones. */
  readonly standIns?: { readonly secrets: readonly SecretRef[]; readonly until: number };
}

export function servedSecrets({ usable, standIns }: CertificateChoice): SecretRef[] {
  return [...usable, ...(standIns?.secrets ?? [])];
}

function includes(refs: readonly SecretRef[], ref: SecretRef): boolean {
  return refs.some((one) => objectKey(one) === objectKey(ref));
}

/** `previous` is this place's last choice. A stand-in must still be usable, and `permitted`. */
export function chooseCertificates(
  read: Reader,
  named: readonly SecretRef[],
  previous: CertificateChoice | undefined,
  permitted: (ref: SecretRef) => boolean = () => true,
): CertificateChoice {
  const isUsable = (ref: SecretRef): boolean => !resolveCertificate(read, ref).refusal;
  const usable = read.all(named, (ref) => (isUsable(ref) ? [ref] : [])).flat();
  const awaited = named.filter((ref) => !usable.includes(ref));
  const choice = { usable, awaited };
  if (!previous || awaited.length === 0 || read.now === undefined) return choice;

  // Taking a Secret off a list acts at once. Only naming another in its place starts the wait.
  const namedBefore = [...previous.usable, ...previous.awaited];
  const namesAnother = awaited.some((ref) => !includes(namedBefore, ref));
  const served = namesAnother ? servedSecrets(previous) : (previous.standIns?.secrets ?? []);
  const until = previous.standIns?.until ?? read.now + GRACE.ms;
  const old = served.filter((ref) => !includes(named, ref) && permitted(ref));
  // Reading a Secret keeps it fetched, usable or not, so that too must end at the deadline.
  const secrets = old.length > 0 && read.isBefore(until) ? old.filter(isUsable) : [];
  return secrets.length > 0 ? { ...choice, standIns: { secrets, until } } : choice;
}

/** Goes beside the error that says what is wrong with the awaited Secret. */
export function standInWarning(field: Place, { awaited, standIns }: CertificateChoice): Problem[] {
  if (!standIns) return [];
  const names = (refs: readonly SecretRef[]): string =>
    refs.map((ref) => `Secret ${quote(objectKey(ref))}`).join(' and ');
  return [
    {
      severity: 'warning',
      reason: 'PreviousCertificateInUse',
      ...placed(field),
      message: `${names(standIns.secrets)} stays in use for up to ${GRACE.inWords}, as ${names(awaited)} cannot be used yet`,
      fix: 'Have the new certificate issued, or name the previous Secret again.',
    },
  ];
}
