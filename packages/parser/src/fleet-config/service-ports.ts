// Judges `service.ports` and `service.nodePorts` against the listeners that a fleet has.
import type { Problem } from '../contract.ts';
import type { Refusal } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { resolveParameters, serviceFieldOrigin, type Parameters } from './parameters.ts';
import { toDeployment } from './to-deployment.ts';

export interface ListenerPorts {
  /** What a connection to this TCP port starts with. Undefined where no listener is. */
  tcp(port: number): PortFamily | undefined;
  /** Whether only ListenerSets of other namespaces than the Gateway's have this TCP port. */
  isGuests?(port: number): boolean;
  hasUdp(port: number): boolean;
  /** Whether HTTP/3 is served on this UDP port. */
  hasQuic(port: number): boolean;
}

export type PortFamily = 'HTTP' | 'TLS' | 'TCP';

interface Mapping {
  readonly port: number;
  readonly targetPort: number;
}

/** Kubernetes' default. */
const NODE_PORTS = { first: 30_000, last: 32_767 };

function judgePort(
  { port, targetPort }: Mapping,
  all: readonly Mapping[],
  listeners: ListenerPorts,
): Refusal | undefined {
  const target = listeners.tcp(targetPort);
  const displaced = listeners.tcp(port);
  if (!target) {
    const outcome = displaced
      ? `the Service's port ${port} still leads to the listener on ${port}`
      : `the Service has no TCP port ${port}`;
    return {
      reason: 'PortIgnored',
      message: `it leads port ${port} to ${targetPort}, where no TCP listener is, so it is ignored and ${outcome}`,
      fix: "Set targetPort to a listener's port, add such a listener, or remove the entry.",
    };
  }
  if (displaced && listeners.isGuests?.(targetPort) && !listeners.isGuests(port)) {
    return {
      reason: 'PortIgnored',
      message: `it leads port ${port} to ${targetPort}, which is another namespace's, so it is ignored and the Service's port ${port} still leads to the listener on ${port}`,
      fix: `Give the Gateway a listener of its own on ${targetPort}, or remove the entry.`,
    };
  }
  if (!displaced || all.some((one) => one.targetPort === port)) return undefined;
  // This is how a load balancer that ends TLS is served.
  if (displaced === 'TLS' && target === 'HTTP') {
    if (!listeners.hasQuic(port)) return undefined;
    return {
      reason: 'Http3NotServed',
      message: `it leads port ${port} to the HTTP listener on ${targetPort}, so no UDP port of the Service reaches HTTP/3 on ${port}`,
      fix: 'Turn off http3, or have the balancer pass TLS through and remove the entry.',
    };
  }
  return {
    reason: 'PortShadowed',
    message: `it leads port ${port} to ${targetPort}, so no port of the Service reaches the listener on TCP port ${port}`,
    fix: `Give the entry another port, or add one with targetPort ${port}.`,
  };
}

function judgeNodePort(
  { port, nodePort }: { readonly port: number; readonly nodePort: number },
  mappings: readonly Mapping[],
  listeners: ListenerPorts,
): Refusal | undefined {
  const isMapped = mappings.some((one) => one.port === port && listeners.tcp(one.targetPort));
  if (!isMapped && !listeners.tcp(port) && !listeners.hasUdp(port)) {
    return {
      reason: 'PortIgnored',
      message: `the Service has no port ${port}, so this node port is not opened`,
      fix: "Set port to a listener's or to one of service.ports, or remove the entry.",
    };
  }
  const { first, last } = NODE_PORTS;
  if (nodePort >= first && nodePort <= last) return undefined;
  return {
    reason: 'NodePortOutOfRange',
    message: `nodePort ${nodePort} is outside Kubernetes' default range, ${first} to ${last}, and a cluster with that range refuses the whole Service`,
    fix: "Choose a port in that range, unless your cluster sets another with the API server's --service-node-port-range.",
  };
}

/** Only warnings, since a class's FleetConfig is for all of its Gateways, whose listeners differ. */
export function servicePortProblems(
  read: Reader,
  parameters: Parameters,
  listeners: ListenerPorts,
): Problem[] {
  const { spec } = resolveParameters(read, parameters);
  if (!spec) return [];
  const { ports = [], nodePorts } = toDeployment(spec).service;
  const mappings = ports.map(({ port, targetPort = port }) => ({ port, targetPort }));
  const at = (list: 'ports' | 'nodePorts', position: number, refusal?: Refusal): Problem[] => {
    if (!refusal) return [];
    const origin = serviceFieldOrigin(read, parameters, list);
    const field = `FleetConfig ${origin} spec.service.${list}[${position}]`;
    return [{ ...refusal, severity: 'warning', field }];
  };
  return [
    ...mappings.flatMap((one, position) =>
      at('ports', position, judgePort(one, mappings, listeners)),
    ),
    ...nodePorts.flatMap((one, position) =>
      at('nodePorts', position, judgeNodePort(one, mappings, listeners)),
    ),
  ];
}
