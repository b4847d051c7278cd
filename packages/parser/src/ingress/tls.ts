import type { HostPattern } from '@holdfast/config';
import type { FleetId, Problem, Reason } from '../contract.ts';
import {
  chooseCertificates,
  placed,
  quote,
  resolveCertificate,
  servedSecrets,
  standInWarning,
  type CertificateChoice,
  type Place,
  type SecretRef,
} from '../core/index.ts';
import { derive, index, memo, type Reader } from '../engine/index.ts';
import { objectKey, translator, type ObjectTranslator } from '../translation/index.ts';
import { fleetOfClass, FLEET_PREFIX, hasFleet, ingressClasses, isAdopted } from './classes.ts';
import type { Dialect } from './dialect.ts';
import { hostsOf, ingresses, type Ingress, type TlsBlock } from './ingresses.ts';
import {
  decidingGroup,
  hostKey,
  isGuest,
  isNamed,
  isStrict,
  ownerOf,
  sharedHostWarning,
  trustGroup,
  wildcardOf,
  type FleetHost,
} from './owners.ts';
import { reservedHostProblems, withoutReserved } from './reservations.ts';
import { tlsField } from './tls-field.ts';

interface Offer {
  readonly fleet: FleetId;
  readonly rank: string;
  /** Its `trustGroup`. */
  readonly group: string;
  readonly hosts: ReadonlyMap<HostPattern, CertificateChoice>;
}

function namesCovering(host: HostPattern): string[] {
  return [host, host.replace(/^[^.]+/, '*')];
}

function covers(dnsNames: readonly string[], host: HostPattern): boolean {
  return namesCovering(host).some((name) => dnsNames.includes(name));
}

/** The names that a block's certificate is valid for. Empty if it cannot be used. */
function namesOf(
  read: Reader,
  { source }: Ingress,
  { secretName: name }: TlsBlock,
): readonly string[] {
  const loaded = name && resolveCertificate(read, { namespace: source.namespace, name }).value;
  return loaded ? loaded.dnsNames : [];
}

function unlistedHosts(ingress: Ingress): Set<HostPattern> {
  const unlisted = new Set([...hostsOf(ingress), ...ingress.bareHosts]);
  for (const host of ingress.tls.flatMap(({ hosts }) => hosts)) unlisted.delete(host);
  return unlisted;
}

/** Until a newly named Secret is issued, any host that no block lists and that had a certificate awaits it. */
function undecidedHosts(
  read: Reader,
  ingress: Ingress,
  before: Offer['hosts'],
): [HostPattern, SecretRef[]][] {
  const awaited = [...new Set(ingress.tls.flatMap(({ secretName }) => secretName || []))]
    .map((name) => ({ namespace: ingress.source.namespace, name }))
    .filter((ref) => resolveCertificate(read, ref).refusal);
  if (awaited.length === 0) return [];
  const awaitedBefore = new Set([...before.values()].flatMap((one) => one.awaited.map(objectKey)));
  const namesAnother = awaited.some((ref) => !awaitedBefore.has(objectKey(ref)));
  return [...unlistedHosts(ingress)]
    .filter((host) => (namesAnother ? before.has(host) : before.get(host)?.standIns))
    .map((host) => [host, awaited]);
}

/** In an adopted class, a host that no block lists joins the first whose certificate covers it. */
function blocksOf(read: Reader, fleet: FleetId, ingress: Ingress): readonly TlsBlock[] {
  const { tls } = ingress;
  if (!isAdopted(read, fleet)) return tls;
  const unlisted = unlistedHosts(ingress);
  if (unlisted.size === 0) return tls;
  const byName = new Map<string, HostPattern[]>();
  for (const host of unlisted)
    for (const name of namesCovering(host))
      if (!byName.get(name)?.push(host)) byName.set(name, [host]);
  const triedSecrets = new Set<string | undefined>();
  return read.all(tls, (block) => {
    if (triedSecrets.has(block.secretName)) return block;
    triedSecrets.add(block.secretName);
    const covered = namesOf(read, ingress, block).flatMap((name) => {
      const hosts = byName.get(name) ?? [];
      byName.delete(name);
      return hosts.filter((host) => unlisted.delete(host));
    });
    return { ...block, hosts: [...block.hosts, ...covered] };
  });
}

/** ingress-nginx presents its default certificate in place of one that clients would refuse. */
function suitableHosts(
  read: Reader,
  fleet: FleetId,
  ingress: Ingress,
  block: TlsBlock,
): readonly HostPattern[] {
  const names = isAdopted(read, fleet) ? namesOf(read, ingress, block) : [];
  return names.length > 0 ? block.hosts.filter((host) => covers(names, host)) : block.hosts;
}

/** The certificates that an Ingress offers for hosts. A Secret that cannot be used is no offer. */
const offers = derive(
  ingresses,
  (written, read, previous: Offer | undefined): Offer | undefined => {
    const ingress = withoutReserved(read.options, written);
    const { source, rank, className, tls } = ingress;
    const fleet = tls.length > 0 && fleetOfClass(read, className);
    if (!fleet) return undefined;
    const named = new Map<HostPattern, SecretRef[]>();
    read.all(blocksOf(read, fleet, ingress), (block) => {
      if (!block.secretName) return;
      const ref = { namespace: source.namespace, name: block.secretName };
      for (const host of suitableHosts(read, fleet, ingress, block)) {
        const refs = named.get(host) ?? [];
        refs.push(ref);
        named.set(host, refs);
      }
    });
    // The rank holds the time of creation, so an Ingress that is made anew inherits nothing.
    const before = previous?.fleet === fleet && previous.rank === rank ? previous.hosts : undefined;
    if (before && isAdopted(read, fleet))
      for (const [host, refs] of undecidedHosts(read, ingress, before))
        if (!named.has(host)) named.set(host, refs);
    const hosts = read.all([...named], ([host, refs]) => {
      const choice = chooseCertificates(read, refs, before?.get(host));
      // A host has one certificate, so any that can be used ends the wait.
      const { usable, awaited } = choice;
      return [host, usable.length > 0 ? { usable, awaited } : choice] as const;
    });
    const group = trustGroup(read, fleet, source.namespace);
    return { fleet, rank, group, hosts: new Map(hosts) };
  },
);

function offeredSecret(offer: Offer | undefined, host: HostPattern): SecretRef | undefined {
  const choice = offer?.hosts.get(host);
  return choice && servedSecrets(choice)[0];
}

interface OfferQuery extends FleetHost {
  readonly group: string;
}

const offerKey = (query: OfferQuery): string => `${hostKey(query)} ${query.group}`;

const offersByHost = index(
  offers,
  (offer) =>
    [...offer.hosts.keys()]
      .filter((host) => offeredSecret(offer, host))
      .map((host) => offerKey({ fleet: offer.fleet, host, group: offer.group })),
  ({ rank }) => rank,
);

/** The oldest offer of a group. Many that share a Secret are not disturbed when its Ingress goes. */
export const secretOfGroup = memo(offerKey, (read, query: OfferQuery) =>
  offeredSecret(read.first(offersByHost, offerKey(query)), query.host),
);

export function servedSecret(read: Reader, target: FleetHost): SecretRef | undefined {
  return secretOfGroup(read, { ...target, group: decidingGroup(read, target) });
}

/** One warning for all hosts of the block that have the same stand-in. */
function standInWarnings(
  read: Reader,
  source: Ingress['source'],
  block: TlsBlock,
  field: Place,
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
  const field = tlsField(`spec.tls[${block.position}].secretName`);
  const { value, refusal } = resolveCertificate(read, secret);
  if (refusal)
    return [
      { ...refusal, severity: 'error', ...placed(field, refusal.subject) },
      ...standInWarnings(read, source, block, field),
    ];
  const warning = (reason: Reason, message: string, fix: string): Problem[] => [
    { severity: 'warning', reason, ...placed(field), message, fix },
  ];
  if (block.hosts.length === 0) {
    const message = 'the certificate is not served, as there is no host to serve it for';
    return warning('CertificateUnused', message, "List its hosts, or make it the fleet's default.");
  }
  return block.hosts.flatMap((host) => {
    const served = servedSecret(read, { fleet, host });
    if (isGuest(read, { fleet, host }, source.namespace)) {
      const message = `${host} belongs to the namespace ${ownerOf(read, { fleet, host }) ?? ''}, which named it first and chooses its certificate`;
      return warning('CertificateConflict', message, 'Leave TLS for the host to that namespace.');
    }
    if (served && objectKey(served) !== objectKey(secret)) {
      const message = `${host} is served with Secret ${quote(objectKey(served))}, which was named first`;
      return warning('CertificateConflict', message, 'Name one Secret for the host.');
    }
    if (covers(value.dnsNames, host)) return [];
    const outcome = served ? 'clients will refuse it' : 'the default certificate is served';
    const message = `the certificate is not valid for ${host}, so ${outcome}`;
    return warning('CertificateHostMismatch', message, 'Issue it with the host as a DNS name.');
  });
}

const ingressesByTlsHost = index(ingresses, ({ tls }) => tls.flatMap(({ hosts }) => hosts));

/** In a class that is not strict, tells a host's owner that the certificate is another namespace's. */
function foreignCertificate(read: Reader, target: FleetHost, namespace: string): Problem[] {
  if (!read.has(ingressesByTlsHost, target.host)) return [];
  const served = servedSecret(read, target);
  if (!served || served.namespace === namespace || ownerOf(read, target) !== namespace) return [];
  return [sharedHostWarning(target.host, `Secret ${quote(objectKey(served))}`)];
}

export function ingressTls({ tlsListener }: Dialect): ObjectTranslator {
  return translator(ingresses, (written, out, read) => {
    const fleetId = fleetOfClass(read, written.className);
    if (!fleetId) return;
    const fleet = out.fleet(fleetId);
    const ingress = withoutReserved(read.options, written);
    const { source } = ingress;
    const report = (problems: Problem[]): void => problems.forEach((each) => out.problem(each));
    const listed = written.tls.flatMap(({ hosts }) => hosts);
    report(reservedHostProblems(read.options, source.namespace, tlsField('spec.tls'), listed));
    for (const host of hostsOf(ingress).filter((each) => each !== wildcardOf(each))) {
      if (!isStrict(read, fleetId))
        report(foreignCertificate(read, { fleet: fleetId, host }, source.namespace));
      // It may need a listener of its own, to keep it from that of another namespace's wildcard.
      else if (isNamed(read, { fleet: fleetId, host: wildcardOf(host) }))
        fleet.include(tlsListener, host);
    }
    read.all(blocksOf(read, fleetId, ingress), (block) => {
      if (!block.secretName) return;
      const secret = { namespace: source.namespace, name: block.secretName };
      report(judge(read, fleetId, source, secret, block));
      for (const host of block.hosts) fleet.include(tlsListener, host);
    });
    if (!isAdopted(read, fleetId) || ingress.tls.length === 0) return;
    for (const host of unlistedHosts(ingress))
      if (read.get(offers, objectKey(source))?.hosts.get(host)?.standIns)
        fleet.include(tlsListener, host);
  });
}

/** Keeps another namespace's wildcard from a reserved host, even before any Ingress has that host. */
export function reservedHostListeners({ tlsListener }: Dialect): ObjectTranslator {
  return translator(ingressClasses, (ingressClass, out, read) => {
    const { reservedHosts } = read.options;
    if (!reservedHosts?.size || !hasFleet(read, ingressClass)) return;
    const fleet = out.fleet(FLEET_PREFIX + ingressClass.owner.name);
    for (const host of reservedHosts.keys()) fleet.include(tlsListener, host);
  });
}
