// A request is looked up as its path in hex followed by two dots, and finds the longest key that
// this begins with. So one dot means "the path ends here", and two mean "and only exactly here".
import { comparablePath, type PathMatch } from '@holdfast/config';
import { hex } from './ids.ts';

export const END_OF_PATH = '..';

/** No request's key begins with this, so only Lua finds a site's regexes. */
export const REGEX_KEY = '~';

/** How much of a path goes into a key. HAProxy's prefix trees go wrong past 2,047 characters. */
export const KEY_BYTES = 512;

/** Whether a key leaves part of the path for Lua to check. */
export function outgrowsKey(path: PathMatch): boolean {
  return path.type === 'regex' || (path.type !== 'fallback' && path.value.length >= KEY_BYTES);
}

/**
 * Where a path is listed. Of two paths that take one request, the longer has the longer key, and
 * two of the same length share a key: that is why `begins` is also listed where `prefix` is.
 */
export function pathKeys(path: PathMatch): string[] {
  if (path.type === 'fallback') return [''];
  if (path.type === 'regex') return [REGEX_KEY];
  const key = hex(comparablePath(path.value).slice(0, KEY_BYTES));
  if (path.type === 'exact') return [key + END_OF_PATH];
  if (outgrowsKey(path)) return [`${key}.`];
  if (path.value === '/') return [key];
  const segments = [`${key}.`, key + hex('/')];
  return path.type === 'begins' || path.value.endsWith('/') ? [key, ...segments] : segments;
}
