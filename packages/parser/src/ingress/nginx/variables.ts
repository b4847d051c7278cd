// Text with nginx variables, and the config's templates that it becomes.
import type { RequestValue, Template, TemplatePart } from '@holdfast/config';
import { quote } from '../../core/index.ts';
import { httpToken, line, Unusable, type Syntax } from './syntax.ts';

/** What is fixed for a route, and so is filled in by the parser. */
export interface RouteFacts {
  /** The rule's pattern. */
  readonly host: string;
  readonly namespace: string;
  readonly ingress_name: string;
  readonly service_name: string;
  readonly service_port: string;
  /** The regex that `$1` to `$9` refer to, if the path is one. */
  readonly regex: string | undefined;
}

/** For a request that no Ingress takes. nginx calls that server `_`. */
export const NO_ROUTE: RouteFacts = {
  host: '_',
  namespace: '',
  ingress_name: '',
  service_name: '',
  service_port: '',
  regex: undefined,
};

type Fact = Exclude<keyof RouteFacts, 'regex'>;

export type Text = readonly (
  TemplatePart | { readonly fact: Fact } | { readonly capture: number }
)[];

const MAX_PARTS = 48;

const from = (...values: RequestValue[]): Text => values.map((value) => ({ from: value }));
const header = (name: string): Text => [{ from: 'header', name }];

export const VARIABLES: Readonly<Record<string, Text>> = {
  scheme: from('scheme'),
  pass_access_scheme: from('scheme'),
  host: from('host'),
  server_name: [{ fact: 'host' }],
  http_host: from('authority'),
  best_http_host: from('authority'),
  server_port: from('port'),
  pass_port: from('port'),
  request_method: from('method'),
  uri: from('path'),
  document_uri: from('path'),
  args: from('query'),
  query_string: from('query'),
  request_uri: from('path', 'search'),
  escaped_request_uri: [
    { from: 'path', escape: true },
    { from: 'search', escape: true },
  ],
  remote_addr: from('clientAddress'),
  the_real_ip: from('clientAddress'),
  binary_remote_addr: from('clientAddress'),
  proxy_add_x_forwarded_for: header('x-forwarded-for'),
  req_id: header('x-request-id'),
  request_id: header('x-request-id'),
  ssl_client_verify: from('certificateVerdict'),
  ssl_client_s_dn: from('certificateSubject'),
  ssl_client_i_dn: from('certificateIssuer'),
  ssl_client_escaped_cert: [{ from: 'certificatePem', escape: true }],
  status: from('status'),
  namespace: [{ fact: 'namespace' }],
  ingress_name: [{ fact: 'ingress_name' }],
  service_name: [{ fact: 'service_name' }],
  service_port: [{ fact: 'service_port' }],
};

/** What a snippet has given a meaning of its own. */
export type Defined = (name: string) => Text | undefined;

function variable(written: string, defined?: Defined): Text {
  // nginx ignores the case of a variable's name.
  const name = written.toLowerCase();
  const own = defined?.(name);
  if (own) return own;
  if (/^[1-9]$/.test(name)) return [{ capture: Number(name) }];
  const known = Object.hasOwn(VARIABLES, name) && VARIABLES[name];
  if (known) return known;
  const [, family, member = ''] = /^(http|cookie|arg)_(.+)$/i.exec(written) ?? [];
  if (!httpToken.parse(member)) throw new Unusable(`${quote(`$${written}`)} is not supported`);
  if (family?.toLowerCase() === 'http') return header(member.toLowerCase().replaceAll('_', '-'));
  return [{ from: family?.toLowerCase() === 'cookie' ? 'cookie' : 'parameter', name: member }];
}

export function readText(written: string, defined?: Defined): Text {
  if (line.parse(written) === undefined) throw new Unusable('it is not one line of text');
  const text = written
    .replace(/\$is_args\$(?:args|query_string)\b/g, '$\0')
    .split(/(\$(?:\0|\d|\{\w*\}|\w*))/)
    .flatMap((piece, index): Text => {
      if (index % 2 === 0) return piece ? [piece] : [];
      return piece === '$\0' ? from('search') : variable(piece.replace(/[${}]/g, ''), defined);
    });
  if (text.length > MAX_PARTS) throw new Unusable('it has too many variables');
  return text;
}

export const text: Syntax<Text> = {
  expected: 'one line of text, with supported variables',
  parse: (written) => (written ? readText(written) : undefined),
};

export const ABSOLUTE_URL = /^(?:https?|\$scheme):\/\//;

/** Where a client is sent. */
export function readLocation(written: string, defined?: Defined): Text | undefined {
  const isLocation = (ABSOLUTE_URL.test(written) || written.startsWith('/')) && !/\s/.test(written);
  return isLocation ? readText(written, defined) : undefined;
}

export const location: Syntax<Text> = {
  expected: 'a URL or a path, with supported variables',
  parse: (written) => readLocation(written),
};

/** The plain text alone, to tell whether a URL has a query. */
export function plainParts(parts: Text): string {
  return parts.filter((part) => typeof part === 'string').join('');
}

export function bind(parts: Text, facts: RouteFacts): Template {
  return parts.flatMap((part): Template => {
    if (typeof part === 'string' || 'from' in part) return [part];
    if ('fact' in part) {
      const isWildcard = part.fact === 'host' && facts.host.includes('*');
      return [isWildcard ? { from: 'host' } : facts[part.fact]];
    }
    return facts.regex ? [{ from: 'capture', regex: facts.regex, group: part.capture }] : [];
  });
}

/** The same shape as one of the config's, with text in place of its templates. */
export type Unbound<T> = T extends Template
  ? Text
  : T extends object
    ? { readonly [K in keyof T]: Unbound<T[K]> }
    : T;

/** Binds every text within a value. */
export function bindAll<T>(value: Unbound<T>, facts: RouteFacts): T {
  const isOpen = (item: unknown): item is Text[number] =>
    typeof item === 'object' && item !== null && ('fact' in item || 'capture' in item);
  const visit = (item: unknown): unknown => {
    if (Array.isArray(item))
      return item.flatMap((each: unknown) => (isOpen(each) ? bind([each], facts) : [visit(each)]));
    if (typeof item !== 'object' || item === null) return item;
    return Object.fromEntries(Object.entries(item).map(([name, field]) => [name, visit(field)]));
  };
  return visit(value) as T;
}
