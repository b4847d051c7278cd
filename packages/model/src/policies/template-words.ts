import type { RequestValue, Template, TemplatePart } from '@holdfast/config';

const VARIABLES: Readonly<Record<RequestValue, string>> = {
  scheme: '$scheme',
  host: '$host',
  authority: '$http_host',
  port: '$server_port',
  method: '$request_method',
  path: '$uri',
  query: '$args',
  search: '$is_args$args',
  clientAddress: '$remote_addr',
  certificateVerdict: '$ssl_client_verify',
  certificateSubject: '$ssl_client_s_dn',
  certificateIssuer: '$ssl_client_i_dn',
  certificatePem: '$ssl_client_escaped_cert',
  status: '$status',
};

const PREFIXES = {
  header: 'http_',
  sentHeader: 'http_',
  cookie: 'cookie_',
  parameter: 'arg_',
  authHeader: 'upstream_http_',
  authCookie: 'upstream_cookie_',
  variable: '',
};

function partWords(part: TemplatePart): string {
  if (typeof part === 'string') return part;
  if (part.from === 'capture') return `$${part.group}`;
  if ('name' in part) return `$${PREFIXES[part.from]}${part.name.replaceAll('-', '_')}`;
  return part.from === 'path' && part.escape ? '$escaped_uri' : VARIABLES[part.from];
}

/** With nginx's variables, as an annotation would have it. */
export function templateWords(template: Template): string {
  return template
    .map(partWords)
    .join('')
    .replace(/\$(escaped_)?uri\$is_args\$args/g, '$$$1request_uri');
}
