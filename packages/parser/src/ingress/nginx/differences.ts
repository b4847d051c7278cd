// Where the shape of an Ingress, or its annotations taken together, meet a known difference from
// ingress-nginx. docs/adopted-class.md lists them all.
import type { V1IngressSpec } from '@kubernetes/client-node';
import type { RawObject } from '../../contract.ts';
import { isCanary, parseBool, writtenAnnotations } from '../annotations.ts';
import { classNameOf } from '../ingresses.ts';
import { wildcardOf } from '../owners.ts';
import type { Finding } from './findings.ts';

type RawIngress = RawObject & { readonly spec?: Readonly<V1IngressSpec> };

const REDIRECTS = /^(?:permanent|temporal)-redirect$/;
const OF_UPSTREAM = /^(?:upstream-hash-by|service-upstream)$/;
const ACCESS_CHECKS = /^(?:(?:allow|white|deny)list-source-range|auth-(?:type|url))$/;

function keysOf({ metadata }: RawIngress, wanted: RegExp): string[] {
  return [...(writtenAnnotations(metadata)?.keys() ?? [])].filter((key) => wanted.test(key));
}

const hostsOf = ({ spec }: RawIngress): string[] => spec?.rules?.map(({ host = '' }) => host) ?? [];

const isCanaryIngress = ({ metadata }: RawIngress): boolean =>
  isCanary(writtenAnnotations(metadata));

/** Each of its paths, and the Service port that it leads to. */
function placesOf({ metadata, spec }: RawIngress): { place: string; service: string }[] {
  return (spec?.rules ?? []).flatMap(({ host = '', http }) =>
    (http?.paths ?? []).map(({ path = '/', backend: { service } }) => ({
      place: host + path,
      service: [
        metadata.namespace,
        service?.name,
        service?.port?.name,
        service?.port?.number,
      ].join(),
    })),
  );
}

const servicesOf = (ingress: RawIngress): string[] =>
  placesOf(ingress).map(({ service }) => service);

/** ingress-nginx gives a canary its share of every path that leads to the main Ingress's Service port. */
function canariesOfSomePaths(all: readonly RawIngress[]): Set<RawIngress> {
  const canaries = all.filter(isCanaryIngress);
  const shared = new Set(canaries.flatMap(placesOf).map(({ place }) => place));
  const mains = all.filter((one) => !isCanaryIngress(one)).flatMap(placesOf);
  const unshared = new Set(
    mains.flatMap(({ place, service }) => (shared.has(place) ? [] : service)),
  );
  const partial = new Set(
    mains.flatMap(({ place, service }) => (unshared.has(service) ? place : [])),
  );
  return new Set(canaries.filter((one) => placesOf(one).some(({ place }) => partial.has(place))));
}

function hasAliasWithoutTls({ metadata, spec }: RawIngress): boolean {
  const secured = new Set(spec?.tls?.flatMap(({ hosts = [] }) => hosts));
  const aliases =
    writtenAnnotations(metadata)
      ?.get('server-alias')
      ?.match(/[^,\s]+/g) ?? [];
  return (
    secured.size > 0 && aliases.some((name) => !secured.has(name) && !secured.has(wildcardOf(name)))
  );
}

/** Gives the differences of each of the Ingresses of an adopted class. */
export function differencesAmong(all: readonly RawIngress[]): (ingress: RawIngress) => Finding[] {
  const verifiedHosts = new Set(
    all.filter((one) => keysOf(one, /^proxy-ssl-secret$/).length > 0).flatMap(hostsOf),
  );
  const snippetOf = ({ metadata }: RawIngress): string | undefined =>
    writtenAnnotations(metadata)?.get('server-snippet')?.trim() || undefined;
  const snippets = new Map<string, Set<string | undefined>>();
  for (const one of all.filter(snippetOf))
    for (const host of hostsOf(one))
      snippets.set(host, (snippets.get(host) ?? new Set()).add(snippetOf(one)));
  const tunedServices = new Set(
    all.filter((one) => keysOf(one, OF_UPSTREAM).length > 0).flatMap(servicesOf),
  );
  const partlyCovered = canariesOfSomePaths(all);
  return (ingress) => {
    const { rules = [], defaultBackend } = ingress.spec ?? {};
    const paths = rules.flatMap(({ http }) => http?.paths.map(({ path = '' }) => path) ?? []);
    const has = (wanted: RegExp): boolean => keysOf(ingress, wanted).length > 0;
    const protocol = writtenAnnotations(ingress.metadata)?.get('backend-protocol') ?? '';
    const rows: [applies: boolean, key: string, detail: string][] = [
      [
        classNameOf(ingress, undefined) === undefined && ingress.metadata.uid !== undefined,
        'spec.ingressClassName',
        'ingress-nginx serves an Ingress with no class only under --watch-ingress-without-class, and reads its ImplementationSpecific paths as Prefix',
      ],
      [
        defaultBackend !== undefined && rules.length === 0,
        'spec.defaultBackend',
        'it also takes the requests that the rules of named hosts leave',
      ],
      [
        paths.some((path) => path.includes('%')),
        'spec.rules',
        'a percent sign in a path starts an escape',
      ],
      [
        rules.some(({ http }) => !http) && has(/^(?:server-alias|auth-tls-secret)$/),
        'spec.rules',
        'a rule with no paths gets neither aliases nor client certificates',
      ],
      [
        snippetOf(ingress) !== undefined &&
          hostsOf(ingress).some((host) => (snippets.get(host)?.size ?? 0) > 1),
        'server-snippet',
        "of its host's several, ingress-nginx heeds only the oldest; here the others act on their own paths too",
      ],
      [
        parseBool(writtenAnnotations(ingress.metadata)?.get('ssl-passthrough')?.trim() ?? '') ===
          true,
        'ssl-passthrough',
        "its host's TLS escapes every protection; if ingress-nginx runs without --enable-ssl-passthrough, it ignores this, so waive it",
      ],
      [
        has(REDIRECTS) && has(ACCESS_CHECKS),
        keysOf(ingress, REDIRECTS).join(),
        'only those who are admitted are redirected',
      ],
      [
        /^(?:https|grpcs)$/i.test(protocol.trim()) &&
          !has(/^proxy-ssl-secret$/) &&
          hostsOf(ingress).some((host) => verifiedHosts.has(host)),
        'backend-protocol',
        "the proxy-ssl-* annotations of the host's other Ingresses are not inherited",
      ],
      [
        !has(OF_UPSTREAM) && servicesOf(ingress).some((service) => tunedServices.has(service)),
        'spec.rules',
        'the upstream-hash-by and service-upstream of other Ingresses for the same Service are not inherited',
      ],
      [
        partlyCovered.has(ingress),
        'spec.rules',
        "the canary gets a share only of the paths that it lists, and not of the main Service's other paths",
      ],
      [
        hasAliasWithoutTls(ingress),
        'server-alias',
        'an alias that the certificate does not cover is redirected to HTTPS too',
      ],
    ];
    return rows.flatMap(([applies, key, detail]) =>
      applies ? { key, verdict: 'differs', detail } : [],
    );
  };
}
