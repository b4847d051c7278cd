import type { FleetId } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { fleetsOf, type Settings, type Survey } from '../survey/survey.ts';
import type { Unserved } from '../survey/unserved.ts';
import { some } from '../words.ts';
import { causesOf } from './causes.ts';
import { heldRoutes } from './held.ts';
import { isTaken, traceRequest, type Journey } from './journey.ts';
import type { Request } from './request.ts';

export interface Explanation {
  /** Each fleet has an address of its own, so more than one may have a route for the request. */
  readonly fleets: readonly Journey[];
  /** Why routes that ask for the request do not get it: they are refused, elsewhere, or of no fleet. */
  readonly causes: readonly Unserved[];
  readonly notJudged: readonly string[];
  readonly settings?: Settings;
}

/** Whether some fleet has a rule for the request, and an endpoint to send it to if it needs one. */
export function isServed({ fleets }: Explanation): boolean {
  return fleets.some((journey) => isTaken(journey) && !journey.noEndpoints);
}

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
  const held = some(heldRoutes(survey, request).map(describeRef));
  const doubts = held
    ? [
        `${held}: this asks for the request, but needs an object that cannot be read, so the result may be wrong.`,
      ]
    : [];
  const fleets = nearest ?? journeys;
  return {
    fleets,
    causes: causesOf(survey, request, fleets),
    notJudged: [...doubts, ...refused, ...survey.notJudged],
    settings: survey.settings,
  };
}
