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

/** Any other entry is left out, so that none can expose a pod's admin or metrics port. The parser reports it. */
function leadsToListener({ ports }: Blueprint, { port, targetPort = port }: PortSetting): boolean {
  return ports.some((each) => each.protocol === 'TCP' && each.port === targetPort);
}

function servicePorts(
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
  const nameOf = ({ port, protocol }: Omit<ListenerPort, 'isQuic'>): string => {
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
      loadBalancerIP: service.type === 'LoadBalancer' ? address : undefined,
      selector: selectorOf(blueprint),
      ports: servicePorts(blueprint, stored),
    },
  };
}
