// Failing closed: a route whose protection cannot be applied answers with an error.
import type { Problem } from '../contract.ts';
import {
  closes,
  configMaps,
  placed,
  secrets,
  type Place,
  type Refusal,
  type Resolved,
  type SecretRef,
} from '../core/index.ts';
import { memo, type Collection, type Reader } from '../engine/index.ts';
import { fleetPart, objectKey } from '../translation/index.ts';

interface FetchedRef extends SecretRef {
  readonly kind: 'Secret' | 'ConfigMap';
}

/** Thrown while a policy is described or built, to close the routes that use it. */
export class Closed extends Error {
  /** Either something is wrong, or an object is still being fetched, which is no one's mistake. */
  constructor(
    readonly why:
      { readonly problem: Problem; readonly cause?: Refusal } | { readonly awaits: FetchedRef },
  ) {
    super('the routes are closed');
  }
}

export function closedAt(field: Place, cause: Refusal): Closed {
  const { reason, subject, message, fix } = cause;
  return new Closed({
    cause,
    problem: {
      severity: 'error',
      reason,
      ...placed(field, subject),
      ...closes('the routes', message),
      fix,
    },
  });
}

export function orClosed<T>(field: Place, { value, refusal }: Resolved<T>): T {
  if (refusal) throw closedAt(field, refusal);
  return value;
}

/** Returns a `Closed` instead of throwing it. */
export function attempt<T>(work: () => T): T | Closed {
  try {
    return work();
  } catch (error) {
    if (error instanceof Closed) return error;
    throw error;
  }
}

const refKey = (ref: FetchedRef): string => `${ref.kind}/${objectKey(ref)}`;

function collectionOf({ kind }: FetchedRef): Collection<unknown> {
  return (kind === 'Secret' ? secrets : configMaps) as Collection<unknown>;
}

/** Keeps the fleet pending, so that a new leader does not publish a route that is closed for this. */
export const awaited = fleetPart(
  'awaited',
  refKey,
  (_fleet, ref, read) => void read.get(collectionOf(ref), objectKey(ref)),
);

/** Spares its callers the changes within the object. */
const isPending = memo(refKey, (read, ref) => read.isPending(collectionOf(ref), objectKey(ref)));

/**
 * Closes the routes until the object is there to be read. Waiting instead would keep the previous
 * routes, which may be from before the protection was added.
 */
export function requireFetched(
  read: Reader,
  kind: FetchedRef['kind'],
  { namespace, name }: SecretRef,
): void {
  const ref = { kind, namespace, name };
  if (isPending(read, ref)) throw new Closed({ awaits: ref });
}
