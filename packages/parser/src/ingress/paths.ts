import { comparablePath, normalisePath, type Match, type PathMatch } from '@holdfast/config';
import type { V1HTTPIngressPath } from '@kubernetes/client-node';
import type { Problem } from '../contract.ts';
import { quote } from '../core/index.ts';

/** Where cert-manager's solvers answer HTTP-01 challenges. */
export const ACME_PATH = '/.well-known/acme-challenge';

const MAX_PATH_LENGTH = 4096;
export const REGEX_SYNTAX = /[*()[\]|^$\\]/;

/** A problem whose `field` is relative to its path or rule. An error closes the route. */
export type Flaw = Problem;

export interface ReadPath {
  /** Undefined when no request can be meant. */
  readonly match: PathMatch | undefined;
  readonly flaw?: Flaw;
}

/** As a client would send it. */
function percentEncode(path: string): string {
  return path.toWellFormed().replace(/[^\x20-\x7e\p{Cc}]+| /gu, encodeURIComponent);
}

export function toMatch(pathType: string, value: string): PathMatch {
  if (pathType === 'Exact') return { type: 'exact', value };
  if (value === '/') return { type: 'prefix', value };
  if (pathType === 'Prefix') return { type: 'prefix', value: value.replace(/\/$/, '') };
  return { type: 'begins', value };
}

/** Browsers percent-encode a few characters that other clients send as they are: match both. */
export function matchesFor(path: PathMatch): Match[] {
  if (path.type === 'fallback') return [{ path }];
  const value = path.value.replace(/["<>^`{|}]/g, encodeURIComponent);
  if (value === path.value || value.length > MAX_PATH_LENGTH) return [{ path }];
  return [{ path }, { path: { type: path.type, value } }];
}

function normalise(path: string): string | undefined {
  const normal = normalisePath(path);
  return normal && comparablePath(normal);
}

function invalid(field: string, message: string, fix: string): Flaw {
  return { severity: 'error', reason: 'InvalidPath', field, message, fix };
}

/**
 * The place of a path that cannot be used: all that begins as it does, up to its first flaw.
 * Closing that keeps the requests that its author meant from reaching a broader route.
 */
function placeOf(pathType: string, path: string): PathMatch | undefined {
  const rooted = path.startsWith('/') ? path : `/${path}`;
  const [sound = ''] = rooted.split(/[^\x21-\x7e]|[?#]|%(?![0-9a-f]{2})/i, 1);
  const value = normalise(sound)?.slice(0, MAX_PATH_LENGTH);
  if (value === undefined) return undefined;
  // Closing a whole host for a path such as `/?debug` would hurt other Ingresses.
  if (value === '/') return { type: 'exact', value };
  return toMatch(value.length < MAX_PATH_LENGTH ? pathType : 'ImplementationSpecific', value);
}

/** In an adopted class, `ImplementationSpecific` takes whole segments, as ingress-nginx has it. */
export function readPath(
  { pathType = 'ImplementationSpecific', path: written = '' }: Partial<V1HTTPIngressPath>,
  isAdopted = false,
): ReadPath {
  const path = percentEncode(written || '/');
  const value = normalise(path);
  const closed = (flaw: Flaw): ReadPath => ({ match: placeOf(pathType, path), flaw });

  if (value === undefined) {
    const fix = 'Start it with /, and percent-encode any ?, #, % or control character.';
    return closed(invalid('path', `no request can have the path ${quote(written)}`, fix));
  }
  if (value.length > MAX_PATH_LENGTH) {
    const message = `the path is longer than ${MAX_PATH_LENGTH} bytes`;
    return closed(invalid('path', message, 'Use a shorter prefix.'));
  }
  const isUnspecified = pathType === 'ImplementationSpecific';
  // With a final slash it takes whole segments anyway, and keeps a place apart from the path without.
  const isPrefix = isUnspecified && isAdopted && !value.endsWith('/');
  const match = toMatch(isPrefix ? 'Prefix' : pathType, value);
  if (!['Exact', 'Prefix', 'ImplementationSpecific'].includes(pathType)) {
    const fix = 'Use Exact, Prefix or ImplementationSpecific.';
    return { match, flaw: invalid('pathType', `${quote(pathType)} is not a path type`, fix) };
  }
  if (!isUnspecified || !REGEX_SYNTAX.test(value)) return { match };
  const flaw: Flaw = {
    severity: 'warning',
    reason: 'LiteralPath',
    field: 'path',
    message: `${quote(written)} looks like a pattern, but is matched as plain text`,
    fix: 'Use a Prefix path, or an HTTPRoute with a RegularExpression match.',
  };
  return { match, flaw };
}
