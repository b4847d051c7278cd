// The keys of ingress-nginx's ConfigMap that an adopted class heeds.
import { plainHeaderName, TLS_VERSIONS } from '@holdfast/config';
import { usableCiphers } from '../../../fleet-config/index.ts';
import { headerName } from '../header-edits.ts';
import { classRouteSnippet, serverSnippet } from '../snippets/snippet.ts';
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
  type Syntax,
} from '../syntax.ts';
import { FORWARD_AUTH } from './access.ts';
import { ANNOTATIONS, FIREWALL, type Values } from './index.ts';
import { protection, setting, snippet, unsupported, type Table, type ValuesOf } from './row.ts';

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

export const MAX_HEADER_BUFFER = 262_144;

const anyText: Syntax<string> = { expected: 'any text', parse: (text) => text };

const addressHeader: Syntax<string> = {
  expected: 'a name of letters, digits and hyphens',
  parse: (text) => plainHeaderName.safeParse(text).data,
};

const buffers: Syntax<number> = {
  expected: 'a number and a size, such as 4 16k',
  parse(text) {
    const [, count, size = ''] = /^(\d{1,4})\s+(\S+)$/.exec(text) ?? [];
    const each = bytes.parse(size);
    return each && Number(count) * each;
  },
};

/** From the oldest. */
const tlsVersions: Syntax<(typeof TLS_VERSIONS)[number][]> = {
  expected: 'some of TLSv1, TLSv1.1, TLSv1.2 and TLSv1.3',
  parse(text) {
    const words = text.split(/[\s,;]+/).filter((word) => word && !/^SSLv[23]$/.test(word));
    const written = new Set(words.map((word) => (word === 'TLSv1' ? 'TLSv1.0' : word)));
    const known = TLS_VERSIONS.filter((version) => written.has(version));
    return known.length > 0 && known.length === written.size ? known : undefined;
  },
};

const UNIT_MS = { ms: 1, s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };

/** In milliseconds. A number with no unit is of seconds. */
const time: Syntax<number> = {
  expected: 'a time such as 600s, 1h 30m or 1d',
  parse(text) {
    if (!/^(?:\d{1,10}(?:ms|[smhdw]|$) *){1,6}$/.test(text)) return undefined;
    const parts = [...text.matchAll(/(\d+)(ms|[smhdw])?/g)].map(
      ([, digits, unit = 's']) => Number(digits) * UNIT_MS[unit as keyof typeof UNIT_MS],
    );
    return parts.reduce((sum, part) => sum + part) || undefined;
  },
};

export const REAL_IP = ['use-forwarded-headers', 'use-proxy-protocol', 'enable-real-ip'];

const ciphers: Syntax<string> = { expected: 'an OpenSSL cipher list', parse: usableCiphers };

/** They tune nginx or its controller, and no client can tell. */
const TUNING = `
  worker-processes worker-cpu-affinity worker-shutdown-timeout worker-serial-reloads max-worker-connections
  max-worker-open-files enable-multi-accept reuse-port enable-aio-write server-name-hash-max-size
  server-name-hash-bucket-size map-hash-bucket-size proxy-headers-hash-max-size proxy-headers-hash-bucket-size
  variables-hash-bucket-size variables-hash-max-size lua-shared-dicts keep-alive-requests
  upstream-keepalive-connections upstream-keepalive-requests upstream-keepalive-time upstream-keepalive-timeout
  client-body-buffer-size client-header-buffer-size proxy-buffers-number proxy-busy-buffers-size
  proxy-max-temp-file-size ssl-buffer-size ssl-session-cache ssl-session-cache-size ssl-session-timeout
  gzip-level gzip-min-length error-log-level error-log-path access-log-path access-log-params
  log-format-escape-json log-format-escape-none server-tokens annotations-risk-level
  annotation-value-word-blocklist strict-validate-path-type
`
  .trim()
  .split(/\s+/);

const refusalStatus = integer(400, 599);

const OWN = {
  'block-cidrs': protection(ranges, 'Added to every denylist.'),
  'no-auth-locations': setting(paths, 'Paths that skip authentication, in place of ACME’s.'),
  'no-tls-redirect-locations': setting(paths, 'Paths that are not redirected, in place of ACME’s.'),
  'http-redirect-code': setting(oneOf('301', '302', '307', '308'), 'Replaces 308.'),
  'limit-req-status-code': setting(refusalStatus, 'Replaces 503 for an Ingress with a rate.'),
  'limit-conn-status-code': setting(refusalStatus, 'Replaces 503 for one without.'),
  'limit-conn-zone-variable': protection(
    oneOf('$binary_remote_addr', '$remote_addr'),
    'Limits are always by address.',
  ),
  hsts: setting(bool, 'True by default.'),
  'hsts-max-age': setting(integer(0, 2 ** 31 - 1), 'A year by default.'),
  'hsts-include-subdomains': setting(bool, 'True by default.'),
  'hsts-preload': setting(bool, 'False by default.'),
  'enable-underscores-in-headers': setting(bool, 'By default such headers are dropped.'),
  'add-headers': protection(reference, 'A ConfigMap of response headers.'),
  'proxy-set-headers': protection(reference, 'A ConfigMap of request headers.'),
  'hide-headers': setting(listOf(headerName, 32), 'Removed from responses.'),
  'location-snippet': snippet(classRouteSnippet, 'As `configuration-snippet`, for every route.'),
  'server-snippet': snippet(serverSnippet, 'As the annotation, for every host.'),
  'http-snippet': snippet(serverSnippet, 'The same. Definitions such as `map` are skipped.'),
  'allow-cross-namespace-resources': setting(bool, 'Lets annotations name any namespace.'),
  'allow-snippet-annotations': setting(bool, '`false` closes Ingresses that have a snippet.'),
  'use-proxy-protocol': protection(bool, "The fleet's default `proxyProtocol`."),
  'use-forwarded-headers': protection(bool, 'Without that, believes `X-Forwarded-*`.'),
  'enable-real-ip': protection(bool, 'The same.'),
  'proxy-real-ip-cidr': protection(
    listOf(range, 1024),
    'From whom: the default `trustedProxies`. Else anyone.',
    { readWith: REAL_IP, ifWaived: 'any client can choose its own address' },
  ),
  'compute-full-forwarded-for': setting(
    bool,
    'Backends get all of a believed `X-Forwarded-For`, not the client alone.',
  ),
  'forwarded-for-header': protection(addressHeader, "The fleet's default `clientAddressHeader`.", {
    readWith: REAL_IP,
  }),
  'proxy-buffer-size': setting(bytes, "The fleet's default `headerBufferBytes`, up to 256k."),
  'large-client-header-buffers': setting(buffers, 'The same, for all the buffers together.', {
    caveat: (size) => (size > MAX_HEADER_BUFFER ? 'headers may take at most 256k' : undefined),
  }),
  'proxy-stream-timeout': setting(
    time,
    "With `tcp-services`, the fleet's default `timeouts.tunnel`. Else 600s.",
  ),
  'ssl-protocols': setting(tlsVersions, 'The oldest and the newest of them bound what is offered.'),
  'ssl-ciphers': setting(ciphers, "The fleet's default `tls.ciphers`."),
  'use-http2': setting(bool, 'HTTP/2 is always offered.', {
    caveat: (isOn) => (isOn ? undefined : 'HTTP/2 is always offered'),
  }),
  'use-gzip': setting(bool, 'Compresses text, as a RoutePolicy does.'),
  'disable-access-log': setting(
    bool,
    "`false` turns the fleet's `accessLog` on. It is off by default.",
  ),
  'disable-http-access-log': setting(bool, 'The same.'),
  'log-format-upstream': setting(anyText, 'Turns the access log on.', {
    caveat: () => "the access log has Holdfast's own JSON format",
  }),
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
  ...Object.fromEntries(
    TUNING.map((key) => [key, setting(anyText, 'It tunes nginx, and is not needed.')]),
  ),
  'enable-modsecurity': FIREWALL,
  'enable-owasp-modsecurity-crs': FIREWALL,
  ...unsupported(
    'block-user-agents block-referers modsecurity-snippet',
    'Do without it, or apply it in front of Holdfast.',
    { protects: true },
  ),
};

export type Globals = ValuesOf<typeof OWN> &
  Pick<Values, (typeof DEFAULTS)[number]> & {
    readonly [K in (typeof GLOBAL_AUTH)[number] as `global-${K}`]?: Values[K];
  };
