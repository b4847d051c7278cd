// Whether an object, as its owner wrote it, asks for a request. An object that is not served has no
// entry in any config, so the proxies' own lookup cannot tell. In doubt, it does ask.
import type { Kind, RawObject } from '@holdfast/parser';

interface WrittenPath {
  readonly type?: string | undefined;
  readonly value?: string | undefined;
}

export interface Claimant extends RawObject {
  readonly spec?: {
    readonly hostnames?: readonly string[];
    readonly defaultBackend?: object;
    readonly rules?: readonly {
      readonly host?: string;
      readonly http?: { readonly paths: readonly { path?: string; pathType?: string }[] };
      readonly matches?: readonly { readonly path?: WrittenPath }[];
    }[];
  };
}

/** It names the request's host or a wildcard over it, or else it names no host at all. */
export type Claim = 'by-name' | 'any-host';

/** An Ingress's wildcard stands for one label, and a route's for one or more. */
export function coversHost(kind: Kind, written: string, host: string): boolean {
  if (!written.startsWith('*.')) return written === host;
  return kind === 'Ingress'
    ? written === host.replace(/^[^.]+/, '*')
    : host.endsWith(written.slice(1));
}

function coversPath({ type, value = '/' }: WrittenPath, path: string): boolean {
  if (type === 'Exact') return path === value;
  if (type === 'RegularExpression' || /[[(*+?^$|\\]/.test(value)) return true;
  if (type === 'ImplementationSpecific') return path.startsWith(value);
  return `${path}/`.startsWith(value.replace(/\/?$/, '/'));
}

function hostsAsking(kind: Kind, { spec = {} }: Claimant, path: string): (string | undefined)[] {
  const { hostnames = [], rules = [], defaultBackend } = spec;
  if (kind === 'Ingress') {
    if (rules.length === 0) return [undefined];
    return rules
      .filter(
        ({ http }) =>
          defaultBackend ??
          http?.paths.some((one) => coversPath({ type: one.pathType, value: one.path }, path)),
      )
      .map(({ host }) => host || undefined);
  }
  const takesPath = rules.some(
    ({ matches = [] }) =>
      matches.length === 0 || matches.some((one) => coversPath(one.path ?? {}, path)),
  );
  if (!takesPath) return [];
  return hostnames.length > 0 ? [...hostnames] : [undefined];
}

export function claimOf(
  kind: Kind,
  object: Claimant,
  host: string,
  path: string,
): Claim | undefined {
  const hosts = hostsAsking(kind, object, path);
  if (hosts.some((one) => one !== undefined && coversHost(kind, one, host))) return 'by-name';
  return hosts.includes(undefined) ? 'any-host' : undefined;
}
