// Makes docs/nginx-annotations.md from the table of annotations.
import { fileURLToPath } from 'node:url';
import { PREFIX } from '../../src/ingress/annotations.ts';
import { GLOBALS } from '../../src/ingress/nginx/table/globals.ts';
import { SECTIONS } from '../../src/ingress/nginx/table/index.ts';
import type { Row, Table } from '../../src/ingress/nginx/table/row.ts';
import { VARIABLES } from '../../src/ingress/nginx/variables.ts';

export const PAGE_PATH = fileURLToPath(
  new URL('../../../../docs/nginx-annotations.md', import.meta.url),
);

function cells({ syntax, doc, protects, hostWide, differs, fallback }: Row): string {
  const otherwise = protects
    ? hostWide
      ? 'Closes the host'
      : 'Closes'
    : fallback
      ? `Uses \`${fallback}\``
      : 'Warns';
  const value = syntax?.expected.replace(/[*$]/g, '\\$&') ?? 'not supported';
  return [value, differs ? `${doc} Differs: ${differs}.` : doc, otherwise].join(' | ');
}

function table(rows: Table): string {
  const keysByCells = new Map<string, string[]>();
  for (const [key, row] of Object.entries(rows))
    keysByCells.set(cells(row), [...(keysByCells.get(cells(row)) ?? []), `\`${key}\``]);
  return [
    '<!-- prettier-ignore -->',
    '| Key | Value | Effect | If unusable |',
    '| --- | --- | --- | --- |',
    ...[...keysByCells].map(([rest, keys]) => `| ${keys.join(', ')} | ${rest} |`),
  ].join('\n');
}

const sections = Object.entries(SECTIONS).map(([title, rows]) => `## ${title}\n\n${table(rows)}`);
const variables = Object.keys(VARIABLES).map((name) => `\`$${name}\``);

export const PAGE = `<!-- Made by \`make annotations-page\` from packages/parser/src/ingress/nginx/table. -->

# ingress-nginx annotations

Any Ingress that Holdfast serves may have these, each after \`${PREFIX}\`. They mean what
they do in ingress-nginx 1.15 unless a row says otherwise. See also the
[migration guide](migrating-from-ingress-nginx.md).

The last column says what happens to a key that is not supported or has a value that cannot be used.
Either it is ignored or replaced by a safe value, with a warning, or the Ingress's routes **close**: they answer 503 until it is put
right or [waived](migrating-from-ingress-nginx.md#waivers). A missing or unusable Secret or ConfigMap closes
them too, as does one in another namespace. A key that is not on this page only warns.

A key that acts on a whole host does so only from the namespace that [owns the host](ingress.md#sharing-a-host).

${sections.join('\n\n')}

## Snippets

No snippet is passed on. Each directive is translated, skipped with a warning, or **left**. One that is left closes the
routes, or only its \`location\` if it is in one, until it is removed or [waived](migrating-from-ingress-nginx.md#waivers).

<!-- prettier-ignore -->
| Directives | Become |
| --- | --- |
| \`more_set_headers\`, \`more_clear_headers\`, \`add_header\`, \`proxy_hide_header\`, \`grpc_hide_header\` | Changes to responses. With options, wildcards or unknown variables they are skipped |
| \`proxy_set_header\`, \`grpc_set_header\`, \`more_set_input_headers\`, \`more_clear_input_headers\` | Changes to requests. With an unknown variable the header is removed |
| \`allow\`, \`deny\` | Address ranges. Every \`deny\` of a range must come before the first \`allow\` |
| \`return\`, \`rewrite\`, \`set\`, \`break\`, \`limit_except\` around \`deny all\` | The same, before any access check |
| \`if\` on a variable, alone or with \`=\`, \`!=\`, \`~\`, \`~*\`, \`!~\` or \`!~*\` | The same, around those statements and changes to responses |
| \`location\`, in a \`server-snippet\` | The same, around all of the above. It has no backend, so whoever it neither refuses nor answers gets 404, as in nginx. \`internal\` is supported as its only directive |
| \`auth_request_set\` of \`$upstream_http_NAME\` or \`$upstream_cookie_NAME\` | A variable for that snippet's headers, and for \`auth-signin\`. As in nginx, one that an \`auth-snippet\` defines stays empty |
| \`client_max_body_size\`, \`proxy_*_timeout\`, \`grpc_*_timeout\`, \`proxy_next_upstream\`, \`proxy_redirect\`, \`proxy_cookie_path\`, \`proxy_cookie_domain\`, \`proxy_ssl_*\`, \`satisfy\` | The annotation of that meaning. In a \`server-snippet\` ingress-nginx overrides all but \`proxy_ssl_*\`, so they are skipped |
| \`proxy_cookie_flags\` | The same, for a cookie's name, or \`~\` for every cookie. With any other regex or a variable it is skipped |
| \`gzip\` | Compression |
| Buffers, caches, logs, \`expires\`, \`error_page\`, \`sub_filter\`, \`map\` and the like | Skipped |
| oauth2-proxy's \`access_by_lua_block\` for split session cookies, in a \`configuration-snippet\` or \`location-snippet\` | Nothing, since all of an auth server's cookies reach the client anyway, under their own names. Names, white space and comments may vary; with any more code it is left. As a \`configuration-snippet\` it closes an Ingress that has no auth server |
| Other Lua, \`proxy_pass\`, \`limit_req\`, and any other | Left |

As in nginx, the \`grpc_*\` directives in this table apply only where \`backend-protocol\` is \`GRPC\` or \`GRPCS\`, and the \`proxy_*\`
ones only where it is not. A Service's \`appProtocol\` does not count. Unlike in nginx, \`proxy_ssl_*\` applies to \`GRPCS\` too.
An \`auth-snippet\` always takes \`proxy_set_header\`.

A snippet may have 16,384 characters, 64 locations, and in each block 128 statements and 48 headers. The requests of a rule or
host whose snippet has statements or locations run in Lua, at up to three times the cost.

## Variables

${variables.join(', ')},
\`$http_NAME\`, \`$cookie_NAME\`, \`$arg_NAME\`, \`$is_args$args\` as a pair, \`$1\` to \`$9\`, and those that the same snippet defines.

## The ConfigMap of an adopted class

A key that closes, closes every route of the class, and is reported on the IngressClass. Other keys only warn.

${table(GLOBALS)}
`;
