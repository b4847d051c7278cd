// What RoutePolicies and BackendPolicies do, in words. Only names and numbers are read, never a secret.
import type {
  Backend,
  ClaimRules,
  Jwt,
  Oidc,
  Policies,
  ProxyConfig,
  RateLimit,
  Route,
  Tuning,
} from '@holdfast/config';
import { describeRef } from '@holdfast/parser/describe-ref';
import { some } from '../output.ts';

/** One part of the merged policy. */
export interface PolicyPart {
  /** As the policy's spec names it. */
  readonly field: string;
  readonly does: string;
  /** The policy, as `KIND NAMESPACE/NAME`. */
  readonly from: string;
}

type Words = Record<string, readonly (string | false | undefined)[] | undefined>;

/** Of these, only the most specific policy's is in effect. */
const OVERRIDDEN = ['compression', 'errorPages', 'keepPath', 'respond'];

export function isRoutePolicy(key: string): boolean {
  return key.startsWith('RoutePolicy/');
}

function period(ms: number): string {
  const units = [
    ['h', 3_600_000],
    ['m', 60_000],
    ['s', 1000],
  ] as const;
  const [unit, size] = units.find(([, one]) => ms % one === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

function serviceOf(config: ProxyConfig, key: string): string {
  const source = config.table('backends').get(key)?.source;
  return source ? describeRef(source) : 'a Service';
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

/** In the order in which a request meets them. */
function routeWords(config: ProxyConfig, policies: Policies): Words {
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
  return {
    exempt: reservedHeaders && [
      `does not protect this rule in full, but removes the client's ${some(reservedHeaders)}`,
    ],
    maxBodyBytes: [
      maxBodyBytes !== undefined && `refuses a body of more than ${maxBodyBytes} bytes`,
    ],
    addresses: [
      access?.deny && `refuses ${some(access.deny) || 'no address'}`,
      access?.allow && `admits only ${some(access.allow) || 'nobody'}`,
    ],
    basicAuth: [access?.basicAuth && 'asks for a password'],
    jwt: login?.jwt && jwtWords(login.jwt),
    oidc: login?.oidc && oidcWords(login.oidc),
    forwardAuth: externalAuth && [
      `asks ${serviceOf(config, externalAuth.backend)} about each request`,
    ],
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

function partsOf(words: Words, from: string): PolicyPart[] {
  return Object.entries(words).flatMap(([field, lines = []]) =>
    lines.flatMap((does) => (does ? { field, does, from } : [])),
  );
}

/** The most general policy comes first. */
export function routePolicyParts(config: ProxyConfig, { uses = [] }: Route): PolicyPart[] {
  const parts = uses.filter(isRoutePolicy).flatMap((key) => {
    const [kind = '', namespace, name = ''] = key.split('/');
    return partsOf(
      routeWords(config, config.table('policies').get(key) ?? {}),
      describeRef({ kind, namespace, name }),
    );
  });
  return parts.filter(
    (part) =>
      !OVERRIDDEN.includes(part.field) ||
      part === parts.findLast(({ field }) => field === part.field),
  );
}

function balancingWords(balancing: NonNullable<Tuning['balancing']>): string {
  if (balancing.type === 'roundRobin') return 'takes the endpoints in turn';
  if (balancing.type === 'leastRequests') return 'prefers the endpoint with the fewest requests';
  const [key] = balancing.key;
  const what =
    typeof key === 'object' && 'name' in key ? `${key.from} ${key.name}` : "client's address";
  return `picks the endpoint by the ${what}`;
}

function checkWords({ request, intervalMs }: NonNullable<Tuning['healthCheck']>): string {
  const how =
    request.type === 'http'
      ? `GET ${request.path}`
      : request.type === 'grpc'
        ? "gRPC's health service"
        : 'a connection';
  return `checks each endpoint every ${period(intervalMs)}, with ${how}`;
}

export function backendPolicyParts({ tuning }: Pick<Backend, 'tuning'>): PolicyPart[] {
  if (!tuning) return [];
  const { balancing, slowStartMs, healthCheck, ejection, maxRequests, origins } = tuning;
  const words: Record<keyof Tuning, Words> = {
    balancing: { balancing: [balancing && balancingWords(balancing)] },
    slowStartMs: {
      slowStart: [
        slowStartMs !== undefined &&
          `gives a new endpoint its full share after ${period(slowStartMs)}`,
      ],
    },
    healthCheck: { healthCheck: [healthCheck && checkWords(healthCheck)] },
    ejection: {
      ejection: [
        ejection !== undefined &&
          `${ejection ? 'ejects' : 'does not eject'} an endpoint that keeps failing`,
      ],
    },
    maxRequests: {
      maxRequests: [
        maxRequests !== undefined && `lets each proxy have ${maxRequests} requests in progress`,
      ],
    },
  };
  return Object.entries(words).flatMap(([name, one]) => {
    const [namespace, policy = ''] = origins[name]?.split('/') ?? [];
    return partsOf(one, describeRef({ kind: 'BackendPolicy', namespace, name: policy }));
  });
}
