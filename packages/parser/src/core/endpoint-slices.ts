import { ipAddress, portNumber } from '@holdfast/config';
import type { V1Endpoint, V1EndpointSlice } from '@kubernetes/client-node';
import type { RawObject } from '../contract.ts';
import { index } from '../engine/index.ts';
import { compact, objectKey, resource } from '../translation/index.ts';

interface EndpointSlice {
  readonly key: string;
  /** The key of its Service. */
  readonly service: string | undefined;
  readonly family: string;
  readonly ports: readonly {
    readonly name: string;
    readonly port: number;
    readonly isUdp: boolean;
  }[];
  readonly ready: readonly string[];
  /** Terminating, but still able to serve. */
  readonly draining: readonly string[];
  /** Whom each ready endpoint is meant to serve. Only slices of a Service that asks for it have these. */
  readonly hints?: readonly Hint[];
}

export interface Hint {
  readonly host: string;
  readonly nodes: readonly string[];
  readonly zones: readonly string[];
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

function hintsOf({ endpoints }: RawSlice): Pick<EndpointSlice, 'hints'> {
  const hints = (endpoints ?? []).flatMap((endpoint): Hint | [] => {
    const { forNodes = [], forZones = [] } = endpoint.hints ?? {};
    const [host = ''] = endpoint.addresses;
    if (!endpoint.hints || stateOf(endpoint) !== 'ready' || !ipAddress.validate(host)) return [];
    return {
      host,
      nodes: forNodes.map(({ name }) => name),
      zones: forZones.map(({ name }) => name),
    };
  });
  return hints.length > 0 ? { hints } : {};
}

export const endpointSlices = resource('EndpointSlice', (slice: RawSlice): EndpointSlice => {
  const { namespace, labels } = slice.metadata;
  const name = labels?.['kubernetes.io/service-name'];
  return {
    key: objectKey(slice.metadata),
    service: name && objectKey({ namespace, name }),
    family: slice.addressType,
    ports: (slice.ports ?? [])
      .filter(({ protocol = 'TCP', port }) => protocol !== 'SCTP' && portNumber.validate(port))
      .map(({ name = '', port = 0, protocol }) => ({ name, port, isUdp: protocol === 'UDP' })),
    ready: addresses(slice, 'ready'),
    draining: addresses(slice, 'draining'),
    ...hintsOf(slice),
  };
});

export const slicesByService = index(endpointSlices, ({ service }) => (service ? [service] : []));
