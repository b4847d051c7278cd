// Every kind that Holdfast watches, described once. The manager's caches and controllers, its
// start-up check of RBAC and the command line's lists are derived from this table when they run.
// The chart's roles and the schemas of `holdfast check` are derived from it by `make generate`.

export interface KindInfo {
  readonly group: string;
  readonly plural: string;
  /** As kubectl takes it. */
  readonly shortName?: string;
  /** Those that we can read, the preferred first. */
  readonly versions: readonly [string, ...string[]];
  /** `own` kinds are also read in the manager's namespace, whatever else it is told to watch. */
  readonly scope: 'cluster' | 'watched' | 'own';
  /**
   * A `built-in` kind is always there; a `custom` one comes and goes with its CRD. Of a
   * `referenced` kind, only the objects that something refers to are ever fetched.
   */
  readonly source: 'built-in' | 'custom' | 'referenced';
  /**
   * Set if we write its status: the field that we write. `parents` and `ancestors` are lists that
   * several controllers share, with conditions in each entry.
   */
  readonly status?: 'loadBalancer' | 'conditions' | 'parents' | 'ancestors';
  /** The other kinds without which its controller has nothing to do, and so does not run. */
  readonly needs?: readonly Kind[];
  /** An object belongs to a fleet by naming a class or a parent. `check` lists those that do not. */
  readonly joinsFleet?: true;
  /** An object ends up in a fleet's config, so `holdfast wait` can wait until proxies serve it. */
  readonly canBeLive?: true;
  /** A released chart's role lacks it, though its CRD is common. A manager that may not read it is still Ready. */
  readonly mayBeForbidden?: true;
}

const BUILT_IN = { group: '', versions: ['v1'], scope: 'watched', source: 'built-in' } as const;
const NETWORKING = { ...BUILT_IN, group: 'networking.k8s.io', canBeLive: true } as const;
const GATEWAY_API = {
  group: 'gateway.networking.k8s.io',
  versions: ['v1'],
  scope: 'watched',
  source: 'custom',
  needs: ['GatewayClass', 'Gateway'],
} as const;
const ATTACHED = { ...GATEWAY_API, joinsFleet: true, canBeLive: true } as const;
const ROUTE = { ...ATTACHED, status: 'parents' } as const;
const HOLDFAST = { group: 'holdfast.dev', versions: ['v1alpha1'], source: 'custom' } as const;
const POLICY = { ...HOLDFAST, scope: 'watched', status: 'ancestors', canBeLive: true } as const;

/** The kinds that the parser reads. Each has a `resource` in one of the APIs of `apis.ts`. */
const PARSED = {
  Namespace: { ...BUILT_IN, plural: 'namespaces', scope: 'cluster' },
  Service: { ...BUILT_IN, plural: 'services' },
  EndpointSlice: { ...BUILT_IN, group: 'discovery.k8s.io', plural: 'endpointslices' },
  Secret: { ...BUILT_IN, plural: 'secrets', scope: 'own', source: 'referenced' },
  ConfigMap: { ...BUILT_IN, plural: 'configmaps', source: 'referenced' },
  IngressClass: { ...NETWORKING, plural: 'ingressclasses', scope: 'cluster' },
  Ingress: {
    ...NETWORKING,
    plural: 'ingresses',
    shortName: 'ing',
    status: 'loadBalancer',
    needs: ['IngressClass'],
    joinsFleet: true,
  },
  GatewayClass: {
    ...GATEWAY_API,
    plural: 'gatewayclasses',
    shortName: 'gc',
    versions: ['v1', 'v1beta1'],
    scope: 'cluster',
    status: 'conditions',
    needs: [],
  },
  Gateway: {
    ...ATTACHED,
    plural: 'gateways',
    shortName: 'gtw',
    versions: ['v1', 'v1beta1'],
    status: 'conditions',
    needs: ['GatewayClass'],
  },
  ListenerSet: { ...ATTACHED, plural: 'listenersets', status: 'conditions' },
  HTTPRoute: { ...ROUTE, plural: 'httproutes', versions: ['v1', 'v1beta1'] },
  GRPCRoute: { ...ROUTE, plural: 'grpcroutes' },
  TLSRoute: { ...ROUTE, plural: 'tlsroutes', versions: ['v1', 'v1alpha3', 'v1alpha2'] },
  TCPRoute: { ...ROUTE, plural: 'tcproutes', versions: ['v1', 'v1alpha2'] },
  UDPRoute: { ...ROUTE, plural: 'udproutes', versions: ['v1', 'v1alpha2'], mayBeForbidden: true },
  ReferenceGrant: { ...GATEWAY_API, plural: 'referencegrants', versions: ['v1', 'v1beta1'] },
  BackendTLSPolicy: {
    ...GATEWAY_API,
    plural: 'backendtlspolicies',
    versions: ['v1', 'v1alpha3'],
    status: 'ancestors',
  },
  FleetConfig: { ...HOLDFAST, plural: 'fleetconfigs', scope: 'own' },
  RoutePolicy: { ...POLICY, plural: 'routepolicies' },
  BackendPolicy: { ...POLICY, plural: 'backendpolicies' },
} as const;

/** The kinds that the manager reads for itself. */
const UNPARSED = {
  UpgradePlan: { ...HOLDFAST, plural: 'upgradeplans', scope: 'cluster', status: 'conditions' },
} as const;

/** A kind that the parser reads. */
export type Kind = keyof typeof PARSED;
export type WatchedKind = Kind | keyof typeof UNPARSED;

export const KINDS: Readonly<Record<WatchedKind, KindInfo>> = { ...PARSED, ...UNPARSED };

export const WATCHED_KINDS = Object.keys(KINDS) as readonly WatchedKind[];
/** All that the parser reads. */
export const ALL_KINDS = Object.keys(PARSED) as readonly Kind[];

/** Ingresses, routes and policies: what the admission webhook reviews. */
export const REVIEWED_KINDS = ALL_KINDS.filter((kind) => {
  const { status } = KINDS[kind];
  return status === 'loadBalancer' || status === 'parents' || status === 'ancestors';
});

export function isKind(name: string): name is Kind {
  return Object.hasOwn(PARSED, name);
}
