import type { Settings } from './settings.ts';

export type PathSettings = Pick<Settings, 'mergeSlashes' | 'refuseAmbiguousSlashes'>;

const STRICTEST: PathSettings = { mergeSlashes: true, refuseAmbiguousSlashes: true };
const ESCAPE = /%[0-9a-f]{2}/gi;

/** Decoding around a stray `%` would make new escapes: `%%32%65` would become `%2e`. */
const STRAY_PERCENT = /%(?![0-9a-f]{2})/i;

/**
 * An encoded slash next to a dot segment or another slash; or dots that are a segment only to backends
 * which read a backslash as a slash, or drop `;parameters`. PCRE2 reads it the same way.
 */
export const AMBIGUOUS_SLASH =
  /%2f(?:\/|%2f|\.\.?(?:\/|%2f|$))|\/\.{0,2}%2f|(?:\/|%2f|\\|%5c)\.\.?(?:;|\\|%5c)|(?:\\|%5c)\.\.?(?:\/|%2f|$)/i;

function decodeUnreserved(escape: string): string {
  const character = String.fromCharCode(Number.parseInt(escape.slice(1), 16));
  return /[-\w.~]/.test(character) ? character : escape;
}

function removeDotSegments(path: string): string {
  const segments = path.slice(1).split('/');
  const kept: string[] = [];
  for (const [index, segment] of segments.entries()) {
    if (segment === '..') kept.pop();
    if (segment !== '.' && segment !== '..') kept.push(segment);
    else if (index === segments.length - 1) kept.push('');
  }
  return `/${kept.join('/')}`;
}

/**
 * The path that a request is matched and forwarded on: unreserved characters decoded, slashes
 * merged, dot segments removed. Undefined for a path that a proxy answers with 400.
 */
export function normalisePath(path: string, settings = STRICTEST): string | undefined {
  if (!/^\/[\x21-\x7e]*$/.test(path) || /[?#]/.test(path) || STRAY_PERCENT.test(path)) return;
  const decoded = path.replace(ESCAPE, decodeUnreserved);
  if (settings.refuseAmbiguousSlashes && AMBIGUOUS_SLASH.test(decoded)) return;
  return removeDotSegments(settings.mergeSlashes ? decoded.replace(/\/{2,}/g, '/') : decoded);
}

/** `%c3` and `%C3` are one byte, so paths are compared with their escapes in upper case. */
export function comparablePath(path: string): string {
  return path.replace(ESCAPE, (escape) => escape.toUpperCase());
}
