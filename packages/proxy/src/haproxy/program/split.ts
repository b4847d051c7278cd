import { ROLLS } from '../routing/link-format.ts';

/** The sample that `txn.roll` must be set to. */
export const ROLL = `rand(${ROLLS})`;

/**
 * One for each share of a `splitValue`, which may follow a name in `sample`. The first that holds
 * has set `txn.backend` to its share.
 */
export function shareConditions(sample: string, mostShares: number): string[] {
  return Array.from({ length: mostShares }, (_, index) => {
    const field = (offset: number): string => `${sample},field(${2 * index + offset},/)`;
    return `{ ${field(2)},sub(txn.roll) -m int gt 0 } { ${field(3)},set-var(txn.backend) -m found }`;
  });
}
