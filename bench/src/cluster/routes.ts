import * as env from '@holdfast/envtest';
import type { RouteKind } from '../options.ts';

export const GATEWAY = 'edge';
/** Every route is a prefix match on its own host, and every request asks for this below it. */
const PREFIX = '/app';
export const PATH = `${PREFIX}/page`;
/** Every load carries it; only routes of the `headers` shape look at it. */
export const MATCHED_HEADER = { name: 'x-tier', value: 'gold' };
export const ADDED_HEADER = { name: 'x-matched', value: 'yes' };
export const WILDCARD_SECRET = 'wildcard';

/** `headers` is for HTTPRoutes, and those with certificates are for Ingresses. */
export type Shape = 'plain' | 'headers' | 'shared-certificate' | 'own-certificate';

export interface RouteStyle {
  readonly kind: RouteKind;
  readonly shape: Shape;
  /** Also the name of the routes' class. */
  readonly namespace: string;
}

export function hostOf(name: string): string {
  return `${name}.bench.test`;
}

/** All are of one length, which seeding relies on. */
export function standingName(index: number): string {
  return `route-${String(index).padStart(6, '0')}`;
}

export function hasTls(shape: Shape): boolean {
  return shape.endsWith('certificate');
}

export function route(name: string, { kind, shape, namespace }: RouteStyle): env.KubeObject {
  const host = hostOf(name);
  if (kind === 'Ingress') {
    const secret = shape === 'own-certificate' ? name : WILDCARD_SECRET;
    const options = { className: namespace, tls: hasTls(shape) ? { [host]: secret } : undefined };
    return env.ingress(`${namespace}/${name}`, { host, path: PREFIX, service: name }, options);
  }
  const path = { type: 'PathPrefix', value: PREFIX };
  const withHeaders = {
    matches: [{ path, headers: [MATCHED_HEADER] }],
    filters: [{ type: 'RequestHeaderModifier', requestHeaderModifier: { set: [ADDED_HEADER] } }],
  };
  const rule = shape === 'headers' ? withHeaders : { matches: [{ path }] };
  const rules = [{ ...rule, backendRefs: [{ name, port: 80 }] }];
  return env.httpRoute(`${namespace}/${name}`, { gateway: GATEWAY, host, rules });
}

/** The class that routes belong to, and their Gateway if they need one. */
export function parents({ kind, namespace }: RouteStyle, controller: string): env.KubeObject[] {
  if (kind === 'Ingress') return [env.object('IngressClass', namespace, { spec: { controller } })];
  const listeners = [{ name: 'http', protocol: 'HTTP', port: 80 }];
  return [
    env.object('GatewayClass', namespace, { spec: { controllerName: controller } }),
    env.object('Gateway', `${namespace}/${GATEWAY}`, {
      spec: { gatewayClassName: namespace, listeners },
    }),
  ];
}
