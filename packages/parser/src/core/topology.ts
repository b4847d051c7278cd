import { MAX_ENDPOINTS, type Backend } from '@holdfast/config';
import type { Reader } from '../engine/index.ts';
import { objectKey, type Named } from '../translation/index.ts';
import { slicesByService, type Hint } from './endpoint-slices.ts';
import { services } from './services.ts';

type Topology = NonNullable<Backend['topology']>;

/** Empty unless every endpoint has a hint: kube-proxy takes anything less for a change that is under way. */
function hostsByPlace(hints: readonly Hint[], places: keyof Topology): Topology['zones'] {
  if (hints.some((hint) => hint[places].length === 0)) return [];
  const hosts = new Map<string, string[]>();
  for (const hint of hints) {
    for (const place of hint[places]) {
      if (!hosts.has(place)) hosts.set(place, []);
      hosts.get(place)?.push(hint.host);
    }
  }
  return [...hosts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([place, list]) => [place, list.sort()]);
}

export function topologyOf(read: Reader, service: Named): Topology | undefined {
  if (!read.get(services, objectKey(service))?.prefersNearby) return undefined;
  const slices = read.list(slicesByService, objectKey(service));
  const hints = slices.flatMap((slice) => slice.hints ?? []);
  const ready = slices.reduce((sum, slice) => sum + slice.ready.length, 0);
  if (hints.length === 0 || hints.length < ready || hints.length > MAX_ENDPOINTS) return undefined;
  return { nodes: hostsByPlace(hints, 'nodes'), zones: hostsByPlace(hints, 'zones') };
}
