// The objects that serve a URL, in the terms of either fleet.
import type { KubeObject } from '../cluster/kinds.ts';
import {
  gatewayClass,
  httpRoute,
  ingress,
  ingressClass,
  nginxAnnotations,
} from '../cluster/objects.ts';
import type { RequestOptions } from '../traffic/request.ts';
import type { Random } from './random.ts';

export const CLASSES: readonly KubeObject[] = [ingressClass(), gatewayClass()];
export const GATEWAY = 'edge';
export const DOMAIN = 'storm.test';
/** The name of the route that nothing touches, and of its Service and its backend. */
export const STEADY = 'steady';
/** A route that nothing touches, to a Service whose endpoints change but are never none. */
export const ROLLING = 'rolling';
/** Routes that nothing touches: behind a password, behind forward auth, and with a body limit. */
export const GUARDED = 'guarded';
export const AUTH_URL = 'auth-url';
export const METERED = 'metered';
/** Routes that nothing touches: to two HTTP/2 pods, and with a rate limit of one a minute. */
export const STREAMS = 'streams';
export const LIMITED = 'limited';
/** The tenant tries to add this header to the bystanders' responses. */
export const FORGED_HEADER = 'x-forged';

/** The Secret of every host's certificate. */
export const CERTIFICATE = 'wildcard';
/** The Secret of every password. `USER` is always in it, and guests come and go. */
export const PASSWORDS = 'passwords';
export const USER = 'ann';
/** Always in it too, with a bcrypt hash. */
export const SLOW_USER = 'eve';
export const PASSWORD = 'sesame';
export const BASIC_AUTH = { 'auth-type': 'basic', 'auth-secret': PASSWORDS };

export interface Site {
  readonly name: string;
  readonly host: string;
  readonly path: string;
}

export function siteAt(name: string, subdomain = name, path = '/'): Site {
  return { name, host: `${subdomain}.${DOMAIN}`, path };
}

/** An Ingress and an HTTPRoute, so that all proxies should answer alike, but for the annotations. */
export function routesFor(
  { name, host, path }: Site,
  service: string,
  annotations: Readonly<Record<string, string>> = {},
): KubeObject[] {
  const rule = { matches: [{ path: { value: path } }], backendRefs: [{ name: service, port: 80 }] };
  const options = { tls: { [host]: CERTIFICATE }, annotations: nginxAnnotations(annotations) };
  return [
    ingress(name, { host, path, service }, options),
    httpRoute(name, { gateway: GATEWAY, host, rules: [rule] }),
  ];
}

export function routeNames({ name }: Site): string[] {
  return [`Ingress/${name}`, `HTTPRoute/${name}`];
}

export function login(user: string, password = PASSWORD): Partial<RequestOptions> {
  return { headers: { authorization: `Basic ${btoa(`${user}:${password}`)}` } };
}

/** A hash that is well formed, and of no known password. */
export function bcryptHash(cost: number, random: Random): string {
  return `$2y$${String(cost).padStart(2, '0')}$${random.letters(21)}.${random.letters(30)}.`;
}
