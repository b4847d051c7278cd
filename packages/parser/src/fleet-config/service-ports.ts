// Judges `service.ports` and `service.nodePorts` against the listeners that a fleet has.
import type { Problem } from '../contract.ts';
import type { Refusal } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { resolveParameters, serviceFieldOrigin, type Parameters } from './parameters.ts';
import { toDeployment } from './to-deployment.ts';

export interface ListenerPorts {
  /** What a connection to this TCP port starts with. Undefined where no listener is. */
  tcp(port: number): PortFamily | undefined;
  hasUdp(port: number): boolean;
}

export type PortFamily = 'HTTP' | 'TLS' | 'TCP';

interface Mapping {
  readonly port: number;
  readonly targetPort: number;
}

function judgePort(
  { port, targetPort }: Mapping,
  all: readonly Mapping[],
  listeners: ListenerPorts,
): Refusal | undefined {
  const target = listeners.tcp(targetPort);
  if (!target) {
    return {
      reason: 'PortIgnored',
      message: `it leads port ${port} to ${targetPort}, where no TCP listener is, so it is left out of the Service`,
      fix: "Set targetPort to a listener's port, add such a listener, or remove the entry.",
    };
  }
  const displaced = listeners.tcp(port);
  if (!displaced || all.some((one) => one.targetPort === port)) return undefined;
  // This is how a load balancer that ends TLS is served.
  if (displaced === 'TLS' && target === 'HTTP') return undefined;
  return {
    reason: 'PortShadowed',
    message: `it leads port ${port} to ${targetPort}, so no port of the Service reaches the listener on TCP port ${port}`,
    fix: `Give the entry another port, or add one with targetPort ${port}.`,
  };
}

function judgeNodePort(
  port: number,
  mappings: readonly Mapping[],
  listeners: ListenerPorts,
): Refusal | undefined {
  const isMapped = mappings.some((one) => one.port === port && listeners.tcp(one.targetPort));
  if (isMapped || listeners.tcp(port) || listeners.hasUdp(port)) return undefined;
  return {
    reason: 'PortIgnored',
    message: `the Service has no port ${port}, so this node port is not opened`,
    fix: "Set port to a listener's or to one of service.ports, or remove the entry.",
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
    ...nodePorts.flatMap(({ port }, position) =>
      at('nodePorts', position, judgeNodePort(port, mappings, listeners)),
    ),
  ];
}
