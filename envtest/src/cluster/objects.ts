// Builders of the objects that most tests need. A name is `name` or `namespace/name`.
import { isIPv6 } from 'node:net';
import type { Certificate } from '../certificates.ts';
import { apiVersionOf, type KubeObject, type Metadata } from './kinds.ts';

/** The name of both the IngressClass and the GatewayClass that builders refer to by default. */
export const CLASS_NAME = 'holdfast';

type Fields = Readonly<Record<string, unknown>> & { readonly metadata?: Partial<Metadata> };

function splitName(qualified: string): Pick<Metadata, 'name' | 'namespace'> {
  const [name = '', namespace] = qualified.split('/').reverse();
  return namespace === undefined ? { name } : { name, namespace };
}

/** Any object: `object('ConfigMap', 'shop/settings', { data })`. */
export function object(kind: string, name: string, fields: Fields = {}): KubeObject {
  const metadata = { ...splitName(name), ...fields.metadata };
  return { apiVersion: apiVersionOf(kind), kind, ...fields, metadata };
}

export function ingressClass(name = CLASS_NAME, { isDefault = false } = {}): KubeObject {
  const annotations = { 'ingressclass.kubernetes.io/is-default-class': String(isDefault) };
  const spec = { controller: 'holdfast.dev/ingress-controller' };
  return object('IngressClass', name, { metadata: { annotations }, spec });
}

export interface IngressRule {
  readonly host?: string;
  readonly path?: string;
  readonly pathType?: 'Prefix' | 'Exact' | 'ImplementationSpecific';
  readonly service: string;
  readonly port?: number | string;
}

export interface IngressOptions {
  /** Null leaves the field out. */
  readonly className?: string | null;
  /** The Secret's name for each host. */
  readonly tls?: Readonly<Record<string, string>>;
  readonly defaultBackend?: string;
  readonly annotations?: Metadata['annotations'];
}

/** Puts ingress-nginx's prefix before each key. */
export function nginxAnnotations(values: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [`nginx.ingress.kubernetes.io/${key}`, value]),
  );
}

function ingressBackend(name: string, port: number | string = 80): object {
  return { service: { name, port: typeof port === 'number' ? { number: port } : { name: port } } };
}

/** `ingress('shop', { host: 'shop.test', service: 'web' })`. A path is Prefix `/` by default. */
export function ingress(
  name: string,
  rules: IngressRule | readonly IngressRule[],
  { className = CLASS_NAME, tls, defaultBackend, annotations }: IngressOptions = {},
): KubeObject {
  const spec = {
    ingressClassName: className ?? undefined,
    defaultBackend: defaultBackend && ingressBackend(defaultBackend),
    tls: tls && Object.entries(tls).map(([host, secretName]) => ({ hosts: [host], secretName })),
    rules: [rules].flat().map(({ host, path = '/', pathType = 'Prefix', service, port }) => ({
      host,
      http: { paths: [{ path, pathType, backend: ingressBackend(service, port) }] },
    })),
  };
  return object('Ingress', name, { metadata: { annotations }, spec });
}

export interface ServiceOptions {
  readonly port?: number;
  readonly appProtocol?: string;
  /** Merged into the Service's spec. */
  readonly spec?: object;
}

/** A selectorless Service with one port, named `http`. */
export function service(name: string, options: ServiceOptions = {}): KubeObject {
  const { port = 80, appProtocol, spec } = options;
  return object('Service', name, {
    spec: { ports: [{ name: 'http', port, appProtocol }], ...spec },
  });
}

/** A backend will do; spread it to add conditions: `{ ...backend, conditions: { ready: false } }`. */
export interface SliceEndpoint {
  readonly address: string;
  readonly port: number;
  readonly conditions?: Partial<Record<'ready' | 'serving' | 'terminating', boolean>>;
}

type Endpoints = SliceEndpoint | readonly SliceEndpoint[];

/** Named as its Service is, plus `suffix`. Its port and family are those of the first endpoint. */
export function endpointSlice(serviceName: string, endpoints: Endpoints, suffix = ''): KubeObject {
  const all = [endpoints].flat();
  return object('EndpointSlice', serviceName + suffix, {
    metadata: { labels: { 'kubernetes.io/service-name': splitName(serviceName).name } },
    addressType: isIPv6(all[0]?.address ?? '') ? 'IPv6' : 'IPv4',
    ports: [{ name: 'http', port: all[0]?.port ?? 80 }],
    endpoints: all.map(({ address, conditions = { ready: true } }) => ({
      addresses: [address],
      conditions,
    })),
  });
}

/** A Service and its EndpointSlice. */
export function serviceFor(
  name: string,
  endpoints: Endpoints,
  options?: ServiceOptions,
): KubeObject[] {
  return [service(name, options), endpointSlice(name, endpoints)];
}

/** As `serviceFor`, with port 80 of UDP. */
export function udpServiceFor(name: string, endpoint: SliceEndpoint): KubeObject[] {
  const ports = (port: number): object[] => [{ name: 'udp', protocol: 'UDP', port }];
  const slice = { ...endpointSlice(name, endpoint), ports: ports(endpoint.port) };
  return [service(name, { spec: { ports: ports(80) } }), slice];
}

export function secret(name: string, data: Record<string, string>, type = 'Opaque'): KubeObject {
  const encoded = Object.entries(data).map(
    ([key, value]) => [key, Buffer.from(value).toString('base64')] as const,
  );
  return object('Secret', name, { type, data: Object.fromEntries(encoded) });
}

export function tlsSecret(
  name: string,
  { cert, key }: Pick<Certificate, 'cert' | 'key'>,
): KubeObject {
  return secret(name, { 'tls.crt': cert, 'tls.key': key }, 'kubernetes.io/tls');
}

export function gatewayClass(name = CLASS_NAME): KubeObject {
  return object('GatewayClass', name, {
    spec: { controllerName: 'holdfast.dev/gateway-controller' },
  });
}

/** By default it has one listener, `http` on port 80. */
export function gateway(
  name: string,
  listeners: readonly object[] = [{ name: 'http', protocol: 'HTTP', port: 80 }],
): KubeObject {
  return object('Gateway', name, { spec: { gatewayClassName: CLASS_NAME, listeners } });
}

export type HttpRouteOptions = { readonly gateway: string; readonly host?: string } & (
  { readonly service: string } | { readonly rules: readonly object[] }
);

/** `httpRoute('shop', { gateway: 'edge', host: 'shop.test', service: 'web' })`, or with `rules`. */
export function httpRoute(name: string, options: HttpRouteOptions): KubeObject {
  const spec = {
    parentRefs: [splitName(options.gateway)],
    hostnames: options.host && [options.host],
    rules:
      'rules' in options ? options.rules : [{ backendRefs: [{ name: options.service, port: 80 }] }],
  };
  return object('HTTPRoute', name, { spec });
}
