// An Ingress that is too large is served as a few closed routes for each of its hosts.
import type { HostPattern, PathMatch } from '@holdfast/config';
import type { V1HTTPIngressPath, V1IngressSpec } from '@kubernetes/client-node';
import type { Problem } from '../contract.ts';
import { coveringPaths, MOST_COVERING_PATHS } from '../core/index.ts';
import { tooLarge } from '../translation/index.ts';
import { toMatch } from './paths.ts';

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

function toPath(match: PathMatch): V1HTTPIngressPath {
  const pathType = { exact: 'Exact', begins: 'ImplementationSpecific' }[match.type as string];
  return {
    path: 'value' in match ? match.value : '/',
    pathType: pathType ?? 'Prefix',
    backend: {},
  };
}

/** A spec with a few paths for each host, and no more paths and certificates than a spec may have. */
export function reducedSpec({
  rules = [],
  tls = [],
  defaultBackend,
}: Readonly<V1IngressSpec>): V1IngressSpec {
  const byHost = new Map<string | undefined, PathMatch[]>();
  for (const { host, http } of rules) {
    const paths = byHost.get(host) ?? [];
    if (byHost.size < MAX_PATHS) byHost.set(host, paths);
    for (const { path = '/', pathType } of http?.paths ?? []) paths.push(toMatch(pathType, path));
  }
  const most = Math.min(MOST_COVERING_PATHS, Math.floor(MAX_PATHS / byHost.size));
  const reduced = [...byHost].map(([host, written]) => {
    if (written.length === 0 && !defaultBackend) return { host };
    const paths = coveringPaths(written.length > 0 ? written : [{ type: 'fallback' }], most);
    return { host, http: { paths: paths.map(toPath) } };
  });
  return { rules: reduced, tls: sizeRefusal({ tls, rules: reduced }) ? [] : tls };
}

interface Placed {
  readonly host: HostPattern;
  readonly path: PathMatch;
}

/** For each host, at most `most` of its routes, moved to where they take the requests of all of them. */
export function fewForEachHost<R extends Placed>(routes: readonly R[], most: number): R[] {
  const byHost = new Map<HostPattern, R[]>();
  for (const route of routes)
    if (!byHost.get(route.host)?.push(route)) byHost.set(route.host, [route]);
  return [...byHost.values()].flatMap((own) => {
    // A default backend comes last. It stays one if there is room, since `/` would outrank others.
    const kept =
      own.at(-1)?.path.type === 'fallback' && (most > 1 || own.length === 1) ? own.splice(-1) : [];
    const paths = coveringPaths(
      own.map(({ path }) => path),
      most - kept.length,
    );
    return [
      ...own.flatMap((route, at) => (paths[at] ? { ...route, path: paths[at] } : [])),
      ...kept,
    ];
  });
}
