// The rewrites that native rules can make: those that swap the start of a path for a fixed text.
// Both a Gateway API prefix rewrite and `^/shop(/|$)(.*)` to `/v2/$2` come down to these two swaps:
//   /shop/…  becomes  /v2/…
//   /shop    becomes  /v2 or /v2/
import type { Template } from '@holdfast/config';
import { literalRegex } from '../../routing/literal-regex.ts';
import type { PlainChange } from './change.ts';

export interface Swap {
  readonly start: string;
  /** What may follow `start`, and whether that is kept. */
  readonly rest: 'kept' | 'dropped' | 'none';
  readonly to: string;
}

/** Needs no escaping, and has no dot segment. */
const PLAIN_TEXT = /^(?:\/(?!\.\.?(?:\/|$))[-\w.~]*)*$/;

export function swapsOfChange({ value, prefix }: PlainChange): Swap[] {
  if (prefix === undefined) return [{ start: '', rest: 'dropped', to: value }];
  return [
    { start: `${prefix}/`, rest: 'kept', to: `${value.replace(/\/+$/, '')}/` },
    { start: prefix, rest: 'none', to: value },
  ];
}

/** Undefined unless the template is a text, and then perhaps the `(.*)` that ends a literal regex. */
export function swapsOfTemplate(template: Template): Swap[] | undefined {
  const end = template.at(-1);
  const parts = typeof end === 'string' ? template : template.slice(0, -1);
  if (!parts.every((part) => typeof part === 'string')) return undefined;
  const text = parts.join('');
  if (!PLAIN_TEXT.test(text)) return undefined;
  const to = text || '/';
  if (typeof end !== 'object') return [{ start: '', rest: 'dropped', to }];

  const regex = end.from === 'capture' && !end.escape ? literalRegex(end.regex) : undefined;
  if (!regex || !('group' in end) || end.group !== regex.restGroup) return undefined;
  const { literal, skipsSlash } = regex;
  // Each swap must cut at a slash. Anywhere else, the rest could begin with a dot segment.
  if (!skipsSlash && !literal.endsWith('/'))
    return [{ start: `${literal}/`, rest: 'kept', to: `${text}/` }];
  if (!skipsSlash) return [{ start: literal, rest: 'kept', to }];
  return [
    { start: `${literal}/`, rest: 'kept', to },
    { start: literal, rest: 'none', to },
  ];
}
