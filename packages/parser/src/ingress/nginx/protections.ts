// The policies that decide whether a request gets through.
import { MAX_RANGES, type ClientLimits, type Policies } from '@holdfast/config';
import { Closed, type BasicAuthSpec, type PolicySpec } from '../../policies/index.ts';
import { annotationField, overLimit } from './annotations.ts';
import { clientCertificate } from './client-certificates.ts';
import { forwardAuth } from './forward-auth.ts';
import { referent, type PolicyRows, type PolicyScope } from './scope.ts';
import { allowedBy, deniedBy, hostRanges } from './scripts.ts';
import type { Values } from './table/index.ts';

function denylist(scope: PolicyScope): PolicySpec | undefined {
  const { adoption } = scope;
  const deny = deniedBy(scope);
  if (!deny) return undefined;
  // A proxy of release 0.1 gets the two as one list.
  if (deny.length + (adoption?.globals['block-cidrs']?.length ?? 0) <= MAX_RANGES)
    return { access: { deny } };
  const detail = `the denylist and block-cidrs have more than ${MAX_RANGES} ranges`;
  throw new Closed({ problem: overLimit(detail) });
}

function basicAuth({ values, facts }: PolicyScope): BasicAuthSpec | undefined {
  const secret = values['auth-secret'];
  if (!values['auth-type'] || !secret || facts.skipsAuth) return undefined;
  const fileKeys = values['auth-secret-type'] === 'auth-map' ? [] : ['auth'];
  return {
    field: annotationField('auth-secret'),
    realm: values['auth-realm'] ?? '',
    users: { ...referent(secret, facts), fileKeys },
  };
}

type Access = NonNullable<PolicySpec['access']>;

/** Each check is a policy of its own, unless passing any one of them is enough. */
function oneCheck(describe: (scope: PolicyScope) => Access): PolicyRows[string] {
  return (scope) => {
    const access = describe(scope);
    const applies = Object.values(access).some(Boolean) && scope.values.satisfy !== 'any';
    return applies ? { access } : undefined;
  };
}

function anyCheck(scope: PolicyScope): PolicySpec | undefined {
  if (scope.values.satisfy !== 'any') return undefined;
  const checks = {
    allow: allowedBy(scope),
    basicAuth: basicAuth(scope),
    forwardAuth: forwardAuth(scope),
  };
  const choices = Object.values(checks).filter(Boolean).length;
  if (choices === 0) return undefined;
  return { access: choices > 1 ? { ...checks, satisfy: 'any' } : checks };
}

function clientLimits({ values, facts, adoption }: PolicyScope): ClientLimits | undefined {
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
  // nginx sends a literal `*`, with which browsers refuse credentials. Proxies echo the origin.
  const credentials = !anyone && (values['cors-allow-credentials'] ?? true);
  return {
    origins: anyone ? ['*'] : origins,
    methods: values['cors-allow-methods'] ?? CORS_METHODS,
    headers: values['cors-allow-headers'] ?? CORS_HEADERS,
    // In nginx, a `*` exposes nothing to a request with credentials. Proxies would spell it out.
    exposeHeaders: (values['cors-expose-headers'] ?? []).filter(
      (name) => name !== '*' || !credentials,
    ),
    credentials,
    maxAgeSeconds: values['cors-max-age'] ?? 1_728_000,
  };
}

function httpsRedirect({ values, facts, adoption }: PolicyScope): Policies['httpsRedirect'] {
  const wanted =
    values['force-ssl-redirect'] === true || (values['ssl-redirect'] && !facts.lacksTls);
  if (!wanted || facts.skipsRedirect) return undefined;
  return {
    status: Number(adoption?.globals['http-redirect-code'] ?? 308),
    dropFinalSlash: values['preserve-trailing-slash'] ? undefined : true,
  };
}

function hsts({ adoption }: PolicyScope): string | undefined {
  if (!adoption || adoption.globals.hsts === false) return undefined;
  const { globals } = adoption;
  return [
    `max-age=${globals['hsts-max-age'] ?? 31_536_000}`,
    ...(globals['hsts-include-subdomains'] === false ? [] : ['includeSubDomains']),
    ...(globals['hsts-preload'] ? ['preload'] : []),
  ].join('; ');
}

function dropUnderscoreHeaders({ adoption }: PolicyScope): true | undefined {
  return adoption && !adoption.globals['enable-underscores-in-headers'] ? true : undefined;
}

function maxBodyBytes({ 'proxy-body-size': bytes }: Values): number | undefined {
  return bytes === 0 ? undefined : bytes;
}

/** These admit some clients and refuse others. A limit comes first, so that it covers failed logins. */
export const GUARDS = {
  clientLimits: (scope) => ({ clientLimits: clientLimits(scope) }),
  blocklist({ adoption }) {
    const deny = adoption?.globals['block-cidrs'];
    return deny && { access: { deny } };
  },
  hostRanges: (scope) => ({ access: hostRanges(scope) }),
  denylist,
  allowlist: oneCheck((scope) => ({ allow: allowedBy(scope) })),
  basicAuth: oneCheck((scope) => ({ basicAuth: basicAuth(scope) })),
  forwardAuth: oneCheck((scope) => ({ forwardAuth: forwardAuth(scope) })),
  anyCheck,
} satisfies PolicyRows;

export const PROTECTIONS = {
  dropUnderscoreHeaders: (scope) => ({ dropUnderscoreHeaders: dropUnderscoreHeaders(scope) }),
  hsts: (scope) => ({ hsts: hsts(scope) }),
  httpsRedirect: (scope) => ({ httpsRedirect: httpsRedirect(scope) }),
  clientCertificate: (scope) => ({ clientCertificate: clientCertificate(scope) }),
  cors: ({ values }) => ({ cors: cors(values) }),
  maxBodyBytes: ({ values }) => ({ maxBodyBytes: maxBodyBytes(values) }),
  ...GUARDS,
} satisfies PolicyRows;
