// What one Ingress's annotations do to every Ingress on its hosts. The oldest that asks, decides,
// but in a strict class only the Ingresses of the host's owner are heard: see `owners.ts`.
import { ANY_HOST, type HostPattern, type Source } from '@holdfast/config';
import type { FleetId } from '../../contract.ts';
import { derive, index, memo, type Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import { isCanary, toggleWww } from '../annotations.ts';
import { fleetOfClass, isAdopted } from '../classes.ts';
import { holderOf } from '../conflicts.ts';
import { hostsOf, ingresses, writtenPath, type Ingress, type IngressRoute } from '../ingresses.ts';
import {
  decidingGroup,
  hostKey,
  isGuest,
  isShielded,
  ownerOf,
  trustGroup,
  wildcardOf,
  type FleetHost,
} from '../owners.ts';
import { mayUseHost, withoutReserved } from '../reservations.ts';
import { admit } from './admission.ts';
import { adoptionOf } from './adoption.ts';
import { annotationsOf } from './annotations.ts';
import { clientCheck, type ClientCheck } from './host-wide.ts';
import { isRegexPath } from './matches.ts';
import { isSolver } from './solvers.ts';
import { hostName } from './syntax.ts';
import { ANNOTATIONS } from './table/index.ts';

/** What an Ingress can ask of one host name. */
export interface HostEffects {
  readonly regex?: true;
  /** The Ingress and key of a host-wide protection that cannot be applied. */
  readonly closedBy?: string;
  /** The client certificates that the Ingress `owner` asks for. */
  readonly client?: { readonly owner: string; readonly demand: ClientCheck['demand'] };
  /** The Ingress whose `server-snippet` applies. */
  readonly snippetOf?: string;
  readonly aliases?: readonly HostPattern[];
  readonly appRoot?: { readonly owner: string };
  /** With no `service`, connections are closed. */
  readonly passthrough?: { readonly source: Source; readonly service: IngressRoute['backend'] };
  /** This name is no rule's, but an alias of `host` or redirected to it. */
  readonly standsFor?: {
    readonly host: HostPattern;
    readonly redirectedBy?: string;
    /** A guest of `host` asked for it, so it leads only to that namespace's paths. */
    readonly guest?: true;
  };
}

const CLAIMS = [
  'regex',
  'closedBy',
  'client',
  'snippetOf',
  'aliases',
  'appRoot',
  'passthrough',
  'standsFor',
] as const satisfies readonly (keyof HostEffects)[];

export function wwwCounterpart(host: HostPattern): HostPattern | undefined {
  return hostName.parse(toggleWww(host));
}

export function extraNames(ingress: Ingress): HostPattern[] {
  const { 'server-alias': aliases = [], 'from-to-www-redirect': www } =
    annotationsOf(ingress).values;
  return [
    ...aliases,
    ...(www ? hostsOf(ingress).flatMap((host) => wwwCounterpart(host) ?? []) : []),
  ];
}

const annotatedByHost = index(ingresses, (ingress) =>
  ingress.annotations ? [...hostsOf(ingress), ...ingress.bareHosts, ...extraNames(ingress)] : [],
);

/** All that an Ingress without annotations pays for them: the tables below are made on first use. */
export function isAnnotatedHost(read: Reader, host: HostPattern): boolean {
  return read.has(annotatedByHost, host);
}

function claimsOf(read: Reader, fleet: FleetId, ingress: Ingress): [HostPattern, HostEffects][] {
  const { source, routes } = ingress;
  const { values, closedBy } = admit(read, fleet, ingress);
  const owner = objectKey(source);
  const hostWide = closedBy.find((key) => ANNOTATIONS[key]?.hostWide);
  const open = closedBy.length === 0 && !adoptionOf(read, fleet)?.closedBy;
  // A pattern whose rewrite cannot be read must close what it matches, not its own spelling.
  const isRegex = (route: IngressRoute): boolean =>
    isRegexPath(values, route) ||
    (closedBy.includes('rewrite-target') && /[*([]/.test(writtenPath(route)));
  const demand = clientCheck(source.namespace, values)?.demand;
  const snippetOf = values['server-snippet'] && owner;
  const hosts = hostsOf(ingress);
  const first = hosts.find((host) => host !== ANY_HOST);
  const regexHosts = new Set(
    routes.filter((route) => isRegex(route) && !isSolver(route)).map(({ host }) => host),
  );
  const roots = routes.filter((route) => writtenPath(route) === '/').reverse();
  const rootOf = new Map(roots.map((route) => [route.host, route]));

  const ofRoutes = hosts.flatMap((host): [HostPattern, HostEffects][] => {
    const named = host !== ANY_HOST;
    const root = named && values['ssl-passthrough'] ? rootOf.get(host) : undefined;
    const aliases = host === first ? values['server-alias'] : undefined;
    const www = values['from-to-www-redirect'] ? wwwCounterpart(host) : undefined;
    const claims: HostEffects = {
      regex: regexHosts.has(host) || undefined,
      closedBy: hostWide && `${hostWide} of Ingress ${owner}`,
      client: named ? demand && { owner, demand } : undefined,
      snippetOf,
      aliases,
      appRoot: values['app-root'] && values['app-root'] !== '/' ? { owner } : undefined,
      passthrough:
        root && holderOf(read, fleet, root)?.rank === ingress.rank
          ? { source, service: open ? root.backend : undefined }
          : undefined,
    };
    return [
      [host, claims],
      ...(aliases ?? []).map((alias): [HostPattern, HostEffects] => [
        alias,
        { standsFor: { host } },
      ]),
      ...(www
        ? [[www, { standsFor: { host, redirectedBy: owner } }] as [HostPattern, HostEffects]]
        : []),
    ];
  });
  // ingress-nginx applies the snippet of a rule that has no paths, but not its client certificates.
  const ofBareHost: HostEffects = {
    snippetOf,
    closedBy: closedBy.includes('server-snippet')
      ? `server-snippet of Ingress ${owner}`
      : undefined,
  };
  return [
    ...ofRoutes,
    ...ingress.bareHosts.map((host): [HostPattern, HostEffects] => [host, ofBareHost]),
  ];
}

const claimKey = (target: FleetHost, group: string, claim: string): string =>
  `${hostKey(target)} ${group} ${claim}`;

const claimants = derive(ingresses, (ingress, read) => {
  const { source, annotations, className, rank } = ingress;
  const fleet = annotations && !isCanary(annotations) && fleetOfClass(read, className);
  if (!fleet) return undefined;
  const group = trustGroup(read, fleet, source.namespace);
  const claims = new Map<string, unknown>();
  const permitted = withoutReserved(read.options, ingress);
  for (const [host, wanted] of claimsOf(read, fleet, permitted).reverse()) {
    if (!mayUseHost(read.options, source.namespace, host)) continue;
    for (const claim of CLAIMS)
      if (wanted[claim]) claims.set(claimKey({ fleet, host }, group, claim), wanted[claim]);
  }
  return claims.size > 0 ? { source, rank, claims } : undefined;
});

const claimantsByKey = index(
  claimants,
  ({ claims }) => claims.keys(),
  ({ rank }) => rank,
);

const mentions = derive(ingresses, (written, read) => {
  const fleet = fleetOfClass(read, written.className);
  if (!fleet) return undefined;
  const ingress = withoutReserved(read.options, written);
  const group = trustGroup(read, fleet, ingress.source.namespace);
  const keys = (hosts: readonly HostPattern[], claim: string): string[] =>
    hosts.map((host) => claimKey({ fleet, host }, group, claim));
  // In ingress-nginx any `tls` block gives each of the Ingress's hosts a certificate, if only the default.
  const secure = isAdopted(read, fleet)
    ? ingress.tls.length > 0
      ? [...hostsOf(ingress), ...ingress.bareHosts]
      : []
    : ingress.tls.flatMap(({ hosts }) => hosts);
  return [...keys(hostsOf(ingress), 'rule'), ...keys(secure, 'tls')];
});
const mentionsByKey = index(mentions, (keys) => keys);

/** Whether the host or its wildcard has TLS, from this namespace or one that decides. */
export function hasTls(read: Reader, target: FleetHost, namespace: string): boolean {
  if (target.host === ANY_HOST) return false;
  const wildcard = { fleet: target.fleet, host: wildcardOf(target.host) };
  const lists = (name: FleetHost, group: string): boolean =>
    read.has(mentionsByKey, claimKey(name, group, 'tls'));
  const groups = [trustGroup(read, target.fleet, namespace), decidingGroup(read, target)];
  return (
    groups.some((group) => lists(target, group) || lists(wildcard, group)) ||
    (lists(wildcard, decidingGroup(read, wildcard)) && !isShielded(read, target))
  );
}

function oldest<C extends keyof HostEffects>(
  read: Reader,
  target: FleetHost,
  group: string,
  claim: C,
): HostEffects[C] {
  const key = claimKey(target, group, claim);
  return read.first(claimantsByKey, key)?.claims.get(key) as HostEffects[C];
}

/** An alias is ignored if a rule of those who decide for the name has it as a real host. */
function standsFor(read: Reader, name: FleetHost): HostEffects['standsFor'] {
  const group = decidingGroup(read, name);
  const wanted = oldest(read, name, group, 'standsFor');
  if (!wanted || read.has(mentionsByKey, claimKey(name, group, 'rule'))) return undefined;
  const guest = isGuest(read, { fleet: name.fleet, host: wanted.host }, group);
  return guest ? { ...wanted, guest } : wanted;
}

/** The aliases that a `trustGroup` has given a host, and that are in force. */
function aliasesOf(read: Reader, { fleet, host }: FleetHost, group: string): HostPattern[] {
  return [...new Set(oldest(read, { fleet, host }, group, 'aliases'))].filter((alias) => {
    const name = { fleet, host: alias };
    const target = decidingGroup(read, name) === group ? standsFor(read, name) : undefined;
    return target?.host === host && !target.redirectedBy;
  });
}

const effects = memo(hostKey, (read, target: FleetHost): HostEffects => {
  const group = decidingGroup(read, target);
  return {
    ...Object.fromEntries(CLAIMS.map((claim) => [claim, oldest(read, target, group, claim)])),
    standsFor: standsFor(read, target),
    aliases: aliasesOf(read, target, group),
  };
});

export function effectsOn(read: Reader, fleet: FleetId, host: HostPattern): HostEffects {
  return isAnnotatedHost(read, host) ? effects(read, { fleet, host }) : {};
}

/** Whether a guest's namespace has a regex on the host, which makes regexes of all its paths there. */
export function hasOwnRegex(read: Reader, target: FleetHost, namespace: string): boolean {
  return read.has(claimantsByKey, claimKey(target, namespace, 'regex'));
}

export interface Guest extends FleetHost {
  readonly namespace: string;
}

export const guestKey = (guest: Guest): string => `${hostKey(guest)} ${guest.namespace}`;

/** The aliases that lead only to the paths of a guest's namespace. */
const guestAliases = memo(guestKey, (read, guest: Guest) =>
  aliasesOf(read, guest, guest.namespace),
);

/** All the other names under which a namespace's rules for a host are served. */
export function aliasesFor(read: Reader, target: FleetHost, namespace: string): HostPattern[] {
  if (!isAnnotatedHost(read, target.host)) return [];
  const own = isGuest(read, target, namespace) ? guestAliases(read, { ...target, namespace }) : [];
  const { aliases = [] } = effects(read, target);
  return [...aliases.filter((alias) => mayUseHost(read.options, namespace, alias)), ...own];
}

const ASKED_BY = {
  regex: 'use-regex or rewrite-target',
  closedBy: 'a protection that cannot be applied',
  client: 'auth-tls-secret',
  snippetOf: 'server-snippet',
  aliases: 'server-alias',
  appRoot: 'app-root',
  passthrough: 'ssl-passthrough',
};

/** In a class that is not strict: the annotations by which other namespaces act on a host. */
export const foreignAnnotations = memo(hostKey, (read, target: FleetHost): string[] => {
  const owner = ownerOf(read, target);
  return Object.entries(ASKED_BY).flatMap(([claim, annotation]) => {
    const all = read.list(claimantsByKey, claimKey(target, '', claim));
    // Of other claims only the oldest counts, but every regex competes for the host's requests.
    const inForce = claim === 'regex' ? all : all.slice(0, 1);
    const foreign = inForce.find(({ source }) => source.namespace !== owner);
    return foreign ? `${annotation} on Ingress ${objectKey(foreign.source)}` : [];
  });
});
