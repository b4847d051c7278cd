import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { wildcardPemFile } from '../cluster/certificates.ts';
import * as routes from '../cluster/routes.ts';
import type { Contender, Site, StartOptions } from '../cluster/site.ts';
import { untilServes } from '../load/probe.ts';
import { FAIR_SHARE, type Door, type Running } from './running.ts';

const OFFLINE = ['--global.checkNewVersion=false', '--global.sendAnonymousUsage=false'];

/** One provider and one entry point, since it builds every router once for each entry point. */
async function run(
  door: Door,
  awaited: string,
  providerFlags: readonly string[],
  variables: Record<string, string>,
): Promise<Running> {
  const flags = [
    ...OFFLINE,
    '--providers.providersThrottleDuration=0',
    ...providerFlags,
    `--entryPoints.door.address=127.0.0.1:${door.port}`,
    ...(door.tls ? ['--entryPoints.door.http.tls=true'] : []),
  ];
  const child = new env.Child('Traefik', ['traefik', ...flags], { env: variables, ...FAIR_SHARE });
  // Its health check says nothing of routes, but it swaps them all in at once.
  await untilServes(child, door, awaited);
  return { ...door, parts: () => ({ Traefik: [child.pid] }) };
}

function start(
  site: Site,
  { awaited = site.routes.at(-1) ?? '' }: StartOptions = {},
): Promise<Running> {
  const [provider, address] =
    site.kind === 'Ingress'
      ? ['kubernetesIngress', 'ingressEndpoint']
      : ['kubernetesGateway', 'statusAddress'];
  const flags = [
    `--providers.${provider}.throttleDuration=0`,
    `--providers.${provider}.namespaces=${site.namespace}`,
    `--providers.${provider}.${address}.ip=${env.PUBLISH_ADDRESS}`,
  ];
  const tls = routes.hasTls(site.shape);
  // It has no port map: an entry point must have the listener's own port.
  return run({ tls, port: tls ? 443 : 80 }, awaited, flags, {
    KUBECONFIG: site.cluster.controlPlane.kubeconfig(),
    // In a pod, it would prefer that pod's cluster to the kubeconfig.
    KUBERNETES_SERVICE_HOST: '',
  });
}

const HSTS = { headers: { stsSeconds: routes.HSTS_SECONDS, stsIncludeSubdomains: true } };
const MIDDLEWARES: Partial<Record<routes.Shape, Record<string, object>>> = {
  tls: { allow: { ipAllowList: { sourceRange: routes.ALLOWED_RANGES } }, hsts: HSTS },
  rewrite: {
    rewrite: {
      replacePathRegex: { regex: `^${routes.REWRITE.pattern}`, replacement: routes.REWRITE.target },
    },
    hsts: HSTS,
  },
  headers: {
    set: {
      headers: { customRequestHeaders: { [routes.ADDED_HEADER.name]: routes.ADDED_HEADER.value } },
    },
  },
};

function ruleOf(name: string, shape: routes.Shape): string {
  const { name: header, value } = routes.MATCHED_HEADER;
  return [
    `Host("${routes.hostOf(name)}")`,
    shape === 'rewrite'
      ? `PathRegexp("^${routes.REWRITE.pattern}")`
      : `PathPrefix("${routes.PREFIX}")`,
    ...(shape === 'headers' ? [`Header("${header}", "${value}")`] : []),
  ].join(' && ');
}

function httpConfig({ routes: names, shape, backend }: Site): object {
  const middlewares = MIDDLEWARES[shape];
  const first = { url: `http://${backend.address}:${backend.port}` };
  const weighted = [
    { ...first, weight: routes.WEIGHTS.first },
    { url: `http://${backend.otherAddress}:${backend.port}`, weight: routes.WEIGHTS.second },
  ];
  const service = { loadBalancer: { servers: shape === 'weights' ? weighted : [first] } };
  const router = (name: string): object => ({
    rule: ruleOf(name, shape),
    service: name,
    middlewares: middlewares && Object.keys(middlewares),
  });
  return {
    middlewares,
    routers: Object.fromEntries(names.map((name) => [name, router(name)])),
    services: Object.fromEntries(names.map((name) => [name, service])),
  };
}

/**
 * For measuring traffic on one core. It reads the equivalent of the site's routes from a file,
 * since its Kubernetes providers would take longer to start than the measurement takes.
 */
export async function startTraefikFromFile(site: Site): Promise<Running> {
  const door = { tls: routes.hasTls(site.shape), port: await env.freePort() };
  const pem = await wildcardPemFile();
  const tls = { certificates: [{ certFile: pem, keyFile: pem }] };
  const file = join(env.scratchDirectory('traefik'), 'routes.yaml');
  writeFileSync(file, JSON.stringify({ http: httpConfig(site), tls }));
  const flags = [`--providers.file.filename=${file}`, '--providers.file.watch=false'];
  return run(door, site.routes.at(-1) ?? '', flags, { GOMAXPROCS: '1' });
}

/** One UDP entry point, on one core. It may not be serving yet when this resolves. */
export async function startUdpTraefik({
  address,
  port: backendPort,
}: env.Endpoint): Promise<Running> {
  const port = await env.freePort();
  const file = join(env.scratchDirectory('traefik'), 'routes.yaml');
  const udp = {
    routers: { echo: { service: 'echo' } },
    services: { echo: { loadBalancer: { servers: [{ address: `${address}:${backendPort}` }] } } },
  };
  writeFileSync(file, JSON.stringify({ udp }));
  const flags = [
    ...OFFLINE,
    `--providers.file.filename=${file}`,
    '--providers.file.watch=false',
    `--entryPoints.door.address=127.0.0.1:${port}/udp`,
    // As Holdfast's default, so that neither opens its flows again between rounds.
    '--entryPoints.door.udp.timeout=60s',
  ];
  const child = new env.Child('Traefik', ['traefik', ...flags], {
    env: { GOMAXPROCS: '1' },
    ...FAIR_SHARE,
  });
  return { port, tls: false, parts: () => ({ Traefik: [child.pid] }) };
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
