import type { Kind, RawObject } from '../contract.ts';
import { objectKey } from '../translation/index.ts';

/** An object from a file has no age, and would be the youngest if it were applied. */
const NOT_CREATED = '9999';

/** Sorts objects by age, the oldest first, and then by namespace and name. */
export function objectRank(kind: Kind, metadata: RawObject['metadata']): string {
  // A space sorts before every character of a name, so `a` stays ahead of `a-b`.
  return [metadata.creationTimestamp ?? NOT_CREATED, objectKey(metadata), kind].join(' ');
}

/** Sorts the parts of one object by their positions in it. */
export function partRank(rank: string, ...positions: readonly number[]): string {
  return [rank, ...positions.map((position) => String(position).padStart(6, '0'))].join(' ');
}
