import { ipAddress, MAX_ENDPOINTS, type Endpoint } from '@holdfast/config';
import type { V1Endpoint, V1EndpointSlice } from '@kubernetes/client-node';
import type { RawObject } from '../contract.ts';
import { index, type Reader } from '../engine/index.ts';
import { compact, objectKey, resource } from '../translation/index.ts';
import { isPort, resolveServicePort, services } from './services.ts';

interface EndpointSlice {
  /** The key of its Service. */
  readonly service: string | undefined;
  readonly family: string;
  readonly ports: readonly { readonly name: string; readonly port: number }[];
  readonly ready: readonly string[];
  /** Terminating, but still able to serve. */
  readonly draining: readonly string[];
}

type RawSlice = RawObject &
  Omit<V1EndpointSlice, 'metadata' | 'endpoints' | 'ports'> & {
    // The API server writes null for these when they are empty.
    endpoints?: V1Endpoint[] | null;
    ports?: V1EndpointSlice['ports'] | null;
  };

function stateOf({ conditions }: V1Endpoint): 'ready' | 'draining' | undefined {
  // The API says that a `ready` or `serving` that is left out means true.
  if (conditions?.ready !== false) return 'ready';
  return conditions.serving !== false && conditions.terminating ? 'draining' : undefined;
}

/** Only an endpoint's first address has a meaning. Slices of type FQDN yield none. */
function addresses(slice: RawSlice, state: 'ready' | 'draining'): readonly string[] {
  const found = (slice.endpoints ?? [])
    .filter((endpoint) => slice.addressType !== 'FQDN' && stateOf(endpoint) === state)
    .map((endpoint) => endpoint.addresses[0] ?? '')
    .filter((address) => ipAddress.validate(address));
  return compact(found.sort());
}

export const endpointSlices = resource('EndpointSlice', (slice: RawSlice): EndpointSlice => {
  const { namespace, labels } = slice.metadata;
  const name = labels?.['kubernetes.io/service-name'];
  return {
    service: name && objectKey({ namespace, name }),
    family: slice.addressType,
    ports: (slice.ports ?? [])
      .filter(({ protocol = 'TCP', port }) => protocol === 'TCP' && isPort(port))
      .map(({ name = '', port = 0 }) => ({ name, port })),
    ready: addresses(slice, 'ready'),
    draining: addresses(slice, 'draining'),
  };
});

const slicesByService = index(endpointSlices, ({ service }) => (service ? [service] : []));

function collect(
  slices: readonly EndpointSlice[],
  portName: string,
  state: 'ready' | 'draining',
): Endpoint[] {
  // An endpoint that moves between slices is in both for a moment.
  const unique = new Map<string, Endpoint>();
  for (const slice of slices) {
    const port = slice.ports.find(({ name }) => name === portName)?.port;
    if (port) for (const host of slice[state]) unique.set(`${host} ${port}`, { host, port });
  }
  return [...unique]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, MAX_ENDPOINTS)
    .map(([, endpoint]) => endpoint);
}

/** Where a Service port's traffic goes: to ready endpoints, or failing that to draining ones. */
export function endpointsOf(
  read: Reader,
  ref: { readonly namespace: string; readonly name: string; readonly port: number },
): Endpoint[] {
  const key = objectKey(ref);
  const service = read.get(services, key);
  if (service?.externalName !== undefined) {
    const usable = !resolveServicePort(read, ref).refusal;
    return usable ? [{ host: service.externalName, port: ref.port }] : [];
  }
  const port = service?.ports.find(({ port }) => port === ref.port);
  if (!port) return [];
  const slices = read.list(slicesByService, key);
  // A dual-stack pod is listed once per family, and must not count twice.
  const primary = slices.filter(({ family }) => family === service?.primaryFamily);
  for (const state of ['ready', 'draining'] as const) {
    for (const candidates of [primary, slices]) {
      const endpoints = collect(candidates, port.name, state);
      if (endpoints.length > 0) return endpoints;
    }
  }
  return [];
}
