import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import * as env from '../../src/index.ts';
import { launchBrowser, openTab, startView } from './view.ts';

export const EDGE = 'gateway/default/edge';
export const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';
export const PASSWORD_HASH = '{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=';
export const TOKEN = 'token-for-the-backend';
export const certificate = env.makeCertificate('shop.test');

export async function startWorld() {
  const controlPlane = await env.startControlPlane();
  await env.installHoldfastCrds(controlPlane.api);
  const stack = await env.startStack({
    controlPlane,
    gatewayApi: {},
    fleets: { [env.INGRESS_FLEET]: {}, [EDGE]: {} },
    manager: { args: ['--reserve-host=bank.test=bank'] },
  });
  const standby = await stack.startManager();
  const down = await env.startBackend('api-2');
  const withToken = {
    type: 'RequestHeaderModifier',
    requestHeaderModifier: { set: [{ name: 'authorization', value: TOKEN }] },
  };
  await stack.api.apply(
    env.serviceFor('web', await env.startBackend('web')),
    env.serviceFor('api', [await env.startBackend('api-1'), down]),
    env.tlsSecret('shop-tls', certificate),
    env.secret('users', { auth: `ann:${PASSWORD_HASH}` }),
    env.ingress(
      'shop',
      { host: 'shop.test', service: 'web' },
      { tls: { 'shop.test': 'shop-tls' } },
    ),
    env.ingress(
      'admin',
      { host: 'shop.test', path: '/admin', service: 'web' },
      {
        annotations: env.nginxAnnotations({ 'auth-type': 'basic', 'auth-secret': 'users' }),
      },
    ),
    env.ingress('broken', { host: 'broken.test', service: 'web', port: 'grpc' }),
    env.ingress(
      'hostile',
      {
        host: 'hostile.test',
        path: `/${MARKUP}`,
        pathType: 'ImplementationSpecific',
        service: 'web',
      },
      {
        annotations: env.nginxAnnotations({
          'server-snippet': `${MARKUP};`,
          'proxy-body-size': MARKUP,
        }),
      },
    ),
    env.gateway('edge'),
    env.ingress('bank', { host: 'bank.test', service: 'web' }),
    env.httpRoute('typo', { gateway: 'egde', host: 'typo.test', service: 'web' }),
    env.httpRoute('api', {
      gateway: 'edge',
      host: 'api.test',
      rules: [
        { filters: [withToken], backendRefs: [{ name: 'api', port: 80, filters: [withToken] }] },
      ],
    }),
    env.object('BackendPolicy', 'api', {
      spec: {
        targetRefs: [{ group: '', kind: 'Service', name: 'api' }],
        healthCheck: { path: '/', interval: '1s', unhealthyThreshold: 1 },
      },
    }),
    env.object('UpgradePlan', 'weekend', { spec: { version: '9.9.9' } }),
  );
  const link = await env.startLink(controlPlane);
  const [browser, view] = await Promise.all([
    launchBrowser(),
    startView(
      `--kubeconfig=${link.kubeconfig()}`,
      `--manager=:${standby.healthPort},:${stack.manager.healthPort}`,
      `--proxy-metrics=:${stack.proxy.healthPort},:${stack.proxyOf(EDGE).healthPort}`,
    ),
  ]);
  await env.eventually(async () => (await view.json('state')).revision);
  return { stack, link, browser, view, down };
}

/** Filled in before the first test. */
export const world = {} as Awaited<ReturnType<typeof startWorld>>;

export const open = (path: string, at = world.view) => openTab(world.browser, `${at.url}/${path}`);
export const card = (name: string) => `[aria-label="${name}"]`;

export async function serveOnLoopback(answer: Parameters<typeof createServer>[1]) {
  const port = await env.freePort();
  await env.listen(createServer(answer), '127.0.0.1', port);
  return port;
}

/** The view of a file that holds these objects, both classes, the Gateway `edge` and the Service `web`. */
export function viewOf(...objects: (object | object[])[]) {
  const basics = [env.ingressClass(), env.gatewayClass(), env.gateway('edge')];
  const web = env.serviceFor('web', { address: '10.0.0.1', port: 8080 });
  return startView('-f', fileWith(basics, web, ...objects).path);
}

export function fileWith(...objects: (object | object[])[]) {
  const path = join(env.scratchDirectory('manifests'), 'site.yaml');
  const write = (...all: typeof objects) =>
    writeFileSync(
      path,
      all
        .flat()
        .map((one) => JSON.stringify(one))
        .join('\n---\n'),
    );
  write(...objects);
  return { path, write };
}
