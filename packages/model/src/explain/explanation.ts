import type { FleetId } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { fleetsOf, type Survey } from '../survey/survey.ts';
import { some } from '../words.ts';
import { traceRequest, type Journey } from './journey.ts';
import type { Request } from './request.ts';

export interface Explanation {
  /** Each fleet has an address of its own, so more than one may have a route for the request. */
  readonly fleets: readonly Journey[];
  readonly notJudged: readonly string[];
}

export const isTaken = ({ outcome }: Journey): boolean =>
  outcome === 'routed' || outcome === 'stream';

/** Of `among`, it keeps the fleets that come nearest to serving the request. */
export function explanationOf(
  survey: Survey,
  request: Request,
  among: readonly FleetId[] = fleetsOf(survey),
): Explanation {
  const journeys = among.map((fleet) => traceRequest(survey, fleet, request));
  const nearest = [
    journeys.filter(isTaken),
    journeys.filter(({ nearMisses }) => nearMisses?.length),
    journeys.filter(({ outcome }) => outcome !== 'no-listener'),
  ].find(({ length }) => length > 0);
  const refused =
    survey.refused.length > 0
      ? [
          `${some(survey.refused.map(describeRef))}: the API server would refuse this; holdfast check says why.`,
        ]
      : [];
  return { fleets: nearest ?? journeys, notJudged: [...refused, ...survey.notJudged] };
}
