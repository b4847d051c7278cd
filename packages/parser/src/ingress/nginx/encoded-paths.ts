import type { Match } from '@holdfast/config';
import { literalStart } from '../../core/index.ts';
import { writtenPath, type IngressRoute } from '../ingresses.ts';
import { beginning } from './matches.ts';

const RESERVED = /(?<!^)[^-\w.~%]/g;
const MAX_MATCHES = 128;
const MAX_LENGTH = 1024;

/**
 * nginx decodes a path wholly before it matches, so a rule for `/admin` also guards `/admin%2Fusers`,
 * which many backends decode too. Proxies leave such escapes alone, and a broader route would take
 * the request. These matches take every path that parts from the rule's at such an escape.
 */
export function encodedSpellings(route: IngressRoute, asRegex: boolean): Match[] {
  const { path } = route;
  if (!('value' in path)) return [];
  const start = asRegex ? literalStart(writtenPath(route)) : path.value;
  const text = (asRegex || path.type === 'prefix') && !start.endsWith('/') ? `${start}/` : start;
  const found = [...text.slice(0, MAX_LENGTH).matchAll(RESERVED)].slice(0, MAX_MATCHES);
  return found.map(({ 0: character, index }) => {
    const value = `${text.slice(0, index)}%${character.charCodeAt(0).toString(16).toUpperCase()}`;
    return {
      path: asRegex
        ? { type: 'regex', value: beginning(value), ignoreCase: true }
        : { type: 'begins', value },
    };
  });
}
