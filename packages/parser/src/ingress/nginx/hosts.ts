// What one Ingress's annotations do to every Ingress on its hosts. The oldest that asks, decides.
import { ANY_HOST, type HostPattern, type Source } from '@holdfast/config';
import type { FleetId } from '../../contract.ts';
import { derive, index, memo, type Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import { isCanary } from '../annotations.ts';
import { fleetOfClass } from '../classes.ts';
import { holderOf } from '../conflicts.ts';
import {
  ingresses,
  isCatchAll,
  writtenPath,
  type Ingress,
  type IngressRoute,
} from '../ingresses.ts';
import { admit } from './admission.ts';
import { adoptionOf } from './adoption.ts';
import { annotationsOf } from './annotations.ts';
import { clientCheck, type ClientCheck } from './host-wide.ts';
import { isRegexPath } from './matches.ts';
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
  readonly standsFor?: { readonly host: HostPattern; readonly redirectedBy?: string };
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

export function hostsOf({ routes }: Ingress): HostPattern[] {
  return [...new Set(routes.filter((route) => !isCatchAll(route)).map(({ host }) => host))];
}

export function wwwCounterpart(host: HostPattern): HostPattern | undefined {
  return hostName.parse(host.startsWith('www.') ? host.slice(4) : `www.${host}`);
}

function otherNames(ingress: Ingress): HostPattern[] {
  const { 'server-alias': aliases = [], 'from-to-www-redirect': www } =
    annotationsOf(ingress).values;
  return [
    ...aliases,
    ...(www ? hostsOf(ingress).flatMap((host) => wwwCounterpart(host) ?? []) : []),
  ];
}

const annotatedByHost = index(ingresses, (ingress) =>
  ingress.annotations ? [...hostsOf(ingress), ...ingress.bareHosts, ...otherNames(ingress)] : [],
);

/** All that an Ingress without annotations pays for them: the tables below are made on first use. */
export function isAnnotatedHost(read: Reader, host: HostPattern): boolean {
  return read.has(annotatedByHost, host);
}

function rootRoute({ routes }: Ingress, host: HostPattern): IngressRoute | undefined {
  return routes.find((route) => route.host === host && writtenPath(route) === '/');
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

  const ofRoutes = hosts.flatMap((host): [HostPattern, HostEffects][] => {
    const named = host !== ANY_HOST;
    const root = named && values['ssl-passthrough'] ? rootRoute(ingress, host) : undefined;
    const aliases = host === first ? values['server-alias'] : undefined;
    const www = values['from-to-www-redirect'] ? wwwCounterpart(host) : undefined;
    const claims: HostEffects = {
      regex: routes.some((route) => route.host === host && isRegex(route)) || undefined,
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

const claimKey = (fleet: FleetId, host: HostPattern, claim: string): string =>
  `${fleet} ${host} ${claim}`;

const claimants = derive(ingresses, (ingress, read) => {
  const { annotations, className, rank } = ingress;
  const fleet = annotations && !isCanary(annotations) && fleetOfClass(read, className);
  if (!fleet) return undefined;
  const claims = new Map<string, unknown>();
  for (const [host, wanted] of claimsOf(read, fleet, ingress).reverse()) {
    for (const claim of CLAIMS)
      if (wanted[claim]) claims.set(claimKey(fleet, host, claim), wanted[claim]);
  }
  return claims.size > 0 ? { rank, claims } : undefined;
});

const claimantsByKey = index(
  claimants,
  ({ claims }) => claims.keys(),
  ({ rank }) => rank,
);

const mentions = derive(ingresses, (ingress, read) => {
  const fleet = fleetOfClass(read, ingress.className);
  if (!fleet) return undefined;
  return [
    ...hostsOf(ingress).map((host) => claimKey(fleet, host, 'rule')),
    ...ingress.tls.flatMap(({ hosts }) => hosts.map((host) => claimKey(fleet, host, 'tls'))),
  ];
});
const mentionsByKey = index(mentions, (keys) => keys);

/** Whether any Ingress lists the host, or its wildcard, under `tls`. */
export function hasTls(read: Reader, fleet: FleetId, host: HostPattern): boolean {
  const names = host === ANY_HOST ? [] : [host, host.replace(/^[^.]+/, '*')];
  return names.some((name) => read.has(mentionsByKey, claimKey(fleet, name, 'tls')));
}

function oldest<C extends keyof HostEffects>(
  read: Reader,
  fleet: FleetId,
  host: HostPattern,
  claim: C,
): HostEffects[C] {
  const key = claimKey(fleet, host, claim);
  return read.first(claimantsByKey, key)?.claims.get(key) as HostEffects[C];
}

/** A name that a rule has stands for no other. */
function standsFor(read: Reader, fleet: FleetId, name: HostPattern): HostEffects['standsFor'] {
  const wanted = oldest(read, fleet, name, 'standsFor');
  return wanted && !read.has(mentionsByKey, claimKey(fleet, name, 'rule')) ? wanted : undefined;
}

const effects = memo(
  ({ fleet, host }: { fleet: FleetId; host: HostPattern }) => `${fleet} ${host}`,
  (read, { fleet, host }): HostEffects => ({
    ...Object.fromEntries(CLAIMS.map((claim) => [claim, oldest(read, fleet, host, claim)])),
    standsFor: standsFor(read, fleet, host),
    aliases: [...new Set(oldest(read, fleet, host, 'aliases'))].filter((alias) => {
      const target = standsFor(read, fleet, alias);
      return target?.host === host && !target.redirectedBy;
    }),
  }),
);

export function effectsOn(read: Reader, fleet: FleetId, host: HostPattern): HostEffects {
  return isAnnotatedHost(read, host) ? effects(read, { fleet, host }) : {};
}
