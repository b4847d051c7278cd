import { isApiError, type KubeObject } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import { resourceOf } from '../caches/kinds.ts';
import type { Context } from '../context.ts';
import { isHandRun } from '../options.ts';
import { blueprintOf } from '../provisioning/blueprint.ts';
import { homeOf } from '../provisioning/naming.ts';
import { servicePorts } from '../provisioning/service.ts';

/** kube-proxy writes its rules after an EndpointSlice has changed, by default at most once a second. */
const KUBE_PROXY_LAG_MS = 1_500;

interface EndpointSlice extends KubeObject {
  readonly ports?: readonly { readonly port?: number; readonly protocol?: string }[] | null;
  readonly endpoints?: readonly { readonly conditions?: { readonly ready?: boolean } }[] | null;
}

const portName = (port: number, isUdp: boolean): string => `${isUdp ? 'UDP ' : ''}port ${port}`;

/** Tells whether a provisioned fleet's Service leads to its proxies yet. */
export class FleetEndpoints {
  /** Since when each port has been seen with an endpoint. By config, so it goes with its fleet. */
  private readonly readySince = new WeakMap<object, ReadonlyMap<string, number>>();

  constructor(private readonly context: Context) {}

  /** What clients of the fleet still have to wait for, if anything. */
  async awaited(id: FleetId, signal: AbortSignal): Promise<string | undefined> {
    const { options, translation, client, clock } = this.context;
    if (!options.provisioning || isHandRun(options, id)) return undefined;
    const fleet = translation.outputs.fleet(id);
    const { config } = fleet;
    const { namespace, name } = homeOf(id, options);
    const service = `Service ${namespace}/${name}`;

    let slices: EndpointSlice[];
    try {
      const selection = { namespace, labelSelector: `kubernetes.io/service-name=${name}` };
      slices = (await client.list<EndpointSlice>(resourceOf('EndpointSlice'), selection, signal))
        .items;
    } catch (error) {
      if (!isApiError(error)) throw error;
      return `the endpoints of ${service}, which cannot be read: ${error.message}`;
    }

    const now = clock.now();
    const before = this.readySince.get(config);
    const ready = new Map(
      slices
        .filter(({ endpoints }) => endpoints?.some(({ conditions }) => conditions?.ready !== false))
        .flatMap(({ ports }) => ports ?? [])
        .map(({ port = 0, protocol }) => portName(port, protocol === 'UDP'))
        .map((port) => [port, before?.get(port) ?? now]),
    );
    this.readySince.set(config, ready);
    // A FleetConfig may lead a listener's port to another listener, as for a balancer that ends TLS.
    const blueprint = blueprintOf(id, fleet, options);
    const targets =
      blueprint &&
      servicePorts(blueprint, undefined).map(({ targetPort, protocol }) =>
        portName(Number(targetPort), protocol === 'UDP'),
      );
    const ports = [...config.table('listeners').values()]
      .map(({ port, protocol }) => portName(port, protocol === 'udp'))
      .filter((port) => targets?.includes(port) ?? true);
    const missing = ports.find((port) => !ready.has(port));
    if (missing !== undefined) return `a ready endpoint of ${service} on ${missing}`;
    const settled = ports.every((port) => now - (ready.get(port) ?? now) >= KUBE_PROXY_LAG_MS);
    return settled ? undefined : `the nodes to learn the endpoints of ${service}`;
  }
}
