// The one piece of Lua that is understood. oauth2-proxy's documentation gave it for a session that
// fills several cookies, because ingress-nginx passed on only the auth server's first Set-Cookie:
//
//   auth_request_set $part $upstream_cookie_sso_1;
//   access_by_lua_block {
//     if ngx.var.part ~= "" then
//       ngx.header["Set-Cookie"] = "sso_1=" .. ngx.var.part .. ngx.var.auth_cookie:match("(; .*)")
//     end
//   }
//
// It refuses nobody, and a proxy passes on all of an auth server's cookies. So it is never run.
import type { Directive } from './directives.ts';

/** One such `if`, with a space after each token. */
const COPY = new RegExp(
  [
    String.raw`if ngx \. var \. (?<variable>\w+) ~= "" then`,
    String.raw`ngx \. header \[ "[Ss]et-[Cc]ookie" \] = "(?<cookie>[\w.-]+)="`,
    String.raw`\.\. ngx \. var \. \k<variable>`,
    String.raw`\.\. ngx \. var \. auth_cookie : match \( "\(; \.\*\)" \) (?:; )?end `,
  ].join(' '),
  'gy',
);

export interface CookieCopy {
  /** In lower case. */
  readonly variable: string;
  /** The name under which the client is to get its value. */
  readonly cookie: string;
}

/** Empty unless the directive does nothing but such copying. */
export function cookieCopiesOf({ name, words, lua = [] }: Directive): CookieCopy[] {
  if (name !== 'access_by_lua_block' || words.length > 0) return [];
  const code = lua.map((token) => `${token.replace(/^'([^"]*)'$/, '"$1"')} `).join('');
  if (code.replace(COPY, '') !== '') return [];
  return [...code.matchAll(COPY)].map(({ groups: { variable = '', cookie = '' } = {} }) => ({
    variable: variable.toLowerCase(),
    cookie,
  }));
}
