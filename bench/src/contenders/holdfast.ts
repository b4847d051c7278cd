import * as env from '@holdfast/envtest';
import { until } from '../clock.ts';
import {
  ADOPTED_CLASS,
  ADOPTED_CONFIG_MAP,
  GATEWAY,
  hasTls,
  isAdopted,
} from '../cluster/routes.ts';
import type { Contender, Site } from '../cluster/site.ts';
import { asInImage } from './image.ts';
import type { Door, Running } from './running.ts';

export interface Product extends Running {
  readonly manager: env.Manager;
  readonly proxy: env.Proxy;
}

export async function startManager(
  site: Site,
  proxies: readonly Pick<env.Proxy, 'admin'>[],
  {
    kubeconfig = site.cluster.controlPlane.kubeconfig(),
    args = [],
  }: Partial<env.ManagerOptions> = {},
): Promise<env.Manager> {
  const { kind, namespace, shape } = site;
  const className = isAdopted(shape) ? ADOPTED_CLASS : namespace;
  const fleet = kind === 'Ingress' ? `ingress/${className}` : `gateway/${namespace}/${GATEWAY}`;
  const adoption = isAdopted(shape)
    ? env.toFlags({
        'adopt-nginx-class': className,
        'adopt-nginx-config': `${namespace}/${ADOPTED_CONFIG_MAP}`,
      })
    : [];
  const manager = await env.startManager({
    ...asInImage(),
    kubeconfig,
    proxies: { [fleet]: proxies },
    args: ['--publish-address', env.PUBLISH_ADDRESS, ...adoption, ...args],
  });
  // Unlike a kill, this releases the Lease, so the next manager need not wait it out.
  env.onCleanUp(() => manager.stop());
  return manager;
}

export function untilReady(proxy: env.Proxy, manager: env.Manager): Promise<void> {
  const ready = (): Promise<boolean> => {
    const dead = [proxy, manager].find((child) => !child.running);
    if (dead) throw new Error(`Holdfast ended before it was Ready.${dead.tail()}`);
    return proxy.probe('/readyz').then(
      ({ status }) => status === 200,
      () => false,
    );
  };
  return until('the proxy is Ready', ready, 20);
}

export function doorOf(site: Site, proxy: env.Proxy): Door {
  const tls = hasTls(site.shape);
  return { tls, port: proxy.port(tls ? 443 : 80) };
}

export async function startHoldfast(
  site: Site,
  managerOptions?: Partial<env.ManagerOptions>,
): Promise<Product> {
  const proxy = await env.spawnProxy(asInImage());
  const manager = await startManager(site, [proxy], managerOptions);
  await untilReady(proxy, manager);
  const parts = (): Record<string, number[]> => ({
    manager: [manager.pid],
    agent: [proxy.pid, ...proxy.helperPids()],
    HAProxy: proxy.haproxyPids(),
  });
  return { ...doorOf(site, proxy), parts, manager, proxy };
}

export const holdfast: Contender = {
  name: 'Holdfast',
  controllers: {
    Ingress: 'holdfast.dev/ingress-controller',
    HTTPRoute: 'holdfast.dev/gateway-controller',
  },
  start: (site) => startHoldfast(site),
};
