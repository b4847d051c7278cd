// `make dev`, inside the private network.
import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import * as env from '../index.ts';
import { relayTo, socketPath, type Door, type Doors } from './doors.ts';

function instructions({ ports }: Doors, kubeconfig: string): string {
  return `
Holdfast is running. Try these in another terminal, and press Ctrl-C here to stop.

  export KUBECONFIG=${kubeconfig} PATH="${env.inRepository('.tools/bin')}:$PATH"
  export HOLDFAST_MANAGER=127.0.0.1:${ports.manager}
  kubectl get ingress,gateway,httproute
  curl -H 'Host: shop.example.com' http://127.0.0.1:${ports.http}/cart
  curl -k --resolve secure.example.com:${ports.https}:127.0.0.1 https://secure.example.com:${ports.https}/
  curl -H 'Host: store.example.com' http://127.0.0.1:${ports.gateway}/

  kubectl create ingress mine --class=holdfast --rule='mine.example.com/*=cart:80'
  curl -H 'Host: mine.example.com' http://127.0.0.1:${ports.http}/
  kubectl events
  curl http://127.0.0.1:${ports.manager}/metrics

  node ${env.inRepository('dist/holdfast.js')} ui --manager :${ports.manager} --proxy-metrics :${ports.ingressMetrics},:${ports.gatewayMetrics}

No pods run here: the Services shop and cart lead to echo servers. Logs follow.
`;
}

const doors = JSON.parse(process.argv[2] ?? '') as Doors;

await env.withCleanUp(async () => {
  console.log('Starting a real etcd, kube-apiserver, manager and proxies...');
  const controlPlane = await env.startControlPlane();
  await env.installHoldfastCrds(controlPlane.api);
  const readable = { args: ['--log-format', 'text'] };
  const { api, manager, proxy, proxyOf } = await env.startStack({
    controlPlane,
    gatewayApi: {},
    fleets: { [env.INGRESS_FLEET]: readable, [env.EXAMPLE_GATEWAY_FLEET]: readable },
    manager: readable,
  });
  const gateway = proxyOf(env.EXAMPLE_GATEWAY_FLEET);

  await api.apply(env.tlsSecret('secure-tls', env.makeCertificate('secure.example.com')));
  for (const file of ['apps.yaml', 'ingress.yaml', 'ingress-tls.yaml', 'gateway.yaml']) {
    await env.applyExample(api, file);
  }
  await proxy.serves('https://secure.example.com', 'shop');
  await gateway.serves('store.example.com', 'shop');

  const inside: Record<Door, number> = {
    api: controlPlane.access.port,
    http: proxy.port(80),
    https: proxy.port(443),
    gateway: gateway.port(80),
    manager: manager.healthPort,
    ingressMetrics: proxy.healthPort,
    gatewayMetrics: gateway.healthPort,
  };
  for (const [door, port] of Object.entries(inside)) {
    const relay = relayTo({ host: '127.0.0.1', port }).unref();
    await once(relay.listen(socketPath(doors.directory, door)), 'listening');
  }

  console.log(instructions(doors, controlPlane.kubeconfig({ port: doors.ports.api })));
  process.env.ENVTEST_LOGS = '1';
  await finished(process.stdin.resume());
});
