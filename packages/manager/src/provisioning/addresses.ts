import { canonicalAddress, type FleetAddress, type FleetObservation } from '@holdfast/parser';
import type { V1Pod, V1Service } from '@kubernetes/client-node';
import { isIP } from 'node:net';
import type { Blueprint } from './blueprint.ts';
import type { Stored } from './fleet-objects.ts';
import { requestedAddresses } from './service.ts';
import { isServing } from './troubles.ts';

/** A Gateway's status holds no more. */
const MOST_ADDRESSES = 16;

function ipAddresses(values: readonly (string | undefined)[]): FleetAddress[] {
  const distinct = new Set(values.filter((value) => value !== undefined));
  return [...distinct].sort().map((value) => ({ type: 'IPAddress', value }));
}

/** Whether the fleet is reached at the addresses of its pods' nodes, rather than its Service's. */
export function usesNodes({ service, hostPorts }: Blueprint['deployment']): boolean {
  return service.type === 'NodePort' || (service.type === 'ClusterIP' && hostPorts);
}

function reachableAt(
  { deployment }: Blueprint,
  service: Stored<V1Service>,
  pods: readonly Stored<V1Pod>[],
): FleetAddress[] {
  const { type } = deployment.service;
  if (type === 'LoadBalancer') {
    return (service.status?.loadBalancer?.ingress ?? []).flatMap(({ ip, hostname }) =>
      hostname && !ip ? [{ type: 'Hostname', value: hostname }] : ipAddresses([ip]),
    );
  }
  if (!usesNodes(deployment)) return ipAddresses(service.spec?.clusterIPs ?? []);
  const families = service.spec?.ipFamilies ?? [];
  return ipAddresses(
    pods.filter(isServing).flatMap(({ status }) => {
      const all = status?.hostIPs?.map(({ ip }) => ip) ?? [];
      const served = all.filter((ip) => families.includes(`IPv${isIP(ip)}`));
      return served.length > 0 ? served : status?.hostIP;
    }),
  );
}

function missingAddress(
  blueprint: Blueprint,
  addresses: readonly FleetAddress[],
): FleetObservation['failure'] {
  const [requested, ...more] = requestedAddresses(blueprint);
  const advice = `see the Events of Service ${blueprint.home.name}`;
  if (requested === undefined) {
    if (addresses.length > 0) return undefined;
    const cause = usesNodes(blueprint.deployment)
      ? `no node has a Ready proxy; see the pods and Events of ${blueprint.deployment.scale.type === 'each-node' ? 'DaemonSet' : 'Deployment'} ${blueprint.home.name}`
      : `the Service has no address; ${advice}`;
    const message = `${cause}. Any address in the status is an earlier one`;
    return { reason: 'AddressNotAssigned', message };
  }
  if (more.length > 0 || blueprint.deployment.service.type !== 'LoadBalancer') {
    const message =
      'spec.addresses: only one address can be requested, and only of a Service of type LoadBalancer';
    return { reason: 'AddressNotUsable', message };
  }
  if (addresses.some(({ value }) => canonicalAddress(value) === canonicalAddress(requested)))
    return undefined;
  const message = `the load balancer has not assigned ${requested}; ${advice}`;
  return { reason: 'AddressNotAssigned', message };
}

/** Where a fleet is reached. No address is no news: clearing one would have its DNS records deleted. */
export function observeAddresses(
  blueprint: Blueprint,
  service: Stored<V1Service> | undefined,
  pods: readonly Stored<V1Pod>[],
): FleetObservation {
  const addresses = service ? reachableAt(blueprint, service, pods).slice(0, MOST_ADDRESSES) : [];
  return {
    ...(addresses.length > 0 && { addresses }),
    failure: missingAddress(blueprint, addresses),
  };
}
