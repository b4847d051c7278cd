// The policies that decide whether a request gets through.
import type { Access, BasicAuth, ClientLimits, Policies } from '@holdfast/config';
import { writtenPath } from '../ingresses.ts';
import { annotationField } from './annotations.ts';
import { clientCertificate } from './client-certificates.ts';
import { forwardAuth } from './forward-auth.ts';
import { requestEdits } from './headers.ts';
import { hasTls } from './hosts.ts';
import { usersOf } from './passwords.ts';
import { fetched, orClosed, type Scope } from './scope.ts';
import type { HeaderEdit } from './snippet.ts';
import type { Values } from './table/index.ts';

const ACME = ['/.well-known/acme-challenge'];

function isExempt(scope: Scope, list: 'no-auth-locations' | 'no-tls-redirect-locations'): boolean {
  const path = writtenPath(scope.route);
  return (scope.adoption?.globals[list] ?? ACME).some((start) => path.startsWith(start));
}

function basicAuth(scope: Scope): BasicAuth | undefined {
  const { read, values } = scope;
  const { 'auth-secret': secret, 'auth-secret-type': format = 'auth-file' } = values;
  if (!values['auth-type'] || !secret) return undefined;
  const { users, warning } = orClosed(
    'auth-secret',
    usersOf(read, { ...fetched(scope, 'Secret', secret), format }),
  );
  if (warning)
    scope.report({ ...warning, severity: 'warning', field: annotationField('auth-secret') });
  return { realm: values['auth-realm'] ?? '', users };
}

function access(scope: Scope, told: readonly HeaderEdit[]): Access | undefined {
  const { values, adoption } = scope;
  const authenticates = !isExempt(scope, 'no-auth-locations');
  const deny = [
    ...(adoption?.globals['block-cidrs'] ?? []),
    ...(values['denylist-source-range'] ?? []),
  ];
  const checks: Access = {
    deny: deny.length > 0 ? deny : undefined,
    allow: values['allowlist-source-range'] ?? values['whitelist-source-range'],
    basicAuth: authenticates ? basicAuth(scope) : undefined,
    forwardAuth: authenticates ? forwardAuth(scope, told) : undefined,
  };
  const choices = [checks.allow, checks.basicAuth, checks.forwardAuth].filter(Boolean).length;
  if (values.satisfy === 'any' && choices > 1) checks.satisfy = 'any';
  return choices > 0 || checks.deny ? checks : undefined;
}

function clientLimits({ values, facts, adoption }: Scope): ClientLimits | undefined {
  const { 'limit-rps': second, 'limit-rpm': minute, 'limit-connections': concurrent } = values;
  const multiplier = values['limit-burst-multiplier'] ?? 5;
  const rates = (
    [
      [second, 'second'],
      [minute, 'minute'],
    ] as const
  ).flatMap(([requests, per]) => (requests ? { requests, per, burst: requests * multiplier } : []));
  if (rates.length === 0 && !concurrent) return undefined;
  const status = rates.length > 0 ? 'limit-req-status-code' : 'limit-conn-status-code';
  return {
    scope: `${facts.namespace}/${facts.ingress_name}`,
    rates,
    concurrent: concurrent === 0 ? undefined : concurrent,
    exempt: values['limit-allowlist'] ?? values['limit-whitelist'],
    status: adoption?.globals[status] ?? 503,
  };
}

const CORS_METHODS = 'GET PUT POST DELETE PATCH OPTIONS'.split(' ');
const CORS_HEADERS = `DNT Keep-Alive User-Agent X-Requested-With If-Modified-Since Cache-Control
  Content-Type Range Authorization`.split(/\s+/);

function cors(values: Values): Policies['cors'] {
  if (!values['enable-cors']) return undefined;
  const origins = values['cors-allow-origin'] ?? ['*'];
  const anyone = origins.includes('*');
  return {
    origins: anyone ? ['*'] : origins,
    methods: values['cors-allow-methods'] ?? CORS_METHODS,
    headers: values['cors-allow-headers'] ?? CORS_HEADERS,
    exposeHeaders: values['cors-expose-headers'] ?? [],
    // nginx sends a literal `*`, with which browsers refuse credentials. Proxies echo the origin.
    credentials: !anyone && (values['cors-allow-credentials'] ?? true),
    maxAgeSeconds: values['cors-max-age'] ?? 1_728_000,
  };
}

function httpsRedirect(scope: Scope): Policies['httpsRedirect'] {
  const { read, fleet, route, values, adoption } = scope;
  if (isExempt(scope, 'no-tls-redirect-locations')) return undefined;
  const forced = values['force-ssl-redirect'] === true;
  if (!forced && !(values['ssl-redirect'] && hasTls(read, fleet.id, route.host))) return undefined;
  return {
    status: Number(adoption?.globals['http-redirect-code'] ?? 308),
    dropFinalSlash: values['preserve-trailing-slash'] ? undefined : true,
  };
}

function hsts({ adoption }: Scope): string | undefined {
  if (!adoption || adoption.globals.hsts === false) return undefined;
  const { globals } = adoption;
  return [
    `max-age=${globals['hsts-max-age'] ?? 31_536_000}`,
    ...(globals['hsts-include-subdomains'] === false ? [] : ['includeSubDomains']),
    ...(globals['hsts-preload'] ? ['preload'] : []),
  ].join('; ');
}

/** Also gives the route's header edits, with those that its protections call for. */
export function protections(
  scope: Scope,
  edits: readonly HeaderEdit[],
): { policies: Policies; edits: HeaderEdit[] } {
  const { values, adoption } = scope;
  const client = clientCertificate(scope);
  const checks = access(scope, [
    ...edits.filter(({ action }) => action === 'input'),
    ...client.told,
  ]);
  const keepsUnderscores = !adoption || adoption.globals['enable-underscores-in-headers'];
  const policies: Policies = {
    dropUnderscoreHeaders: keepsUnderscores ? undefined : true,
    hsts: hsts(scope),
    httpsRedirect: httpsRedirect(scope),
    clientCertificate: client.policy,
    cors: cors(values),
    maxBodyBytes: values['proxy-body-size'] === 0 ? undefined : values['proxy-body-size'],
    clientLimits: clientLimits(scope),
    access: checks,
  };
  const vouched = values['auth-url'] ? (values['auth-response-headers'] ?? []) : [];
  // On a path that skips authentication, the client's own must not pass for the auth server's.
  const dropped = checks?.forwardAuth ? [] : [...vouched];
  if (checks?.basicAuth && !vouched.includes('authorization')) dropped.push('authorization');
  const removals = requestEdits(Object.fromEntries(dropped.map((name) => [name, ''])));
  const kept = edits.filter(({ action, name }) => action !== 'input' || !vouched.includes(name));
  return { policies, edits: [...removals, ...kept, ...client.told] };
}
