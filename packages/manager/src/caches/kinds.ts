import type { Resource } from '@holdfast/kube';
import type { Kind } from '@holdfast/parser';
import type { ManagerOptions } from '../options.ts';

/** What the parser reads, and what the manager reads for itself. */
export type WatchedKind = Kind | 'UpgradePlan';

export interface KindInfo {
  readonly group: string;
  readonly plural: string;
  /** Those that we can read, the preferred first. */
  readonly versions: readonly [string, ...string[]];
  /** `own` kinds are also read in the manager's namespace, whatever else it is told to watch. */
  readonly scope: 'cluster' | 'watched' | 'own';
  /**
   * A `built-in` kind is always there; a `custom` one comes and goes with its CRD. Of a
   * `referenced` kind, only the objects that something refers to are ever fetched.
   */
  readonly source: 'built-in' | 'custom' | 'referenced';
}

function builtIn(group: string, plural: string, scope: KindInfo['scope'] = 'watched'): KindInfo {
  return { group, plural, versions: ['v1'], scope, source: 'built-in' };
}

function gatewayApi(plural: string, ...older: string[]): KindInfo {
  const group = 'gateway.networking.k8s.io';
  return { group, plural, versions: ['v1', ...older], scope: 'watched', source: 'custom' };
}

function holdfast(plural: string, scope: KindInfo['scope']): KindInfo {
  return { group: 'holdfast.dev', plural, versions: ['v1alpha1'], scope, source: 'custom' };
}

const PARSED: Readonly<Record<Kind, KindInfo>> = {
  Namespace: builtIn('', 'namespaces', 'cluster'),
  Service: builtIn('', 'services'),
  EndpointSlice: builtIn('discovery.k8s.io', 'endpointslices'),
  Secret: { ...builtIn('', 'secrets', 'own'), source: 'referenced' },
  ConfigMap: { ...builtIn('', 'configmaps'), source: 'referenced' },
  IngressClass: builtIn('networking.k8s.io', 'ingressclasses', 'cluster'),
  Ingress: builtIn('networking.k8s.io', 'ingresses'),
  GatewayClass: { ...gatewayApi('gatewayclasses', 'v1beta1'), scope: 'cluster' },
  Gateway: gatewayApi('gateways', 'v1beta1'),
  ListenerSet: gatewayApi('listenersets'),
  HTTPRoute: gatewayApi('httproutes', 'v1beta1'),
  GRPCRoute: gatewayApi('grpcroutes'),
  TLSRoute: gatewayApi('tlsroutes', 'v1alpha3', 'v1alpha2'),
  TCPRoute: gatewayApi('tcproutes', 'v1alpha2'),
  ReferenceGrant: gatewayApi('referencegrants', 'v1beta1'),
  BackendTLSPolicy: gatewayApi('backendtlspolicies', 'v1alpha3'),
  FleetConfig: holdfast('fleetconfigs', 'own'),
};

export const KINDS: Readonly<Record<WatchedKind, KindInfo>> = {
  ...PARSED,
  UpgradePlan: holdfast('upgradeplans', 'cluster'),
};

export const WATCHED_KINDS = Object.keys(KINDS) as readonly WatchedKind[];
/** All that the parser reads. */
export const ALL_KINDS = Object.keys(PARSED) as readonly Kind[];

export function isKind(name: string): name is Kind {
  return Object.hasOwn(PARSED, name);
}

export function resourceOf(kind: WatchedKind, version: string = KINDS[kind].versions[0]): Resource {
  const { group, plural } = KINDS[kind];
  return { group, version, kind, plural };
}

/** The namespaces in which to read a kind. Empty for all. */
export function namespacesFor(
  scope: KindInfo['scope'],
  { watchNamespaces, namespace }: Pick<ManagerOptions, 'watchNamespaces' | 'namespace'>,
): readonly string[] {
  if (scope === 'cluster' || watchNamespaces.length === 0) return [];
  return [...new Set(scope === 'own' ? [...watchNamespaces, namespace] : watchNamespaces)];
}
