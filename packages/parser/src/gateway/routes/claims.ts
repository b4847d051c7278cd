// The hosts that HTTPRoutes and GRPCRoutes ask for, before any conflict between them is settled.
import { derive, type Collection } from '../../engine/index.ts';
import { grpcRoutes, httpRoutes } from '../resources.ts';
import { attach, type Binding, type RouteObject } from './attachment.ts';

export interface Claim extends Pick<RouteObject, 'kind' | 'namespace' | 'rank'> {
  readonly bindings: readonly Binding[];
}

function claimsOf<T extends RouteObject>(routes: Collection<T>): Collection<Claim> {
  return derive(routes, (route, read): Claim => {
    const { kind, namespace, rank } = route;
    return { kind, namespace, rank, bindings: attach(read, route).flatMap((one) => one.bindings) };
  });
}

export const httpClaims = claimsOf(httpRoutes);
export const grpcClaims = claimsOf(grpcRoutes);
