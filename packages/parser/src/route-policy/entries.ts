// A RoutePolicy is one entry of each fleet that it reaches, so editing it sends that entry and no route.
// Two kinds of rule get a smaller entry in its place:
//
//   RoutePolicy/shop/login            all of it
//   RoutePolicy/shop/login/addresses  those alone, for ACME solvers and for redirects to HTTPS
//   RoutePolicy/shop/login/exempt     for exempt routes: the removal of the headers that it vouches for
import { identityHeaders, type TemplatedHeaders } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import { closes } from '../core/index.ts';
import { memo, type Reader } from '../engine/index.ts';
import { attempt, Closed, sharedPolicy, type PolicySpec } from '../policies/index.ts';
import { loginOf } from './logins.ts';
import { rateLimitsOf } from './rate-limits.ts';
import { calleeAt, requireCallee, type Context } from './references.ts';
import { CONVENIENCES, routePolicies, type RoutePolicy, type RoutePolicySpec } from './spec.ts';

export interface EntryRef {
  readonly fleetId: FleetId;
  /** The policy's `NAMESPACE/NAME`. */
  readonly policy: string;
  readonly part?: 'addresses' | 'exempt' | undefined;
}

function entryKey({ policy, part }: EntryRef): string {
  return ['RoutePolicy', policy, ...(part ? [part] : [])].join('/');
}

/** What Traefik's and nginx's auth servers read. The client's own never reach them. */
const ABOUT_THE_REQUEST: TemplatedHeaders = [
  { name: 'x-forwarded-method', value: [{ from: 'method' }] },
  { name: 'x-forwarded-uri', value: [{ from: 'path' }, { from: 'search' }] },
  { name: 'x-original-method', value: [{ from: 'method' }] },
  { name: 'x-original-uri', value: [] },
  {
    name: 'x-original-url',
    value: [{ from: 'scheme' }, '://', { from: 'authority' }, { from: 'path' }, { from: 'search' }],
  },
];

function accessOf(
  { namespace }: Context,
  { addresses, basicAuth }: RoutePolicySpec,
): PolicySpec['access'] {
  if (!basicAuth) return addresses;
  const { name, key } = basicAuth.secretRef;
  const users = { namespace, name, fileKeys: key ? [key] : ['auth', '.htpasswd'] };
  return {
    ...addresses,
    basicAuth: { field: 'spec.basicAuth.secretRef', realm: basicAuth.realm, users },
  };
}

function externalAuthOf(
  context: Context,
  { forwardAuth }: RoutePolicySpec,
): PolicySpec['externalAuth'] {
  return (
    forwardAuth && {
      callee: requireCallee(context, 'spec.forwardAuth.backendRef', forwardAuth.backendRef),
      method: 'GET',
      target: [forwardAuth.path],
      headers: ABOUT_THE_REQUEST,
      admits: '2xx',
      copyHeaders: forwardAuth.copyHeaders,
    }
  );
}

/** They protect nothing, so without their Service the routes are served without them. */
function errorPagesOf(context: Context, { errorPages }: RoutePolicySpec): PolicySpec['errorPages'] {
  const callee = errorPages && calleeAt(context, errorPages.backendRef).value;
  const headers: TemplatedHeaders = [
    { name: 'x-code', value: [{ from: 'status' }] },
    { name: 'accept', value: [{ from: 'header', name: 'accept' }] },
    { name: 'accept-language', value: [{ from: 'header', name: 'accept-language' }] },
  ];
  return callee && { callee, statuses: errorPages.statuses, headers, keepsStatus: true };
}

function respondOf({ respond }: RoutePolicySpec): PolicySpec['respond'] {
  if (!respond) return undefined;
  const { status, body, contentType, retryAfter } = respond;
  const wait = retryAfter
    ? [{ name: 'retry-after', value: String(Math.ceil(retryAfter / 1000)) }]
    : [];
  const hasBody = ![204, 205, 304].includes(status);
  return {
    status,
    body: hasBody ? body : '',
    headers: [{ name: 'content-type', value: contentType }, ...wait],
  };
}

function wholeSpec(
  context: Context,
  key: string,
  policy: RoutePolicy,
  spec: RoutePolicySpec,
): PolicySpec {
  const features: PolicySpec = {
    access: accessOf(context, spec),
    login: loginOf(context, policy, spec),
    externalAuth: externalAuthOf(context, spec),
    rateLimits: rateLimitsOf(context, key, spec),
    maxBodyBytes: spec.maxBodyBytes,
    compression: spec.compression?.enabled,
    keepPath: spec.keepPath,
    errorPages: errorPagesOf(context, spec),
    respond: respondOf(spec),
  };
  return Object.fromEntries(Object.entries(features).filter(([, value]) => value !== undefined));
}

function reservedHeadersOf({ jwt, oidc, forwardAuth }: RoutePolicySpec): PolicySpec | undefined {
  const names = [...identityHeaders(jwt, oidc), ...(forwardAuth?.copyHeaders ?? [])];
  // An exempt route may well ask for a password or a token of its own.
  const reservedHeaders = names.filter((name) => !/^(?:authorization|cookie)$/i.test(name));
  return reservedHeaders.length > 0 ? { reservedHeaders } : undefined;
}

export function isConvenience(feature: string): boolean {
  return (CONVENIENCES as readonly string[]).includes(feature);
}

/** Of such a feature, only one policy's is used for a rule. Protections add up instead. */
export function isExclusive(feature: string): boolean {
  return isConvenience(feature) || feature === 'respond';
}

function describe(read: Reader, ref: EntryRef): PolicySpec | undefined {
  const policy = read.get(routePolicies, ref.policy);
  if (!policy) return undefined;
  const {
    spec,
    problems: [problem],
    features,
  } = policy;
  if (!spec) {
    const matters =
      ref.part === 'addresses'
        ? features.includes('addresses')
        : !ref.part && !features.every(isConvenience);
    if (matters && problem) throw new Closed({ problem });
    return undefined;
  }
  if (ref.part === 'exempt') return reservedHeadersOf(spec);
  if (ref.part === 'addresses')
    return { ...reservedHeadersOf(spec), ...(spec.addresses && { access: spec.addresses }) };
  return wholeSpec(
    { read, fleetId: ref.fleetId, namespace: policy.namespace },
    entryKey(ref),
    policy,
    spec,
  );
}

function overLimit(detail: string): Problem {
  return {
    severity: 'error',
    reason: 'TooLarge',
    field: 'spec',
    ...closes('the routes', `it exceeds a limit of the proxy: ${detail}`),
    fix: 'Keep within that limit.',
  };
}

/** Its problems are in the terms of the RoutePolicy's own fields. */
export const routePolicyEntry = sharedPolicy(
  'route-policy',
  entryKey,
  describe,
  overLimit,
  ({ fleetId }) => fleetId,
);

/** What an entry does to requests, apart from removing the headers that its policy vouches for. */
export const appliedFeatures = memo(
  (ref: EntryRef) => `${ref.fleetId} ${entryKey(ref)}`,
  (read, ref): string[] | 'closes' => {
    const spec = attempt(() => describe(read, ref));
    if (spec instanceof Closed || routePolicyEntry(read, ref)?.closes) return 'closes';
    return Object.keys(spec ?? {}).filter((feature) => feature !== 'reservedHeaders');
  },
);
