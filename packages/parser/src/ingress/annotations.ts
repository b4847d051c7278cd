// The annotations that are stored with an Ingress or its class. `nginx/` gives them their meaning.
import { ANY_HOST } from '@holdfast/config';
import type { RawObject } from '../contract.ts';
import { likelyMeant } from '../spelling.ts';
import { compact } from '../translation/index.ts';

export const PREFIX = 'nginx.ingress.kubernetes.io/';

/** On an IngressClass, which is cluster-scoped: an operator can write it, and a tenant cannot. */
const WAIVERS = 'holdfast.dev/waived-annotations';

/** As they are written, by their keys without the prefix. One whose prefix is mistyped keeps it. */
export type WrittenAnnotations = ReadonlyMap<string, string>;

/** Undefined for an Ingress that has none with the prefix. */
export function writtenAnnotations({
  annotations,
}: RawObject['metadata']): WrittenAnnotations | undefined {
  const written = new Map<string, string>();
  for (const name in annotations) {
    // A file may hold a number or a boolean, which the API server would refuse.
    if (name.startsWith(PREFIX)) written.set(name.slice(PREFIX.length), String(annotations[name]));
    else if (likelyMeant(name.replace(/\/.*/, '/'), [PREFIX])) written.set(name, '');
  }
  return written.size > 0 ? written : undefined;
}

/** Takes the spellings of Go's `strconv.ParseBool`. */
export function parseBool(text: string): boolean | undefined {
  if (/^(?:1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(?:0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

/** A canary shares the paths of another Ingress, so it claims none and conflicts with none. */
export function isCanary(annotations: WrittenAnnotations | undefined): boolean {
  return parseBool(annotations?.get('canary')?.trim() ?? '') ?? false;
}

export const MAX_ALIASES = 256;

/** The names that annotations add to the `hosts` of an Ingress's rules, whether valid or not. */
export function otherNames(
  annotations: WrittenAnnotations | undefined,
  hosts: readonly string[],
): string[] {
  const aliases = (annotations?.get('server-alias')?.toLowerCase() ?? '').match(/[^,\s]+/g) ?? [];
  const www = parseBool(annotations?.get('from-to-www-redirect')?.trim() ?? '');
  return [
    ...aliases.slice(0, MAX_ALIASES).filter((alias) => alias !== ANY_HOST),
    ...(www ? hosts.map(toggleWww) : []),
  ];
}

export function toggleWww(host: string): string {
  return host.startsWith('www.') ? host.slice(4) : `www.${host}`;
}

/** Each is `NAMESPACE/NAME/KEY`. */
export function readWaivers({ annotations }: RawObject['metadata']): readonly string[] {
  return compact(annotations?.[WAIVERS]?.split(/[\s,]+/).filter(Boolean) ?? []);
}
