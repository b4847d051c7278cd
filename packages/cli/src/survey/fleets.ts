import type { FleetId } from '@holdfast/parser';
import { EXIT, ExitError } from '../exit.ts';
import { some } from '../output.ts';
import type { Survey } from './survey.ts';

/** All fleets, those of Ingresses first; or the one that `--fleet` names. */
export function fleetsOf({ translator }: Survey, named?: string): FleetId[] {
  const isGateway = (id: FleetId): number => Number(id.startsWith('gateway/'));
  const all = [...translator.fleetIds()].sort().sort((a, b) => isGateway(a) - isGateway(b));
  if (named === undefined) return all;
  if (all.includes(named)) return [named];
  throw new ExitError(
    EXIT.usage,
    `there is no fleet ${named}; the fleets are: ${some(all, 20) || 'none'}`,
  );
}
