// An Ingress with too many paths is cut down before it is read. `closing.ts` serves what is left.
import type { PathMatch } from '@holdfast/config';
import type { V1HTTPIngressPath, V1IngressSpec } from '@kubernetes/client-node';
import type { Problem } from '../contract.ts';
import { coveringPaths, MOST_COVERING_PATHS } from '../core/index.ts';
import { tooLarge } from '../translation/index.ts';
import { toMatch } from './paths.ts';

/** Everyone's changes wait while one object is translated, so this is what keeps that wait short. */
const MAX_PATHS = 6000;
/** A closed path has no backend or policy to look up, so there is time for more of them. */
const MAX_CLOSED_PATHS = 2 * MAX_PATHS;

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

interface Reduced {
  /** The first of its paths as they are written, and no more certificates than a spec may have. */
  readonly kept: V1IngressSpec;
  /** A few paths for each host that take the requests of all its paths, kept or not. */
  readonly covering: V1IngressSpec;
}

/** Both specs have one rule for each host, in the same order, and no backends. */
export function reducedSpecs({
  rules = [],
  tls = [],
  defaultBackend,
}: Readonly<V1IngressSpec>): Reduced {
  const byHost = new Map<string | undefined, V1HTTPIngressPath[]>();
  for (const { host, http } of rules) {
    const paths = byHost.get(host) ?? [];
    if (byHost.size < MAX_PATHS) byHost.set(host, paths);
    for (const path of http?.paths ?? []) paths.push(path);
  }
  const most = Math.min(MOST_COVERING_PATHS, Math.floor(MAX_PATHS / byHost.size));
  const covering = [...byHost].map(([host, written]) => {
    const matches = written.map(({ path = '/', pathType }) => toMatch(pathType, path));
    return { host, http: { paths: coveringPaths(matches, most).map(toPath) } };
  });
  // Every host keeps one path, and the rest of the room goes to the first that need it.
  let spare = MAX_CLOSED_PATHS - byHost.size * (defaultBackend ? 2 : 1);
  const kept = [...byHost].map(([host, written]) => {
    const paths = written
      .slice(0, 1 + spare)
      .map(({ path, pathType }) => ({ path, pathType, backend: {} }));
    spare -= Math.max(paths.length - 1, 0);
    return { host, http: { paths } };
  });
  return {
    kept: {
      rules: kept,
      tls: sizeRefusal({ tls, rules: covering }) ? [] : tls,
      defaultBackend: defaultBackend && {},
    },
    covering: { rules: covering },
  };
}
