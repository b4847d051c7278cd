// The one table of annotations. Parsing, problems, the migration report and the docs page read it.
import { bool, Unusable, type Syntax } from '../syntax.ts';
import {
  ADDRESSES,
  BASIC_AUTH,
  CLIENT_CERTIFICATES,
  CORS,
  FORWARD_AUTH,
  LIMITS,
} from './access.ts';
import { BALANCING, PROTOCOLS, RESPONSES, TRANSFERS } from './backends.ts';
import { CANARY, HEADERS, PATHS, REDIRECTS } from './routing.ts';
import { protection, unsupported, type Table, type ValuesOf } from './row.ts';

const onlyOff: Syntax<boolean> = {
  expected: 'false',
  parse(text) {
    if (bool.parse(text)) throw new Unusable('Holdfast has no web application firewall');
    return bool.parse(text);
  },
};
export const FIREWALL = protection(onlyOff, 'There is no web application firewall.');

const UNSUPPORTED: Table = {
  'enable-modsecurity': FIREWALL,
  'enable-owasp-core-rules': FIREWALL,
  ...unsupported('modsecurity-snippet', 'Put a web application firewall in front.', {
    protects: true,
  }),
  ...unsupported(
    'ssl-ciphers proxy-ssl-ciphers proxy-ssl-protocols',
    'Set ciphers for the whole fleet. Backends are spoken to in TLS 1.2 or newer.',
  ),
  ...unsupported('stream-snippet', "Use a FleetConfig's `tcpServices`, a TCPRoute or a TLSRoute."),
  ...unsupported(
    'auth-cache-key auth-cache-duration',
    'The auth server is asked about every request.',
  ),
  ...unsupported(
    'mirror-target mirror-host mirror-request-body',
    'Use an HTTPRoute with a RequestMirror filter.',
  ),
  ...unsupported('limit-rate limit-rate-after', 'Bandwidth is not limited.'),
  ...unsupported(
    `enable-access-log enable-rewrite-log enable-opentelemetry opentelemetry-operation-name
    opentelemetry-trust-incoming-span modsecurity-transaction-id`,
    'Access logs and tracing are set for a whole fleet, in its FleetConfig.',
  ),
  ...unsupported(
    `auth-keepalive auth-keepalive-requests auth-keepalive-share-vars auth-keepalive-timeout
    client-body-buffer-size connection-proxy-header http2-push-preload proxy-buffers-number
    proxy-busy-buffers-size proxy-max-temp-file-size ssl-prefer-server-ciphers`,
    'It tunes nginx itself, and can be removed.',
  ),
  ...unsupported(
    `auth-always-set-cookie disable-proxy-intercept-errors fastcgi-index fastcgi-params-configmap
    relative-redirects session-cookie-change-on-failure session-cookie-conditional-samesite-none
    upstream-hash-by-subset upstream-hash-by-subset-size use-port-in-redirects`,
    'Check that the application works without it.',
  ),
};

export const SECTIONS = {
  Paths: PATHS,
  Redirects: REDIRECTS,
  Headers: HEADERS,
  'Client addresses': ADDRESSES,
  'Basic authentication': BASIC_AUTH,
  'Forward authentication': FORWARD_AUTH,
  'Client certificates': CLIENT_CERTIFICATES,
  Limits: LIMITS,
  CORS,
  Canaries: CANARY,
  'Backend protocols': PROTOCOLS,
  'Sizes, timeouts and retries': TRANSFERS,
  Balancing: BALANCING,
  Responses: RESPONSES,
  'Not supported': UNSUPPORTED,
};

const SUPPORTED = {
  ...PATHS,
  ...REDIRECTS,
  ...HEADERS,
  ...ADDRESSES,
  ...BASIC_AUTH,
  ...FORWARD_AUTH,
  ...CLIENT_CERTIFICATES,
  ...LIMITS,
  ...CORS,
  ...CANARY,
  ...PROTOCOLS,
  ...TRANSFERS,
  ...BALANCING,
  ...RESPONSES,
};

export const ANNOTATIONS: Table = { ...SUPPORTED, ...UNSUPPORTED };
export type Values = ValuesOf<typeof SUPPORTED>;
