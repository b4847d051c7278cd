// `make demo`. Every claim that it prints has been checked first.
import assert from 'node:assert/strict';
import * as env from '../index.ts';

const LEADERSHIP_LOST = 4;
/** Shorter than the defaults, to keep the tour brisk. */
const LEASE_FLAGS = ['--lease-duration', '8s', '--renew-deadline', '6s', '--retry-period', '1s'];
const SHOP = 'shop.example.com';

function chapter(title: string): void {
  console.log(process.stdout.isTTY ? `\n\x1b[1m${title}\x1b[0m` : `\n${title}`);
}

function say(line: string): void {
  console.log(`  ${line}`);
}

async function show(proxy: env.Proxy, url: string, backend: string): Promise<void> {
  const { status } = await proxy.serves(url, backend);
  say(`GET ${url} -> ${status} from ${backend}`);
}

async function serveAnIngress({ api, proxy }: env.Stack): Promise<void> {
  chapter('1. An Ingress is served');
  say('Applying examples/apps.yaml and examples/ingress.yaml.');
  await env.applyExample(api, 'apps.yaml');
  await env.applyExample(api, 'ingress.yaml');
  await show(proxy, `${SHOP}/`, 'shop');
  await show(proxy, `${SHOP}/cart/7`, 'cart');
}

async function changeWithoutReload({ api, proxy }: env.Stack): Promise<void> {
  chapter('2. Changes need no reload');
  const processes = proxy.haproxyPids();
  assert.notDeepEqual(processes, []);
  say('Adding a host with its own certificate, and moving a Service to a new pod.');
  const certificate = env.makeCertificate('secure.example.com');
  await api.apply(env.tlsSecret('secure-tls', certificate));
  await env.applyExample(api, 'ingress-tls.yaml');
  await proxy.serves('https://secure.example.com', 'shop', { tls: { ca: certificate.cert } });
  say('GET https://secure.example.com/ -> 200 from shop, with the new certificate');
  await api.apply(env.endpointSlice('cart', await env.startBackend('cart-v2')));
  await show(proxy, `${SHOP}/cart`, 'cart-v2');
  assert.deepEqual(proxy.haproxyPids(), processes);
  say(`HAProxy is still the same processes: ${processes.join(' and ')}.`);
}

async function surviveAnOutage({ controlPlane, manager, proxy }: env.Stack): Promise<void> {
  chapter('3. The API server goes down');
  await controlPlane.apiServer.kill();
  say('kube-apiserver is killed. The manager can no longer renew its Lease...');
  assert.equal(await manager.exited, LEADERSHIP_LOST);
  say(`...so it exits with code ${LEADERSHIP_LOST}, "leadership lost". The proxy serves on:`);
  await show(proxy, `${SHOP}/`, 'shop');

  await manager.restart();
  await manager.until('/healthz');
  const { status, body } = await manager.probe('/readyz');
  assert.equal(status, 503);
  say(`Restarted, the manager is alive but not Ready: "${body.trim()}"`);
  await controlPlane.restart();
  await manager.until('/leaderz');
  say('The API server is back, and the manager leads again by itself.');
}

async function failOver({ api, manager, proxy, startManager }: env.Stack): Promise<env.Manager> {
  chapter('4. A standby takes over');
  const standby = await startManager();
  await standby.until('/readyz');
  assert.equal((await standby.probe('/leaderz')).status, 503);
  say('A second manager is Ready, with warm caches, and does not lead.');
  assert.equal(await manager.stop(), 0);
  await standby.until('/leaderz');
  say(
    'The leader gets SIGTERM and exits with code 0. The standby leads, and serves a new Ingress:',
  );
  await api.apply(env.ingress('outlet', { host: 'outlet.example.com', service: 'shop' }));
  await show(proxy, 'outlet.example.com/', 'shop');
  return standby;
}

async function addGatewayApi({ api, proxyOf }: env.Stack, leader: env.Manager): Promise<void> {
  chapter('5. Gateway API arrives late');
  await assert.rejects(api.list('HTTPRoute'), { status: 404 });
  say('The cluster has no Gateway API. Installing three of its CRDs, then examples/gateway.yaml.');
  await env.installGatewayApi(api, { kinds: ['GatewayClass', 'Gateway', 'HTTPRoute'] });
  await env.applyExample(api, 'gateway.yaml');
  await show(proxyOf(env.EXAMPLE_GATEWAY_FLEET), 'store.example.com/', 'shop');
  assert(leader.running);
  say('The manager picked the new kinds up without a restart.');
}

await env.withCleanUp(async () => {
  chapter('Starting a real etcd, kube-apiserver, manager and proxies, in a private network');
  const stack = await env.startStack({
    fleets: { [env.INGRESS_FLEET]: {}, [env.EXAMPLE_GATEWAY_FLEET]: {} },
    manager: { args: [...LEASE_FLAGS, '--startup-timeout', '5m'] },
  });
  await serveAnIngress(stack);
  const traffic = env.startTraffic(stack.proxy.target(SHOP));
  const webSocket = await env.openWebSocket(stack.proxy.target(SHOP));
  say('From here on, a client keeps sending requests and holds a WebSocket open.');

  await changeWithoutReload(stack);
  await surviveAnOutage(stack);
  await addGatewayApi(stack, await failOver(stack));

  chapter('Through all of that');
  const { sent, failures } = await traffic.stop();
  assert.deepEqual(failures, []);
  assert.equal(await webSocket.echo('still here'), 'still here');
  say(`${sent} requests were sent and ${failures.length} failed. The WebSocket is still open.`);
  say('Run `make dev` to try it by hand.');
});
