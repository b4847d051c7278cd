import * as env from '@holdfast/envtest';

export const GATEWAY_FLEET = 'gateway/default/edge';

export type Installation = Awaited<ReturnType<typeof install>>;

/** A leader, a standby, two proxies for Ingresses and one for a Gateway. */
export async function install() {
  const controlPlane = await env.startControlPlane();
  const { api } = controlPlane;
  await env.installGatewayApi(api);
  await env.installHoldfastCrds(api);
  await api.apply(env.ingressClass(), env.serviceFor('web', await env.startBackend('web')));

  const [first, second, edge] = [
    await env.startProxy(),
    await env.startProxy(),
    await env.startProxy({ ports: [80, 5432] }),
  ];
  const kubeconfig = controlPlane.kubeconfig();
  const proxies = { [env.INGRESS_FLEET]: [first, second], [GATEWAY_FLEET]: edge };
  const onAllAddresses = async () => {
    const port = await env.freePort();
    const flags = ['--kubeconfig', kubeconfig, '--namespace', env.NAMESPACE];
    const proxyFlags = Object.entries(proxies).flatMap(([fleet, members]) =>
      [members].flat().map(({ admin }) => `--proxy=${fleet}=${admin}`),
    );
    return new env.HoldfastProcess('manager', port, [...flags, ...proxyFlags], {
      args: [`--listen=:${port}`],
    });
  };
  const leader = await onAllAddresses();
  await leader.until('/leaderz');
  const standby = await env.startManager({ kubeconfig, proxies });
  const listeners = [
    { name: 'http', protocol: 'HTTP', port: 80 },
    { name: 'db', protocol: 'TCP', port: 5432 },
  ];
  await api.apply(env.gatewayClass(), env.gateway('edge', listeners));
  await Promise.all([standby, first, second, edge].map((process) => process.until('/readyz')));

  const cluster = `--kubeconfig=${kubeconfig}`;
  const managers = [standby, leader].map(({ healthPort }) => `--manager=127.0.0.1:${healthPort}`);
  return { controlPlane, api, leader, standby, first, second, edge, cluster, managers };
}
