// Where the shape of an Ingress, or its annotations taken together, meet a known difference from
// ingress-nginx. docs/adopted-class.md lists them all.
import type { V1IngressSpec } from '@kubernetes/client-node';
import type { RawObject } from '../../contract.ts';
import { parseBool, writtenAnnotations } from '../annotations.ts';
import { classNameOf } from '../ingresses.ts';
import type { Finding } from './findings.ts';

type RawIngress = RawObject & { readonly spec?: Readonly<V1IngressSpec> };

const REDIRECTS = /^(?:permanent|temporal)-redirect$/;
const ACCESS_CHECKS = /^(?:(?:allow|white|deny)list-source-range|auth-(?:type|url))$/;

function keysOf({ metadata }: RawIngress, wanted: RegExp): string[] {
  return [...(writtenAnnotations(metadata)?.keys() ?? [])].filter((key) => wanted.test(key));
}

const hostsOf = ({ spec }: RawIngress): string[] => spec?.rules?.map(({ host = '' }) => host) ?? [];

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
  return (ingress) => {
    const { rules = [], defaultBackend } = ingress.spec ?? {};
    const paths = rules.flatMap(({ http }) => http?.paths.map(({ path = '' }) => path) ?? []);
    const has = (wanted: RegExp): boolean => keysOf(ingress, wanted).length > 0;
    const protocol = writtenAnnotations(ingress.metadata)?.get('backend-protocol') ?? '';
    const rows: [applies: boolean, key: string, detail: string][] = [
      [
        classNameOf(ingress, undefined) === undefined && ingress.metadata.uid !== undefined,
        'spec.ingressClassName',
        'ingress-nginx serves an Ingress with no class only under --watch-ingress-without-class',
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
    ];
    return rows.flatMap(([applies, key, detail]) =>
      applies ? { key, verdict: 'differs', detail } : [],
    );
  };
}
