// `proxy_cookie_flags NAME secure httponly samesite=lax;`
import type { CookieFlags } from '@holdfast/config';
import { quote } from '../../../core/index.ts';
import { httpToken, Unusable } from '../syntax.ts';
import { wrongArguments, type Directive } from './directives.ts';

const FLAGS = new Map<string, CookieFlags>([
  ['secure', { secure: true }],
  ['nosecure', { secure: false }],
  ['httponly', { httpOnly: true }],
  ['nohttponly', { httpOnly: false }],
  ['samesite=strict', { sameSite: 'Strict' }],
  ['samesite=lax', { sameSite: 'Lax' }],
  ['samesite=none', { sameSite: 'None' }],
  ['nosamesite', { sameSite: false }],
]);

/** The usual ways to write a regex that every name matches. */
const EVERY_COOKIE = /^~\^?(?:\.|(?:\.[*+]|\(\.[*+]\))\$?)?$/;

function cookiesOf(written: string): Pick<CookieFlags, 'name'> {
  if (EVERY_COOKIE.test(written)) return {};
  if (!/^~|\$/.test(written) && httpToken.parse(written)) return { name: written };
  throw new Unusable(`${quote(written)} is neither a cookie's name nor ~, so no flag is set`);
}

/** `off` gives no rule. */
export function cookieFlagsOf(directive: Directive): CookieFlags[] {
  const [cookie = '', ...words] = directive.words;
  if (cookie === 'off' && words.length === 0) return [];
  if (words.length === 0) throw wrongArguments(directive);
  const rule = words.reduce((flags: CookieFlags, word) => {
    const flag = FLAGS.get(word.toLowerCase());
    if (!flag) throw new Unusable(`${quote(word)} is not a supported flag, so none is set`);
    return { ...flags, ...flag };
  }, cookiesOf(cookie));
  return [rule];
}
