import { MAX_ENDPOINTS, type Endpoint } from '@holdfast/config';
import type { Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { slicesByService, type EndpointSlice } from './endpoint-slices.ts';
import { portOf, resolveServicePort, services } from './services.ts';

function collect(
  slices: readonly EndpointSlice[],
  portName: string,
  state: 'ready' | 'draining',
  enough: number,
): Endpoint[] {
  // An endpoint that moves between slices is in both for a moment.
  const unique = new Map<string, Endpoint>();
  for (const slice of slices) {
    const port = slice.ports.find(({ name }) => name === portName)?.port;
    if (port) for (const host of slice[state]) unique.set(`${host} ${port}`, { host, port });
    if (unique.size >= enough) break;
  }
  return [...unique.keys()]
    .sort()
    .slice(0, MAX_ENDPOINTS)
    .flatMap((key) => unique.get(key) ?? []);
}

/** Where a Service port's traffic goes: to ready endpoints, or failing that to draining ones. It may stop at `enough`. */
export function endpointsOf(
  read: Reader,
  ref: { readonly namespace: string; readonly name: string; readonly port: number },
  enough = Infinity,
): Endpoint[] {
  const key = objectKey(ref);
  const service = read.get(services, key);
  if (service?.externalName !== undefined) {
    const usable = !resolveServicePort(read, ref).refusal;
    return usable ? [{ host: service.externalName, port: ref.port }] : [];
  }
  const port = service && portOf(service, ref.port);
  if (!port) return [];
  const slices = read.list(slicesByService, key);
  // A dual-stack pod is listed once per family, and must not count twice.
  const primary = slices.filter(({ family }) => family === service.primaryFamily);
  for (const state of ['ready', 'draining'] as const) {
    for (const candidates of [primary, slices]) {
      const endpoints = collect(candidates, port.name, state, enough);
      if (endpoints.length > 0) return endpoints;
    }
  }
  return [];
}
