// A plan is what Lua does with a request once its route has won: policy steps, then an action.
import {
  comparablePath,
  headerNames,
  type Action,
  type Affinity,
  type HeaderChanges,
  type PathChange,
  type Policies,
  type Route,
} from '@holdfast/config';
import { accessStep, clientCertificateStep } from './access.ts';
import type { Fields } from './documents.ts';
import { backendId } from './ids.ts';
import { limitSteps } from './limits.ts';
import { poolTerms, type PoolTerms } from './pool-terms.ts';
import { pathAndQuery } from './target.ts';
import { NO_LIMIT_MS } from './timeouts.ts';

type Feature = keyof Policies;

function headerChanges({ remove = [], set = [], add = [] }: HeaderChanges): Fields {
  return { remove, set, add };
}

/** Escapes whatever would end the path or the request line. */
function asPath(text: string): string {
  const escaped = text.replace(/[^\x21-\x7e]+|[?#]/g, (run) =>
    Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  return escaped.startsWith('/') ? escaped : `/${escaped}`;
}

function pathChange(change: PathChange | undefined): Fields | undefined {
  if (!change) return undefined;
  const value = asPath(change.value);
  if (change.type === 'full') return { value };
  return { value, prefix: comparablePath(asPath(change.prefix)).replace(/\/+$/, '') };
}

function affinityStep(affinity: Affinity): Fields {
  if (affinity.type === 'hash') return { module: 'affinity', key: affinity.key };
  const { name, secure, path, domain, maxAgeSeconds, sameSite } = affinity;
  const attributes = Object.entries({
    Path: path,
    Domain: domain,
    'Max-Age': maxAgeSeconds,
    SameSite: sameSite,
  })
    .map(([attribute, value]) => (value === undefined ? '' : `; ${attribute}=${value}`))
    .join('');
  return { module: 'affinity', name, secure, attributes: `${attributes}; HttpOnly` };
}

type Step<F extends Feature> = (policy: NonNullable<Policies[F]>) => Fields | Fields[];

/** In the order in which they run. Each `module` is a file in lua/policies. */
const STEPS: { readonly [F in Feature]-?: Step<F> } = {
  errorPages: ({ statuses, backend, headers }) => {
    const listed = Object.fromEntries(statuses.map((status) => [status, true]));
    return { module: 'error_pages', statuses: listed, backend: backendId(backend), headers };
  },
  dropUnderscoreHeaders: () => ({ module: 'underscore_headers' }),
  hsts: (value) => ({ module: 'hsts', value }),
  httpsRedirect: (redirect) => ({ module: 'https_redirect', ...redirect }),
  clientCertificate: clientCertificateStep,
  cors: (cors) => ({ module: 'cors', ...cors }),
  maxBodyBytes: (bytes) => ({ module: 'body_limit', bytes }),
  clientLimits: limitSteps,
  access: accessStep,
  requestHeaders: (changes) => ({
    module: 'request_headers',
    ...headerChanges(changes),
  }),
  rewrite: ({ host, path }) => ({ module: 'rewrite', host, path: pathChange(path) }),
  templatedPath: (target) => ({ module: 'templated_path', ...pathAndQuery(target) }),
  responseHeaders: (changes) => ({
    module: 'response_headers',
    ...headerChanges(changes),
  }),
  templatedHeaders: (sides) =>
    Object.entries(sides).flatMap(([side, headers = []]) => {
      const names = headerNames(headers);
      return names.length > 0 ? { module: `templated_${side}_headers`, headers, names } : [];
    }),
  responseRewrites: (rewrites) => ({ module: 'response_rewrites', ...rewrites }),
  idleTimeout: (ms) => ({ module: 'idle_timeout', silence: Math.min(NO_LIMIT_MS, ms) }),
  timeouts: ({ request, backendRequest }) => {
    const limits = [request, backendRequest].filter((limit) => limit !== undefined);
    if (limits.length === 0) return [];
    const silence = Math.min(NO_LIMIT_MS, ...limits.filter((ms) => ms > 0));
    return { module: 'timeouts', silence, request: request === 0 ? undefined : request };
  },
  // These two are the work of the pool that `backendId` leads to.
  connectTimeout: () => [],
  retry: () => [],
  mirrors: (mirrors) => ({
    module: 'mirrors',
    mirrors: mirrors.map(({ backend, fraction }) => ({ backend: backendId(backend), fraction })),
  }),
  affinity: affinityStep,
};

/** The modules that work without `exchange.original`, which takes a copy of every header. */
const SELF_CONTAINED = new Set<unknown>([
  'body_limit',
  'cors',
  'idle_timeout',
  'mirrors',
  'request_headers',
  'response_headers',
  'rewrite',
  'timeouts',
]);

function steps(policies: Policies | undefined): Fields[] {
  if (!policies) return [];
  return (Object.keys(STEPS) as Feature[]).flatMap<Fields>((feature) => {
    const policy = policies[feature];
    return policy === undefined ? [] : (STEPS[feature] as Step<Feature>)(policy);
  });
}

function action(wanted: Action, terms: PoolTerms | undefined): Fields {
  switch (wanted.type) {
    case 'respond':
      return wanted;
    case 'redirect':
      return { ...wanted, path: pathChange(wanted.path) };
    case 'forward':
      return {
        type: 'forward',
        totalWeight: wanted.shares.reduce((sum, { weight }) => sum + weight, 0),
        shares: wanted.shares.map(({ weight, backend, changes }) => ({
          weight,
          backend: backend === undefined ? undefined : backendId(backend, terms),
          steps: steps(changes),
        })),
      };
  }
}

export function plan(route: Route): Fields {
  const own = steps(route.policies);
  const readsOriginal =
    own.some(({ module }) => !SELF_CONTAINED.has(module)) || route.action.type === 'redirect';
  return {
    steps: readsOriginal ? [{ module: 'original' }, ...own] : own,
    action: action(route.action, poolTerms(route.policies)),
  };
}

/** The backend of a route that does nothing but forward to one, which needs no plan. */
export function soleBackend({ action, policies }: Route): string | undefined {
  if (action.type !== 'forward' || action.shares.length > 1) return undefined;
  const [share] = action.shares;
  if (share?.backend === undefined) return undefined;
  const plain = steps(policies).length === 0 && steps(share.changes).length === 0;
  return plain ? backendId(share.backend, poolTerms(policies)) : undefined;
}
