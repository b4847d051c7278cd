// An Ingress that is too large is served as one closed route for each of its hosts.
import type { HostPattern, PathMatch } from '@holdfast/config';
import type { V1IngressSpec } from '@kubernetes/client-node';
import type { Problem } from '../contract.ts';
import { commonPrefix } from '../core/index.ts';
import { tooLarge } from '../translation/index.ts';

/** Everyone's changes wait while one object is translated, so this is what keeps that wait short. */
const MAX_PATHS = 6000;

/** Why a spec is not read in full. It is counted without being read. */
export function sizeRefusal({
  rules = [],
  tls = [],
  defaultBackend,
}: Readonly<V1IngressSpec>): Problem | undefined {
  const hosts = new Set(rules.map(({ host }) => host)).size;
  const paths = rules.reduce((sum, { http }) => sum + Math.max(http?.paths.length ?? 0, 1), 0);
  const fix = 'Split it into several Ingresses.';
  if (paths + (defaultBackend ? hosts : 0) > MAX_PATHS) {
    const counted = defaultBackend ? ', counting the default backend once for each host' : '';
    return tooLarge('spec.rules', `it has more than ${MAX_PATHS} paths${counted}`, fix);
  }
  if (tls.reduce((sum, block) => sum + (block.hosts?.length || hosts), 0) <= MAX_PATHS)
    return undefined;
  const message = `it names more than ${MAX_PATHS} hosts, where a block without hosts names those of every rule`;
  return tooLarge('spec.tls', message, fix);
}

/** A spec with one path for each host, and no more hosts and certificates than a spec may have. */
export function reducedSpec({
  rules = [],
  tls = [],
  defaultBackend,
}: Readonly<V1IngressSpec>): V1IngressSpec {
  const byHost = new Map<string | undefined, PathMatch[]>();
  for (const { host, http } of rules) {
    const paths = byHost.get(host) ?? [];
    if (byHost.size < MAX_PATHS) byHost.set(host, paths);
    for (const { path = '/', pathType } of http?.paths ?? [])
      paths.push({
        type: pathType === 'ImplementationSpecific' ? 'begins' : 'prefix',
        value: path,
      });
  }
  const reduced = [...byHost].map(([host, paths]) => {
    const { value: path } = commonPrefix(paths);
    const isBare = paths.length === 0 && !defaultBackend;
    return {
      host,
      http: isBare ? undefined : { paths: [{ path, pathType: 'Prefix', backend: {} }] },
    };
  });
  return { rules: reduced, tls: sizeRefusal({ tls, rules: reduced }) ? [] : tls };
}

interface Placed {
  readonly host: HostPattern;
  readonly path: PathMatch;
}

/** For each host, its first route, moved to where it takes the requests of all of them. */
export function oneForEachHost<R extends Placed>(routes: readonly R[]): R[] {
  const byHost = new Map<HostPattern, { first: R; paths: PathMatch[] }>();
  for (const route of routes) {
    const known = byHost.get(route.host) ?? { first: route, paths: [] };
    byHost.set(route.host, known);
    known.paths.push(route.path);
  }
  return [...byHost.values()].map(({ first, paths }) =>
    first.path.type === 'fallback' ? first : { ...first, path: commonPrefix(paths) },
  );
}
