import type { Problem } from '../../contract.ts';
import { configMaps, secrets, type Resolved, type SecretRef } from '../../core/index.ts';
import type { Collection, Reader } from '../../engine/index.ts';
import { fleetPart, objectKey, type FleetWriter } from '../../translation/index.ts';
import type { IngressRoute } from '../ingresses.ts';
import type { Adoption } from './adoption.ts';
import { annotationField } from './annotations.ts';
import { readHeaderMap } from './header-maps.ts';
import type { HostEffects } from './hosts.ts';
import type { HeaderEdit } from './snippet.ts';
import type { Reference } from './syntax.ts';
import type { Values } from './table/index.ts';
import type { RouteFacts } from './variables.ts';

/** All that goes into one route. */
export interface Scope {
  readonly read: Reader;
  readonly fleet: FleetWriter;
  readonly adoption: Adoption | undefined;
  /** The Ingress's own, over its class's defaults. */
  readonly values: Values;
  readonly route: IngressRoute;
  readonly effects: HostEffects;
  readonly facts: RouteFacts;
  report(problem: Problem): void;
}

/** Thrown to close a route. It has no problem while a Secret or ConfigMap is being fetched. */
export class Closed extends Error {
  constructor(readonly problem?: Problem) {
    super(problem?.message);
  }
}

export function closed(key: string, reason: string, detail: string, fix: string): Closed {
  const message = `closes the routes: ${detail}`;
  return new Closed({ severity: 'error', reason, field: annotationField(key), message, fix });
}

export function orClosed<T>(key: string, { value, refusal }: Resolved<T, string>): T {
  if (refusal) throw closed(key, refusal.reason, refusal.message, refusal.fix);
  return value;
}

interface Fetched extends SecretRef {
  readonly kind: 'Secret' | 'ConfigMap';
}

function sourceOf({ kind }: Fetched): Collection<unknown> {
  return (kind === 'Secret' ? secrets : configMaps) as Collection<unknown>;
}

/** Keeps the fleet pending, so that a new leader does not publish a route that is closed for this. */
const awaited = fleetPart(
  'awaited',
  (ref: Fetched) => `${ref.kind}/${objectKey(ref)}`,
  (_fleet, ref, read) => void read.get(sourceOf(ref), objectKey(ref)),
);

/**
 * Closes the route until the object is there to be read. Waiting instead would keep the previous
 * route, which may be from before the protection was added.
 */
export function fetched(scope: Scope, kind: Fetched['kind'], reference: Reference): SecretRef {
  const ref = { namespace: reference.namespace ?? scope.facts.namespace, name: reference.name };
  if (!scope.read.isPending(sourceOf({ kind, ...ref }), objectKey(ref))) return ref;
  scope.fleet.include(awaited, { kind, ...ref });
  throw new Closed();
}

export function headerMap(
  scope: Scope,
  key: 'auth-proxy-set-headers' | 'custom-headers',
  options: Parameters<typeof readHeaderMap>[2],
): HeaderEdit[] {
  const reference = scope.values[key];
  if (!reference) return [];
  const name = objectKey(fetched(scope, 'ConfigMap', reference));
  return orClosed(key, readHeaderMap(name, scope.read.get(configMaps, name), options));
}
