// The specification's names for the generated types that are used on their own.
import type { Specs } from './generated/api.ts';

export type { Specs };

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

export const ROUTE_KINDS = ['HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute'] as const;
export type RouteKind = (typeof ROUTE_KINDS)[number];

type Item<List extends readonly unknown[] | undefined> = NonNullable<List>[number];

export type ListenerSpec = Item<Specs['Gateway']['listeners']>;
export type AllowedNamespaces = NonNullable<Specs['Gateway']['allowedListeners']>['namespaces'];
export type LabelSelector = NonNullable<NonNullable<AllowedNamespaces>['selector']>;
export type ObjectReference = Item<NonNullable<ListenerSpec['tls']>['certificateRefs']>;
export type ParentReference = Item<Specs['HTTPRoute']['parentRefs']>;
export type BackendRef = Item<Item<Specs['TCPRoute']['rules']>['backendRefs']>;
export type HttpRule = Item<Specs['HTTPRoute']['rules']>;
export type HttpMatch = Item<HttpRule['matches']>;
export type HttpFilter = Item<HttpRule['filters']>;
export type GrpcRule = Item<Specs['GRPCRoute']['rules']>;
export type GrpcMatch = Item<GrpcRule['matches']>;
