import type { HostPattern } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import {
  certificate,
  chooseCertificates,
  quote,
  resolveCertificate,
  servedSecrets,
  standInWarning,
  type CertificateChoice,
  type SecretRef,
} from '../core/index.ts';
import { derive, index, memo, type Reader } from '../engine/index.ts';
import {
  objectKey,
  translator,
  type FleetWriter,
  type ObjectTranslator,
} from '../translation/index.ts';
import { fleetOfClass } from './classes.ts';
import type { Dialect } from './dialect.ts';
import { ingresses, type Ingress, type TlsBlock } from './ingresses.ts';
import { addHttpsListener } from './listeners.ts';

interface TlsHost {
  readonly fleet: FleetId;
  readonly host: HostPattern;
}

function hostKey({ fleet, host }: TlsHost): string {
  return `${fleet} ${host}`;
}

interface Offer {
  readonly fleet: FleetId;
  readonly rank: string;
  readonly hosts: ReadonlyMap<HostPattern, CertificateChoice>;
}

/** The certificates that an Ingress offers for hosts. A Secret that cannot be used is no offer. */
const offers = derive(
  ingresses,
  (ingress, read, previous: Offer | undefined): Offer | undefined => {
    const { source, rank, className, tls } = ingress;
    const fleet = tls.length > 0 && fleetOfClass(read, className);
    if (!fleet) return undefined;
    const named = new Map<HostPattern, SecretRef[]>();
    for (const { secretName: name, hosts } of tls) {
      if (!name) continue;
      const ref = { namespace: source.namespace, name };
      for (const host of hosts) named.set(host, [...(named.get(host) ?? []), ref]);
    }
    // The rank holds the time of creation, so an Ingress that is made anew inherits nothing.
    const before = previous?.fleet === fleet && previous.rank === rank ? previous.hosts : undefined;
    const hosts = read.all([...named], ([host, refs]) => {
      const choice = chooseCertificates(read, refs, before?.get(host));
      // A host has one certificate, so any that can be used ends the wait.
      const { usable, awaited } = choice;
      return [host, usable.length > 0 ? { usable, awaited } : choice] as const;
    });
    return { fleet, rank, hosts: new Map(hosts) };
  },
);

function offeredSecret(offer: Offer | undefined, host: HostPattern): SecretRef | undefined {
  const choice = offer?.hosts.get(host);
  return choice && servedSecrets(choice)[0];
}

const offersByHost = index(
  offers,
  (offer) =>
    [...offer.hosts.keys()]
      .filter((host) => offeredSecret(offer, host))
      .map((host) => hostKey({ fleet: offer.fleet, host })),
  ({ rank }) => rank,
);

/** The oldest Ingress's offer. Many that share a Secret are not disturbed when that Ingress goes. */
export const servedSecret = memo(hostKey, (read, target: TlsHost) =>
  offeredSecret(read.first(offersByHost, hostKey(target)), target.host),
);

/** The listener of a host that has a certificate, and that no annotation affects. */
export function addCertifiedListener(
  read: Reader,
  fleet: FleetWriter,
  hostname: HostPattern,
): void {
  const secret = servedSecret(read, { fleet: fleet.id, host: hostname });
  if (!secret) return;
  const certificates = [fleet.include(certificate, secret)];
  addHttpsListener(fleet, { source: { kind: 'Secret', ...secret }, hostname, certificates });
}

function covers(dnsNames: readonly string[], host: HostPattern): boolean {
  return dnsNames.includes(host) || dnsNames.includes(host.replace(/^[^.]+/, '*'));
}

/** One warning for all hosts of the block that have the same stand-in. */
function standInWarnings(
  read: Reader,
  source: Ingress['source'],
  block: TlsBlock,
  field: string,
): Problem[] {
  const offer = read.get(offers, objectKey(source));
  const warnings = block.hosts.flatMap((host) => {
    const choice = offer?.hosts.get(host);
    return choice ? standInWarning(field, choice) : [];
  });
  return [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
}

function judge(
  read: Reader,
  fleet: FleetId,
  source: Ingress['source'],
  secret: SecretRef,
  block: TlsBlock,
): Problem[] {
  const field = `spec.tls[${block.position}].secretName`;
  const { value, refusal } = resolveCertificate(read, secret);
  if (refusal)
    return [
      { ...refusal, severity: 'error', field },
      ...standInWarnings(read, source, block, field),
    ];
  const warning = (reason: string, message: string, fix: string): Problem[] => [
    { severity: 'warning', reason, field, message, fix },
  ];
  if (block.hosts.length === 0) {
    const message = 'the certificate is not served, as there is no host to serve it for';
    return warning('CertificateUnused', message, "List its hosts, or make it the fleet's default.");
  }
  return block.hosts.flatMap((host) => {
    const served = servedSecret(read, { fleet, host });
    if (served && objectKey(served) !== objectKey(secret)) {
      const message = `${host} is served with Secret ${quote(objectKey(served))}, which was named first`;
      return warning('CertificateConflict', message, 'Name one Secret for the host.');
    }
    if (covers(value.dnsNames, host)) return [];
    const message = `the certificate is not valid for ${host}, so clients will refuse it`;
    return warning('CertificateHostMismatch', message, 'Issue it with the host as a DNS name.');
  });
}

export function ingressTls({ tlsListener }: Dialect): ObjectTranslator {
  return translator(ingresses, ({ source, className, tls }, out, read) => {
    const fleetId = tls.length > 0 && fleetOfClass(read, className);
    if (!fleetId) return;
    const fleet = out.fleet(fleetId);
    read.all(tls, (block) => {
      if (!block.secretName) return;
      const secret = { namespace: source.namespace, name: block.secretName };
      for (const problem of judge(read, fleetId, source, secret, block)) out.problem(problem);
      for (const host of block.hosts) fleet.include(tlsListener, host);
    });
  });
}
