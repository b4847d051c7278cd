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

function cells({ syntax, doc, protects, hostWide, differs }: Row): string {
  const otherwise = protects ? (hostWide ? 'Closes the host' : 'Closes') : 'Warns';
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
Either it is ignored with a warning, or the Ingress's routes **close**: they answer 503 until it is put
right or [waived](migrating-from-ingress-nginx.md#waivers). A missing or unusable Secret or ConfigMap closes
them too, as does one in another namespace. A key that is not on this page only warns.

A key that acts on a whole host does so only from the namespace that [owns the host](ingress.md#sharing-a-host).

${sections.join('\n\n')}

## Snippets

No snippet is passed on. These directives are translated, without options or wildcards, up to 48 headers:
\`more_set_headers\`, \`more_clear_headers\`, \`more_set_input_headers\`, \`more_clear_input_headers\`,
\`proxy_set_header\`, \`proxy_hide_header\` and \`add_header\`, which acts as with \`always\`, and replaces the
header if its value has a variable. The usual lines for WebSocket are skipped. Anything else closes the routes.

## Variables

${variables.join(', ')},
\`$http_NAME\`, \`$cookie_NAME\`, \`$arg_NAME\`, \`$is_args$args\` as a pair, and \`$1\` to \`$9\`.

## The ConfigMap of an adopted class

A key that closes, closes every route of the class, and is reported on the IngressClass. Other keys only warn.

${table(GLOBALS)}
`;
