// A plan is what Lua does with a request once its route has won: policy steps, then an action.
import {
  comparablePath,
  type Action,
  type Feature,
  type HeaderChanges,
  type PathChange,
  type Policies,
  type Route,
} from '@holdfast/config';
import type { Fields } from './documents.ts';
import { backendId } from './ids.ts';

/** Thrown for a route that cannot be served as written. The message names fields, not values. */
export class Unservable extends Error {}

/** Changing these would let one message be read as two on a connection that others share. */
const FRAMING_HEADERS = new Set(['content-length', 'transfer-encoding']);

/** HAProxy's clock wraps at 2^31 ms, so "no limit" stays a little below that. */
const NO_LIMIT_MS = 24 * 24 * 3_600_000;

function headerChanges(field: Feature, { remove = [], set = [], add = [] }: HeaderChanges): Fields {
  const names = [...remove, ...[...set, ...add].map(({ name }) => name)];
  const framing = names.find((name) => FRAMING_HEADERS.has(name.toLowerCase()));
  if (framing) throw new Unservable(`${field}: ${framing.toLowerCase()} cannot be changed`);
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

type Step<F extends Feature> = (policy: NonNullable<Policies[F]>) => Fields | undefined;

/** In the order in which they run. Each `module` is a file in lua/policies. */
const STEPS: { readonly [F in Feature]-?: Step<F> } = {
  cors: (cors) => ({ module: 'cors', ...cors }),
  requestHeaders: (changes) => ({
    module: 'request_headers',
    ...headerChanges('requestHeaders', changes),
  }),
  rewrite: ({ host, path }) => ({ module: 'rewrite', host, path: pathChange(path) }),
  responseHeaders: (changes) => ({
    module: 'response_headers',
    ...headerChanges('responseHeaders', changes),
  }),
  timeouts: ({ request, backendRequest }) => {
    const limits = [request, backendRequest].filter((limit) => limit !== undefined);
    if (limits.length === 0) return undefined;
    const silence = Math.min(NO_LIMIT_MS, ...limits.filter((ms) => ms > 0));
    return { module: 'timeouts', silence, request: request === 0 ? undefined : request };
  },
  // Retries are the work of the pool that `backendId` leads to.
  retry: () => undefined,
  mirrors: (mirrors) => ({
    module: 'mirrors',
    mirrors: mirrors.map(({ backend, fraction }) => ({ backend: backendId(backend), fraction })),
  }),
};

function steps(policies: Policies = {}): Fields[] {
  return (Object.keys(STEPS) as Feature[]).flatMap((feature) => {
    const policy = policies[feature];
    const step = policy && (STEPS[feature] as Step<Feature>)(policy);
    return step ? [step] : [];
  });
}

function action(wanted: Action, retry: Policies['retry']): Fields {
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
          backend: backend === undefined ? undefined : backendId(backend, retry),
          steps: steps(changes),
        })),
      };
  }
}

export function plan(route: Route): Fields {
  return { steps: steps(route.policies), action: action(route.action, route.policies?.retry) };
}

/** The backend of a route that does nothing but forward to one, which needs no plan. */
export function soleBackend({ action, policies }: Route): string | undefined {
  if (action.type !== 'forward' || action.shares.length > 1) return undefined;
  const [share] = action.shares;
  if (share?.backend === undefined) return undefined;
  const plain = steps(policies).length === 0 && steps(share.changes).length === 0;
  return plain ? backendId(share.backend, policies?.retry) : undefined;
}
