import { ROLLS } from '../routing/link-format.ts';

/**
 * Sets `txn.backend` to one of the shares of a `splitValue`, which may follow a name in `sample`.
 * These rules end their list.
 */
export function splitLines(sample: string, mostShares: number): string[] {
  const shares = Array.from({ length: mostShares }, (_, index) => {
    const field = (offset: number): string => `${sample},field(${2 * index + offset},/)`;
    return (
      `tcp-request content accept if { ${field(2)},sub(txn.roll) -m int gt 0 } ` +
      `{ ${field(3)},set-var(txn.backend) -m found }`
    );
  });
  return [`tcp-request content set-var(txn.roll) rand(${ROLLS})`, ...shares];
}
