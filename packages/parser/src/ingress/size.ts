// An Ingress with too many paths loses its backends before it is read. `closing.ts` serves what is left.
import type { PathMatch } from '@holdfast/config';
import type { V1HTTPIngressPath, V1IngressSpec } from '@kubernetes/client-node';
import type { Problem } from '../contract.ts';
import { coveringPaths, MOST_COVERING_PATHS } from '../core/index.ts';
import { tooLarge } from '../translation/index.ts';
import { toMatch } from './paths.ts';

/** Everyone's changes wait while one object is translated, so this is what keeps that wait short. */
const MAX_PATHS = 6000;

function countTlsHosts(tls: NonNullable<V1IngressSpec['tls']>, ruleHosts: number): number {
  return tls.reduce((sum, block) => sum + (block.hosts?.length || ruleHosts), 0);
}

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
  if (countTlsHosts(tls, hosts) <= MAX_PATHS) return undefined;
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
  /** All its paths as they are written, and no more certificates than a spec may have. */
  readonly kept: V1IngressSpec;
  /** A few paths for each host that take the requests of all its paths. */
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
    byHost.set(host, paths);
    for (const path of http?.paths ?? []) paths.push(path);
  }
  const most = Math.min(MOST_COVERING_PATHS, Math.max(Math.floor(MAX_PATHS / byHost.size), 1));
  const covering = [...byHost].map(([host, written]) => {
    const matches = written.map(({ path = '/', pathType }) => toMatch(pathType, path));
    return { host, http: { paths: coveringPaths(matches, most).map(toPath) } };
  });
  // A path that was dropped would reach a broader route. A closed one has no backend or policy to look up.
  const kept = [...byHost].map(([host, written]) => {
    const paths = written.map(({ path, pathType }) => ({ path, pathType, backend: {} }));
    return { host, http: { paths } };
  });
  return {
    kept: {
      rules: kept,
      tls: countTlsHosts(tls, byHost.size) > MAX_PATHS ? [] : tls,
      defaultBackend: defaultBackend && {},
    },
    covering: { rules: covering },
  };
}
