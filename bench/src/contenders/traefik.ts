import * as env from '@holdfast/envtest';
import { until } from '../clock.ts';
import { hasTls } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { ask } from '../load/probe.ts';
import type { Contender, Door, Running, StartOptions } from './contender.ts';

/** One provider and one entry point, since it builds every router once for each entry point. */
function flags({ kind, namespace }: Site, { port, tls }: Door): string[] {
  const [provider, address] =
    kind === 'Ingress'
      ? ['kubernetesIngress', 'ingressEndpoint']
      : ['kubernetesGateway', 'statusAddress'];
  return [
    '--global.checkNewVersion=false',
    '--global.sendAnonymousUsage=false',
    '--providers.providersThrottleDuration=0',
    `--providers.${provider}.throttleDuration=0`,
    `--providers.${provider}.namespaces=${namespace}`,
    `--providers.${provider}.${address}.ip=${env.PUBLISH_ADDRESS}`,
    `--entryPoints.door.address=127.0.0.1:${port}`,
    ...(tls ? ['--entryPoints.door.http.tls=true'] : []),
  ];
}

async function start(site: Site, options: StartOptions = {}): Promise<Running> {
  const { awaited = site.routes.at(-1) ?? '', oneCore = false } = options;
  const tls = hasTls(site.shape);
  // It has no port map: an entry point must have the listener's own port.
  const door = { tls, port: tls ? 443 : 80 };
  const child = new env.Child('traefik', ['traefik', ...flags(site, door)], {
    env: {
      KUBECONFIG: site.cluster.controlPlane.kubeconfig(),
      // In a pod, it would prefer that pod's cluster to the kubeconfig.
      KUBERNETES_SERVICE_HOST: '',
      ...(oneCore && { GOMAXPROCS: '1' }),
    },
  });
  // Its health check says nothing of routes, but it swaps them all in at once.
  const serves = (): Promise<boolean> => {
    if (!child.running) throw new Error(`Traefik ended before it served.${child.tail()}`);
    return ask(door, awaited).then(
      ({ status }) => status === 200,
      () => false,
    );
  };
  await until('Traefik serves', serves, 20);
  return { ...door, parts: () => ({ Traefik: [child.pid] }) };
}

export const traefik: Contender = {
  name: 'Traefik',
  controllers: {
    Ingress: 'traefik.io/ingress-controller',
    HTTPRoute: 'traefik.io/gateway-controller',
  },
  mostSamples: 3,
  start,
};
