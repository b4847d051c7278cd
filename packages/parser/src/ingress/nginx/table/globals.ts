// The keys of ingress-nginx's ConfigMap that an adopted class heeds.
import { headerName, snippet } from '../snippet.ts';
import {
  bool,
  bytes,
  integer,
  listOf,
  matching,
  oneOf,
  range,
  ranges,
  reference,
} from '../syntax.ts';
import { FORWARD_AUTH } from './access.ts';
import { ANNOTATIONS, FIREWALL, type Values } from './index.ts';
import { protection, setting, unsupported, type Table, type ValuesOf } from './row.ts';

/** Each is the default of the annotation with the same name. */
export const DEFAULTS = [
  'whitelist-source-range',
  'denylist-source-range',
  'ssl-redirect',
  'force-ssl-redirect',
  'preserve-trailing-slash',
  'proxy-body-size',
  'proxy-connect-timeout',
  'proxy-read-timeout',
  'proxy-send-timeout',
  'proxy-next-upstream',
  'proxy-next-upstream-tries',
  'proxy-redirect-from',
  'proxy-redirect-to',
  'proxy-cookie-path',
  'proxy-cookie-domain',
  'service-upstream',
  'upstream-hash-by',
] as const satisfies readonly (keyof Values)[];

/** With `global-` before them, they stand in for an Ingress that has no `auth-url`. */
export const GLOBAL_AUTH = [
  'auth-url',
  'auth-method',
  'auth-signin',
  'auth-signin-redirect-param',
  'auth-response-headers',
  'auth-request-redirect',
  'auth-snippet',
] as const satisfies readonly (keyof typeof FORWARD_AUTH)[];

const paths = {
  expected: 'a list of paths',
  parse: (text: string) => listOf(matching('a path', /^\/\S*$/), 64).parse(text) ?? [],
};
const refusalStatus = integer(400, 599);

const OWN = {
  'block-cidrs': protection(ranges, 'Added to every denylist.'),
  'no-auth-locations': protection(paths, 'Paths that skip authentication, in place of ACME’s.'),
  'no-tls-redirect-locations': setting(paths, 'Paths that are not redirected, in place of ACME’s.'),
  'http-redirect-code': setting(oneOf('301', '302', '307', '308'), 'Replaces 308.'),
  'limit-req-status-code': setting(refusalStatus, 'Replaces 503 for an Ingress with a rate.'),
  'limit-conn-status-code': setting(refusalStatus, 'Replaces 503 for one without.'),
  'limit-conn-zone-variable': protection(
    oneOf('$binary_remote_addr', '$remote_addr'),
    'Limits are always by address.',
  ),
  hsts: protection(bool, 'True by default.'),
  'hsts-max-age': protection(integer(0, 2 ** 31 - 1), 'A year by default.'),
  'hsts-include-subdomains': protection(bool, 'True by default.'),
  'hsts-preload': protection(bool, 'False by default.'),
  'enable-underscores-in-headers': protection(bool, 'By default such headers are dropped.'),
  'add-headers': protection(reference, 'A ConfigMap of response headers.'),
  'proxy-set-headers': protection(reference, 'A ConfigMap of request headers.'),
  'hide-headers': protection(listOf(headerName, 32), 'Removed from responses.'),
  'location-snippet': protection(snippet, 'As `configuration-snippet`, for every route.'),
  'server-snippet': protection(snippet, 'As the annotation, for every host.'),
  'allow-cross-namespace-resources': setting(bool, 'Lets annotations name any namespace.'),
  'allow-snippet-annotations': setting(bool, '`false` closes Ingresses that have a snippet.'),
  'use-proxy-protocol': protection(bool, "The fleet's default `proxyProtocol`."),
  'use-forwarded-headers': protection(bool, 'Without that, believes `X-Forwarded-*`.'),
  'enable-real-ip': protection(bool, 'The same.'),
  'proxy-real-ip-cidr': protection(
    listOf(range, 1024),
    'From whom: the default `trustedProxies`. Else anyone.',
  ),
  'compute-full-forwarded-for': setting(
    bool,
    'Backends get all of a believed `X-Forwarded-For`, not the client alone.',
  ),
  'forwarded-for-header': protection(oneOf('X-Forwarded-For'), 'No other header is believed.'),
  'proxy-buffer-size': setting(bytes, "The fleet's default `headerBufferBytes`, up to 256k."),
  'ssl-protocols': protection(
    matching('a list that has TLSv1.2', /\bTLSv1\.2\b/),
    'TLS 1.2 and 1.3 are always offered.',
  ),
};

export const GLOBALS: Table = {
  ...Object.fromEntries(
    DEFAULTS.map((key) => [key, { ...ANNOTATIONS[key], doc: 'The default of the annotation.' }]),
  ),
  ...Object.fromEntries(
    GLOBAL_AUTH.map((key) => {
      const doc = `As \`${key}\`, for Ingresses with no \`auth-url\`.`;
      return [`global-${key}`, { ...FORWARD_AUTH[key], doc, needs: undefined }];
    }),
  ),
  ...OWN,
  'enable-modsecurity': FIREWALL,
  'enable-owasp-modsecurity-crs': FIREWALL,
  ...unsupported(
    `block-user-agents block-referers modsecurity-snippet http-snippet main-snippet stream-snippet
    ssl-ciphers`,
    'Do without it, or apply it in front of Holdfast.',
    { protects: true },
  ),
};

export type Globals = ValuesOf<typeof OWN> &
  Pick<Values, (typeof DEFAULTS)[number]> & {
    readonly [K in (typeof GLOBAL_AUTH)[number] as `global-${K}`]?: Values[K];
  };
