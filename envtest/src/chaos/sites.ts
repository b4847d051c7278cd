// The objects that serve a URL, in the terms of either fleet.
import type { KubeObject } from '../cluster/kinds.ts';
import { httpRoute, ingress } from '../cluster/objects.ts';
import { GATEWAY } from './world.ts';

export const DOMAIN = 'storm.test';
/** The name of the route that nothing touches, and of its Service and its backend. */
export const STEADY = 'steady';
/** The Secret of every host's certificate. */
export const CERTIFICATE = 'wildcard';

export interface Site {
  readonly name: string;
  readonly host: string;
  readonly path: string;
}

export function siteAt(name: string, subdomain = name, path = '/'): Site {
  return { name, host: `${subdomain}.${DOMAIN}`, path };
}

/** An Ingress and an HTTPRoute, so that all proxies should answer alike. */
export function routesFor({ name, host, path }: Site, service: string): KubeObject[] {
  const rule = { matches: [{ path: { value: path } }], backendRefs: [{ name: service, port: 80 }] };
  return [
    ingress(name, { host, path, service }, { tls: { [host]: CERTIFICATE } }),
    httpRoute(name, { gateway: GATEWAY, host, rules: [rule] }),
  ];
}

export function routeNames({ name }: Site): string[] {
  return [`Ingress/${name}`, `HTTPRoute/${name}`];
}
