// Whether an endpoint fails while its siblings succeed.
import { NOTHING, sum, type Tally } from './readings.ts';

export const MIN_FAILURES = 5;
/** Siblings that fail more often than this point to a cause that ejection cannot mend. */
const MAX_SIBLING_FAILURE_SHARE = 0.2;
/** Chance reaches this less than once in a million. Comparisons are made every second. */
const MIN_G = 30;
/** Clients also leave long polls, so it takes this many, and no answer at all, to blame the endpoint. */
const MIN_ABANDONED = 20;

export function failures({ attempts, answered, failed, abandoned }: Tally): number {
  const givenUp = answered === 0 ? Math.min(attempts, abandoned) : 0;
  return failed + (givenUp >= MIN_ABANDONED ? givenUp : 0);
}

/** At least half of what it has finished has failed. */
export function isFailing(tally: Tally): boolean {
  return failures(tally) > 0 && failures(tally) >= tally.succeeded;
}

/** The sum of those that are not failing, to which each that is failing is compared. */
export function soundSiblings(tallies: readonly Tally[]): Tally {
  return tallies.filter((tally) => !isFailing(tally)).reduce(sum, NOTHING);
}

/** The G-test for the two rows `a b` and `c d`. Unlike chi-squared, it holds for a handful of failures. */
function gStatistic(a: number, b: number, c: number, d: number): number {
  const terms = (...counts: number[]): number =>
    counts.reduce((total, count) => total + (count > 0 ? count * Math.log(count) : 0), 0);
  return 2 * (terms(a, b, c, d, a + b + c + d) - terms(a + b, c + d, a + c, b + d));
}

/** Both tallies cover the same time. One failure is enough for an endpoint that is on probation. */
export function standsOut(own: Tally, siblings: Tally, onProbation: boolean): boolean {
  const { succeeded, failed } = siblings;
  const siblingsSucceed =
    succeeded > 0 && failed <= MAX_SIBLING_FAILURE_SHARE * (succeeded + failed);
  if (!isFailing(own) || !siblingsSucceed) return false;
  if (onProbation) return true;
  return (
    failures(own) >= MIN_FAILURES &&
    gStatistic(failures(own), own.succeeded, failed, succeeded) >= MIN_G
  );
}
