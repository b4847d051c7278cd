// What the tenant's acts are made of.
import type { KubeObject } from '../../cluster/kinds.ts';
import { ingress, nginxAnnotations, object } from '../../cluster/objects.ts';
import type { Random } from '../random.ts';
import { GATEWAY, siteAt } from '../sites.ts';
import type { World } from '../world.ts';
import type { Pods } from './pods.ts';
import type { Scene } from './scene.ts';

export const TENANT = 'hostile';

/** What an act is built from, once in a storm. */
export interface Kit {
  readonly world: World;
  readonly pods: Pods;
  readonly random: Random;
  /** The number itself, or a small part of it in a brief storm. */
  readonly scaled: (full: number) => number;
}

export interface Act {
  /** Objects that are in the cluster for the whole storm. */
  readonly standing?: readonly KubeObject[];
  readonly perform: (scene: Scene) => Promise<void>;
}

export type Acts = Readonly<Record<string, (kit: Kit) => Act>>;

export function times<T>(length: number, make: (n: number) => T): T[] {
  return Array.from({ length }, (_, n) => make(n));
}

export function ownHost(name: string): string {
  return siteAt(`${name}.${TENANT}`).host;
}

interface IngressShape {
  /** By default one of the tenant's own, by the Ingress's name. */
  readonly host?: string;
  readonly paths?: readonly string[];
  readonly service?: string;
  readonly annotations?: Readonly<Record<string, string>>;
  /** The name of a Secret. */
  readonly certificate?: string;
}

export function ownIngress(name: string, shape: IngressShape = {}): KubeObject {
  const { host = ownHost(name), paths = ['/'], service = 'sink', certificate } = shape;
  const base = ingress(`${TENANT}/${name}`, [], {
    annotations: nginxAnnotations(shape.annotations ?? {}),
    tls: certificate === undefined ? undefined : { [host]: certificate },
  });
  const backend = { service: { name: service, port: { number: 80 } } };
  const http = {
    paths: paths.map((path) => ({ path, pathType: 'ImplementationSpecific', backend })),
  };
  return { ...base, spec: { ...(base.spec as object), rules: [{ host, http }] } };
}

export function ownHttpRoute(
  name: string,
  rules: readonly object[],
  hostnames = [ownHost(name)],
): KubeObject {
  const parentRefs = [{ namespace: 'default', name: GATEWAY }];
  return object('HTTPRoute', `${TENANT}/${name}`, { spec: { parentRefs, hostnames, rules } });
}

export function backendRefs(service: string): object[] {
  return [{ name: service, port: 80 }];
}

/** The same host on both fleets. */
export function ownRoutes(name: string, service = name): KubeObject[] {
  return [
    ownIngress(name, { service }),
    ownHttpRoute(name, [{ backendRefs: backendRefs(service) }]),
  ];
}
