import type { HostPattern } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import { certificate, quote, resolveCertificate, type SecretRef } from '../core/index.ts';
import { derive, index, memo, type Reader } from '../engine/index.ts';
import { fleetPart, objectKey, translator } from '../translation/index.ts';
import { fleetOfClass } from './classes.ts';
import { ingresses, type TlsBlock } from './ingresses.ts';
import { addHttpsListener } from './listeners.ts';
import { addAnnotatedListener } from './nginx/listener.ts';

interface TlsHost {
  readonly fleet: FleetId;
  readonly host: HostPattern;
}

function hostKey({ fleet, host }: TlsHost): string {
  return `${fleet} ${host}`;
}

/** The certificates that an Ingress offers for hosts. A Secret that cannot be used is no offer. */
const offers = derive(ingresses, ({ source: { namespace }, rank, className, tls }, read) => {
  const fleet = tls.length > 0 && fleetOfClass(read, className);
  if (!fleet) return undefined;
  const secrets = new Map<HostPattern, SecretRef>();
  read.all(tls, ({ secretName: name, hosts }) => {
    if (!name || resolveCertificate(read, { namespace, name }).refusal) return;
    for (const host of hosts) if (!secrets.has(host)) secrets.set(host, { namespace, name });
  });
  return { fleet, rank, secrets };
});

const offersByHost = index(
  offers,
  ({ fleet, secrets }) => [...secrets.keys()].map((host) => hostKey({ fleet, host })),
  ({ rank }) => rank,
);

/** The oldest Ingress's offer. Many that share a Secret are not disturbed when that Ingress goes. */
const servedSecret = memo(hostKey, (read, target: TlsHost) =>
  read.first(offersByHost, hostKey(target))?.secrets.get(target.host),
);

export const tlsListener = fleetPart(
  'ingress-tls',
  String,
  (fleet, hostname: HostPattern, read) => {
    const secretOf = (host: HostPattern): SecretRef | undefined =>
      servedSecret(read, { fleet: fleet.id, host });
    if (addAnnotatedListener(read, fleet, hostname, secretOf)) return;
    const secret = secretOf(hostname);
    if (!secret) return;
    const certificates = [fleet.include(certificate, secret)];
    addHttpsListener(fleet, { source: { kind: 'Secret', ...secret }, hostname, certificates });
  },
);

function covers(dnsNames: readonly string[], host: HostPattern): boolean {
  return dnsNames.includes(host) || dnsNames.includes(host.replace(/^[^.]+/, '*'));
}

function judge(read: Reader, fleet: FleetId, secret: SecretRef, block: TlsBlock): Problem[] {
  const field = `spec.tls[${block.position}].secretName`;
  const { value, refusal } = resolveCertificate(read, secret);
  if (refusal) return [{ ...refusal, severity: 'error', field }];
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

export const ingressTls = translator(ingresses, ({ source, className, tls }, out, read) => {
  const fleetId = tls.length > 0 && fleetOfClass(read, className);
  if (!fleetId) return;
  const fleet = out.fleet(fleetId);
  read.all(tls, (block) => {
    if (!block.secretName) return;
    const secret = { namespace: source.namespace, name: block.secretName };
    for (const problem of judge(read, fleetId, secret, block)) out.problem(problem);
    for (const host of block.hosts) fleet.include(tlsListener, host);
  });
});
