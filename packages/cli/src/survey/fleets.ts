import { fleetsOf, type Survey } from '@holdfast/model';
import { some } from '@holdfast/model/words';
import type { FleetId } from '@holdfast/parser';
import { EXIT, ExitError } from '../exit.ts';

/** All fleets, or the one that `--fleet` names. */
export function chosenFleets(survey: Survey, named: string | undefined): FleetId[] {
  const all = fleetsOf(survey);
  if (named === undefined) return all;
  if (all.includes(named)) return [named];
  throw new ExitError(
    EXIT.usage,
    `there is no fleet ${named}; the fleets are: ${some(all, 20) || 'none'}`,
  );
}
