// What a route may not ask for, although its schema lets it. A proxy closes such a route, and the
// parser asks the same function first, so that `check`, statuses and proxies agree.
import { identityHeaders } from './login.ts';
import { HASH_COST_LIMITS, isTooSlow } from './password-hashes.ts';
import { RETRIABLE_CODES, type HeaderChanges, type Policies } from './policies.ts';
import { reveal } from './redacted.ts';
import type { Route } from './route.ts';
import type { Script } from './script.ts';

/** Changing these would let one message be read as two on a connection that others share. */
export function isFramingHeader(name: string): boolean {
  return /^(?:content-length|transfer-encoding)$/i.test(name);
}

type Headers = readonly (string | { readonly name: string })[];

export function headerNames(headers: Headers): string[] {
  return headers.map((each) => (typeof each === 'string' ? each : each.name).toLowerCase());
}

function namedIn({ remove = [], set = [], add = [] }: HeaderChanges = {}): Headers {
  return [...remove, ...set, ...add];
}

function scriptHeaders({ server, route }: Script = {}): Headers {
  return [server, route, ...(server?.locations ?? [])].flatMap((block) => [
    ...(block?.headers ?? []),
    ...(block?.statements.flatMap((one) => (one.do === 'if' ? one.headers : [])) ?? []),
  ]);
}

function framingRefusal(policies: Policies): string | undefined {
  const { requestHeaders, responseHeaders, templatedHeaders, access, errorPages } = policies;
  const { login, externalAuth, reservedHeaders, respond, sessionPersistence } = policies;
  const changed: Record<string, Headers | undefined> = {
    'errorPages.headers': errorPages?.headers,
    'access.forwardAuth.headers': access?.forwardAuth?.headers,
    'access.forwardAuth.copyHeaders': access?.forwardAuth?.copyHeaders,
    'externalAuth.headers': externalAuth?.headers,
    'externalAuth.copyHeaders': [externalAuth?.copyHeaders ?? []].flat(),
    'login.claimsToHeaders': identityHeaders(login?.jwt, login?.oidc),
    'respond.headers': respond?.headers,
    'sessionPersistence.name': sessionPersistence && [sessionPersistence],
    script: scriptHeaders(policies.script),
    reservedHeaders,
    requestHeaders: namedIn(requestHeaders),
    responseHeaders: namedIn(responseHeaders),
    'templatedHeaders.request': templatedHeaders?.request,
    'templatedHeaders.response': templatedHeaders?.response,
  };
  for (const [field, headers = []] of Object.entries(changed)) {
    const framing = headerNames(headers).find(isFramingHeader);
    if (framing) return `${field}: ${framing} cannot be changed`;
  }
  return undefined;
}

function retryRefusal({ retry }: Policies): string | undefined {
  if (retry?.backoff)
    return 'policies.retry.backoff: HAProxy cannot wait between attempts; leave it out';
  if (!retry || retry.codes.every((code) => RETRIABLE_CODES.includes(code))) return undefined;
  return `policies.retry.codes: HAProxy can retry only on ${RETRIABLE_CODES.join(', ')}`;
}

function hashRefusal({ access }: Policies): string | undefined {
  const slow = access?.basicAuth?.users?.findIndex(({ hash }) => isTooSlow(reveal(hash))) ?? -1;
  if (slow < 0) return undefined;
  return `access.basicAuth.users.${slow}.hash: takes too long to check; use ${HASH_COST_LIMITS}`;
}

/** Why a proxy cannot apply these policies, if it cannot. It names fields, never their values. */
export function policyRefusal(policies: Policies | undefined): string | undefined {
  return policies && (retryRefusal(policies) ?? framingRefusal(policies) ?? hashRefusal(policies));
}

/** How many of `MAX_ROUTE_LIMITS` an entry takes. */
export function countLimits({ clientLimits, rateLimits }: Policies): number {
  return Number(clientLimits !== undefined) + (rateLimits?.limits.length ?? 0);
}

/** The same for a route's own policies and those of its shares. */
export function routeRefusal({
  action,
  policies,
}: Pick<Route, 'action' | 'policies'>): string | undefined {
  const shares = action.type === 'forward' ? action.shares : [];
  return shares.reduce(
    (found, { changes }) => found ?? policyRefusal(changes),
    policyRefusal(policies),
  );
}
