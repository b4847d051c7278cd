// What the policies of a route do, in words. Only names and numbers are read: never a secret, and
// a header's value only for `ADDRESSING_HEADERS`, since people put tokens in others.
import type {
  ClaimRules,
  HeaderChanges,
  Jwt,
  Oidc,
  Policies,
  ProxyConfig,
  RateLimit,
  Template,
  TemplatedHeaders,
} from '@holdfast/config';
import { describeRef } from '@holdfast/parser/describe-ref';
import { count, some } from '../words.ts';
import { templateWords } from './template-words.ts';
import { period, type Words } from './words.ts';

const MAX_HEADERS = 8;
const ADDRESSING_HEADERS = ['host', 'x-forwarded-host', 'x-forwarded-prefix', 'x-forwarded-proto'];

function size(bytes: number): string {
  const mebibytes = bytes / 2 ** 20;
  return Number.isInteger(mebibytes) ? `${mebibytes} MiB` : `${bytes} bytes`;
}

function serviceOf(config: ProxyConfig, key: string): string {
  const source = config.table('backends').get(key)?.source;
  if (!source) return 'a Service';
  return source.kind === 'Host' ? source.name : describeRef(source);
}

function claimWords({ requireClaims, claimsToHeaders }: ClaimRules): string[] {
  return [
    ...requireClaims.map(
      ({ claim, anyOf }) =>
        `requires the claim ${claim}${anyOf ? ` to be ${anyOf.join(' or ')}` : ''}`,
    ),
    ...claimsToHeaders.map(({ claim, header }) => `sets ${header} to the claim ${claim}`),
  ];
}

function jwtWords(jwt: Jwt): string[] {
  const issuers = jwt.providers.map(
    ({ issuer, audiences }) => issuer + (audiences ? ` for ${audiences.join(' or ')}` : ''),
  );
  const where = jwt.source
    ? `in the ${jwt.source.from} ${jwt.source.name}`
    : 'as Authorization: Bearer';
  return [`asks for a token ${where}, signed by ${issuers.join(', or by ')}`, ...claimWords(jwt)];
}

function oidcWords(oidc: Oidc): string[] {
  const { issuer, clientId, sessionSeconds, callbackPath, logoutPath } = oidc;
  return [
    `has browsers log in at ${issuer} as the client ${clientId}, for ${period(sessionSeconds * 1000)}`,
    `answers ${callbackPath} and ${logoutPath} itself`,
    ...claimWords(oidc),
    ...(oidc.forwardsAccessToken ? ['sends the access token to the backend'] : []),
  ];
}

function limitWords({ requests, periodMs, burst, by }: RateLimit): string {
  const keys = by.map((key) => (key.type === 'address' ? 'address' : `${key.type} ${key.name}`));
  const whose = keys.length > 0 ? `for each ${keys.join(' and ')}` : 'for all clients together';
  return `admits ${requests} requests in ${period(periodMs)}, ${burst} at once, ${whose}`;
}

/** What RoutePolicies can ask for, in the order in which a request meets it. */
function admissionWords(config: ProxyConfig, policies: Policies): Words {
  const {
    access,
    login,
    externalAuth,
    rateLimits,
    maxBodyBytes,
    respond,
    compression,
    errorPages,
    keepPath,
    reservedHeaders,
  } = policies;
  const signIn = access?.forwardAuth?.signIn;
  return {
    exempt: reservedHeaders && [
      `does not protect this rule in full, but removes the client's ${some(reservedHeaders)}`,
    ],
    maxBodyBytes: [
      maxBodyBytes !== undefined && `refuses a body of more than ${size(maxBodyBytes)}`,
    ],
    addresses: [
      access?.deny && `refuses ${some(access.deny) || 'no address'}`,
      access?.allow && `admits only ${some(access.allow) || 'nobody'}`,
    ],
    basicAuth: [access?.basicAuth && 'asks for a password'],
    jwt: login?.jwt && jwtWords(login.jwt),
    oidc: login?.oidc && oidcWords(login.oidc),
    forwardAuth: [access?.forwardAuth, externalAuth].map(
      (auth) => auth && `asks ${serviceOf(config, auth.backend)} about each request`,
    ),
    signIn: signIn && [`turns its 401 into a redirect to ${templateWords(signIn)}`],
    satisfy: [access?.satisfy && 'admits whoever passes any one of its checks'],
    rateLimits: rateLimits?.limits.map(
      (limit) =>
        `${limitWords(limit)}, ${rateLimits.store ? "counted in the fleet's store" : 'shared among the proxies'}`,
    ),
    respond: respond && [`answers ${respond.status} in place of the backend`],
    keepPath: [
      keepPath !== undefined &&
        (keepPath ? 'forwards the path as it was sent' : 'forwards the normalised path'),
    ],
    compression: [
      compression !== undefined && (compression ? 'compresses text' : 'does not compress'),
    ],
    errorPages: errorPages && [
      `takes the pages for ${errorPages.statuses.join(', ')} from ${serviceOf(config, errorPages.backend)}`,
    ],
  };
}

function headerName({ name, value }: { name: string; value: string | Template }): string {
  if (!ADDRESSING_HEADERS.includes(name)) return name;
  return `${name} to ${typeof value === 'string' ? value : templateWords(value)}`;
}

function headerWords(
  message: 'request' | 'response',
  { remove = [], set = [], add = [] }: HeaderChanges = {},
  templated: TemplatedHeaders = [],
): string[] {
  const names = (headers: readonly { name: string }[]): string[] => headers.map(({ name }) => name);
  const emptied = templated.filter(({ value, adds }) => !adds && value.length === 0);
  const filled = templated.filter(({ value, adds }) => !adds && value.length > 0);
  return Object.entries({
    removes: [...remove, ...names(emptied)],
    sets: [...set, ...filled].map(headerName),
    adds: names([...add, ...templated.filter(({ adds }) => adds)]),
  }).flatMap(([verb, all]) =>
    all.length > 0 ? `${verb} the ${message}'s ${some(all, MAX_HEADERS)}` : [],
  );
}

/** What filters and annotations ask of a client. */
function clientWords({
  script,
  httpsRedirect,
  clientCertificate,
  clientLimits,
  cors,
}: Policies): Words {
  return {
    script: [
      script?.server && 'runs a server snippet',
      script?.route && 'runs a configuration snippet',
    ],
    httpsRedirect: httpsRedirect && [`redirects http to https with ${httpsRedirect.status}`],
    clientCertificate: clientCertificate && [
      {
        valid: 'requires a client certificate',
        validIfSent: 'refuses a client certificate that is not valid',
        nothing: 'asks for a client certificate, and admits any',
      }[clientCertificate.require],
    ],
    clientLimits: clientLimits && [
      ...clientLimits.rates.map(
        ({ requests, per }) => `admits ${count(requests, 'request')} a ${per} for each address`,
      ),
      clientLimits.concurrent !== undefined &&
        `admits ${count(clientLimits.concurrent, 'request')} at once for each address`,
    ],
    cors: cors && [
      `allows cross-origin requests from ${some(cors.origins).replaceAll('**', '*') || 'nowhere'}`,
    ],
  };
}

function messageWords(policies: Policies): Words {
  const { rewrite, templatedHeaders, responseRewrites, hsts } = policies;
  const { host, path } = rewrite ?? {};
  return {
    dropUnderscoreHeaders: [
      policies.dropUnderscoreHeaders &&
        'removes request headers whose names have punctuation other than -',
    ],
    rewrite: [
      host && `rewrites the host to ${host}`,
      path &&
        `rewrites the ${path.type === 'prefix' ? `prefix ${path.prefix}` : 'path'} to ${path.value || '/'}`,
    ],
    templatedPath: [
      policies.templatedPath && `rewrites the path to ${templateWords(policies.templatedPath)}`,
    ],
    requestHeaders: headerWords('request', policies.requestHeaders, templatedHeaders?.request),
    responseHeaders: headerWords('response', policies.responseHeaders, templatedHeaders?.response),
    responseRewrites: [
      responseRewrites?.location && "rewrites the response's Location",
      responseRewrites?.cookiePath && "rewrites cookies' paths",
      responseRewrites?.cookieDomain && "rewrites cookies' domains",
      responseRewrites?.cookieFlags && "sets cookies' flags",
    ],
    hsts: [hsts && `sends Strict-Transport-Security: ${hsts}`],
  };
}

function forwardingWords(config: ProxyConfig, policies: Policies): Words {
  const { affinity, sessionPersistence, connectTimeout, idleTimeout, timeouts, retry } = policies;
  const within = (what: string, ms: number | undefined): string | false =>
    ms !== undefined && `gives ${what} ${ms > 0 ? period(ms) : 'unlimited time'}`;
  const sticks = (by: string): string[] => [`keeps a client on one endpoint, by ${by}`];
  return {
    affinity:
      affinity &&
      sticks(
        affinity.type === 'cookie'
          ? `the cookie ${affinity.name}`
          : `a hash of ${templateWords(affinity.key)}`,
      ),
    sessionPersistence:
      sessionPersistence && sticks(`the ${sessionPersistence.carrier} ${sessionPersistence.name}`),
    connectTimeout: [within('connecting', connectTimeout)],
    idleTimeout: [within('a silent backend', idleTimeout)],
    timeouts: [
      within('a request', timeouts?.request),
      within('each attempt', timeouts?.backendRequest),
    ],
    retry: retry && [
      retry.attempts > 0 ? `retries up to ${count(retry.attempts, 'time')}` : 'does not retry',
    ],
    mirrors: policies.mirrors?.map(
      ({ backend, fraction }) =>
        `copies ${Number((100 * fraction).toPrecision(4))}% of the requests to ${serviceOf(config, backend)}`,
    ),
  };
}

export function featureWords(config: ProxyConfig, policies: Policies): Words {
  return {
    ...clientWords(policies),
    ...admissionWords(config, policies),
    ...messageWords(policies),
    ...forwardingWords(config, policies),
  };
}
