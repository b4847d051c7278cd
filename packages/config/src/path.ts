const ESCAPE = /%[0-9a-f]{2}/gi;

/** Decoding around a stray `%` would make new escapes: `%%32%65` would become `%2e`. */
const STRAY_PERCENT = /%(?![0-9a-f]{2})/i;

/**
 * An encoded slash next to a dot segment or another slash; or dots that are a segment only to backends
 * which read a backslash as a slash, or drop `;parameters`. PCRE2 reads it the same way.
 */
export const AMBIGUOUS_SLASH =
  /%2f(?:\/|%2f|\.\.?(?:\/|%2f|$))|\/\.{0,2}%2f|(?:\/|%2f|\\|%5c)\.\.?(?:;|%3b|\\|%5c)|(?:\\|%5c)\.\.?(?:\/|%2f|$)/i;

const STRICTEST = { mergeSlashes: true, refuseAmbiguousSlashes: true };

/** Decodes the escapes of the characters that `wanted` matches. */
export function decodeSome(path: string, wanted: RegExp): string {
  return path.replace(ESCAPE, (escape) => {
    const character = String.fromCharCode(Number.parseInt(escape.slice(1), 16));
    return wanted.test(character) ? character : escape;
  });
}

export function decodeUnreserved(path: string): string {
  return decodeSome(path, /[-\w.~]/);
}

export function mergeSlashes(path: string): string {
  return path.replace(/\/{2,}/g, '/');
}

/** `climbs` says that a `..` had nothing left to remove. */
export function removeDotSegments(path: string): { path: string; climbs: boolean } {
  const segments = path.slice(1).split('/');
  const kept: string[] = [];
  let climbs = false;
  for (const [index, segment] of segments.entries()) {
    if (segment === '..' && kept.pop() === undefined) climbs = true;
    if (segment !== '.' && segment !== '..') kept.push(segment);
    else if (index === segments.length - 1) kept.push('');
  }
  return { path: `/${kept.join('/')}`, climbs };
}

/**
 * The path that a request is matched on: unreserved characters decoded, slashes merged, dot
 * segments removed. Undefined for what is no path, and for an ambiguous one if those are refused.
 */
export function normalisePath(path: string, settings = STRICTEST): string | undefined {
  if (!/^\/[\x21-\x7e]*$/.test(path) || /[?#]/.test(path) || STRAY_PERCENT.test(path)) return;
  const decoded = decodeUnreserved(path);
  if (settings.refuseAmbiguousSlashes && AMBIGUOUS_SLASH.test(decoded)) return;
  return removeDotSegments(settings.mergeSlashes ? mergeSlashes(decoded) : decoded).path;
}

/** The literal text that every match of a regex, even of a broken one, would begin with. */
export function literalStart(source: string): string {
  const [, start = ''] = /^\^?((?:(?:[\w/~%@:,;=&-]|\\[./-])(?![*?{]))*)/.exec(source) ?? [];
  return start.replaceAll('\\', '');
}

/** `%c3` and `%C3` are one byte, so paths are compared with their escapes in upper case. */
export function comparablePath(path: string): string {
  return path.replace(ESCAPE, (escape) => escape.toUpperCase());
}
