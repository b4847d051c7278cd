import { describeRef } from '@holdfast/parser/describe-ref';
import type { ExplainFlags } from '../commands/subcommand.ts';
import { Unsuccessful } from '../exit.ts';
import { paragraphs, print, some, titled } from '../output.ts';
import { fleetsOf } from '../survey/fleets.ts';
import { takeSurvey } from '../survey/index.ts';
import type { Survey } from '../survey/survey.ts';
import { journeyLines } from './journey-lines.ts';
import { traceRequest, type Journey } from './journey.ts';
import type { Request, Url } from './request.ts';

export interface Explanation {
  /** Each fleet has an address of its own, so more than one may have a route for the request. */
  readonly fleets: readonly Journey[];
  readonly notJudged: readonly string[];
}

const isTaken = ({ outcome }: Journey): boolean => outcome === 'routed' || outcome === 'stream';

/** Keeps the fleets that come nearest to serving the request. */
export function explanationOf(survey: Survey, request: Request, onlyFleet?: string): Explanation {
  const journeys = fleetsOf(survey, onlyFleet).map((fleet) => traceRequest(survey, fleet, request));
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

function toLines({ fleets, notJudged }: Explanation): string[] {
  const journeys =
    fleets.length > 0
      ? fleets.map(journeyLines)
      : [['There is no fleet: no IngressClass or Gateway is for Holdfast.']];
  return paragraphs(...journeys, titled('Not judged', notJudged));
}

export async function explain(url: Url, flags: ExplainFlags, stop: AbortSignal): Promise<void> {
  const request = { ...url, method: flags.request, headers: flags.header };
  const explanation = explanationOf(await takeSurvey(flags, stop), request, flags.fleet);
  await print(flags.output, explanation, toLines);
  if (!explanation.fleets.some(isTaken)) throw new Unsuccessful();
}
