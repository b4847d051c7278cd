import type { V1Service, V1ServicePort, V1ServiceSpec } from '@kubernetes/client-node';
import {
  metadataOf,
  selectorOf,
  type Blueprint,
  type ListenerPort,
  type Manifest,
} from './blueprint.ts';
import type { Stored } from './fleet-objects.ts';

const USUAL_NAMES = new Map([
  ['tcp-80', 'http'],
  ['tcp-443', 'https'],
]);

type PortSetting = NonNullable<Blueprint['deployment']['service']['ports']>[number];

export function requestedAddresses({ infrastructure, deployment }: Blueprint): readonly string[] {
  const { loadBalancerIP } = deployment.service;
  const own = infrastructure?.addresses ?? [];
  return own.length === 0 && loadBalancerIP ? [loadBalancerIP] : own;
}

/**
 * Any other entry is left out, so that none can expose a pod's admin or metrics port, or let another
 * namespace's ListenerSet take a port of the Gateway's. The parser reports it.
 */
function leadsToListener({ ports }: Blueprint, { port, targetPort = port }: PortSetting): boolean {
  const [displaced, target] = [port, targetPort].map((number) =>
    ports.find((each) => each.protocol === 'TCP' && each.port === number),
  );
  return (
    target !== undefined && (!target.isGuests || displaced === undefined || displaced.isGuests)
  );
}

export function servicePorts(
  blueprint: Blueprint,
  stored: Stored<V1Service> | undefined,
): V1ServicePort[] {
  const { ports = [], nodePorts } = blueprint.deployment.service;
  const chosen = ports
    .filter((one) => leadsToListener(blueprint, one))
    .map((one) => ({ ...one, protocol: 'TCP' as const }));
  const others = blueprint.ports
    .filter(
      ({ port, protocol, isQuic }) =>
        (protocol === 'UDP' && !isQuic) || !chosen.some((one) => one.port === port),
    )
    .map(({ port, protocol }) => ({ port, protocol }));
  // HTTP/3 goes where TCP of the same number goes, unless a UDP listener has that number.
  const quic = chosen
    .map(({ port, targetPort = port }) => ({ port, targetPort, protocol: 'UDP' as const }))
    .filter(({ targetPort }) =>
      blueprint.ports.some((one) => one.isQuic && one.port === targetPort),
    )
    .filter(({ port }) => !others.some((one) => one.protocol === 'UDP' && one.port === port));
  const nameOf = ({ port, protocol }: Pick<ListenerPort, 'port' | 'protocol'>): string => {
    const plain = `${protocol.toLowerCase()}-${port}`;
    const usual = USUAL_NAMES.get(plain);
    // Release 0.1 gave every port its plain name, and a balancer's annotation may refer to that.
    const keepsPlain =
      stored?.spec?.ports?.some(({ name }) => name === plain) &&
      !chosen.some((one) => one.port === port);
    return !usual || keepsPlain || chosen.some(({ name }) => name === usual) ? plain : usual;
  };
  return [...others, ...chosen, ...quic]
    .sort((a, b) => a.protocol.localeCompare(b.protocol) || a.port - b.port)
    .map((one) => ({
      name: nameOf(one),
      targetPort: one.port,
      nodePort: nodePorts.find(({ port }) => port === one.port)?.nodePort,
      ...one,
    }));
}

/** The fields that the API server lets nobody change, as the Service has them. */
function settledIn(
  stored: Stored<V1Service> | undefined,
  { type, ipFamilies }: Blueprint['deployment']['service'],
): Pick<V1ServiceSpec, 'loadBalancerClass' | 'ipFamilies' | 'ipFamilyPolicy'> {
  const { spec } = stored ?? {};
  if (!spec) return {};
  const keepsClass = spec.type === 'LoadBalancer' && type === 'LoadBalancer';
  const keepsFamilies = ipFamilies && spec.ipFamilies && ipFamilies[0] !== spec.ipFamilies[0];
  return {
    ...(keepsClass && { loadBalancerClass: spec.loadBalancerClass }),
    ...(keepsFamilies && { ipFamilies: spec.ipFamilies, ipFamilyPolicy: spec.ipFamilyPolicy }),
  };
}

/** What to tell a fleet that asks for what only a new Service can have. */
export function outdatedService(
  { home, deployment: { service } }: Blueprint,
  stored: Stored<V1Service> | undefined,
): string | undefined {
  const settled = settledIn(stored, service);
  const fields = (['loadBalancerClass', 'ipFamilies'] as const).filter(
    (field) => field in settled && service[field] && service[field] !== settled[field],
  );
  if (fields.length === 0) return undefined;
  return `service.${fields.join(' and ')} cannot change on a Service that exists. Delete the Service ${home.namespace}/${home.name} to have it made anew, which changes its address`;
}

/** A requested address goes to the load balancer, which may refuse it. `externalIPs` could not. */
export function serviceManifest(
  blueprint: Blueprint,
  stored: Stored<V1Service> | undefined,
): Manifest<V1ServiceSpec> {
  const { annotations, nodePorts, ...service } = blueprint.deployment.service;
  const [address] = requestedAddresses(blueprint);
  return {
    metadata: metadataOf(blueprint, annotations),
    spec: {
      ...service,
      ...settledIn(stored, blueprint.deployment.service),
      loadBalancerIP: service.type === 'LoadBalancer' ? address : undefined,
      selector: selectorOf(blueprint),
      ports: servicePorts(blueprint, stored),
    },
  };
}
