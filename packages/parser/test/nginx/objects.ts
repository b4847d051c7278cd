import { lookup } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import type { Cluster, Objects } from '../support/cluster.ts';
import { createdIn, ingressCluster } from '../support/ingress.ts';

export type Given = Record<string, string>;
type Rule = Partial<env.IngressRule> & env.IngressOptions & { year?: number };

export function annotated(name: string, given: Given, { year = 2020, ...rule }: Rule = {}) {
  const options = { ...rule, annotations: env.nginxAnnotations(given) };
  return createdIn(
    year,
    env.ingress(name, { host: 'shop.test', service: 'web', ...rule }, options),
  );
}

export function waiving(waivers: string, name = 'holdfast') {
  const annotations = { 'holdfast.dev/waived-annotations': waivers };
  const controller = name === 'nginx' ? 'k8s.io/ingress-nginx' : 'holdfast.dev/ingress-controller';
  return env.object('IngressClass', name, { metadata: { annotations }, spec: { controller } });
}

export const ADOPTED = 'ingress/nginx';
export const nginxClass = waiving('', 'nginx');
export const nginxConfig = (data: Given) => env.object('ConfigMap', 'edge/nginx', { data });

export function adoptingCluster(objects: Objects[], writeStatus = false) {
  const configMap = { namespace: 'edge', name: 'nginx' };
  const adoptNginx = { className: 'nginx', configMap, writeStatus };
  return ingressCluster([nginxClass, ...objects], { adoptNginx });
}

/** The route that takes `host/path`, with its policies written into it. */
export function routeFor(
  cluster: Cluster,
  url = 'shop.test/',
  fleet?: string,
  headers: Given = {},
) {
  const [, host = '', target = ''] = /^([^/]*)(.*)$/.exec(url) ?? [];
  const request = { port: 80, method: 'GET', host, target, headers: Object.entries(headers) };
  const result = lookup(cluster.inlined(fleet), request);
  return result.outcome === 'routed' ? result.winner.route : undefined;
}

export function isClosed(cluster: Cluster, url?: string, fleet?: string) {
  const action = routeFor(cluster, url, fleet)?.action;
  return action?.type === 'respond' && action.status === 503;
}
