import type { RawObject } from '../contract.ts';
import { classState } from '../core/class-state.ts';
import { objectRank } from '../core/index.ts';
import { writtenAnnotations } from '../ingress/annotations.ts';
import { resource, type Resource } from '../translation/index.ts';
import { GATEWAY_GROUP, type Specs } from './api.ts';

/** What is kept of an object. Its status is not, so that writing one translates nothing. */
export interface Stored<K extends keyof Specs> {
  readonly kind: K;
  readonly namespace: string;
  readonly name: string;
  readonly generation: number;
  readonly rank: string;
  readonly spec: Specs[K];
  /** The keys of the ingress-nginx annotations that it has, though they mean nothing here. */
  readonly nginxAnnotations?: readonly string[];
}

type Raw<K extends keyof Specs> = RawObject & { readonly spec: Specs[K] };

function stored<K extends keyof Specs>(kind: K, { metadata, spec }: Raw<K>): Stored<K> {
  const { namespace = '', name, generation = 1 } = metadata;
  const kept = { kind, namespace, name, generation, rank: objectRank(kind, metadata), spec };
  const annotations = writtenAnnotations(metadata);
  return annotations ? { ...kept, nginxAnnotations: [...annotations.keys()].sort() } : kept;
}

function specsOf<K extends keyof Specs>(kind: K): Resource<Stored<K>> {
  return resource(kind, (object: Raw<K>) => stored(kind, object));
}

export interface Gateway extends Stored<'Gateway'> {
  readonly apiVersion: string;
  readonly uid: string;
  readonly labels: Readonly<Record<string, string>>;
}

export const gateways = resource('Gateway', (object: Raw<'Gateway'>): Gateway => {
  const { apiVersion = `${GATEWAY_GROUP}/v1`, metadata } = object;
  const { uid = '', labels = {} } = metadata;
  return { ...stored('Gateway', object), apiVersion, uid, labels };
});

export const gatewayClasses = resource('GatewayClass', (object: Raw<'GatewayClass'>) => ({
  ...stored('GatewayClass', object),
  state: classState(object),
}));

export const listenerSets = specsOf('ListenerSet');
export const httpRoutes = specsOf('HTTPRoute');
export const grpcRoutes = specsOf('GRPCRoute');
export const tlsRoutes = specsOf('TLSRoute');
export const tcpRoutes = specsOf('TCPRoute');
export const udpRoutes = specsOf('UDPRoute');
export const referenceGrants = specsOf('ReferenceGrant');
export const backendTlsPolicies = specsOf('BackendTLSPolicy');

export const namespaceLabels = resource('Namespace', ({ metadata }: RawObject) => ({
  ...metadata.labels,
  'kubernetes.io/metadata.name': metadata.name,
}));
