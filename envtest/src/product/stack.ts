import type { Api } from '../cluster/api.ts';
import { startControlPlane, type ControlPlane } from '../cluster/control-plane.ts';
import { installGatewayApi, type GatewayApiOptions } from '../cluster/manifests.ts';
import { CLASS_NAME, gatewayClass, ingressClass } from '../cluster/objects.ts';
import { startManager, type Manager, type ManagerOptions } from './manager.ts';
import { startProxy, type Proxy, type ProxyOptions } from './proxy.ts';

export const INGRESS_FLEET = `ingress/${CLASS_NAME}`;
export const PUBLISH_ADDRESS = '10.99.0.1';

export interface StackOptions {
  /** One to share between stacks. By default a new one is started. */
  readonly controlPlane?: ControlPlane;
  /** A proxy is started for each. By default there is only `ingress/holdfast`. */
  readonly fleets?: Readonly<Record<string, ProxyOptions>>;
  /** Installs these CRDs, and the GatewayClass `holdfast`, before the manager starts. */
  readonly gatewayApi?: GatewayApiOptions;
  /** Give a link's kubeconfig here to put the manager behind it. */
  readonly manager?: Partial<ManagerOptions>;
}

export interface Stack {
  readonly controlPlane: ControlPlane;
  readonly api: Api;
  /** Ready, and the leader. */
  readonly manager: Manager;
  /** The first fleet's. */
  readonly proxy: Proxy;
  readonly proxyOf: (fleet: string) => Proxy;
  /** Starts one more manager like the first, without waiting for it. */
  readonly startManager: (options?: Partial<ManagerOptions>) => Promise<Manager>;
}

/** A control plane with the IngressClass `holdfast`, a proxy for each fleet, and a manager. */
export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const controlPlane = options.controlPlane ?? (await startControlPlane());
  const { api } = controlPlane;
  await api.apply(ingressClass());
  if (options.gatewayApi) {
    await installGatewayApi(api, options.gatewayApi);
    await api.apply(gatewayClass());
  }

  const proxies: Record<string, Proxy> = {};
  for (const [fleet, settings] of Object.entries(options.fleets ?? { [INGRESS_FLEET]: {} })) {
    proxies[fleet] = await startProxy(settings);
  }
  const proxyOf = (fleet = ''): Proxy => {
    const proxy = proxies[fleet];
    if (!proxy) throw new Error(`The stack has no fleet "${fleet}".`);
    return proxy;
  };

  const anotherManager: Stack['startManager'] = (overrides) => {
    const settings = {
      kubeconfig: controlPlane.kubeconfig(),
      proxies,
      ...options.manager,
      ...overrides,
    };
    const args = ['--publish-address', PUBLISH_ADDRESS, ...(settings.args ?? [])];
    return startManager({ ...settings, args });
  };
  const manager = await anotherManager();
  await manager.until('/readyz');
  await manager.until('/leaderz');
  const proxy = proxyOf(Object.keys(proxies)[0]);
  return { controlPlane, api, manager, proxy, proxyOf, startManager: anotherManager };
}
