import * as env from '@holdfast/envtest';
import type { Case, RouteKind } from '../options.ts';

export const GATEWAY = 'edge';
/** Every route is a prefix match on its own host, and every request asks for this below it. */
export const PREFIX = '/something';
export const PATH = `${PREFIX}/page`;
/** Every load carries it; only routes of the `headers` shape look at it. */
export const MATCHED_HEADER = { name: 'x-tier', value: 'gold' };
export const ADDED_HEADER = { name: 'x-matched', value: 'yes' };
export const WILDCARD_SECRET = 'wildcard';

/** The load comes from 127.0.0.1. */
export const ALLOWED_RANGES = ['10.0.0.0/16', '192.168.0.0/16', '127.0.0.1/32'];
export const REWRITE = { pattern: `${PREFIX}(/|$)(.*)`, target: '/$2' };
export const WEIGHTS = { first: 80, second: 20 };
/** ingress-nginx's default. */
export const HSTS_SECONDS = 31_536_000;
export const ADOPTED_CLASS = 'nginx';
export const ADOPTED_CONFIG_MAP = 'ingress-nginx-controller';

/** `plain` suits both kinds of route; `kindOf` tells the kind of the others. */
export type Shape = Case | 'own-certificate';

const ANNOTATIONS: Partial<Record<Shape, Record<string, string>>> = {
  tls: { 'allowlist-source-range': ALLOWED_RANGES.join() },
  rewrite: { 'use-regex': 'true', 'rewrite-target': REWRITE.target },
};

export interface RouteStyle {
  readonly kind: RouteKind;
  readonly shape: Shape;
  /** Also the name of the routes' class, unless that is an adopted one. */
  readonly namespace: string;
}

export function hostOf(name: string): string {
  return `${name}.bench.test`;
}

/** All are of one length, which seeding relies on. */
export function standingName(index: number): string {
  return `route-${String(index).padStart(6, '0')}`;
}

/** The Service that takes the smaller share of a route of the `weights` shape. */
export function secondService(name: string): string {
  return `${name}-second`;
}

function hasRoutePolicy(shape: Shape): boolean {
  return shape === 'limits' || shape === 'token' || shape === 'session';
}

export function kindOf(shape: Shape): RouteKind {
  return shape === 'headers' || shape === 'weights' || hasRoutePolicy(shape)
    ? 'HTTPRoute'
    : 'Ingress';
}

export function hasTls(shape: Shape): boolean {
  return shape === 'tls' || shape === 'rewrite' || shape === 'own-certificate';
}

/** Whether the routes belong to a class of ingress-nginx. */
export function isAdopted(shape: Shape): boolean {
  return shape === 'adopted' || shape === 'tls' || shape === 'rewrite';
}

function ingress(name: string, { shape, namespace }: RouteStyle): env.KubeObject {
  const host = hostOf(name);
  const secret = shape === 'own-certificate' ? name : WILDCARD_SECRET;
  const match =
    shape === 'rewrite'
      ? ({ path: REWRITE.pattern, pathType: 'ImplementationSpecific' } as const)
      : { path: PREFIX };
  const annotations = ANNOTATIONS[shape];
  return env.ingress(
    `${namespace}/${name}`,
    { host, ...match, service: name },
    {
      className: isAdopted(shape) ? ADOPTED_CLASS : namespace,
      tls: hasTls(shape) ? { [host]: secret } : undefined,
      annotations: annotations && env.nginxAnnotations(annotations),
    },
  );
}

function httpRoute(name: string, { shape, namespace }: RouteStyle): env.KubeObject {
  const path = { type: 'PathPrefix', value: PREFIX };
  const withHeaders = {
    matches: [{ path, headers: [MATCHED_HEADER] }],
    filters: [{ type: 'RequestHeaderModifier', requestHeaderModifier: { set: [ADDED_HEADER] } }],
  };
  const weighted = [
    { name, port: 80, weight: WEIGHTS.first },
    { name: secondService(name), port: 80, weight: WEIGHTS.second },
  ];
  const rule = {
    ...(shape === 'headers' ? withHeaders : { matches: [{ path }] }),
    backendRefs: shape === 'weights' ? weighted : [{ name, port: 80 }],
  };
  return env.httpRoute(`${namespace}/${name}`, {
    gateway: GATEWAY,
    host: hostOf(name),
    rules: [rule],
  });
}

export function route(name: string, style: RouteStyle): env.KubeObject {
  return style.kind === 'Ingress' ? ingress(name, style) : httpRoute(name, style);
}

/** The class that routes belong to, and their Gateway or ConfigMap if they need one. */
export function parents(
  { kind, shape, namespace }: RouteStyle,
  controller: string,
): env.KubeObject[] {
  if (isAdopted(shape)) {
    return [
      env.object('IngressClass', ADOPTED_CLASS, { spec: { controller: 'k8s.io/ingress-nginx' } }),
      env.object('ConfigMap', `${namespace}/${ADOPTED_CONFIG_MAP}`),
    ];
  }
  if (kind === 'Ingress') return [env.object('IngressClass', namespace, { spec: { controller } })];
  const listeners = [{ name: 'http', protocol: 'HTTP', port: 80 }];
  return [
    env.object('GatewayClass', namespace, { spec: { controllerName: controller } }),
    env.object('Gateway', `${namespace}/${GATEWAY}`, {
      spec: { gatewayClassName: namespace, listeners },
    }),
  ];
}
