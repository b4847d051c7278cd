import { MAX_ENDPOINTS, type Endpoint } from '@holdfast/config';
import type { Reader } from '../engine/index.ts';
import { fleetPart, objectKey, type Includer } from '../translation/index.ts';
import { endpointSlices, slicesByService } from './endpoint-slices.ts';
import { portOf, resolveServicePort, services, type ServicePortRef } from './services.ts';

/** A smaller EndpointSlice is not worth an entry of its own. */
const MIN_LIST_SIZE = 32;

type State = 'ready' | 'draining';

interface PortRef extends ServicePortRef {
  readonly port: number;
}

/** What one EndpointSlice has for a Service port. */
interface Group {
  /** The slice's key. */
  readonly slice: string;
  readonly state: State;
  readonly port: number;
  readonly hosts: readonly string[];
}

/** Where a Service port's traffic goes: to ready endpoints, or failing that to draining ones. */
export function endpointGroups(read: Reader, ref: PortRef): Group[] {
  const key = objectKey(ref);
  const service = read.get(services, key);
  if (service?.externalName !== undefined) {
    if (resolveServicePort(read, ref).refusal) return [];
    return [{ slice: '', state: 'ready', port: ref.port, hosts: [service.externalName] }];
  }
  const portName = service && portOf(service, ref)?.name;
  if (!service || portName === undefined) return [];
  const wantsUdp = ref.protocol === 'udp';
  const slices = read.list(slicesByService, key);
  // A dual-stack pod is listed once per family, and must not count twice.
  const primary = slices.filter(({ family }) => family === service.primaryFamily);
  for (const state of ['ready', 'draining'] as const) {
    for (const candidates of [primary, slices]) {
      const groups = candidates.flatMap(({ key: slice, ports, [state]: hosts }) => {
        const port = ports.find(({ name, isUdp }) => name === portName && isUdp === wantsUdp)?.port;
        return port && hosts.length > 0 ? { slice, state, port, hosts } : [];
      });
      if (groups.length > 0) return groups;
    }
  }
  return [];
}

type ListRef = Omit<Group, 'hosts'> & { readonly backend: string };

const listKey = ({ backend, slice, port, state }: ListRef): string =>
  [backend, slice, port, state].join('/');

const endpointList = fleetPart('endpoint-list', listKey, (fleet, ref: ListRef, read) => {
  const { backend, slice, state, port } = ref;
  const hosts = read.get(endpointSlices, slice)?.[state] ?? [];
  const endpoints = hosts.map((host) => ({ host, port }));
  fleet.set('endpointLists', listKey(ref), { backend, endpoints });
});

function joined(groups: readonly Group[]): Endpoint[] {
  // An endpoint that moves between slices is in both for a moment.
  const unique = new Map<string, Endpoint>();
  for (const { hosts, port } of groups)
    for (const host of hosts) unique.set(`${host} ${port}`, { host, port });
  return [...unique.keys()].sort().flatMap((key) => unique.get(key) ?? []);
}

export function firstEndpoints(read: Reader, ref: PortRef, count: number): Endpoint[] {
  return joined(endpointGroups(read, ref)).slice(0, count);
}

/**
 * Returns the endpoints for a backend's own entry: those of the first slice and of all small ones.
 * Every other slice is included as a list, so that a change to it costs only its own size.
 */
export function includeEndpoints(
  fleet: Includer,
  read: Reader,
  backend: string,
  ref: PortRef,
): Endpoint[] {
  const [first, ...rest] = endpointGroups(read, ref);
  if (!first) return [];
  const own = [first];
  let room = MAX_ENDPOINTS;
  for (const group of rest) {
    const { hosts, ...list } = group;
    if (hosts.length < MIN_LIST_SIZE || hosts.length >= room) {
      own.push(group);
    } else {
      room -= hosts.length;
      fleet.include(endpointList, { ...list, backend });
    }
  }
  return joined(own).slice(0, room);
}
